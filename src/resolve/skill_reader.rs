//! Reading a repository of skills: first enough to find them, then the files of the chosen ones.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::folder_read::FolderRead;
use crate::config::Collection;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::inventory::manifest::{self, Manifest};
use crate::inventory::{
    Inventory, Search, Selection, discover, discover_as_released, is_header, is_part, named_parts,
};
use crate::plan::shared_files;
use crate::references::SourceFiles;
use crate::skill::{SkillFile, is_skill_file};
use crate::source::{Listing, Source};
use crate::tree::{Digest, File, PathMap, RelPath, Tree};

/// Patched files that replace a source's own. `None` deletes one.
pub type Overlay = BTreeMap<RelPath, Option<File>>;

pub struct SkillReader<'a> {
    pub(super) source: &'a Source,
    listing: Listing,
    /// The digest of the listing, if that covers the whole of a folder on this machine.
    whole_listing: Option<Digest>,
    /// The name of each listed file and folder.
    names: OnceLock<FxHashSet<String>>,
    /// The files that were read to find the skills.
    headers: Tree,
    overlay: Overlay,
    pub inventory: Inventory,
}

impl<'a> SkillReader<'a> {
    /// Looks where `config` says, but not in the `ignored` folders.
    pub fn open(source: &'a Source, config: &Collection, ignored: &[RelPath]) -> Result<Self> {
        Self::open_as(source, config, ignored, None)
    }

    /// For a plugin that a marketplace in another source lists with this `entry`.
    pub(super) fn open_as(
        source: &'a Source,
        config: &Collection,
        ignored: &[RelPath],
        entry: Option<&Manifest>,
    ) -> Result<Self> {
        let base = source.path.join(config.path.clone().unwrap_or_default());
        let manifests = manifest::paths(&RelPath::root());
        let mut listing = source.list(&[std::slice::from_ref(&base), &manifests].concat())?;
        let whole_listing = (source.pin.is_none() && base.is_root()).then(|| listing.digest());
        listing.files.retain(|path, _| !ignored.iter().any(|ignored| path.is_within(ignored)));
        let follows = config.follows_references();
        let is_wanted = |path: &RelPath| is_header(path) || (follows && is_part(path));
        let mut headers = source.read(&listing, is_wanted, &mut Vec::new())?;
        let (mut manifests, mut problems) = (Vec::new(), Vec::new());
        if follows {
            // The plugin's manifest can lie between the source's root and the searched folder.
            for folder in base.folders().map(RelPath::new) {
                headers.extend(source.load(&manifest::all_paths(&folder), &mut Vec::new())?);
            }
            manifests = manifest::of_any_format(&headers, &base, &mut problems);
            entry.inspect(|entry| manifest::list_as(entry, &base, &mut manifests));
            let named: FxHashSet<RelPath> = named_parts(&manifests, &base).into_iter().collect();
            let is_named = |path: &RelPath| {
                let is_in_named = || path.folders().any(|folder| named.contains(folder));
                (named.contains(path) || (path.is_markdown() && is_in_named()))
                    && !headers.contains_key(path)
            };
            headers.extend(source.read(&listing, is_named, &mut Vec::new())?);
        }
        let (files, source_name) = (&listing.files, &source.spec.name());
        let search = Search { headers: &headers, manifests: &manifests, files, base, source_name };
        let mut inventory = if follows { discover(&search) } else { discover_as_released(&search) };
        inventory.diagnostics.extend(problems);
        Ok(Self {
            source,
            listing,
            whole_listing,
            names: OnceLock::new(),
            headers,
            overlay: Overlay::new(),
            inventory,
        })
    }

    /// Reads the files of `overlay` from now on. The skills stay those that were found without
    /// it, so a patched skill is still the original of its mirrors.
    pub(super) fn with_overlay(mut self, overlay: Overlay) -> Self {
        for (path, file) in overlay.within(&self.inventory.base) {
            if file.is_some() {
                self.listing.files.entry(path.clone()).or_insert_with(|| path.clone());
            } else {
                self.listing.files.remove(path);
            }
        }
        for skill in self.inventory.skills.iter_mut().chain(&mut self.inventory.extras) {
            if let Some(Some(file)) = overlay.get(&skill.skill_path) {
                skill.file = Arc::new(SkillFile::read(file));
            }
        }
        Self { overlay, names: OnceLock::new(), ..self }
    }

    /// For a folder: all that has been read of it, given the `files` that were asked for.
    pub(super) fn folder_read(&self, files: &Tree) -> Option<FolderRead> {
        let files = || files.clone().into_iter().chain(self.headers.clone()).collect();
        self.whole_listing.map(|listing| FolderRead { listing, files: files() })
    }

    fn read_listed(
        &self,
        listing: &Listing,
        wanted: impl Fn(&RelPath) -> bool,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Tree> {
        let is_stored = |path: &RelPath| !self.overlay.contains_key(path) && wanted(path);
        let mut tree = self.source.read_reusing(&self.headers, listing, is_stored, warnings)?;
        let overlaid =
            self.overlay.iter().filter(|(it, _)| listing.files.contains_key(*it) && wanted(it));
        tree.extend(overlaid.filter_map(|(path, file)| Some((path.clone(), file.clone()?))));
        Ok(tree)
    }

    /// Fails unless there is a skill or a plugin.
    pub fn with_anything(self) -> Result<Self> {
        if self.inventory.plugins.is_empty() { self.with_skills() } else { Ok(self) }
    }

    /// Fails unless there is a skill.
    pub fn with_skills(self) -> Result<Self> {
        let Inventory { skills, base, .. } = &self.inventory;
        if !skills.is_empty() {
            return Ok(self);
        }
        let place = if base.is_root() { String::new() } else { format!(" in `{base}`") };
        let message = format!("{} has no skills{place}", self.source.spec.shown());
        let error = Diagnostic::error(Code::EmptySource, message)
            .help("a skill is a folder with a SKILL.md");
        let left_out = self.source.ignored_note(&self.listing, |_| true);
        Err(Vec::from_iter([error].into_iter().chain(left_out)).into())
    }

    /// The files of the selected skills that are not among the `known` ones.
    pub(super) fn read_skills(
        &self,
        selection: &Selection,
        known: &Tree,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Tree> {
        let is_taken = |path: &RelPath| {
            let owner = selection.owner(&self.inventory, path);
            !known.contains_key(path)
                && owner.is_some_and(|it| !selection.excludes_file(path, Some(&it.folder)))
        };
        self.read_listed(&self.listing, is_taken, warnings)
    }

    pub(super) fn read_files<'p>(&self, paths: impl Iterator<Item = &'p RelPath>) -> Result<Tree> {
        let mut listing = Listing::default();
        listing.files.extend(paths.filter_map(|path| Some((path.clone(), self.real_path(path)?))));
        self.read_listed(&listing, |_| true, &mut Vec::new())
    }

    /// The files at or below `path`.
    pub(super) fn files_at(&self, path: &RelPath) -> Result<Vec<RelPath>> {
        Ok(match path.is_within(&self.inventory.base) {
            true => self.listing.files.within(path).map(|(file, _)| file.clone()).collect(),
            false => self.source.list_linked(path)?.files.into_keys().collect(),
        })
    }

    pub(super) fn has(&self, path: &RelPath) -> bool {
        self.is_file(path) || self.is_folder(path)
    }

    /// The files of the selected skills, and the files outside every skill that they link to.
    pub fn read(&self, selection: &Selection, warnings: &mut Vec<Diagnostic>) -> Result<Tree> {
        let owner =
            |path: &RelPath| selection.owner(&self.inventory, path).map(|skill| &skill.folder);
        let is_shared =
            |path: &RelPath| owner(path).is_none() && !selection.excludes_file(path, None);
        let mut tree = self.read_skills(selection, &Tree::new(), warnings)?;

        let links = tree
            .iter()
            .flat_map(|(path, file)| shared_files::links_leaving(path, file, owner(path)));
        let mut linked: BTreeSet<RelPath> = links.filter(|path| owner(path).is_none()).collect();
        for _ in 0..shared_files::HOPS {
            let is_new = |path: &RelPath| !tree.contains_key(path) && is_shared(path);
            let new = self.read_listed(&self.list_linked(&linked)?, is_new, &mut Vec::new())?;
            let links =
                new.iter().flat_map(|(path, file)| shared_files::links_leaving(path, file, None));
            linked = links.filter(is_shared).collect();
            tree.extend(new);
        }
        Ok(tree)
    }

    /// A linked folder that holds a skill is left out.
    fn list_linked(&self, linked: &BTreeSet<RelPath>) -> Result<Listing> {
        let mut listing = Listing::default();
        for path in linked {
            let below = self.source.list_linked(path)?;
            if !below.files.within(path).any(|(file, _)| is_skill_file(file)) {
                listing.files.extend(below.files);
            }
        }
        Ok(listing)
    }
}

/// The searched folder is already listed, so only a path outside it needs a lookup in the source.
impl SourceFiles for SkillReader<'_> {
    fn is_file(&self, path: &RelPath) -> bool {
        self.real_path(path).is_some()
    }

    fn is_folder(&self, path: &RelPath) -> bool {
        let is_listed = path.is_within(&self.inventory.base);
        !self.is_file(path)
            && if is_listed {
                self.listing.files.holds(path)
            } else {
                self.source.has(path).unwrap_or(false)
            }
    }

    fn may_have_name(&self, name: &str) -> bool {
        let names = || {
            let names: FxHashSet<&str> =
                self.listing.files.keys().flat_map(RelPath::segments).collect();
            names.into_iter().map(str::to_owned).collect()
        };
        !self.inventory.base.is_root() || self.names.get_or_init(names).contains(name)
    }

    fn real_path(&self, path: &RelPath) -> Option<RelPath> {
        match path.is_within(&self.inventory.base) {
            true => self.listing.files.get(path).cloned(),
            false => self.source.real_file(path),
        }
    }
}
