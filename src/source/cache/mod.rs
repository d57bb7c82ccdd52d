//! The user's cache of what was fetched, keyed by content.
//!
//! `content/<commit or digest>/` holds `data`, a bare repository or an archive, and `source`,
//! which says where that came from. A run that uses an entry holds a shared lock on that label,
//! and its time is that of the last use. An entry is made in `staging/` and renamed into place, so
//! no run ever sees half of one. `newest/` remembers the last pin that each source gave.
//! `plans/` has one small file for each large project, which lets a run skip planning.

mod upkeep;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use tempfile::TempDir;
pub use upkeep::Stored;

use super::{Network, Pin, Spec};
use crate::diagnostic::{Code, Diagnostic, Error, IoContext, Result};
use crate::tree::Digest;
use crate::{files, paths};

const CONTENT: &str = "content";
const STAGING: &str = "staging";
const NEWEST: &str = "newest";
const PLANS: &str = "plans";
const LABEL: &str = "source";
const DATA: &str = "data";

pub struct Cache {
    pub root: PathBuf,
    network: Network,
    /// See [`Cache::temporary`].
    temporary: Option<Arc<TempDir>>,
}

/// Cached content. `prune` leaves it alone while this value lives.
pub struct Cached {
    pub data: PathBuf,
    _in_use: fs::File,
    _temporary_cache: Option<Arc<TempDir>>,
}

/// An entry in the making. It is removed unless it is kept.
pub struct Staged {
    pub entry: Cached,
    folder: TempDir,
}

impl Cache {
    /// Creates nothing yet, and with [`Network::Offline`] no download is changed.
    pub fn open(network: Network) -> Result<Self> {
        Ok(Self { root: paths::user_cache()?, network, temporary: None })
    }

    /// An empty cache, which is removed once it and all its entries are dropped.
    pub(super) fn temporary() -> Result<Self> {
        let folder = TempDir::with_prefix("skillctl-").cannot("write in", &std::env::temp_dir())?;
        let root = folder.path().to_owned();
        Ok(Self { root, network: Network::Allowed, temporary: Some(Arc::new(folder)) })
    }

    pub(super) fn find(&self, pin: &Pin) -> Option<Cached> {
        let entry = self.hold(&self.folder(pin)).ok()?;
        if self.network == Network::Allowed {
            // At worst the entry is pruned early.
            let label = fs::File::options().append(true).open(entry.data.with_file_name(LABEL));
            let _ = label.and_then(|label| label.set_modified(SystemTime::now()));
        }
        Some(entry)
    }

    /// Takes a damaged entry out of the way of a new one.
    pub(super) fn discard(&self, pin: &Pin) -> Result<()> {
        match self.network {
            Network::Allowed => self.remove(&self.folder(pin)),
            Network::Offline => Ok(()),
        }
    }

    pub(super) fn stage(&self, source: &str) -> Result<Staged> {
        let folder = self.scratch()?;
        let label = folder.path().join(LABEL);
        fs::write(&label, source).cannot("write", &label)?;
        Ok(Staged { entry: self.hold(folder.path()).cannot("lock", &label)?, folder })
    }

    pub(super) fn keep(&self, staged: Staged, pin: &Pin) -> Result<Cached> {
        self.make(CONTENT)?;
        let folder = self.folder(pin);
        // Windows renames no folder with an open file.
        drop(staged.entry);
        let rename = || fs::rename(staged.folder.path(), &folder);
        // If the place is taken, another run was first with the same content, or it is a ruin.
        if rename().is_err() && !folder.join(LABEL).exists() {
            self.remove(&folder)?;
            rename().cannot("create", &folder)?;
        }
        self.hold(&folder).cannot("read", &folder)
    }

    /// What `source` gave when it was last asked for its newest content.
    pub(super) fn newest(&self, source: &str) -> Option<Pin> {
        Pin::parse(&fs::read_to_string(self.root.join(NEWEST).join(key(source))).ok()?).ok()
    }

    /// The pin that a remote source last gave as its newest, and when that was.
    pub fn last_fetch(&self, spec: &Spec) -> Option<(String, SystemTime)> {
        let source = match spec {
            Spec::Git(git) => git.to_string(),
            Spec::Web(address) => address.as_str().to_owned(),
            Spec::Starter | Spec::Local(_) => return None,
        };
        let record = self.root.join(NEWEST).join(key(&source));
        Some((self.newest(&source)?.to_string(), record.metadata().ok()?.modified().ok()?))
    }

    pub(super) fn set_newest(&self, source: &str, pin: &Pin) -> Result<()> {
        files::replace(&self.make(NEWEST)?.join(key(source)), pin.to_string().as_bytes())
    }

    pub fn plan(&self, project: &Path) -> Option<Vec<u8>> {
        fs::read(self.plan_file(project)).ok()
    }

    /// Without it the next run is only slower, so a cache that cannot be written is no error.
    /// The file is not flushed, since a plan that is cut short is invalid JSON and is ignored.
    pub fn keep_plan(&self, project: &Path, plan: &[u8]) {
        if self.make(PLANS).is_ok() {
            let _ = fs::write(self.plan_file(project), plan);
        }
    }

    fn plan_file(&self, project: &Path) -> PathBuf {
        self.root.join(PLANS).join(key(&project.to_string_lossy()))
    }

    fn folder(&self, pin: &Pin) -> PathBuf {
        self.root.join(CONTENT).join(pin.to_string().replace(':', "-"))
    }

    /// Moves `folder` aside first, so that an interrupted removal leaves no part of an entry.
    fn remove(&self, folder: &Path) -> Result<()> {
        let bin = self.scratch()?;
        match fs::rename(folder, bin.path().join(DATA)) {
            Err(cause) if folder.exists() => Err(cause).cannot("remove", folder),
            _ => bin.close().cannot("remove", folder),
        }
    }

    fn scratch(&self) -> Result<TempDir> {
        let staging = self.make(STAGING)?;
        TempDir::with_prefix_in("run-", &staging).map_err(|cause| unwritable(&staging, &cause))
    }

    fn make(&self, part: &str) -> Result<PathBuf> {
        let folder = self.root.join(part);
        fs::create_dir_all(&folder).map_err(|cause| unwritable(&folder, &cause))?;
        Ok(folder)
    }

    fn hold(&self, folder: &Path) -> std::io::Result<Cached> {
        let label = fs::File::open(folder.join(LABEL))?;
        // Some network file systems have no locks, and only `prune` needs this one.
        let _ = label.lock_shared();
        Ok(Cached {
            data: folder.join(DATA),
            _in_use: label,
            _temporary_cache: self.temporary.clone(),
        })
    }
}

fn key(source: &str) -> String {
    Digest::exact(source.as_bytes()).hex()
}

fn unwritable(folder: &Path, cause: &std::io::Error) -> Error {
    Diagnostic::error(Code::Io, format!("cannot write the cache in {}: {cause}", folder.display()))
        .help("set XDG_CACHE_HOME to a folder that you can write to")
        .into()
}

/// For a run that may not use the network.
pub fn not_cached(source: impl std::fmt::Display) -> Error {
    Diagnostic::error(Code::SourceUnavailable, format!("{source} is not in the cache"))
        .help("run the command once without `--offline`, or `check` with `--fetch`")
        .into()
}
