//! The index on disk: where it is, and reading and writing it.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::diagnostic::{IoContext, Result};
use crate::project::read_bounded;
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

/// Readers see the old content or the new, never a part. A link and the file's mode stay.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let real = paths::physical(path);
    let write = || {
        let folder = real.parent().ok_or(io::ErrorKind::InvalidInput)?;
        fs::create_dir_all(folder)?;
        let mut staged =
            tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        staged.write_all(bytes)?;
        if let Ok(old) = fs::metadata(&real) {
            staged.as_file().set_permissions(old.permissions())?;
        }
        staged.as_file().sync_all()?;
        staged.persist(&real).map(drop).map_err(|failure| failure.error)
    };
    write().cannot("write", path)
}
