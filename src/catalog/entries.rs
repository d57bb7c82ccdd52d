//! Matching the entries of the index with the skills that are loaded.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rayon::prelude::*;

use super::index_file;
use super::indexed::{self, Indexed};
use super::walk::{ResolvedPath, skills_below};
use super::{Catalog, CatalogRequest};
use crate::diagnostic::Result;
use crate::search::EntrySummary;
use crate::skill::SKILL_FILE;
use crate::{limits, paths};

impl Catalog {
    /// Like [`Catalog::load`], and also with the skills in the index.
    pub fn with_index(request: &CatalogRequest) -> Result<Self> {
        let (catalog, index) =
            rayon::join(|| Self::load(request), || indexed::read_entries(request.index.as_deref()));
        let (mut catalog, (entries, warnings)) = (catalog?, index?);
        catalog.warnings.extend(warnings);
        if !entries.is_empty() {
            catalog.add_entries(entries)?;
        }
        Ok(catalog)
    }

    /// Gives each loaded skill its entry, and keeps the other entries as [`Indexed`] skills.
    fn add_entries(&mut self, entries: Vec<EntrySummary>) -> Result<()> {
        let default_folder = index_file::default_skills_folder()?;
        let by_file: HashMap<_, usize> = self
            .skills
            .iter()
            .enumerate()
            .map(|(at, skill)| (skill.path.file().into_os_string(), at))
            .collect();
        let loaded_at = |folder: &Path| by_file.get(folder.join(SKILL_FILE).as_os_str());
        let mut taken: HashSet<String> =
            self.skills.iter().map(|skill| skill.name.clone()).collect();
        let nested = LazyLock::new(|| folders_by_name(&default_folder));
        let place = |entry: EntrySummary| {
            let mut folder = index_file::folder_of(&entry.name, &entry.folder, &default_folder);
            if entry.folder.is_empty() && !folder.join(SKILL_FILE).exists() {
                folder = nested.get(&entry.name).cloned().unwrap_or(folder);
            }
            let loaded = match (loaded_at(&folder), folder.symlink_metadata()) {
                (None, Ok(found)) if found.is_symlink() => loaded_at(&paths::physical(&folder)),
                // Deleted since it was indexed. Another tool's entry does not say where to look.
                (None, Err(_)) if !entry.folder.is_empty() => return None,
                (loaded, _) => loaded,
            };
            Some((loaded, folder, entry))
        };
        let named = entries.into_par_iter().filter(|entry| !entry.name.is_empty());
        for (loaded, folder, entry) in named.filter_map(place).collect::<Vec<_>>() {
            if let Some(&skill) = loaded {
                self.entries.insert(skill, entry);
                continue;
            }
            let mut name = entry.name.clone();
            let mut above = folder.iter().rev().skip(1).map(|name| name.to_string_lossy());
            while !taken.insert(name.clone()) {
                name = format!("{}:{name}", above.next().unwrap_or_default());
            }
            self.indexed.push(Indexed { name, folder, entry });
        }
        Ok(())
    }
}

/// Of the skills with one name below `top`, the shallowest.
fn folders_by_name(top: &Path) -> HashMap<String, PathBuf> {
    let skills = skills_below(&ResolvedPath::folder(top), limits::FOLDER_DEPTH, &mut Vec::new());
    skills.into_iter().rev().map(|place| (place.name(), place.path)).collect()
}
