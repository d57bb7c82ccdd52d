//! A source whose entries are all known at once.

use std::collections::BTreeMap;

use super::store::{Node, Store};
use crate::diagnostic::Result;
use crate::tree::{File, PathMap, RelPath, Tree};

#[derive(Default)]
pub struct Memory {
    nodes: BTreeMap<RelPath, Node>,
    files: Tree,
}

impl Memory {
    pub fn add_file(&mut self, path: RelPath, file: File) {
        self.nodes.insert(path.clone(), Node::File);
        self.files.insert(path, file);
    }
}

impl Store for Memory {
    fn node(&self, path: &RelPath) -> Result<Option<Node>> {
        Ok(self.nodes.get(path).cloned().or_else(|| self.nodes.holds(path).then_some(Node::Folder)))
    }

    fn walk(&self, folder: &RelPath) -> Result<Vec<(RelPath, Node)>> {
        Ok(self.nodes.within(folder).map(|(path, node)| (path.clone(), node.clone())).collect())
    }

    fn read(&self, paths: &[&RelPath]) -> Result<Vec<File>> {
        Ok(paths.iter().map(|path| self.files[*path].clone()).collect())
    }
}
