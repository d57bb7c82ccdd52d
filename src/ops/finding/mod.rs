//! Seeing and finding skills.

mod index;
mod index_file;
mod skill_doc;
mod walk;

pub use index::{Enricher, IndexReport, IndexRequest, index};
