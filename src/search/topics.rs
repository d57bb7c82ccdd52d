//! What a text is about, going by all its words together.
//!
//! Each word votes for every concept under which the thesaurus has it, alone or in a phrase. So a
//! problem and a skill can be close without sharing a word, and a chance word counts for little.
//! The method is known as explicit semantic analysis.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::thesaurus::{self, Term, TermKind};
use super::words::{fold, is_stop_word, is_unspaced, split};

/// How many uses of a word under a concept give half of a full vote.
const SATURATION: f32 = 0.8;
/// A word in a concept's names counts as so many uses.
const NAME_USES: f32 = 3.0;
/// Keeps the weights of a text low when it has only a word or two that the thesaurus knows.
const DOUBT: f32 = 80.0;
const ROOT_BYTES: usize = 6;

/// The start of a word without its ending, as a number. That ranks as well as stems do, and is
/// fast enough for the whole thesaurus and every skill.
type Root = u64;

/// The concepts that each root votes for, by position, and how strongly.
pub(super) static VOTES: LazyLock<FxHashMap<Root, Vec<(u32, f32)>>> = LazyLock::new(|| {
    let mut votes: FxHashMap<Root, Vec<(u32, f32)>> = FxHashMap::default();
    votes.reserve(thesaurus::terms().count() / 2);
    for (at, concept) in (0..).zip(thesaurus::concepts()) {
        let uses = |term: &Term| if term.kind == TermKind::Name { NAME_USES } else { 1.0 };
        let terms = concept.terms.iter().map(|term| (term.text, uses(term)));
        for (text, uses) in terms.chain(concept.company.iter().map(|words| (*words, 1.0))) {
            for root in roots(text) {
                let concepts = votes.entry(root).or_default();
                match concepts.last_mut() {
                    Some((last, known)) if *last == at => *known += uses,
                    _ => concepts.push((at, uses)),
                }
            }
        }
    }
    for concepts in votes.values_mut() {
        let rarity = (thesaurus::concepts().len() as f32 / concepts.len() as f32).ln();
        concepts.iter_mut().for_each(|(_, uses)| *uses = rarity * *uses / (*uses + SATURATION));
    }
    votes
});

/// A weight for each concept: the square of its sum of votes, divided by `length`.
pub struct Topics {
    /// The sum of the votes for each concept.
    sums: Vec<f32>,
    /// Makes the squares of the weights add up to almost 1 where the text leaves no doubt.
    length: f32,
}

impl Topics {
    /// Each of the `texts` comes with what its words count for.
    pub fn of(texts: &[(&str, f32)]) -> Self {
        let mut sums = vec![0.0; thesaurus::concepts().len()];
        for (text, weight) in texts {
            let folded = fold(text);
            let mut roots: Vec<Root> = roots(&folded).collect();
            roots.sort_unstable();
            roots.dedup();
            for (concept, vote) in roots.iter().filter_map(|root| VOTES.get(root)).flatten() {
                sums[*concept as usize] += weight * vote;
            }
        }
        let length = sums.iter().map(|sum| sum * sum * sum * sum).sum::<f32>().sqrt().hypot(DOUBT);
        Self { sums, length }
    }

    /// From 0 to 1.
    pub fn closeness(&self, other: &Self) -> f64 {
        self.shared(other).sum::<f32>().into()
    }

    /// The name of the concept that brings the two closest.
    pub fn common(&self, other: &Self) -> &'static str {
        let concepts = thesaurus::concepts().iter().zip(self.shared(other));
        concepts.max_by(|a, b| a.1.total_cmp(&b.1)).map_or("", |(concept, _)| concept.terms[0].text)
    }

    fn shared(&self, other: &Self) -> impl Iterator<Item = f32> {
        // Squaring favours the concepts that several words agree on.
        let scale = (self.length * other.length).recip();
        self.sums.iter().zip(&other.sums).map(move |(ours, theirs)| (ours * theirs).powi(2) * scale)
    }
}

/// One Chinese or Japanese character says too little.
fn roots(folded: &str) -> impl Iterator<Item = Root> {
    let telling =
        split(folded).filter(|word| !word.starts_with(is_unspaced) && !is_stop_word(word));
    telling.map(|word| {
        let bare = match word.as_bytes() {
            [bare @ .., b'i', b'n', b'g']
            | [bare @ .., b'e', b'd' | b's']
            | [bare @ .., b's' | b'e']
                if bare.len() >= 3 =>
            {
                bare
            }
            whole => whole,
        };
        bare.iter().take(ROOT_BYTES).fold(0, |root, byte| root << 8 | Root::from(*byte))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_with_no_word_in_common_can_be_close() {
        let [problem, fitting, other] =
            ["two workers overwrite each other", "Finds deadlocks", "Fills PDF forms"]
                .map(|text| Topics::of(&[(text, 1.0)]));
        assert!(problem.closeness(&fitting) > 5.0 * problem.closeness(&other));
        assert_eq!(problem.common(&fitting), "concurrency");
        assert_eq!(problem.closeness(&Topics::of(&[("zzzqqq", 1.0)])), 0.0);
    }
}
