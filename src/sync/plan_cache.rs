//! Remembers that planning gave exactly the lock, so that a run with the same inputs can skip it.
//!
//! An entry is only ever written by a run that planned in full and found nothing to change. It
//! replaces the plan and nothing else: the project is still compared with the lock.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::proposal::Proposal;
use crate::config::{KB, Settings, SourceId};
use crate::diagnostic::{Diagnostic, StoredDiagnostic};
use crate::entries::Entry;
use crate::lock::{Lock, Stamp};
use crate::plan::Desired;
use crate::project::Project;
use crate::resolve::{Fetcher, FolderRead, FolderState, Resolver};
use crate::source::{Cache, Network, Source, file_times};
use crate::tree::{Digest, RelPath};

/// A smaller project is planned so quickly that it gets no entry.
const FEWEST_FILES: usize = 200;

/// How a run makes sure that a file is unchanged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    Content,
    /// The file's metadata, where the file system makes that reliable.
    Metadata,
}

pub struct PlanCache<'w> {
    pub lock: &'w Lock,
    cache: Cache,
    key: Digest,
    evidence: Evidence,
    opened_at: SystemTime,
}

#[derive(Deserialize, Serialize)]
struct Record {
    key: Digest,
    /// By the collection's name.
    folders: BTreeMap<String, FolderState>,
    /// Of the installed files, and of the files that were read from the `folders`.
    file_times: Option<Digest>,
    diagnostics: Vec<StoredDiagnostic>,
}

/// An entry whose sources are unchanged.
pub struct Hit {
    record: Record,
    file_times: Option<Digest>,
    /// Whether the metadata shows that the installed files are unchanged too.
    pub is_untouched: bool,
    diagnostics: Vec<Diagnostic>,
}

impl<'w> PlanCache<'w> {
    /// `None` for a project whose plan depends on more than the key covers.
    pub fn open(
        fetcher: &Fetcher<'w>,
        resolver: &Resolver<'_>,
        evidence: Evidence,
    ) -> Option<Self> {
        let (workspace, history) = (fetcher.workspace, &fetcher.workspace.history);
        let [lock] = &history.committed[..] else { return None };
        let is_settled = history.journals.is_empty()
            && history.inherited.is_none()
            && history.relocated.is_empty()
            && workspace.link.is_none();
        if !is_settled || lock.files.len() < FEWEST_FILES {
            return None;
        }
        let program = std::env::current_exe().ok()?.metadata().ok()?;
        let key = Digest::of_value(&(
            (env!("CARGO_PKG_VERSION"), program.len(), program.modified().ok()?),
            // Messages give paths from the current folder.
            std::env::current_dir().ok()?,
            (&history.lock_file, &lock.former),
            resolver.digest()?,
        ));
        let cache = Cache::open(Network::Offline).ok()?;
        Some(Self { lock, cache, key, evidence, opened_at: SystemTime::now() })
    }

    pub fn look_up(&self, fetcher: &Fetcher<'_>, settings: &Settings) -> Option<Hit> {
        let project = &fetcher.workspace.project;
        let record: Record = serde_json::from_slice(&self.cache.plan(&project.root)?).ok()?;
        let record = Some(record).filter(|record| record.key == self.key)?;
        let sources = self.folder_sources(fetcher, settings)?;
        let file_times = || self.file_times(project, &sources, &record.folders);
        let listed = |(name, source): &(&String, Source)| {
            record.folders.get(*name).and_then(|state| Some((state, state.same_listing(source)?)))
        };
        let listings = || sources.iter().map(listed).collect::<Option<Vec<_>>>();
        let (listings, file_times) = rayon::join(listings, file_times);
        let is_untouched = file_times.is_some() && file_times == record.file_times;
        for ((_, source), (state, listing)) in sources.iter().zip(listings?) {
            if !(is_untouched || state.has_same_contents(&listing, source, project)) {
                return None;
            }
        }
        let diagnostics = record.diagnostics.iter().map(StoredDiagnostic::restore);
        let diagnostics = diagnostics.collect::<Option<_>>()?;
        Some(Hit { record, file_times, is_untouched, diagnostics })
    }

    /// Notes the files' new metadata, now that their contents have turned out to be unchanged.
    /// Returns what planning had to say.
    pub fn confirm(&self, fetcher: &Fetcher<'_>, hit: Hit) -> Vec<Diagnostic> {
        let Hit { record, file_times, diagnostics, .. } = hit;
        if file_times.is_some() && file_times != record.file_times {
            self.write(fetcher, &Record { file_times, ..record });
        }
        diagnostics
    }

    /// Stores `proposal` if the lock can stand in for its plan.
    pub fn store(
        &self,
        fetcher: &Fetcher<'_>,
        proposal: &Proposal<'_>,
        folders: &BTreeMap<String, FolderRead>,
    ) -> Option<()> {
        let Proposal { workspace, settings, desired, unavailable, diagnostics, .. } = proposal;
        let is_as_locked = proposal.changes_nothing()
            && unavailable.is_empty()
            && desired.rewritten.is_empty()
            && desired.targets == self.lock.targets
            && desired.wants_same_entries(&Desired::of_lock(self.lock));
        let sources = is_as_locked.then(|| self.folder_sources(fetcher, settings))??;
        let state = |(name, source): &(&String, Source)| {
            let state = FolderState::of(folders.get(*name)?, source, &workspace.project);
            Some((name.to_string(), state))
        };
        let folders = sources.iter().map(state).collect::<Option<_>>()?;
        let file_times = self.file_times(&workspace.project, &sources, &folders);
        let diagnostics = diagnostics.iter().map(StoredDiagnostic::of).collect::<Option<_>>()?;
        self.write(fetcher, &Record { key: self.key, folders, file_times, diagnostics });
        Some(())
    }

    /// The collections that are folders, provided that all the others are at their locked versions.
    fn folder_sources(
        &self,
        fetcher: &Fetcher<'_>,
        settings: &Settings,
    ) -> Option<Vec<(&'w String, Source)>> {
        let mut folders = Vec::new();
        for (name, locked) in self.lock.sources.iter().filter(|(name, _)| *name != KB) {
            // The lock leaves credentials out, but only it has a marketplace's remote plugins.
            let written = settings.collections.get(name).map_or(&locked.source, |it| &it.source);
            let spec = fetcher.workspace.parse_source(written).ok()?;
            let source = fetcher.open(&SourceId::named(name), &spec).ok()?;
            let now = source.locked_as(locked.source.clone());
            if now != *locked || !source.warnings.is_empty() {
                return None;
            }
            folders.extend(source.pin.is_none().then_some((name, source)));
        }
        Some(folders)
    }

    /// `None` for a run that does not go by metadata.
    fn file_times(
        &self,
        project: &Project,
        sources: &[(&String, Source)],
        states: &BTreeMap<String, FolderState>,
    ) -> Option<Digest> {
        if self.evidence == Evidence::Content {
            return None;
        }
        let is_file = |(path, stamp): &(&RelPath, &Stamp)| {
            stamp.link_target().is_none() && Entry::at(path).is_none()
        };
        let installed = self.lock.files.iter().filter(is_file);
        let mut files: Vec<PathBuf> = installed.map(|(path, _)| project.path(path)).collect();
        for (name, source) in sources {
            let folder = source.local_folder()?;
            files.extend(states.get(*name)?.paths.iter().map(|path| path.under(&folder)));
        }
        file_times::digest(&files, self.opened_at)
    }

    fn write(&self, fetcher: &Fetcher<'_>, record: &Record) {
        if let Ok(bytes) = serde_json::to_vec(record) {
            self.cache.keep_plan(&fetcher.workspace.project.root, &bytes);
        }
    }
}
