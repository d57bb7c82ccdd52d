//! The lock as text: sorted JSON with one entry a line, so that git can merge it.

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::{Deserialize, Deserializer, Serialize};

use super::{Former, Lock, LockedSkill, Stamp};
use crate::config::{CONFIG_FILE, SourceId, own};
use crate::diagnostic::{Code, Diagnostic, Error, Result};
use crate::entries::Entry;
use crate::text::{conflict, jsonc};
use crate::tree::RelPath;

/// The newest format that can be read.
const VERSION: u64 = 2;
/// Enough for the usual entry.
const LINE_BYTES: usize = 160;

impl Lock {
    pub fn render(&self) -> Vec<u8> {
        let version = self.version();
        let mut text = format!("{{\n  \"version\": {version},\n  \"config\": ").into_bytes();
        text.reserve((self.files.len() + self.skills.len() + self.former.len()) * LINE_BYTES);
        write_value(&mut text, &self.config);
        write_map(&mut text, "sources", &self.sources);
        write_section(&mut text, "targets", b"[]", &self.targets, write_value);
        write_map(&mut text, "skills", &self.skills);
        if !self.components.is_empty() {
            write_map(&mut text, "components", &self.components);
        }
        write_map(&mut text, "former", &self.former_as_stored());
        if !self.patches.is_empty() {
            write_map(&mut text, "patches", &self.patches);
        }
        write_map(&mut text, "added", &self.added);
        write_map(&mut text, "left", &self.left);
        write_map(&mut text, "files", &self.files);
        text.extend(b"\n}\n");
        text
    }

    /// The oldest format whose readers would drop nothing. Version 1 has no `needs`, no support
    /// files, no components, no patches, no pins for a site's skills, no inherited collections and
    /// no managed block.
    fn version(&self) -> u64 {
        let has_site_pins = self.sources.values().any(|source| !source.skills.is_empty());
        let has_support = self.targets.iter().any(|target| own::support_owner(target).is_some());
        let has_needs = self.skills.values().any(|skill| !skill.needs.is_empty());
        let has_sections = !(self.components.is_empty() && self.patches.is_empty());
        let inherits = self.sources.keys().any(|it| SourceId::named(it).name_in_kb().is_some());
        let has_block = self.claims().any(|(path, _)| Entry::at(path).is_some());
        if has_site_pins || has_support || has_needs || has_sections || inherits || has_block {
            2
        } else {
            1
        }
    }

    /// An older skillctl would drop a former name that points to a collection's skill. It keeps
    /// `removed` entries, so such a name is stored as one.
    fn former_as_stored(&self) -> BTreeMap<&String, Former> {
        let skills: HashMap<_, _> = self.collected().map(|skill| (&skill.name, skill)).collect();
        let stored = |former: &Former| match former {
            Former::Now(name) => skills.get(name).map(|it| Former::Removed(it.qualified_name())),
            Former::Removed(_) => None,
        };
        self.former
            .iter()
            .map(|(name, former)| (name, stored(former).unwrap_or(former.clone())))
            .collect()
    }

    /// Undoes [`Lock::former_as_stored`].
    fn with_successors(mut self) -> Self {
        let names = self.collected().map(|skill| (skill.qualified_name(), skill.name.clone()));
        let names: HashMap<String, String> = names.collect();
        for former in self.former.values_mut() {
            if let Former::Removed(qualified) = former
                && let Some(name) = names.get(qualified)
            {
                *former = Former::Now(name.clone());
            }
        }
        self
    }

    /// The skills of collections.
    fn collected(&self) -> impl Iterator<Item = &LockedSkill> {
        self.skills.values().filter(|skill| skill.collection.is_some())
    }

    /// One lock, or both sides of one that has git's conflict markers. `file` names it in errors.
    pub fn parse(bytes: &[u8], file: &str) -> Result<Vec<Self>> {
        let text = jsonc::decode(bytes, file)?;
        // The other side's lines are left blank, so that line numbers hold.
        match conflict::sides(&text, "\n") {
            Some(sides) => {
                Ok(vec![parse_side(&sides.ours, file)?, parse_side(&sides.theirs, file)?])
            }
            None => Ok(vec![parse_side(&text, file)?]),
        }
    }

    /// Finds a path that skillctl never installs to, and so must not act on.
    fn forbidden_path(&self) -> Option<&RelPath> {
        let links = self.claims().filter_map(|(_, stamp)| stamp.link_target());
        let mut paths = self
            .claims()
            .map(|(path, _)| path)
            .chain(self.added.keys())
            .chain(&self.targets)
            .chain(links);
        let is_own = |path: &RelPath| {
            [own::LOCK, own::STATE, own::PATCHES, CONFIG_FILE].iter().any(|own| path.is_within(own))
        };
        paths.find(|path| path.is_root() || path.touches_git() || is_own(path))
    }
}

/// Reads the lock's largest map into half the memory: full tree nodes, and each link target once.
pub fn compact<'de, D: Deserializer<'de>>(files: D) -> Result<BTreeMap<RelPath, Stamp>, D::Error> {
    let mut targets: FxHashSet<RelPath> = FxHashSet::default();
    let shared = |(path, stamp)| match stamp {
        Stamp::Link(target) => {
            let known = targets.get(&target).cloned().unwrap_or(target);
            targets.insert(known.clone());
            (path, Stamp::Link(known))
        }
        file => (path, file),
    };
    Ok(IndexMap::<RelPath, Stamp, FxBuildHasher>::deserialize(files)?
        .into_iter()
        .map(shared)
        .collect())
}

fn parse_side(text: &str, file: &str) -> Result<Lock> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    let restore = "restore the lockfile from git, or delete it and run `skillctl install` to create a new one";
    let damaged =
        |error: Error| error.map(|problem| problem.with_code(Code::InvalidLock).help(restore));
    let (version, lock) = rayon::join(
        || jsonc::parse_merged::<Versioned>(text, file),
        || jsonc::parse_merged::<Lock>(text, file),
    );
    let Versioned { version } = version.map_err(damaged)?;
    if version > VERSION {
        let message = format!(
            "a newer skillctl wrote this lockfile: it has format version {version}, but this skillctl only supports versions up to {VERSION}"
        );
        return Err(Diagnostic::error(Code::NewerLock, message)
            .in_file(file)
            .help("upgrade skillctl")
            .into());
    }
    let lock = lock.map_err(damaged)?;
    match lock.forbidden_path() {
        Some(path) => Err(damaged(
            Diagnostic::error(
                Code::InvalidLock,
                format!("the lockfile lists `{path}`, a path that skillctl never writes"),
            )
            .in_file(file)
            .into(),
        )),
        None => Ok(lock.with_successors()),
    }
}

fn write_value(text: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(text, value).expect("a lock holds only strings and records of strings");
}

fn write_map(text: &mut Vec<u8>, name: &str, map: &BTreeMap<impl Serialize, impl Serialize>) {
    write_section(text, name, b"{}", map, |text, (key, value)| {
        write_value(text, key);
        text.extend(b": ");
        write_value(text, value);
    });
}

fn write_section<T>(
    text: &mut Vec<u8>,
    name: &str,
    brackets: &[u8; 2],
    entries: impl IntoIterator<Item = T>,
    write: impl Fn(&mut Vec<u8>, T),
) {
    text.extend(format!(",\n  \"{name}\": ").bytes().chain([brackets[0]]));
    for (index, entry) in entries.into_iter().enumerate() {
        text.extend(if index == 0 { &b"\n    "[..] } else { b",\n    " });
        write(text, entry);
    }
    text.extend(b"\n  ".iter().chain([&brackets[1]]));
}
