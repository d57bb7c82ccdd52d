//! Leaving a folder's git-ignored files out of its listings, and naming them in one line.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::folder::Folder;
use super::gitignore::{GITIGNORE, Gitignores};
use super::store::Node;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::text::words::first_few;
use crate::tree::RelPath;

const MOST_NAMED: usize = 20;

pub struct IgnoreFilter {
    folder: Folder,
    gitignores: Mutex<Gitignores>,
}

impl IgnoreFilter {
    pub fn new(folder: Folder) -> Result<Self> {
        let mut gitignores = Gitignores::new(&folder.root);
        gitignores.admit(&folder.root)?;
        Ok(Self { folder, gitignores: Mutex::new(gitignores) })
    }

    /// Lets a folder that was asked for by name be read, even if it is ignored as a whole.
    pub fn admit(&self, folder: &RelPath) -> Result<()> {
        self.gitignores().admit(&folder.under(&self.folder.root))
    }

    pub fn leaves_out(&self, path: &RelPath, node: &Node) -> Result<bool> {
        self.gitignores().leaves_out(&path.under(&self.folder.root), *node == Node::Folder)
    }

    /// Everything below `folder`. An ignored folder is one entry, and is not entered.
    pub fn walk(&self, folder: &RelPath) -> Result<Vec<(RelPath, Node)>> {
        let on_entered = |folder: &RelPath, entries: &[(RelPath, Node)]| {
            if !entries.iter().any(|(path, _)| path.name().eq_ignore_ascii_case(GITIGNORE)) {
                self.gitignores().without_file.insert(folder.under(&self.folder.root).into());
            }
        };
        self.folder.walk_until(
            folder,
            |below| self.gitignores().leaves_out(below, true),
            on_entered,
        )
    }

    /// Names the `entries` that were left out of the source called `source`, if there are any.
    pub fn note<'a>(
        &self,
        source: &str,
        entries: impl Iterator<Item = (&'a RelPath, &'a Node)>,
    ) -> Option<Diagnostic> {
        let slash = |node: &Node| if *node == Node::Folder { "/" } else { "" };
        let names: Vec<_> = entries.map(|(path, node)| format!("{path}{}", slash(node))).collect();
        if names.is_empty() {
            return None;
        }
        let source = if source == "." { "this folder" } else { source };
        let message = format!(
            "left out what .gitignore ignores in {source}: {}",
            first_few(names, MOST_NAMED)
        );
        let note = Diagnostic::note(Code::IgnoredFiles, message);
        Some(match &self.gitignores().git_failure {
            Some(said) => note.help(format!("git may track some of these, but it failed: {said}")),
            None => note,
        })
    }

    fn gitignores(&self) -> MutexGuard<'_, Gitignores> {
        self.gitignores.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
