//! Each kind of write, as one step that is done or not done, and that can be undone.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use walkdir::WalkDir;

use crate::diagnostic::{IoContext, Result};
use crate::tree::{Digest, File};

/// Called before every write. In a debug build, `SKILLCTL_FAULT=kill:N` ends the process at the
/// Nth one, and `fail:N` makes that one fail, so that a test can stop a run at every point.
#[cfg(debug_assertions)]
fn step() -> io::Result<()> {
    use std::sync::atomic::{AtomicUsize, Ordering};
    static STEPS: AtomicUsize = AtomicUsize::new(0);
    let this = (STEPS.fetch_add(1, Ordering::SeqCst) + 1).to_string();
    match std::env::var("SKILLCTL_FAULT").unwrap_or_default().split_once(':') {
        Some(("kill", at)) if at == this => std::process::exit(137),
        Some(("fail", at)) if at == this => Err(ErrorKind::StorageFull.into()),
        _ => Ok(()),
    }
}

#[cfg(not(debug_assertions))]
fn step() -> io::Result<()> {
    Ok(())
}

pub fn make_folder(path: &Path) -> Result<()> {
    step().and_then(|()| fs::create_dir_all(path)).cannot("create", path)
}

/// Writes a file that does not exist yet.
pub fn write_new(path: &Path, file: &File, flush: bool) -> Result<()> {
    let write = || {
        step()?;
        let mut options = fs::OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(
            &mut options,
            if file.executable { 0o777 } else { 0o666 },
        );
        let mut written = options.write(true).create_new(true).open(path)?;
        if let Some(bytes) = file.bytes() {
            written.write_all(&bytes)?;
        } else {
            io::copy(&mut file.open()?, &mut written)?;
            if Digest::of_content_stream(fs::File::open(path)?)? != file.digest() {
                return Err(io::Error::other("its source changed while it was being installed"));
            }
        }
        if flush { written.sync_all() } else { Ok(()) }
    };
    write().cannot("write", path)
}

/// Copies a file or a link, and flushes it. Anything else has no content to copy.
pub fn copy(from: &Path, to: &Path) -> io::Result<()> {
    step()?;
    let kind = fs::symlink_metadata(from)?.file_type();
    if kind.is_symlink() {
        symlink(&fs::read_link(from)?, to)?;
    } else if kind.is_file() {
        let (mut original, mut copy) = (fs::File::open(from)?, fs::File::create_new(to)?);
        io::copy(&mut original, &mut copy)?;
        copy.set_permissions(original.metadata()?.permissions())?;
        copy.sync_all()?;
    }
    Ok(())
}

/// Makes the renames in a folder last. Not every system can, and then nothing more can be done.
pub fn flush_folder(path: &Path) {
    let _ = fs::File::open(path).and_then(|folder| folder.sync_all());
}

/// Removes a file, a link or a whole folder of skillctl's own, if it is there.
pub fn discard(path: &Path) -> io::Result<()> {
    step()?;
    match fs::symlink_metadata(path) {
        Ok(metadata) if metadata.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

pub fn symlink(text: &Path, path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(text, path);
    #[cfg(windows)]
    return match path.with_file_name(text).is_dir() {
        true => std::os::windows::fs::symlink_dir(text, path),
        false => std::os::windows::fs::symlink_file(text, path),
    };
}

/// Between file systems, a copy is made beside `to` first, so that `to` still appears whole.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    match fs::rename(from, to) {
        Err(cause) if cause.kind() == ErrorKind::CrossesDevices => {}
        renamed => return renamed,
    }
    let beside =
        to.with_file_name(format!(".{}.skillctl", to.file_name().unwrap_or_default().display()));
    discard(&beside)?;
    let copy_all = || {
        for entry in WalkDir::new(from).follow_root_links(false) {
            let entry = entry.map_err(io::Error::other)?;
            let place = if entry.depth() == 0 {
                beside.clone()
            } else {
                beside.join(entry.relative_path())
            };
            if entry.file_type().is_dir() {
                fs::create_dir(&place)?
            } else {
                copy(entry.path(), &place)?
            }
        }
        fs::rename(&beside, to)
    };
    copy_all().inspect_err(|_| drop(discard(&beside)))?;
    discard(from)
}

enum Undo {
    Move { from: PathBuf, to: PathBuf },
    RemoveLink(PathBuf),
    MakeLink { path: PathBuf, text: PathBuf },
    RemoveFolder(PathBuf),
    MakeFolder(PathBuf),
}

/// Changes to the project, remembered so that an error can take them all back.
#[derive(Default)]
pub struct Steps {
    undo: Mutex<Vec<Undo>>,
}

impl Steps {
    fn done(&self, undo: Undo) {
        self.undo.lock().unwrap_or_else(PoisonError::into_inner).push(undo);
    }

    /// Moves `from` to `to`, where nothing is.
    pub fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        step().and_then(|()| rename(from, to))?;
        self.done(Undo::Move { from: to.to_owned(), to: from.to_owned() });
        Ok(())
    }

    /// Puts `staged` in place of the file at `path`, which is never absent meanwhile.
    pub fn replace(&self, staged: &Path, path: &Path, aside: &Path) -> io::Result<()> {
        step().and_then(|()| fs::hard_link(path, aside).or_else(|_| copy(path, aside)))?;
        step().and_then(|()| rename(staged, path))?;
        self.done(Undo::Move { from: aside.to_owned(), to: path.to_owned() });
        Ok(())
    }

    pub fn make_link(&self, text: &Path, path: &Path) -> io::Result<()> {
        step().and_then(|()| symlink(text, path))?;
        self.done(Undo::RemoveLink(path.to_owned()));
        Ok(())
    }

    pub fn remove_link(&self, path: &Path) -> io::Result<()> {
        let text = fs::read_link(path)?;
        // Windows removes a link to a folder only as a folder.
        step().and_then(|()| {
            fs::remove_file(path).or_else(|cause| fs::remove_dir(path).map_err(|_| cause))
        })?;
        self.done(Undo::MakeLink { path: path.to_owned(), text });
        Ok(())
    }

    /// Makes `path` and the folders above it, where they are missing.
    pub fn make_folders(&self, path: &Path) -> io::Result<()> {
        let missing: Vec<&Path> = path.ancestors().take_while(|folder| !folder.is_dir()).collect();
        for folder in missing.into_iter().rev() {
            step().and_then(|()| fs::create_dir(folder))?;
            self.done(Undo::RemoveFolder(folder.to_owned()));
        }
        Ok(())
    }

    /// A folder that still holds something, or is a link, stays.
    pub fn remove_if_empty(&self, path: &Path) -> io::Result<()> {
        step()?;
        if fs::remove_dir(path).is_ok() {
            self.done(Undo::MakeFolder(path.to_owned()));
        }
        Ok(())
    }

    /// Stops at the first step that cannot be taken back, so that the journal stays too.
    pub fn undo(self) -> io::Result<()> {
        let steps = self.undo.into_inner().unwrap_or_else(PoisonError::into_inner);
        steps.into_iter().rev().try_for_each(|undo| match undo {
            Undo::Move { from, to } => rename(&from, &to),
            Undo::RemoveLink(path) => fs::remove_file(path),
            Undo::MakeLink { path, text } => symlink(&text, &path),
            Undo::RemoveFolder(path) => fs::remove_dir(path),
            Undo::MakeFolder(path) => fs::create_dir(path),
        })
    }
}
