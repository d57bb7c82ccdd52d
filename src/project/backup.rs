//! Where everything goes that a run replaces or removes.
//!
//! A file is moved into a new numbered folder of backups, and is deleted there only if it is still
//! what the run expected. So an edit survives whenever it was made, and whenever the run is killed.
//! Until the backup has been reported, `displaced/NUMBER` lists the files that may be deleted.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::ThreadPoolBuilder;

use super::known::Known;
use super::moves::{self, Beside};
use super::state::{BACKUPS, DISPLACED, next_number, numbered};
use super::{Project, fs};
use crate::config::own;
use crate::diagnostic::{IoContext, Result};
use crate::files::read_bounded;
use crate::tree::{File, RelPath};
use crate::{limits, paths};

/// Deleting mostly waits for the disk, so it gains from more threads than there are cores.
const DELETERS: usize = 8;

/// The files that one run has backed up.
pub struct Backup {
    pub folder: RelPath,
    /// By the paths that they had in the project, in order.
    pub files: Vec<RelPath>,
}

/// A backup that is still being filled.
pub struct BackupFolder {
    number: String,
    state: PathBuf,
    pub known: Known,
}

impl BackupFolder {
    pub fn begin(state: &Path, known: Known) -> Result<Self> {
        let number = next_number(&state.join(BACKUPS));
        let folder = Self { number, state: state.to_owned(), known };
        fs::make_folder(&state.join(DISPLACED))?;
        fs::discard(&folder.list()).cannot("remove", &folder.list())?;
        fs::write_new(&folder.list(), &File::new(folder.known.render(), false), false)?;
        Ok(folder)
    }

    /// Where the project's `path` goes.
    pub fn place(&self, path: &RelPath) -> PathBuf {
        path.under(&self.state.join(BACKUPS).join(&self.number))
    }

    /// Deletes the known files. `None` when nothing else was there.
    pub fn settle(&self) -> Option<Backup> {
        let top = self.place(&RelPath::root());
        let delete = || self.known.delete_from(&top, &RelPath::root());
        let pool =
            top.exists().then(|| ThreadPoolBuilder::new().num_threads(DELETERS).build().ok());
        let mut files = pool.flatten().map_or_else(delete, |pool| pool.install(delete));
        files.sort();
        if files.is_empty() {
            let _ = std::fs::remove_dir(self.state.join(BACKUPS));
            return None;
        }
        fs::flush_folder(&self.state.join(BACKUPS));
        Some(Backup { folder: RelPath::new(own::STATE).join(BACKUPS).join(&self.number), files })
    }

    /// For a run that was rolled back, and has left nothing to report.
    pub fn forget(&self) {
        let _ = std::fs::remove_file(self.list());
    }

    fn list(&self) -> PathBuf {
        self.state.join(DISPLACED).join(&self.number)
    }

    /// Collects the files that were on their way to or from another file system.
    pub fn collect_hidden_files(&self, project: &Project) -> Result<()> {
        let paths: BTreeSet<&str> = self.known.paths().flat_map(RelPath::ancestors).collect();
        for path in paths.into_iter().filter(|path| !path.is_empty()).map(RelPath::new) {
            let as_named = project.path(&path);
            for place in BTreeSet::from([paths::physical(&as_named), as_named]) {
                let Beside { incoming, outgoing } = Beside::of(&place);
                // A kill in the middle of a swap leaves the place empty.
                let is_half_swapped = fs::is_taken(&outgoing) && fs::is_taken(&incoming);
                if is_half_swapped && !fs::is_taken(&place) && project.contains(&outgoing) {
                    moves::carry(&outgoing, &place).cannot("restore", &place)?;
                }
                for (hidden, is_original) in [(outgoing, true), (incoming, false)] {
                    if fs::is_taken(&hidden) && project.contains(&hidden) {
                        self.collect(&hidden, &path, is_original)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Where the backup has a file of an `original`, that is a copy, which may be cut short.
    fn collect(&self, hidden: &Path, path: &RelPath, is_original: bool) -> Result<()> {
        for file in self.known.delete_from(hidden, path) {
            let from = RelPath::new(file.below(path).unwrap_or_default()).under(hidden);
            let (mut aside, folder) = (self.place(&file), self.place(&file.parent()));
            // The state folder may have come from a repository, with a link in it.
            if paths::physical(&folder) != folder {
                continue;
            }
            while fs::is_taken(&aside) && !(is_original && std::fs::remove_file(&aside).is_ok()) {
                aside.as_mut_os_string().push("~");
            }
            fs::make_folder(&folder)?;
            moves::carry(&from, &aside).cannot("back up", &from)?;
        }
        self.known.delete_from(hidden, path);
        Ok(())
    }
}

/// Finishes the backups of interrupted runs, which have not been reported yet.
pub fn recover(project: &Project, state: &Path) -> Result<Vec<Backup>> {
    let mut backups = Vec::new();
    for number in numbered(&state.join(DISPLACED)).iter().map(u32::to_string) {
        let list = read_bounded(&state.join(DISPLACED).join(&number), limits::LOCK_BYTES)?;
        let known = Known::parse(&list.unwrap_or_default());
        let folder = BackupFolder { number, state: state.to_owned(), known };
        folder.collect_hidden_files(project)?;
        backups.extend(folder.settle());
    }
    Ok(backups)
}

/// The lists of the backups that a report names. They go when the report does, so that a run which
/// is killed before it has printed leaves its backups for the next one to name.
#[derive(Debug, Default)]
pub struct UnshownBackups(Vec<PathBuf>);

impl UnshownBackups {
    pub(super) fn of(state: &Path) -> Self {
        let list = |number: &String| state.join(DISPLACED).join(number);
        let numbers = numbered(&state.join(DISPLACED)).into_iter().map(|it| it.to_string());
        let (kept, empty): (Vec<_>, Vec<_>) =
            numbers.partition(|number| state.join(BACKUPS).join(number).exists());
        drop(Self(empty.iter().map(list).collect()));
        Self(kept.iter().map(list).collect())
    }
}

impl Drop for UnshownBackups {
    fn drop(&mut self) {
        for list in &self.0 {
            let _ = std::fs::remove_file(list);
        }
    }
}
