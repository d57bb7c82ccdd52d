//! Cutting text into words that can be compared.
//!
//! Chinese and Japanese have no spaces, so each of their characters counts as a word, and their
//! real words are found as phrases, like `pull request`.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

const STOP_WORDS: &str = "a about after again all already also always am an and another any \
    anything are aren as ask asked asks at be because been before being between both but by can \
    cannot could couldn d did didn do does doesn doing don each either else etc even ever every \
    everything for from get gets getting give go goes going got had has have having he help her \
    here him his how i if in into is isn it its just keep keeps let like ll lot m make makes many \
    may me might more most much must my need needs no nor not now of off on once one only onto or \
    other our out over own please put re really s same say says she should skill skills so some \
    someone something still such t than that the their them then there these they thing things \
    this those through to too try trying up us use used user uses using ve very via want wants was \
    way we were what whats when whenever where whether which while who why will with without won \
    would you your \
    的 了 是 我 你 在 和 吗 呢 把 个 这 那 很 太 怎 么 什 请 帮 要 想 の を に は が と で も へ";

/// Words that people use about any problem. A few skills are too little text to show that they
/// are common.
const EVERYDAY_WORDS: &str = "add app back bad big broken change check code come day example file \
    find first fix flow full function good idea know large last line list load local long look \
    machine minute module month new next old open page part people plan problem product program \
    project read real request return right run see service set show site small start stop take \
    talk tell think time today turn two value week whole work write year";

/// Lower case, with full-width letters made plain and accents dropped. [`split`] expects this.
pub fn fold(text: &str) -> String {
    let is_accent = |c: &char| ('\u{300}'..='\u{36f}').contains(c);
    if !text.chars().any(|c| !c.is_ascii() && (c.is_alphanumeric() || is_accent(&c))) {
        return text.to_ascii_lowercase();
    }
    text.nfkd().filter(|c| !is_accent(c)).nfc().flat_map(char::to_lowercase).collect()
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
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let first = rest.chars().next()?;
        let length = if is_unspaced(first) {
            first.len_utf8()
        } else if let Some(language) = ["c++", "c#"].iter().find(|name| rest.starts_with(**name)) {
            language.len()
        } else {
            rest.find(|c: char| !c.is_alphanumeric() || is_unspaced(c)).unwrap_or(rest.len())
        };
        let word;
        (word, rest) = rest.split_at(length);
        Some(word)
    })
}

pub fn stem(word: &str) -> Cow<'_, str> {
    // The stemmer leaves a word with no vowel alone, such as `pdfs`.
    let is_abbreviation = |rest: &&str| {
        rest.len() > 2 && *rest != "http" && !rest.contains(['a', 'e', 'i', 'o', 'u', 'y', 's'])
    };
    match word.strip_suffix('s').filter(is_abbreviation) {
        Some(singular) => singular.into(),
        None => Stemmer::create(Algorithm::English).stem(word),
    }
}

/// The stem of each word of `text`.
pub fn stems(text: &str) -> Vec<String> {
    split(&fold(text)).map(|word| stem(word).into_owned()).collect()
}

/// Whether `word` says nothing about a subject.
pub fn is_stop_word(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| STOP_WORDS.split(' ').collect());
    WORDS.contains(word)
}

pub fn is_everyday_stem(wanted: &str) -> bool {
    static STEMS: LazyLock<Vec<String>> = LazyLock::new(|| stems(EVERYDAY_WORDS));
    STEMS.iter().any(|stem| stem == wanted)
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
    }
}
