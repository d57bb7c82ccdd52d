//! Cutting text into words that can be compared.
//!
//! Chinese and Japanese have no spaces, so each of their characters counts as a word, and their
//! real words are found as phrases, like `pull request`.

use std::borrow::Cow;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;

const STOP_WORDS: &str = "a about after again all already also always am an and another any \
    anything are aren as ask asked asks at be because been before being between both but by can \
    cannot could couldn d did didn do does doesn doing don each either else etc even ever every \
    everything for from get gets getting give go goes going got had has have having he help her \
    here him his how i if in into is isn it its just keep keeps let like ll lot m make makes many \
    may me might more most much must my need needs no nor not now of off on once one only onto or \
    other our out over own please put re really s same say says she should skill skills so some \
    someone something still such t than that the their them then there these they thing things \
    this those through to too try trying up us use used uses using ve very via want wants was \
    way we were what whats when whenever where whether which while who why will with without won \
    would you your \
    的 了 是 我 你 在 和 吗 呢 把 个 这 那 很 太 怎 么 什 请 帮 要 想 の を に は が と で も へ";

/// Beginnings of words that the stemmer would take for others: `responsive` is no `response`.
const OWN_STEMS: [&str; 14] = [
    "accessib",
    "authoriz",
    "container",
    "dependenc",
    "generic",
    "localiz",
    "observab",
    "performanc",
    "production",
    "recording",
    "responsiv",
    "settings",
    "terminal",
    "visibilit",
];

/// Lower case, with full-width letters made plain and accents dropped. [`split`] expects this.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let is_accent = |c: &char| ('\u{300}'..='\u{36f}').contains(c);
    let needs_more = |c: char| !c.is_ascii() && (c.is_alphanumeric() || is_accent(&c));
    let mut folded = String::with_capacity(text.len());
    // Normalising is slow, and in a long text few lines need it.
    for line in text.split_inclusive('\n') {
        if line.is_ascii() || !line.contains(needs_more) {
            folded.push_str(line);
        } else {
            folded.extend(line.nfkd().filter(|c| !is_accent(c)).nfc().flat_map(char::to_lowercase));
        }
    }
    folded.make_ascii_lowercase();
    folded
}

/// Whether `c` is of a script that is written without spaces.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3041}'..='\u{30fa}' | '\u{30fc}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

pub fn is_hiragana(c: char) -> bool {
    ('\u{3041}'..='\u{309f}').contains(&c)
}

pub fn split(folded: &str) -> impl Iterator<Item = &str> {
    let mut rest = folded;
    std::iter::from_fn(move || {
        if let Some((word, after)) = plain_word(rest) {
            rest = after;
            return Some(word);
        }
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let length = match rest.as_bytes() {
            [] => return None,
            [b'c', b'+', b'+', ..] => 3,
            [b'c', b'#', ..] => 2,
            _ => word_length(rest),
        };
        let word;
        (word, rest) = rest.split_at(length);
        Some(word)
    })
}

/// The next word and the text after it, if it has only the letters `a` to `z`, as most words do.
fn plain_word(text: &str) -> Option<(&str, &str)> {
    let bytes = text.as_bytes();
    let start = bytes.iter().position(|&byte| byte >= b'a' || byte.is_ascii_alphanumeric())?;
    let end = start + bytes[start..].iter().position(|byte| !byte.is_ascii_lowercase())?;
    let goes_on = matches!(bytes[end], b'0'..=b'9' | b'A'..=b'Z' | b'+' | b'#' | 0x80..);
    (end > start && !goes_on).then(|| text[start..].split_at(end - start))
}

/// Of the word that `text` begins with. Most end within ASCII, where nothing need be decoded.
fn word_length(text: &str) -> usize {
    let ascii = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    let rest = &text[ascii..];
    match rest.chars().next() {
        Some(first) if ascii == 0 && is_unspaced(first) => first.len_utf8(),
        Some(next) if !next.is_ascii() => {
            ascii
                + rest.find(|c: char| !c.is_alphanumeric() || is_unspaced(c)).unwrap_or(rest.len())
        }
        _ => ascii,
    }
}

/// The words that a phrase is compared by. Articles, possessives and helper verbs are left out, and
/// every negation is `not`, so that "can't reach my server" is "not reach server".
pub fn words(folded: &str) -> impl Iterator<Item = &str> {
    split(folded).filter_map(|word| match word {
        "a" | "an" | "the" | "my" | "our" | "your" | "their" | "its" | "this" | "these" | "do"
        | "does" | "did" | "can" | "could" | "be" | "don" | "doesn" | "didn" | "couldn" | "won"
        | "isn" | "aren" | "wasn" => None,
        "t" | "cannot" | "cant" | "dont" | "doesnt" | "didnt" | "couldnt" | "wont" | "isnt"
        | "arent" | "wasnt" => Some("not"),
        word => Some(word),
    })
}

/// Words as one phrase, with spaces where their script has them.
pub fn join(words: &[&str]) -> String {
    words.join(if words.iter().any(|word| word.starts_with(is_unspaced)) { "" } else { " " })
}

pub fn stem(word: &str) -> Cow<'_, str> {
    if let Some(own) = OWN_STEMS.iter().find(|own| word.starts_with(**own)) {
        return (*own).into();
    }
    // The stemmer leaves a word with no vowel alone, such as `pdfs`.
    let is_abbreviation = |rest: &&str| {
        rest.len() > 2 && *rest != "http" && !rest.contains(['a', 'e', 'i', 'o', 'u', 'y', 's'])
    };
    match word.strip_suffix('s').filter(is_abbreviation) {
        Some(singular) => singular.into(),
        None => Stemmer::create(Algorithm::English).stem(word),
    }
}

/// A quick test: stemming changes at most the last letter of what it keeps, as in `flaki`.
pub fn may_have_stem(word: &str, wanted: &str) -> bool {
    let kept = wanted.bytes().take(wanted.len().saturating_sub(1));
    word.len() >= wanted.len() && kept.zip(word.bytes()).all(|(a, b)| a == b)
}

/// The stem of each word of `text`.
pub fn stems(text: &str) -> Vec<String> {
    words(&fold(text)).map(|word| stem(word).into_owned()).collect()
}

/// Whether `word` says nothing about a subject.
pub fn is_stop_word(word: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| STOP_WORDS.split(' ').collect());
    WORDS.contains(word)
}

/// Items filed under the first two bytes of a word, which it shares with its stem.
pub struct ByBeginning<T>(Vec<Vec<T>>);

impl<T> ByBeginning<T> {
    const SHELVES: usize = 1024;

    /// The items of `word`, among some others.
    pub fn like(&self, word: &str) -> &[T] {
        &self.0[Self::shelf(word)]
    }

    fn shelf(word: &str) -> usize {
        word.bytes().take(2).fold(0, |shelf, byte| shelf * 32 + usize::from(byte)) % Self::SHELVES
    }
}

impl<'a, T: Clone> FromIterator<(&'a str, T)> for ByBeginning<T> {
    fn from_iter<I: IntoIterator<Item = (&'a str, T)>>(items: I) -> Self {
        let mut shelves = vec![Vec::new(); Self::SHELVES];
        for (word, item) in items {
            shelves[Self::shelf(word)].push(item);
        }
        Self(shelves)
    }
}

/// The words of each name like `NullPointerException` in `text`. `GitHub` has too few to count.
pub fn identifier_parts(text: &str) -> String {
    let spaced = |word: &str| -> String {
        let starts_part = |(before, c): (char, char)| before.is_lowercase() && c.is_uppercase();
        let pairs = " ".chars().chain(word.chars()).zip(word.chars());
        pairs
            .flat_map(|pair| starts_part(pair).then_some(' ').into_iter().chain([pair.1]))
            .collect()
    };
    let names = text.split(|c: char| !c.is_alphanumeric()).map(spaced);
    names.filter(|parts| parts.matches(' ').count() >= 2).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_mixed_scripts() {
        let folded = fold("Résumé: ＰＤＦを結合, C++ k8s_pod");
        let words: Vec<&str> = split(&folded).collect();
        assert_eq!(words, ["resume", "pdf", "を", "結", "合", "c++", "k8s", "pod"]);
        let words: Vec<&str> = split("a {b} c# naïve pdf結 s3, |end").collect();
        assert_eq!(words, ["a", "b", "c#", "naïve", "pdf", "結", "s3", "end"]);
    }
}
