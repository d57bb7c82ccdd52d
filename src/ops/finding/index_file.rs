//! The index on disk: where it is, and reading it.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::diagnostic::Result;
use crate::files::read_bounded;
use crate::search::index::Index;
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

/// Where the skill of an entry with this `name` and `folder` is, or would be.
pub fn folder_of(name: &str, folder: &str, default_skills_folder: &Path) -> PathBuf {
    if folder.is_empty() { default_skills_folder.join(name) } else { folder.into() }
}

/// An empty file, as `mktemp` leaves, is no index yet.
pub fn read<E: DeserializeOwned>(path: &Path) -> Result<Option<Index<E>>> {
    let bytes =
        read_bounded(path, limits::LOCK_BYTES)?.filter(|bytes| !bytes.trim_ascii().is_empty());
    bytes.map(|bytes| Index::parse(&bytes, path.display())).transpose()
}
