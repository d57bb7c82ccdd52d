//! An install that is only planned, to see what a fresh project would get from a source.

use super::read::Contents;
use crate::agents::Scope;
use crate::config::{Collection, Prefix, Registry, Settings};
use crate::diagnostic::Diagnostic;
use crate::lock::History;
use crate::plan::{self, Desired, LoadedCollection};
use crate::tree::Tree;
use crate::validate::Layout;

/// The collection that a plain repository is planned as. The planner puts it before each path.
const COLLECTION: &str = "source";

#[derive(Default)]
pub struct Trial {
    /// `None` when the planner refuses, or the files are installed already.
    pub desired: Option<Desired>,
    pub problems: Vec<Diagnostic>,
}

impl Trial {
    /// A plain repository is taken as `add` takes it: with no prefix, unless one is given.
    pub fn of(
        layout: Layout,
        settings: &Settings,
        contents: &Contents,
        prefix: Option<Prefix>,
    ) -> Self {
        let planned = match layout {
            Layout::KnowledgeBase => plan(settings, &contents.files, &[]),
            Layout::Skills => {
                plan(settings, &Tree::new(), &[as_collection(contents, prefix.unwrap_or_default())])
            }
            Layout::Installed => return Self::default(),
        };
        let (mut problems, desired) = match planned {
            Ok(mut desired) => (std::mem::take(&mut desired.diagnostics), Some(desired)),
            Err(problems) => (problems, None),
        };
        // The planner's commands are for those who install the source, not for its author.
        problems.iter_mut().for_each(|problem| problem.fix = None);
        Self { desired, problems: without_source_name(problems, COLLECTION) }
    }
}

/// What a fresh project would get from the knowledge base `kb` and the `collections`.
pub fn plan(
    settings: &Settings,
    kb: &Tree,
    collections: &[LoadedCollection],
) -> Result<Desired, Vec<Diagnostic>> {
    let registries: Vec<Registry> = settings.active().cloned().collect();
    plan::plan(plan::Inputs {
        settings,
        registries: &registries,
        kb,
        kb_is_project: false,
        collections,
        project_files: &Tree::new(),
        history: &History::default(),
        scope: Scope::Project,
    })
}

/// Only one source is looked at, so its name before each path says nothing.
pub fn without_source_name(mut problems: Vec<Diagnostic>, name: &str) -> Vec<Diagnostic> {
    for path in problems.iter_mut().filter_map(|problem| problem.path.as_mut()) {
        if let Some(rest) = path.strip_prefix(name).and_then(|rest| rest.strip_prefix(':')) {
            *path = rest.to_owned();
        }
    }
    problems
}

fn as_collection(contents: &Contents, prefix: Prefix) -> LoadedCollection {
    LoadedCollection {
        name: COLLECTION.to_owned(),
        config: Collection { prefix, ..Collection::default() },
        tree: contents.files.clone(),
        selected: contents.found.clone(),
        unselected: Vec::new(),
        plugins: Vec::new(),
        add_command: String::new(),
        is_new: true,
    }
}
