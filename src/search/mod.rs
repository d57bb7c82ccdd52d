//! Finding the skill for a problem: the ranking, and the index that describes skills for it.

mod derive;
mod enrichment;
pub mod index;
mod query;
mod rank;
mod relation;
mod scan;
mod thesaurus;
mod uses;
mod words;

pub use derive::SkillText;
pub use enrichment::Enrichment;
pub use rank::{Match, rank};
pub use scan::{SearchField, Searchable};
