//! The English for words of other languages, since nearly all skills are in English.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::thesaurus;
use super::words::is_unspaced;

/// The small words of Spanish, Portuguese, French, German, Italian and Russian.
const STOP_WORDS: &str = "al au aux avec bei ce com come comment como con da dans das de dei del \
    dem den der des di die dos du e ein eine einem einen einer el em en es est esta este et fur \
    ich il im ist je l la las le les los ma mais mas mein meine meu mi minha mis mit mon muito muy \
    na nao ne nicht o ohne os ou par para pas per por pour que qui quiero se sem sin son su sur \
    tres um uma un una und une von wie y zu zum в для и из как мне на не по с у что";

/// No entry in a script without spaces has more characters.
const LONGEST: usize = 16;
/// The fewest letters in each part of a compound word.
const SHORTEST_PART: usize = 5;

const TEXT: &str = include_str!("glossary.txt");

/// The English for the beginning of each foreign word.
pub(super) static ENGLISH: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let lines = TEXT.lines().filter(|line| !line.starts_with('#'));
    let lines = lines.filter_map(|line| line.split_once(": "));
    lines.flat_map(|(english, foreign)| foreign.split(' ').map(move |it| (it, english))).collect()
});

/// The longest entry that `text` begins with, and its English.
fn entry_at(text: &str) -> Option<(&str, &'static str)> {
    let ends = text.char_indices().take(2 * LONGEST).map(|(at, c)| at + c.len_utf8());
    ends.filter_map(|end| Some((&text[..end], *ENGLISH.get(&text[..end])?))).last()
}

/// The English for what `words` begin with, and how many of them that takes.
pub fn translate(words: &[&str]) -> Option<(usize, &'static str)> {
    let is_run = words.first()?.starts_with(is_unspaced);
    let (most, separator) = if is_run { (LONGEST, "") } else { (2, "_") };
    let text = words[..words.len().min(most)].join(separator);
    let (entry, english) = entry_at(&text)?;
    Some((if is_run { entry.chars().count() } else { entry.split('_').count() }, english))
}

/// The two parts of a German word such as `datenqualitat` or `cloudkosten`, or else the word itself.
pub fn compound_parts(word: &str) -> Vec<&str> {
    if !word.is_ascii() {
        return vec![word];
    }
    let first = entry_at(word).map_or(0, |(entry, _)| entry.len());
    let is_joint = |&at: &usize| {
        entry_at(&word[at..]).is_some_and(|(entry, _)| entry.len() >= SHORTEST_PART)
            && (first > 0 || thesaurus::has_word(&word[..at]))
    };
    match (first.max(SHORTEST_PART)..word.len().min(2 * LONGEST)).find(is_joint) {
        Some(at) => vec![&word[..at], &word[at..]],
        None => vec![word],
    }
}

/// Takes the small words out of a query in another language. In English, `die` and `MIT` stay.
pub fn drop_foreign_stop_words(words: &mut Vec<&str>) {
    let is_small = |word: &str| STOP_WORDS.split(' ').any(|known| known == word);
    let small = words.iter().filter(|word| is_small(word)).count();
    let is_foreign = || small > 1 || words.iter().any(|word| translate(&[word]).is_some());
    if (1..words.len()).contains(&small) && is_foreign() {
        words.retain(|word| !is_small(word));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::words::fold;

    #[test]
    fn entries_are_written_as_queries_are_compared() {
        for (foreign, english) in ENGLISH.iter() {
            assert_eq!([fold(foreign), fold(english)], [*foreign, *english]);
        }
    }

    #[test]
    fn no_english_term_is_taken_for_a_foreign_word() {
        let english = thesaurus::terms().filter(|term| term.text.is_ascii());
        let words: std::collections::BTreeSet<&str> =
            english.flat_map(|term| term.text.split(' ')).collect();
        let is_taken = |beginning: &&str| {
            words.range(*beginning..).next().is_some_and(|word| word.starts_with(*beginning))
        };
        let taken: Vec<&str> = ENGLISH.keys().copied().filter(is_taken).collect();
        assert_eq!(taken, [""; 0]);
        let split: Vec<&str> =
            words.into_iter().filter(|word| compound_parts(word).len() > 1).collect();
        assert_eq!(split, [""; 0]);
    }
}
