//! Writing, as a transaction: journal, stage, rename, lock last.
//!
//! The journal is the coming lock. After a kill every file is whole, and is either what the lock
//! or what a journal says, so the next run needs no recovery step: it knows them all as its own,
//! and reconciles as usual, even if the source has moved meanwhile.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::fs::{self, Steps};
use super::state::{INHERITED, JOURNALS, RECORD, STAGING, next_number};
use super::{Disk, RunLock, backup};
use crate::diagnostic::{Diagnostic, IoContext, Result};
use crate::lock::Stamp;
use crate::reconcile::Actual;
use crate::tree::{File, RelPath};

#[derive(Clone)]
pub enum Content {
    File(File),
    /// A link to this path of the project.
    Link(RelPath),
}

/// One path that changes.
#[derive(Clone)]
pub struct Write {
    pub path: RelPath,
    /// None removes it.
    pub content: Option<Content>,
    pub replaces: Actual,
    pub back_up: bool,
    /// It cannot be derived again, so it is flushed, and keeps the permissions that it had.
    pub is_precious: bool,
}

pub struct Changes<'a> {
    /// What this checkout holds afterwards. None when skillctl leaves the project.
    pub record: Option<File>,
    /// What pair-cli had installed, in the run that takes the project over.
    pub inherited: Option<File>,
    pub config: Option<Write>,
    pub writes: &'a [Write],
    /// Folders that go if they end up empty.
    pub vacated: &'a BTreeSet<RelPath>,
    pub lock: Option<Write>,
}

/// Returns the folder with the backups, if there are any. An error takes every change back.
pub fn apply(disk: &Disk<'_>, run: &RunLock, changes: Changes<'_>) -> Result<Option<RelPath>> {
    let staging = run.folder.join(STAGING);
    let transaction = Transaction {
        disk,
        state: &run.folder,
        staging: &staging,
        names: AtomicUsize::new(0),
        steps: Steps::default(),
    };
    let mut outcome = transaction.run(changes);
    match &mut outcome {
        Ok(_) => drop(fs::discard(&run.folder.join(JOURNALS))),
        Err(error) => error.diagnostics.push(match transaction.steps.undo() {
            Ok(()) => Diagnostic::note(
                "rolled-back",
                "the project is as it was; run the command again once the cause is mended",
            ),
            Err(cause) => Diagnostic::warning(
                "interrupted",
                format!(
                    "not every change could be taken back ({cause}); the next run finishes the work"
                ),
            ),
        }),
    }
    // Whatever is left is removed by the next run.
    let _ = fs::discard(&staging);
    outcome
}

struct Transaction<'a> {
    disk: &'a Disk<'a>,
    state: &'a Path,
    staging: &'a Path,
    names: AtomicUsize,
    steps: Steps,
}

/// What one rename puts in place: a file, or a new folder with everything in it.
struct Staged {
    path: RelPath,
    at: PathBuf,
    replaces: Actual,
}

impl Transaction<'_> {
    fn run(&self, changes: Changes<'_>) -> Result<Option<RelPath>> {
        fs::make_folder(self.staging)?;
        // Flushing comes first, while the file system has little else to write.
        let backups = backup::back_up(self.disk, self.state, changes.writes, &self.steps)?;
        let config = self.stage(changes.config.iter())?;
        let lock = self.stage(changes.lock.iter())?;
        let journal = self.write_journals(changes.inherited, changes.record)?;
        // A large lock's text must be freed before the steps to undo pile up.
        let lock_removal = changes.lock.filter(|write| write.content.is_none());
        let (links, others): (Vec<&Write>, Vec<&Write>) = changes
            .writes
            .iter()
            .partition(|write| matches!(write.content, Some(Content::Link(_))));
        let staged = self.stage(others.iter().copied())?;

        self.put(&config)?;
        self.remove(others.into_iter().filter(|write| write.content.is_none()))?;
        self.put(&staged)?;
        self.link(&links)?;
        self.prune(changes.vacated)?;
        self.put(&lock)?;
        self.remove(lock_removal.iter())?;
        self.write_record(journal)?;
        Ok(backups)
    }

    /// An unused path in the staging folder.
    fn scratch(&self) -> PathBuf {
        self.staging.join(self.names.fetch_add(1, Ordering::Relaxed).to_string())
    }

    fn write_journals(
        &self,
        inherited: Option<File>,
        record: Option<File>,
    ) -> Result<Option<PathBuf>> {
        let folder = self.state.join(JOURNALS);
        let write = |file: &File, name: &str| -> Result<PathBuf> {
            let (staged, path) = (self.scratch(), folder.join(name));
            fs::write_new(&staged, file, true)?;
            self.steps
                .make_folders(&folder)
                .and_then(|()| self.steps.rename(&staged, &path))
                .cannot("write", &path)?;
            fs::flush_folder(&folder);
            Ok(path)
        };
        inherited.map(|file| write(&file, INHERITED)).transpose()?;
        record.map(|file| write(&file, &next_number(&folder))).transpose()
    }

    /// The journal of a finished run is the record.
    fn write_record(&self, journal: Option<PathBuf>) -> Result<()> {
        let record = self.state.join(RECORD);
        if record.exists() {
            self.steps.rename(&record, &self.scratch()).cannot("replace", &record)?;
        }
        journal
            .map_or(Ok(()), |journal| self.steps.rename(&journal, &record).cannot("write", &record))
    }

    fn stage<'w>(&self, writes: impl Iterator<Item = &'w Write>) -> Result<Vec<Staged>> {
        let mut units: BTreeMap<RelPath, Staged> = BTreeMap::new();
        let mut folders: BTreeMap<PathBuf, Vec<(PathBuf, &Write, &File)>> = BTreeMap::new();
        for write in writes {
            let Some(Content::File(file)) = &write.content else { continue };
            let new_folder = self.disk.new_folder_above(&write.path)?;
            let replaces = if new_folder.is_some() { &Actual::Absent } else { &write.replaces };
            let path = new_folder.unwrap_or_else(|| write.path.clone());
            let unit = units.entry(path.clone()).or_insert_with(|| Staged {
                path,
                at: self.scratch(),
                replaces: replaces.clone(),
            });
            let at = RelPath::new(write.path.below(&unit.path).unwrap_or_default()).under(&unit.at);
            folders
                .entry(at.parent().unwrap_or(self.staging).to_owned())
                .or_default()
                .push((at, write, file));
        }
        folders.par_iter().try_for_each(|(folder, files)| {
            fs::make_folder(folder)?;
            files.par_iter().try_for_each(|(at, write, file)| self.stage_file(at, write, file))
        })?;
        Ok(units.into_values().collect())
    }

    fn stage_file(&self, at: &Path, write: &Write, file: &File) -> Result<()> {
        fs::write_new(at, file, write.is_precious)?;
        match write.is_precious.then(|| std::fs::metadata(self.disk.locate(&write.path))) {
            Some(Ok(old)) if old.is_file() => {
                std::fs::set_permissions(at, old.permissions()).cannot("write", at)
            }
            _ => Ok(()),
        }
    }

    fn put(&self, staged: &[Staged]) -> Result<()> {
        self.make_parents(staged.iter().map(|unit| &unit.path))?;
        staged.iter().try_for_each(|Staged { path, at, replaces }| {
            let place = self.disk.locate(path);
            let put = match replaces {
                Actual::Present(Stamp::File { .. }) => {
                    self.steps.replace(at, &place, &self.scratch())
                }
                _ => self.clear(&place, replaces).and_then(|()| self.steps.rename(at, &place)),
            };
            put.cannot("write", &place)
        })
    }

    /// A link appears whole, so it needs no staging. Each folder is one job, as the kernel locks it.
    fn link(&self, links: &[&Write]) -> Result<()> {
        self.make_parents(links.iter().map(|write| &write.path))?;
        links.par_chunk_by(|a, b| same_folder(a, b)).flat_map_iter(|links| links).try_for_each(
            |write| {
                let Some(Content::Link(target)) = &write.content else { return Ok(()) };
                let (place, text) =
                    (self.disk.locate(&write.path), self.disk.link_text(&write.path, target));
                self.clear(&place, &write.replaces)
                    .and_then(|()| self.steps.make_link(&text, &place))
                    .cannot("link", &place)
            },
        )
    }

    fn remove<'w>(&self, writes: impl Iterator<Item = &'w Write>) -> Result<()> {
        let writes: Vec<&Write> = writes.collect();
        writes.par_chunk_by(|a, b| same_folder(a, b)).flat_map_iter(|writes| writes).try_for_each(
            |write| {
                let place = self.disk.locate(&write.path);
                self.clear(&place, &write.replaces).cannot("remove", &place)
            },
        )
    }

    /// Takes away what is at `place`.
    fn clear(&self, place: &Path, actual: &Actual) -> std::io::Result<()> {
        match actual {
            Actual::Absent | Actual::Blocked(_) => Ok(()),
            Actual::Present(Stamp::Link(_)) => self.steps.remove_link(place),
            _ => self.steps.rename(place, &self.scratch()),
        }
    }

    fn make_parents<'p>(&self, paths: impl Iterator<Item = &'p RelPath>) -> Result<()> {
        let mut made = PathBuf::new();
        for place in paths.map(|path| self.disk.locate(path)) {
            if let Some(parent) =
                place.parent().filter(|parent| parent.as_os_str() != made.as_os_str())
            {
                self.steps.make_folders(parent).cannot("create", parent)?;
                made = parent.to_owned();
            }
        }
        Ok(())
    }

    /// Innermost first. A folder that someone's link or variable leads to stays, so that this holds.
    fn prune(&self, vacated: &BTreeSet<RelPath>) -> Result<()> {
        let is_linked = |folder: &RelPath| {
            self.disk.aliases.iter().any(|(alias, first)| alias == folder || first == folder)
                || self.disk.project.mounts.iter().any(|(mount, _)| mount == folder)
        };
        vacated.iter().rev().filter(|folder| !is_linked(folder)).try_for_each(|folder| {
            let place = self.disk.project.path(folder);
            self.steps.remove_if_empty(&place).cannot("remove", &place)
        })
    }
}

fn same_folder(a: &Write, b: &Write) -> bool {
    a.path.folders().next() == b.path.folders().next()
}
