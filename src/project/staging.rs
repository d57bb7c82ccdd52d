//! Writing new files out of sight, so that each appears in the project by one rename.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::write::Write;
use super::{Disk, fs};
use crate::diagnostic::Result;
use crate::lock::Stamp;
use crate::reconcile::Actual;
use crate::tree::{File, RelPath};

pub struct Staging {
    pub folder: PathBuf,
    names: AtomicUsize,
}

/// What one rename puts in place: a file, or a new folder with everything in it.
pub struct Staged {
    pub path: RelPath,
    pub at: PathBuf,
    pub replaces_file: bool,
}

impl Staging {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, names: AtomicUsize::new(0) }
    }

    pub fn unused_path(&self) -> PathBuf {
        self.folder.join(self.names.fetch_add(1, Ordering::Relaxed).to_string())
    }

    /// Writes the files among `writes`.
    pub fn stage<'w>(
        &self,
        writes: impl IntoIterator<Item = &'w Write>,
        disk: &Disk<'_>,
    ) -> Result<Vec<Staged>> {
        let mut units: BTreeMap<RelPath, Staged> = BTreeMap::new();
        // A path is far quicker to compare as text.
        let mut folders: BTreeMap<OsString, Vec<(PathBuf, &Write, &File)>> = BTreeMap::new();
        for write in writes {
            let Some(file) = write.file() else { continue };
            let new_folder = disk.new_folder_above(&write.path)?;
            let replaces_file = new_folder.is_none() && is_swap(write);
            let path = new_folder.unwrap_or_else(|| write.path.clone());
            let unit = units.entry(path.clone()).or_insert_with(|| Staged {
                path,
                at: self.unused_path(),
                replaces_file,
            });
            let at = RelPath::new(write.path.below(&unit.path).unwrap_or_default()).under(&unit.at);
            let folder = at.parent().unwrap_or(&self.folder).into();
            folders.entry(folder).or_default().push((at, write, file));
        }
        folders.par_iter().try_for_each(|(folder, files)| {
            fs::make_folder(Path::new(folder))?;
            files.par_iter().try_for_each(|(at, write, file)| stage_file(at, write, file, disk))
        })?;
        Ok(units.into_values().collect())
    }
}

/// Whether one file takes the place of another, which is then never absent.
pub fn is_swap(write: &Write) -> bool {
    write.file().is_some() && matches!(write.replaces, Actual::Present(Stamp::File { .. }))
}

fn stage_file(at: &Path, write: &Write, file: &File, disk: &Disk<'_>) -> Result<()> {
    fs::write_new(at, file, write.is_precious)?;
    if write.is_precious
        && let Ok(old) = std::fs::metadata(disk.locate(&write.path))
        && old.is_file()
    {
        // Some file systems have no permissions.
        let _ = std::fs::set_permissions(at, old.permissions());
    }
    Ok(())
}
