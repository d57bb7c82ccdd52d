//! Counting a query's wordings in one skill.
//!
//! Nothing is prepared ahead of a search. It is fast because a word is stemmed only when it begins
//! like one that is looked for.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::query::Wording;
use super::topics::Topics;
use super::words::{ByBeginning, fold, join, may_have_stem, stem, words};

/// How much of a field is read. Few bodies are longer.
pub(super) const SEARCHED_BYTES: usize = 32 * 1024;
/// The index leaves out stop words and numbers, so a body has this many words for each counted one.
const WORDS_PER_COUNTED: f64 = 1.6;
/// Past its opening, a body touches on too many topics.
const OPENING_BYTES: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SearchField {
    Name,
    Description,
    UseWhen,
    Aliases,
    Keywords,
    Categories,
    Body,
}

impl SearchField {
    pub const ALL: [Self; 7] = [
        Self::Name,
        Self::Description,
        Self::UseWhen,
        Self::Aliases,
        Self::Keywords,
        Self::Categories,
        Self::Body,
    ];
}

/// The text of one skill, by field.
#[derive(Default)]
pub struct Searchable<'a> {
    fields: [Cow<'a, str>; SearchField::ALL.len()],
    /// Whether the body is a list of words, in which a number says how often the next ones occur.
    is_counted: bool,
    /// The share that is taken off its score.
    pub(super) discount: f64,
}

impl<'a> Searchable<'a> {
    /// Adds `text` to what the field has.
    pub fn with(mut self, field: SearchField, text: impl Into<Cow<'a, str>>) -> Self {
        let known = &mut self.fields[field as usize];
        *known =
            if known.is_empty() { text.into() } else { format!("{known}\n{}", text.into()).into() };
        self
    }

    pub fn with_discount(self, discount: f64) -> Self {
        Self { discount, ..self }
    }

    /// With the `body_words` of an index entry in place of a body.
    pub(super) fn with_counted_body(self, words: &'a str) -> Self {
        Self { is_counted: true, ..self.with(SearchField::Body, words) }
    }

    pub(super) fn topics(&self) -> Topics {
        let body = self.text(SearchField::Body);
        Topics::of(&[
            (self.text(SearchField::Name), 1.0),
            (self.text(SearchField::Description), 1.0),
            (self.text(SearchField::UseWhen), 0.4),
            (&body[..body.floor_char_boundary(OPENING_BYTES)], 0.4),
        ])
    }

    pub(super) fn text(&self, field: SearchField) -> &str {
        let text = &self.fields[field as usize];
        &text[..text.floor_char_boundary(SEARCHED_BYTES)]
    }
}

/// One place where a wording stands.
pub struct Occurrence {
    /// Which of the scanner's wordings.
    pub wording: usize,
    pub field: SearchField,
    /// How many occurrences it stands for.
    pub times: usize,
    /// Which words of the field.
    pub words: Range<usize>,
}

impl Occurrence {
    pub fn as_written(&self, skill: &Searchable<'_>) -> String {
        let folded = fold(skill.text(self.field));
        join(&words(&folded).collect::<Vec<_>>()[self.words.clone()])
    }
}

pub struct Scan {
    pub occurrences: Vec<Occurrence>,
    /// The words in each field.
    pub lengths: [usize; SearchField::ALL.len()],
}

pub struct Scanner<'a> {
    wanted: ByBeginning<Wanted<'a>>,
}

#[derive(Clone, Copy)]
struct Wanted<'a> {
    wording: usize,
    stems: &'a [String],
    /// The third byte of its first word, if the stem is long enough to keep it. This is the quickest
    /// way to tell apart the many wordings that begin with `re` or `co`.
    third: Option<u8>,
}

impl<'a> Scanner<'a> {
    pub fn new(wordings: impl Iterator<Item = &'a Wording>) -> Self {
        let filed = |(wording, Wording { stems, .. }): (usize, &'a Wording)| {
            let third = stems[0].as_bytes().get(2).copied().filter(|_| stems[0].len() > 3);
            (stems[0].as_str(), Wanted { wording, stems, third })
        };
        Self { wanted: wordings.enumerate().map(filed).collect() }
    }

    pub fn scan(&self, document: &Searchable<'_>, known: &mut KnownStems) -> Scan {
        let mut occurrences = Vec::new();
        let lengths = SearchField::ALL.map(|field| {
            let folded = fold(document.text(field));
            let mut found = Vec::with_capacity(folded.len() / 4);
            found.extend(words(&folded));
            let is_counted = document.is_counted && field == SearchField::Body;
            let (mut times, mut length) = (1, 0);
            for (at, word) in found.iter().enumerate() {
                if is_counted && let Ok(number) = word.parse::<u16>() {
                    times = number.into();
                    continue;
                }
                length += times;
                let own_third = word.as_bytes().get(2).copied();
                for &Wanted { wording, stems, third } in self.wanted.like(word) {
                    let span = at..at + stems.len();
                    if (third == own_third || third.is_none())
                        && found.get(span.clone()).is_some_and(|here| known.agree(here, stems))
                    {
                        occurrences.push(Occurrence { wording, field, times, words: span });
                    }
                }
            }
            if is_counted { (length as f64 * WORDS_PER_COUNTED) as usize } else { length }
        });
        Scan { occurrences, lengths }
    }
}

/// The stem of each word that has needed one. Stemming is slow, and the same words keep coming up.
#[derive(Default)]
pub struct KnownStems(FxHashMap<String, String>);

impl KnownStems {
    /// Whether the `words` have the `wanted` stems.
    fn agree(&mut self, words: &[&str], wanted: &[String]) -> bool {
        let pairs = || words.iter().zip(wanted);
        pairs().all(|(word, wanted)| may_have_stem(word, wanted))
            && pairs().all(|(word, wanted)| word == wanted || self.stem(word) == wanted)
    }

    fn stem(&mut self, word: &str) -> &str {
        if !self.0.contains_key(word) {
            self.0.insert(word.to_owned(), stem(word).into_owned());
        }
        &self.0[word]
    }
}
