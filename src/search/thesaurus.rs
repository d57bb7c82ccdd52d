//! Which words developers use for the same thing. All of it is `thesaurus.txt`.
//!
//! A search looks at few of its terms, so each is stemmed only when it is first needed.

use std::sync::{LazyLock, OnceLock};

use super::relation::Relation;
use super::words::{ByBeginning, may_have_stem, stems, words};

pub struct Term {
    pub text: &'static str,
    pub kind: TermKind,
    stems: OnceLock<Vec<String>>,
}

impl Term {
    pub fn stems(&self) -> &[String] {
        self.stems.get_or_init(|| stems(self.text))
    }
}

/// What a term is to its concept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TermKind {
    Name,
    /// A tool or a special case.
    Narrower,
    /// Typed by people who need the concept, and not looked for in skills.
    Symptom,
}

pub struct Concept {
    category: Option<&'static str>,
    /// Its most usual name comes first.
    pub terms: Vec<Term>,
    /// Lists of words that often come up with it. Alone, none of them points to it.
    pub company: Vec<&'static str>,
}

/// One meaning of a term.
#[derive(Clone, Copy)]
pub struct Sense {
    concept: &'static Concept,
    pub term: &'static Term,
}

impl Sense {
    pub fn category(self) -> Option<&'static str> {
        self.concept.category
    }

    pub fn shares_concept(self, other: Self) -> bool {
        std::ptr::eq(self.concept, other.concept)
    }

    /// The concept's names, the most usual first. The term itself may be among them.
    pub fn names(self) -> impl Iterator<Item = &'static Term> {
        self.concept.terms.iter().filter(|term| term.kind == TermKind::Name)
    }

    /// The terms that a skill about this concept may use, the closest first.
    pub fn related(self) -> impl Iterator<Item = (&'static Term, Relation)> {
        self.concept.terms.iter().filter_map(move |other| {
            let relation = match (self.term.kind, other.kind) {
                (_, TermKind::Symptom)
                | (TermKind::Narrower | TermKind::Symptom, TermKind::Narrower) => return None,
                (TermKind::Name, TermKind::Name) => Relation::Synonym,
                (TermKind::Name, TermKind::Narrower) => Relation::Narrower,
                (TermKind::Narrower, TermKind::Name) => Relation::Broader,
                (TermKind::Symptom, TermKind::Name) => Relation::Symptom,
            };
            Some((other, relation))
        })
    }
}

const TEXT: &str = include_str!("thesaurus.txt");

static CONCEPTS: LazyLock<Vec<Concept>> = LazyLock::new(|| {
    let terms = |list: &'static str, kind| {
        list.split(',').map(move |text| Term {
            text: text.trim_ascii(),
            kind,
            stems: OnceLock::new(),
        })
    };
    let (mut concepts, mut category) = (Vec::<Concept>::new(), None);
    for line in TEXT.lines().map(str::trim_ascii) {
        match (line.split_at_checked(1), concepts.last_mut()) {
            (Some(("[", heading)), _) => {
                category = heading.strip_suffix(']').filter(|name| *name != "general");
            }
            (Some(("<", list)), Some(last)) => last.terms.extend(terms(list, TermKind::Narrower)),
            (Some(("?", list)), Some(last)) => last.terms.extend(terms(list, TermKind::Symptom)),
            (Some(("~", list)), Some(last)) => last.company.push(list),
            _ if line.is_empty() || line.starts_with('#') => {}
            _ => concepts.push(Concept {
                category,
                terms: terms(line, TermKind::Name).collect(),
                company: Vec::new(),
            }),
        }
    }
    concepts
});

/// Each with the first word of its term.
pub(super) static SENSES: LazyLock<ByBeginning<(&str, Sense)>> = LazyLock::new(|| {
    let senses = CONCEPTS
        .iter()
        .flat_map(|concept| concept.terms.iter().map(move |term| Sense { concept, term }));
    let filed = |sense: Sense| words(sense.term.text).next().map(|first| (first, (first, sense)));
    senses.filter_map(filed).collect()
});

/// The longest term that `stems` begins with: its length, and its meanings.
pub fn term_at(stems: &[String]) -> Option<(usize, Vec<Sense>)> {
    let wanted = stems.first()?;
    let candidates = SENSES.like(wanted).iter().filter(|(first, _)| may_have_stem(first, wanted));
    let candidates = candidates.map(|(_, sense)| *sense);
    let mut senses: Vec<Sense> =
        candidates.filter(|sense| stems.starts_with(sense.term.stems())).collect();
    let length = senses.iter().map(|sense| sense.term.stems().len()).max()?;
    senses.retain(|sense| sense.term.stems().len() == length);
    Some((length, senses))
}

/// Whether any term has this very word in it.
pub fn has_word(word: &str) -> bool {
    TEXT.match_indices(word).any(|(at, _)| {
        !TEXT[..at].ends_with(char::is_alphanumeric)
            && !TEXT[at + word.len()..].starts_with(char::is_alphanumeric)
    })
}

pub fn concepts() -> &'static [Concept] {
    &CONCEPTS
}

pub fn terms() -> impl Iterator<Item = &'static Term> {
    CONCEPTS.iter().flat_map(|concept| &concept.terms)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::enrichment::CATEGORIES;

    #[test]
    fn every_term_can_be_found_and_every_category_has_terms() {
        for term in terms() {
            let length = term_at(term.stems()).map(|found| found.0);
            assert_eq!(term.text, term.text.to_lowercase());
            assert_eq!(length, Some(term.stems().len()), "{}", term.text);
        }
        let mut headings: Vec<&str> =
            CONCEPTS.iter().filter_map(|concept| concept.category).collect();
        headings.dedup();
        assert_eq!(headings, CATEGORIES);
    }
}
