//! Rows by path, in one sorted list.
//!
//! A prefix change has twelve rows for each skill. A list becomes the differences, and then the
//! writes, in the memory that it already has; a tree would need all three at once.

use super::row::Row;
use crate::tree::RelPath;

pub struct Rows(pub Vec<(RelPath, Row)>);

impl Rows {
    /// Where a path has a row already, the new one is merged into it.
    pub fn add(&mut self, rows: impl IntoIterator<Item = (RelPath, Row)>) {
        let sorted = self.0.len();
        for (path, row) in rows {
            match self.0[..sorted].binary_search_by(|(known, _)| known.cmp(&path)) {
                Ok(index) => self.0[index].1.merge(row),
                Err(_) => self.0.push((path, row)),
            }
        }
        if self.0.len() > sorted {
            self.0.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
            self.0.dedup_by(|(path, row), (kept_path, kept)| {
                (path == kept_path).then(|| kept.merge(std::mem::take(row))).is_some()
            });
        }
    }

    pub fn get(&self, path: &RelPath) -> Option<&Row> {
        Some(&self.0[self.index(path)?].1)
    }

    pub fn get_mut(&mut self, path: &RelPath) -> Option<&mut Row> {
        self.index(path).map(|index| &mut self.0[index].1)
    }

    /// The row at `path` and all those below it.
    pub fn within(&self, path: &RelPath) -> impl Iterator<Item = &(RelPath, Row)> {
        let prefix = format!("{path}/");
        let start = self.0.partition_point(|(known, _)| known.as_str() < prefix.as_str());
        let below = self.0[start..]
            .iter()
            .take_while(move |(known, _)| known.as_str().starts_with(&prefix));
        self.index(path).map(|index| &self.0[index]).into_iter().chain(below)
    }

    fn index(&self, path: &RelPath) -> Option<usize> {
        self.0.binary_search_by(|(known, _)| known.cmp(path)).ok()
    }
}
