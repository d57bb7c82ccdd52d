//! Writing, as a transaction: stage, journal, rename, lock last, then verify what was displaced.
//!
//! The journal is the coming lock. After a kill every file is whole, and is either what the lock
//! or what a journal says. The next run therefore knows them all as its own and reconciles as
//! usual, even if the source has moved meanwhile.

use std::collections::{BTreeSet, HashSet};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::backup::{Backup, BackupFolder};
use super::expected;
use super::staging::{Staged, Staging, is_swap};
use super::state::{INHERITED, JOURNALS, RECORD, STAGING, next_number};
use super::steps::Steps;
use super::write::{Changes, Content, Write};
use super::{Disk, RunLock, fs};
use crate::diagnostic::{Code, Diagnostic, Error, IoContext, Result};
use crate::reconcile::Vacated;
use crate::tree::{File, RelPath};

pub struct Applied {
    pub backup: Option<Backup>,
    /// The files in the backup that someone changed or created after they were compared.
    pub changed: Vec<RelPath>,
    /// The paths that were not written, because something appeared there after the comparison.
    pub taken: Vec<RelPath>,
}

/// An error takes every change back.
pub fn apply(disk: &Disk<'_>, run: &RunLock, changes: &Changes<'_>) -> Result<Applied> {
    let backup = BackupFolder::begin(&run.folder, expected::disposable(changes, disk))?;
    let transaction = Transaction {
        disk,
        state: &run.folder,
        staging: &Staging::new(run.folder.join(STAGING)),
        backup: &backup,
        steps: Steps::new(disk, &backup),
        taken: Mutex::default(),
    };
    let outcome = transaction.run(changes);
    let Transaction { staging, steps, taken, .. } = transaction;
    let outcome = outcome.map_err(|error| roll_back(error, steps, &backup, disk));
    // Whatever is left of these two folders is removed by the next run.
    let _ = fs::discard(&staging.folder);
    outcome?;
    let _ = fs::discard(&run.folder.join(JOURNALS));

    let mut taken = taken.into_inner().unwrap_or_else(PoisonError::into_inner);
    taken.sort();
    if !taken.is_empty() {
        backup.collect_hidden_files(disk.project)?;
    }
    let settled = backup.settle();
    let files = settled.as_ref().map_or(&[][..], |settled| &settled.files);
    let changed = expected::changed_since_comparison(files, changes, &backup, disk);
    Ok(Applied { backup: settled, changed, taken })
}

fn roll_back(mut error: Error, steps: Steps<'_>, backup: &BackupFolder, disk: &Disk<'_>) -> Error {
    let undone = steps.undo().map_err(|cause| cause.to_string()).and_then(|()| {
        backup.collect_hidden_files(disk.project).map_err(|cause| cause.to_string())?;
        let Some(kept) = backup.settle() else { return Ok(()) };
        Err(format!("{} is now in {}", kept.files[0], disk.project.show(&kept.folder)))
    });
    error.diagnostics.push(match undone {
        Ok(()) => {
            backup.forget();
            let message = "the project is as it was; run the command again once the cause is fixed";
            Diagnostic::note(Code::RolledBack, message)
        }
        Err(cause) => Diagnostic::warning(
            Code::Interrupted,
            format!(
                "not every change could be taken back ({cause}); the next run finishes the work"
            ),
        ),
    });
    error
}

struct Transaction<'a> {
    disk: &'a Disk<'a>,
    state: &'a Path,
    staging: &'a Staging,
    backup: &'a BackupFolder,
    steps: Steps<'a>,
    taken: Mutex<Vec<RelPath>>,
}

impl Transaction<'_> {
    fn run(&self, changes: &Changes<'_>) -> Result<()> {
        fs::make_folder(&self.staging.folder)?;
        if !changes.shared.is_empty() {
            fs::make_private(&self.staging.folder);
        }
        // Flushing comes first, while the file system has little else to write.
        let stage = |write: &Option<Write>| self.staging.stage(write, self.disk);
        let (config, lock) = rayon::join(|| stage(&changes.config), || stage(&changes.lock));
        let (config, lock) = (config?, lock?);
        let patches = self.staging.stage(changes.patches, self.disk)?;
        // The journal claims the edited files, so their patches must be safe before it exists.
        self.write_own_files(changes.patches, &patches)?;
        let (journal, staged) = rayon::join(
            || self.write_journals(changes.inherited.as_ref(), changes.record.as_ref()),
            || self.staging.stage(changes.writes, self.disk),
        );
        let (journal, staged) = (journal?, staged?);

        self.write_own_files(changes.config.as_slice(), &config)?;
        let removed_folders = self.clear(changes.writes, changes.vacated)?;
        self.put(&staged)?;
        self.link(changes.writes)?;
        self.write_own_files(changes.shared, &self.staging.stage(changes.shared, self.disk)?)?;
        self.prune(changes.vacated, &removed_folders)?;
        self.write_own_files(changes.lock.as_slice(), &lock)?;
        self.write_record(journal)
    }

    fn write_journals(
        &self,
        inherited: Option<&File>,
        record: Option<&File>,
    ) -> Result<Option<PathBuf>> {
        let folder = self.state.join(JOURNALS);
        let write = |file: &File, name: &str| -> Result<PathBuf> {
            let (staged, path) = (self.staging.unused_path(), folder.join(name));
            fs::write_new(&staged, file, true)?;
            self.steps
                .make_folders(&folder)
                .and_then(|()| self.steps.move_state(&staged, &path))
                .cannot("write", &path)?;
            fs::flush_folder(&folder);
            Ok(path)
        };
        inherited.map(|file| write(file, INHERITED)).transpose()?;
        record.map(|file| write(file, &next_number(&folder))).transpose()
    }

    /// The journal of a finished run is the record.
    fn write_record(&self, journal: Option<PathBuf>) -> Result<()> {
        let record = self.state.join(RECORD);
        if record.exists() {
            self.steps
                .move_state(&record, &self.staging.unused_path())
                .cannot("replace", &record)?;
        }
        let moved = journal.map_or(Ok(()), |journal| self.steps.move_state(&journal, &record));
        moved.cannot("write", &record)
    }

    /// The whole run follows from the config, the patches and the lock, so it cannot go on if one
    /// has changed. Nor may a shared file lose its owner's newest change.
    fn write_own_files(&self, writes: &[Write], staged: &[Staged]) -> Result<()> {
        self.clear(writes, &Vacated::default())?;
        self.put(staged)?;
        writes.iter().try_for_each(|write| self.verify_own_file(write))
    }

    fn verify_own_file(&self, write: &Write) -> Result<()> {
        let (path, aside) = (&write.path, self.backup.place(&write.path));
        let is_as_read =
            !fs::is_taken(&aside) || expected::is_as_compared(&aside, write, self.disk);
        let is_taken = self.taken.lock().is_ok_and(|all| all.iter().any(|it| path.is_within(it)));
        if is_as_read && !is_taken {
            return Ok(());
        }
        let message = "it changed while skillctl was running, so nothing was written";
        Err(Diagnostic::error(Code::ChangedDuringRun, message)
            .in_file(self.disk.project.show(path))
            .into())
    }

    /// Displaces all that is not swapped for a file. Returns the folders that went as a whole.
    fn clear<'w>(&self, writes: &'w [Write], vacated: &'w Vacated) -> Result<HashSet<&'w str>> {
        let leaving = writes.iter().filter(|write| write.displaces() && !is_swap(write));
        let leaving: BTreeSet<&str> = leaving.map(|write| write.path.as_str()).collect();
        let goes_whole =
            |files: &[RelPath]| files.iter().all(|file| leaving.contains(file.as_str()));
        let whole = vacated.contents.iter().filter(|(_, files)| goes_whole(files));
        let whole: HashSet<&str> = whole.map(|(folder, _)| folder.as_str()).collect();

        let paths = whole.iter().copied().collect::<BTreeSet<_>>();
        for path in paths.union(&leaving).map(|path| RelPath::new(path)) {
            if !path.folders().any(|folder| whole.contains(folder) || leaving.contains(folder)) {
                self.steps.displace(&path).cannot("remove", &self.disk.locate(&path))?;
            }
        }
        Ok(whole)
    }

    fn put(&self, staged: &[Staged]) -> Result<()> {
        staged.iter().try_for_each(|Staged { path, at, replaces_file }| {
            // One by one, since a new folder can be the parent of a later one.
            self.make_parents([path].into_iter())?;
            let put = if *replaces_file { Steps::replace } else { Steps::put };
            self.unless_taken(path, put(&self.steps, at, path), "write")
        })
    }

    /// A link appears whole, so it needs no staging. Each folder is one job, as the kernel locks it.
    fn link(&self, writes: &[Write]) -> Result<()> {
        let link = |write| match write {
            &Write { ref path, content: Some(Content::Link(ref target)), .. } => {
                Some((path, target))
            }
            _ => None,
        };
        let links: Vec<(&RelPath, &RelPath)> = writes.iter().filter_map(link).collect();
        self.make_parents(links.iter().map(|(path, _)| *path))?;
        let by_folder =
            links.par_chunk_by(|(a, _), (b, _)| a.folders().next() == b.folders().next());
        by_folder.flat_map_iter(|links| links).try_for_each(|(path, target)| {
            self.unless_taken(path, self.steps.link(path, target), "link")
        })
    }

    /// What has appeared at `path` since the comparison is someone's new work, and stays.
    fn unless_taken(&self, path: &RelPath, written: io::Result<()>, action: &str) -> Result<()> {
        match written {
            Ok(()) => {}
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {
                self.taken.lock().unwrap_or_else(PoisonError::into_inner).push(path.clone());
            }
            failed => failed.cannot(action, &self.disk.locate(path))?,
        }
        Ok(())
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
    fn prune(&self, vacated: &Vacated, removed: &HashSet<&str>) -> Result<()> {
        let stays = |folder: &RelPath| {
            self.disk.aliases.iter().any(|(alias, first)| alias == folder || first == folder)
                || self.disk.project.mounts.iter().any(|(mount, _)| mount == folder)
        };
        let is_gone = |folder: &RelPath| folder.ancestors().any(|above| removed.contains(above));
        let mut folders = vacated.folders.iter().rev().filter(|it| !stays(it) && !is_gone(it));
        folders.try_for_each(|folder| {
            let place = self.disk.project.path(folder);
            self.steps.remove_if_empty(&place).cannot("remove", &place)
        })
    }
}
