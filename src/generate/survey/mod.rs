//! What can be known of a project without a model: its fact sheet and its dependency graph.

mod facts;
mod graph;
mod imports;
mod kinds;
mod manifests;

pub use facts::Facts;
pub use graph::Graph;
pub use kinds::{FileKind, is_known_extension, most_telling_first};

use super::Codebase;
use crate::diagnostic::Diagnostic;

/// Also warns of each manifest that cannot be read.
pub fn survey(codebase: Codebase<'_>, warnings: &mut Vec<Diagnostic>) -> (Facts, Graph) {
    let manifests = manifests::read_all(codebase, warnings);
    (Facts::new(codebase.files, &manifests), Graph::new(codebase, &manifests))
}
