//! Finding the skill for a problem: the ranking, and the index that describes skills for it.

mod bm25;
mod derive;
mod enrichment;
mod glossary;
pub mod index;
mod query;
mod rank;
mod relation;
mod scan;
mod skill_text;
mod spelling;
mod summary;
mod thesaurus;
mod topics;
mod uses;
mod words;

use std::sync::LazyLock;

pub use bm25::Match;
pub use enrichment::Enrichment;
pub use rank::rank;
pub use scan::{SearchField, Searchable};
pub use skill_text::SkillText;
pub use summary::EntrySummary;

/// Starts to read the thesaurus and the glossary, so that this overlaps with reading the skills.
pub fn prepare() {
    rayon::spawn(|| {
        LazyLock::force(&thesaurus::SENSES);
        LazyLock::force(&glossary::ENGLISH);
        LazyLock::force(&topics::VOTES);
    });
}
