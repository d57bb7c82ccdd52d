//! What a run did, for people and programs.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use crate::diagnostic::{Diagnostic, any_error};
use crate::lock::{Former, History, Lock, LockedSkill, LockedSource};
use crate::plan::Desired;
use crate::text::Lines;
use crate::tree::{PathMap, RelPath};

/// The result of [`install`](crate::install) and [`update`](crate::update).
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// How the run ended.
    pub status: Status,
    /// Whether the changes were only worked out, and not made.
    pub dry_run: bool,
    /// The names of all skills that are installed afterwards.
    pub skills: Vec<String>,
    /// Each file and link that changed, in path order.
    pub changes: Vec<Change>,
    /// The folder with the copies of the files that were backed up.
    pub backup: Option<String>,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// The project's folder, when that is not the current one.
    pub(crate) project: Option<String>,
    pub(crate) skill_changes: Vec<SkillChange>,
    pub(crate) sources: Vec<SourceState>,
    /// The folders that hold skills, the canonical one first.
    pub(crate) skill_targets: Vec<String>,
    /// The config file, and the settings that were saved in it.
    pub(crate) config: Option<String>,
    pub(crate) saved: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) rewrites: Vec<Rewritten>,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// Nothing had to be written.
    #[default]
    Unchanged,
    /// Files were written, or would be in a dry run.
    Changed,
    /// Nothing was written, because of the errors among the diagnostics.
    Stopped,
}

/// One file or link that changed.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// Relative to the project, with `/` between folders.
    pub path: String,
    /// What happened to it.
    pub action: Action,
    /// Whether it is, or was, a link.
    pub link: bool,
    /// Whether what it replaced is in the backup folder.
    pub backed_up: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) diff: Option<String>,
}

/// What happened to a file or link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Action {
    /// It was not there before.
    Created,
    /// It has other content now.
    Replaced,
    /// It is gone.
    Removed,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(tag = "change", rename_all = "lowercase")]
pub enum SkillChange {
    Added { name: String },
    Updated { name: String },
    Renamed { name: String, from: String },
    Removed { name: String },
}

#[derive(Debug, Serialize)]
pub struct SourceState {
    pub name: String,
    pub source: String,
    pub pin: Option<String>,
    /// Set when this run moved the pin.
    pub previous_pin: Option<String>,
}

/// One name or link that differs from the source.
#[derive(Debug, Serialize)]
pub struct Rewritten {
    pub path: String,
    pub line: usize,
    pub from: String,
    pub to: String,
}

impl Report {
    /// Whether all is well. If not, the errors among the diagnostics need a person.
    pub fn is_ok(&self) -> bool {
        !any_error(&self.diagnostics)
    }
}

/// `written` are the files that the run writes or removes.
pub fn skill_changes<'a>(
    history: &History,
    lock: &Lock,
    written: impl Iterator<Item = &'a RelPath>,
) -> Vec<SkillChange> {
    let touched: HashSet<&str> = written.flat_map(RelPath::folders).collect();
    let is_kept = |folder: &RelPath| {
        lock.left.holds(folder) && !history.shared().any(|old| old.left.holds(folder))
    };
    // A skill that only the lock had, as in a fresh clone, was not there to be renamed or removed.
    let is_gone = |(folder, _): &(&RelPath, &LockedSkill)| {
        !lock.skills.contains_key(*folder) && (touched.contains(folder.as_str()) || is_kept(folder))
    };
    let mut gone: Vec<&LockedSkill> = history
        .locks()
        .flat_map(|old| &old.skills)
        .filter(is_gone)
        .map(|(_, skill)| skill)
        .collect();
    gone.sort_by_key(|skill| &skill.name);
    gone.dedup_by_key(|skill| &skill.name);

    let by_origin: HashMap<_, &str> = lock
        .skills
        .values()
        .map(|skill| ((&skill.collection, &skill.path), skill.name.as_str()))
        .collect();
    let successor = |old: &LockedSkill| match lock.former.get(&old.name) {
        Some(Former::Now(name)) => Some(name.as_str()),
        _ => by_origin.get(&(&old.collection, &old.path)).copied(),
    };
    let successors: HashSet<&str> = gone.iter().filter_map(|old| successor(old)).collect();
    let mut changes = Vec::new();
    for old in gone {
        changes.push(match successor(old) {
            Some(name) if name == old.name => SkillChange::Updated { name: name.to_owned() },
            Some(name) => SkillChange::Renamed { name: name.to_owned(), from: old.name.clone() },
            None => SkillChange::Removed { name: old.name.clone() },
        });
    }
    for (folder, skill) in lock.skills.iter().filter(|(folder, skill)| {
        touched.contains(folder.as_str()) && !successors.contains(skill.name.as_str())
    }) {
        let (name, is_known) =
            (skill.name.clone(), history.locks().any(|old| old.skills.contains_key(folder)));
        changes.push(if is_known {
            SkillChange::Updated { name }
        } else {
            SkillChange::Added { name }
        });
    }
    changes.sort();
    changes
}

pub fn source_states(history: &History, lock: &Lock) -> Vec<SourceState> {
    let state = |(name, locked): (&String, &LockedSource)| {
        let previous_pin = history
            .source(name)
            .and_then(|previous| previous.pin.clone())
            .filter(|pin| Some(pin) != locked.pin.as_ref());
        SourceState {
            name: name.clone(),
            source: locked.source.clone(),
            pin: locked.pin.clone(),
            previous_pin,
        }
    };
    lock.sources.iter().map(state).collect()
}

pub fn rewrites(desired: &Desired) -> Vec<Rewritten> {
    let files = desired
        .entries
        .iter()
        .filter_map(|(path, wanted)| Some((path, wanted.file.as_ref()?)))
        .chain(&desired.mended);
    let mut rewrites = Vec::new();
    for (path, (text, edits)) in files.filter_map(|(path, file)| Some((path, file.edits()?))) {
        let lines = Lines::new(text);
        rewrites.extend(edits.iter().map(|edit| Rewritten {
            path: path.to_string(),
            line: lines.number(edit.span.start),
            from: text[edit.span.clone()].to_owned(),
            to: edit.text.trim_end().to_owned(),
        }));
    }
    rewrites
}
