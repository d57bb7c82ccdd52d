//! Which words developers use for the same thing. All of it is `thesaurus.txt`.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::query::Relation;
use super::words::stems;

/// The most words, or Chinese or Japanese characters, in one term.
const LONGEST_TERM: usize = 10;

pub struct Term {
    pub text: &'static str,
    pub stems: Vec<String>,
}

/// One line: synonyms, and after a `<` the tools and special cases that fall under them.
struct Group {
    category: Option<&'static str>,
    synonyms: Vec<Term>,
    narrower: Vec<Term>,
}

/// One meaning of a term.
#[derive(Clone, Copy)]
pub struct Sense {
    group: &'static Group,
    pub is_narrower: bool,
}

impl Sense {
    pub fn category(self) -> Option<&'static str> {
        self.group.category
    }

    /// The closest come first. The term itself may be among them.
    pub fn related(self) -> impl Iterator<Item = (&'static Term, Relation)> {
        let (relation, narrower) = match self.is_narrower {
            true => (Relation::Broader, &[][..]),
            false => (Relation::Synonym, &self.group.narrower[..]),
        };
        let synonyms = self.group.synonyms.iter().map(move |term| (term, relation));
        synonyms.chain(narrower.iter().map(|term| (term, Relation::Narrower)))
    }
}

static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| {
    let terms = |list: &'static str| {
        let texts = list.split(',').map(str::trim).filter(|text| !text.is_empty());
        texts.map(|text| Term { text, stems: stems(text) }).collect()
    };
    let (mut groups, mut category) = (Vec::new(), None);
    for line in include_str!("thesaurus.txt").lines() {
        if let Some(heading) = line.strip_prefix('[') {
            category = heading.strip_suffix(']').filter(|name| *name != "general");
        } else if !line.is_empty() && !line.starts_with('#') {
            let (synonyms, narrower) = line.split_once('<').unwrap_or((line, ""));
            groups.push(Group { category, synonyms: terms(synonyms), narrower: terms(narrower) });
        }
    }
    groups
});

static SENSES: LazyLock<HashMap<&[String], Vec<Sense>>> = LazyLock::new(|| {
    let mut senses: HashMap<&[String], Vec<Sense>> = HashMap::new();
    for group in GROUPS.iter() {
        for (terms, is_narrower) in [(&group.synonyms, false), (&group.narrower, true)] {
            for term in terms {
                senses.entry(&term.stems).or_default().push(Sense { group, is_narrower });
            }
        }
    }
    senses
});

/// The longest term that `stems` begins with: its length, and its meanings.
pub fn term_at(stems: &[String]) -> Option<(usize, &'static [Sense])> {
    let mut lengths = (1..=stems.len().min(LONGEST_TERM)).rev();
    lengths.find_map(|length| Some((length, SENSES.get(&stems[..length])?.as_slice())))
}

pub fn terms() -> impl Iterator<Item = &'static Term> {
    GROUPS.iter().flat_map(|group| group.synonyms.iter().chain(&group.narrower))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::enrichment::CATEGORIES;

    #[test]
    fn every_term_can_be_found_and_every_category_has_terms() {
        for term in terms() {
            assert_eq!(term_at(&term.stems).map(|found| found.0), Some(term.stems.len()));
        }
        let mut headings: Vec<&str> = GROUPS.iter().filter_map(|group| group.category).collect();
        headings.dedup();
        assert_eq!(headings, CATEGORIES);
    }
}
