//! The index on disk: where it is, and reading it.

use std::path::{Path, PathBuf};

use crate::diagnostic::Result;
use crate::files::read_bounded;
use crate::search::index::{Entry, Index};
use crate::{limits, paths};

/// `file`, or else where other tools look for the index.
pub fn locate(file: Option<&Path>) -> Result<PathBuf> {
    match file {
        Some(file) => Ok(paths::current_folder()?.join(file)),
        None => Ok(paths::home()?.join(".ai").join("skill-index.json")),
    }
}

/// The folder that entries belong to when they record none.
pub fn default_skills_folder() -> Result<PathBuf> {
    Ok(paths::physical(&paths::home()?.join(".ai").join("skills")))
}

/// Where the skill of `entry` is, or would be.
pub fn folder_of(entry: &Entry, default_skills_folder: &Path) -> PathBuf {
    entry.folder().unwrap_or_else(|| default_skills_folder.join(entry.name()))
}

/// An empty file, as `mktemp` leaves, is no index yet.
pub fn read(path: &Path) -> Result<Option<Index>> {
    let bytes =
        read_bounded(path, limits::LOCK_BYTES)?.filter(|bytes| !bytes.trim_ascii().is_empty());
    bytes.map(|bytes| Index::parse(&bytes, path.display())).transpose()
}
