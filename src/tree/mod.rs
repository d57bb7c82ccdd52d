//! Files in memory, by path. Sources load into a [`Tree`], and the planner sees nothing else.

mod digest;
mod file;
mod path;

use std::collections::BTreeMap;
use std::ops::Bound;

use rayon::prelude::*;

pub use digest::{Digest, is_text};
pub use file::File;
pub use path::RelPath;

pub type Tree = BTreeMap<RelPath, File>;

/// The digest of every path, executable bit and byte of `tree`.
pub fn digest_of(tree: &Tree) -> Digest {
    let entry = |(path, file): (&RelPath, &File)| {
        // A file's own digest is needed later anyway, but it is blind to line ends.
        let with_cr = file.bytes().filter(|bytes| memchr::memchr(b'\r', bytes).is_some());
        let content = with_cr.map_or_else(|| file.digest(), |bytes| Digest::exact(&bytes));
        [path.as_str().as_bytes(), &[0, file.executable.into()], content.bytes()].concat()
    };
    Digest::exact(&Vec::from_iter(tree).into_par_iter().map(entry).collect::<Vec<_>>().concat())
}

/// Folder questions for any map that is keyed by path.
pub trait PathMap<V> {
    /// The entry at `path` and all those below it, in order.
    fn within<'a>(
        &'a self,
        path: &RelPath,
    ) -> impl Iterator<Item = (&'a RelPath, &'a V)> + use<'a, Self, V>
    where
        V: 'a;

    /// Whether `path` is an entry, or a folder with one.
    fn holds(&self, path: &RelPath) -> bool {
        self.within(path).next().is_some()
    }
}

impl<V> PathMap<V> for BTreeMap<RelPath, V> {
    fn within<'a>(
        &'a self,
        path: &RelPath,
    ) -> impl Iterator<Item = (&'a RelPath, &'a V)> + use<'a, V>
    where
        V: 'a,
    {
        let prefix = if path.is_root() { String::new() } else { format!("{path}/") };
        let below = self.range::<str, _>((Bound::Excluded(prefix.as_str()), Bound::Unbounded));
        let below = below.take_while(move |(key, _)| key.as_str().starts_with(&prefix));
        self.get_key_value(path).into_iter().chain(below)
    }
}
