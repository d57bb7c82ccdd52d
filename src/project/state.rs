//! `.pair/.skillctl/`: what only this checkout needs, and git never sees.

use std::fs::{self};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::{Project, fs as steps};
use crate::config::own;
use crate::diagnostic::{Diagnostic, IoContext, Result};
use crate::files::{read_bounded, wait_for_lock};
use crate::limits;
use crate::lock::{History, Lock};
use crate::progress::Progress;
use crate::tree::{File, RelPath};

const RUN_LOCK: &str = "run.lock";
pub const AUTHOR_LOCK: &str = "generate.lock";
const IGNORE_FILE: &str = ".gitignore";
const IGNORE_ALL: &str = "*\n";
/// What the last finished run wrote in this checkout.
pub const RECORD: &str = "written.lock";
/// One numbered lock for each run that has begun to write and not finished.
pub const JOURNALS: &str = "journal";
/// Beside the journals: what pair-cli had installed, until the takeover is finished.
pub const INHERITED: &str = "inherited";
pub const STAGING: &str = "staging";
pub const BACKUPS: &str = "backups";

/// Things in the state folder get deleted, so a link that someone committed there is refused.
pub fn state_folder(project: &Project) -> Result<PathBuf> {
    let folder = project.resolve(&RelPath::new(own::FOLDER))?.join(RelPath::new(own::STATE).name());
    let entries = [RUN_LOCK, AUTHOR_LOCK, IGNORE_FILE, RECORD, JOURNALS, STAGING, BACKUPS]
        .map(|name| folder.join(name));
    if let Some(link) = [&folder].into_iter().chain(&entries).find(|path| path.is_symlink()) {
        return Err(Diagnostic::error("unsafe-path", "this must not be a link")
            .in_file(link.display())
            .help("remove it")
            .into());
    }
    Ok(folder)
}

pub fn hide_from_git(state_folder: &Path) -> Result<()> {
    let path = state_folder.join(IGNORE_FILE);
    if fs::read_to_string(&path).is_ok_and(|text| text == IGNORE_ALL) {
        return Ok(());
    }
    steps::discard(&path).cannot("remove", &path)?;
    steps::write_new(&path, &File::new(IGNORE_ALL, false), false)
}

/// The entries of `folder` that are named by a number, in order.
pub fn numbered(folder: &Path) -> Vec<u32> {
    let names = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
    let mut numbers: Vec<u32> = names.filter_map(|name| name.to_str()?.parse().ok()).collect();
    numbers.sort_unstable();
    numbers
}

pub fn next_number(folder: &Path) -> String {
    numbered(folder).last().map_or(1, |last| last.saturating_add(1)).to_string()
}

pub fn read_history(project: &Project) -> Result<History> {
    let (folder, lock_path) = (state_folder(project)?, RelPath::new(own::LOCK));
    let parse_local =
        |path: PathBuf, bytes: &[u8]| Ok(Lock::parse(bytes, &path.display().to_string())?.pop());
    let read_local = |path: PathBuf| -> Result<Option<Lock>> {
        read_bounded(&path, limits::LOCK_BYTES)?.map_or(Ok(None), |bytes| parse_local(path, &bytes))
    };

    let mut history = History::default();
    let committed = project.read(&lock_path, limits::LOCK_BYTES)?;
    if let Some(bytes) = &committed {
        history.committed = Lock::parse(bytes, &project.show(&lock_path))?;
    }
    if let Some(bytes) = read_bounded(&folder.join(RECORD), limits::LOCK_BYTES)?
        .filter(|bytes| Some(bytes) != committed.as_ref())
    {
        history.record = parse_local(folder.join(RECORD), &bytes)?;
    }
    history.inherited = read_local(folder.join(JOURNALS).join(INHERITED))?;
    for number in numbered(&folder.join(JOURNALS)) {
        history.journals.extend(read_local(folder.join(JOURNALS).join(number.to_string()))?);
    }
    Ok(history)
}

/// Keeps other runs out of the project until it is dropped.
pub struct RunLock {
    pub(super) folder: PathBuf,
    file: Option<fs::File>,
    /// For a run that may write: the outermost folder that goes again if it stays empty.
    outermost: Option<PathBuf>,
}

impl RunLock {
    /// For a run that only reads. It creates nothing.
    pub fn shared(project: &Project, progress: &dyn Progress) -> Result<Self> {
        let folder = state_folder(project)?;
        let path = folder.join(RUN_LOCK);
        let file = path.is_file().then(|| fs::File::open(&path).ok()).flatten();
        if let Some(file) = &file {
            wait_for_lock(file.try_lock_shared(), || file.lock_shared(), progress)
                .cannot("lock", &path)?;
        }
        Ok(Self { folder, file, outermost: None })
    }

    pub fn exclusive(project: &Project, progress: &dyn Progress) -> Result<Self> {
        let folder = state_folder(project)?;
        let created = folder.ancestors().take_while(|folder| !folder.exists()).last();
        let outermost =
            created.filter(|created| *created != folder).or(folder.parent()).map(Path::to_owned);
        let mut lock = Self { folder, file: None, outermost };
        let path = lock.folder.join(RUN_LOCK);
        while lock.file.is_none() {
            steps::make_folder(&lock.folder)?;
            let file = match fs::File::options().append(true).create(true).open(&path) {
                Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => continue,
                opened => opened.cannot("create", &path)?,
            };
            wait_for_lock(file.try_lock(), || file.lock(), progress).cannot("lock", &path)?;
            // A run that removes the file marks it, so that whoever waited on it starts again.
            if file.metadata().cannot("read", &path)?.len() == 0 {
                lock.file = Some(file);
            } else if fs::metadata(&path).is_ok_and(|current| current.len() > 0) {
                fs::remove_file(&path).cannot("remove", &path)?;
            }
        }
        hide_from_git(&lock.folder)?;
        steps::discard(&lock.folder.join(STAGING)).cannot("remove", &lock.folder.join(STAGING))?;
        Ok(lock)
    }

    /// Whether links can be made here. They cannot on Windows, on FAT, and on some shared folders.
    pub fn can_link(&self) -> bool {
        let probe = self.folder.join("link-probe");
        let _ = fs::remove_file(&probe);
        cfg!(unix)
            && steps::symlink(Path::new(RUN_LOCK), &probe)
                .and_then(|()| fs::remove_file(&probe))
                .is_ok()
    }
}

/// A run that has stored nothing leaves no trace.
impl Drop for RunLock {
    fn drop(&mut self) {
        let Some(outermost) = &self.outermost else { return };
        if let Some(file) = &mut self.file {
            let _ = fs::remove_dir(self.folder.join(JOURNALS));
            let mut entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
            if entries
                .any(|entry| entry.file_name() != RUN_LOCK && entry.file_name() != IGNORE_FILE)
            {
                return;
            }
            let _ = fs::remove_file(self.folder.join(IGNORE_FILE));
            let _ = fs::remove_file(self.folder.join(RUN_LOCK))
                .and_then(|()| file.write_all(b"removed"));
        }
        let _ = self
            .folder
            .ancestors()
            .take_while(|folder| folder.starts_with(outermost))
            .try_for_each(fs::remove_dir);
    }
}
