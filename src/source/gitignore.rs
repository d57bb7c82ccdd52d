//! What a folder's `.gitignore` files keep out of its commits, and so out of installs and packages.
//!
//! The patterns are matched here and not by git, because a folder need not be a repository, and
//! because personal ignore files must not count. git runs only once a pattern has matched, to say
//! which files it tracks all the same.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::git::Git;
use super::intake::past_limit;
use super::store::is_litter;
use crate::diagnostic::{IoContext, Result};
use crate::{limits, paths};

pub const GITIGNORE: &str = ".gitignore";
/// A name that only a catch-all pattern such as `*` matches.
const ANY_NAME: &str = "\u{1}";

/// Every path here is absolute, and leads through no link.
pub struct Gitignores {
    root: PathBuf,
    /// The top of the repository that holds `root`, or else `root`.
    top: PathBuf,
    /// By the folder. Its text is quicker to hash than a path is.
    rules: HashMap<OsString, Arc<FolderRules>>,
    /// The folders whose listing has shown that they have no `.gitignore` to look for.
    pub without_file: HashSet<OsString>,
    /// The tracked files below each folder that git was asked about.
    tracked: HashMap<PathBuf, BTreeSet<PathBuf>>,
    /// What git said if it could not list them.
    pub git_failure: Option<String>,
}

/// What decides about the entries of one folder.
#[derive(Clone, Default)]
struct FolderRules {
    /// The outermost comes first.
    files: Vec<Arc<Gitignore>>,
    /// As in git, no negation brings back an entry of an ignored folder.
    is_ignored: bool,
}

impl FolderRules {
    fn ignore(&self, path: &Path, is_folder: bool) -> bool {
        let mut verdicts = self.files.iter().rev().map(|file| file.matched(path, is_folder));
        self.is_ignored || verdicts.find(|it| !it.is_none()).is_some_and(|it| it.is_ignore())
    }
}

impl Gitignores {
    pub fn new(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            top: paths::repository_top(root).unwrap_or(root).to_owned(),
            rules: HashMap::new(),
            without_file: HashSet::new(),
            tracked: HashMap::new(),
            git_failure: None,
        }
    }

    /// Whether `path` is ignored, and git tracks nothing at or below it.
    pub fn leaves_out(&mut self, path: &Path, is_folder: bool) -> Result<bool> {
        let Some(parent) = path.parent().filter(|_| path.as_os_str() != self.root.as_os_str())
        else {
            return Ok(false);
        };
        let is_ignored = match self.rules.get(path.as_os_str()) {
            Some(rules) => rules.is_ignored,
            None => self.rules(parent)?.ignore(path, is_folder),
        };
        Ok(is_ignored && self.tracked(parent, path).next().is_none())
    }

    /// Lets `folder` be read even if it is ignored as a whole. The source's own patterns still
    /// apply inside it, except those of a file that ignores everything there.
    pub fn admit(&mut self, folder: &Path) -> Result<()> {
        let (rules, any) = (self.rules(folder)?, folder.join(ANY_NAME));
        if !rules.ignore(&any, false) {
            return Ok(());
        }
        // `*` followed by negations selects some files, as does `git add --force`.
        for entry in fs::read_dir(folder).cannot("read", folder)? {
            let entry = entry.cannot("read", folder)?;
            let (path, is_folder) = (entry.path(), entry.file_type().is_ok_and(|it| it.is_dir()));
            if is_content(&path) && !rules.ignore(&path, is_folder) {
                return Ok(());
            }
        }
        if self.tracked(folder, folder).any(|path| is_content(path)) {
            return Ok(());
        }
        let mut files = rules.files.clone();
        files
            .retain(|it| it.path().starts_with(&self.root) && !it.matched(&any, false).is_ignore());
        self.rules.retain(|known, _| !Path::new(known).starts_with(folder));
        self.rules.insert(folder.into(), Arc::new(FolderRules { files, is_ignored: false }));
        Ok(())
    }

    fn rules(&mut self, folder: &Path) -> Result<Arc<FolderRules>> {
        if let Some(rules) = self.rules.get(folder.as_os_str()) {
            return Ok(Arc::clone(rules));
        }
        let mut rules = FolderRules::default();
        if let Some(parent) = folder.parent().filter(|_| folder != self.top) {
            let outer = self.rules(parent)?;
            let is_ignored = outer.ignore(folder, true);
            // The patterns of a repository do not reach into a submodule or another clone.
            let starts_afresh = !outer.files.is_empty()
                && folder.join(".git").exists()
                && (!is_ignored || self.tracked(parent, folder).next().is_some());
            if !starts_afresh {
                rules = FolderRules { files: outer.files.clone(), is_ignored };
            }
        }
        if !self.without_file.contains(folder.as_os_str()) {
            rules.files.extend(read(folder)?.map(Arc::new));
        }
        let rules = Arc::new(rules);
        self.rules.insert(folder.into(), Arc::clone(&rules));
        Ok(rules)
    }

    /// The files at or below `path` that the repository around `folder` tracks.
    fn tracked<'a>(
        &'a mut self,
        folder: &Path,
        path: &'a Path,
    ) -> impl Iterator<Item = &'a PathBuf> {
        let files = paths::repository_top(folder).map(|top| {
            let asked = if top.starts_with(&self.root) { top } else { &self.root };
            &*self.tracked.entry(asked.to_owned()).or_insert_with(|| {
                Git::tracked_files(asked).unwrap_or_else(|said| {
                    self.git_failure = Some(said);
                    BTreeSet::new()
                })
            })
        });
        let from_path = files.into_iter().flat_map(|files| files.range(path.to_owned()..));
        from_path.take_while(move |file| file.starts_with(path))
    }
}

/// False for litter, and for `.gitignore`, `.gitkeep` and the like.
fn is_content(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    !(name.starts_with(".git") || is_litter(&name))
}

/// The `.gitignore` in `folder`. Like git, this follows no link and skips a faulty pattern.
fn read(folder: &Path) -> Result<Option<Gitignore>> {
    let path = folder.join(GITIGNORE);
    let Some(metadata) = fs::symlink_metadata(&path).ok().filter(fs::Metadata::is_file) else {
        return Ok(None);
    };
    let too_large = |cause| past_limit(cause).in_file(path.display());
    if metadata.len() > limits::CONFIG_BYTES {
        let limit = limits::spell_bytes(limits::CONFIG_BYTES);
        return Err(too_large(format!("this file is larger than {limit}")).into());
    }
    let bytes = fs::read(&path).cannot("read", &path)?;
    let mut builder = GitignoreBuilder::new(folder);
    for line in String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').lines() {
        let _ = builder.add_line(None, line);
    }
    let built = builder.build();
    Ok(Some(built.map_err(|cause| too_large(format!("its patterns cannot be used: {cause}")))?))
}
