//! The skills that only the index knows.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rayon::prelude::*;
use serde_json::Value;

use super::Catalog;
use super::skill::{Home, Skill, SkillScope};
use crate::diagnostic::{Diagnostic, Result};
use crate::ops::finding::index_file;
use crate::ops::finding::skill_doc::SkillDoc;
use crate::ops::finding::walk::{Place, skills_below};
use crate::search::EntrySummary;
use crate::skill::SKILL_FILE;
use crate::{limits, paths};

/// An entry of the index for a skill that the agent does not load.
pub struct Indexed {
    /// The entry's, with the folder above it in front when another skill has that name.
    pub name: String,
    pub folder: PathBuf,
    pub entry: EntrySummary,
}

impl Indexed {
    pub fn read(&self) -> Result<Skill> {
        read_folder(&self.name, &self.folder).map_err(|error| {
            error.map(|problem| {
                problem.help("the index has it; `skillctl index` drops what is gone")
            })
        })
    }
}

pub fn read_folder(name: &str, folder: &Path) -> Result<Skill> {
    let home = Home::Folder(Place::folder(folder));
    let doc = SkillDoc::read(&home.file())?;
    Ok(Skill::new(name.to_owned(), SkillScope::Indexed, home, doc))
}

/// A broken index only warns, unless it was asked for by name.
pub fn read_entries(file: Option<&Path>) -> Result<(Vec<EntrySummary>, Vec<Diagnostic>)> {
    let path = index_file::locate(file)?;
    let quickly = index_file::read(&path).map(|index| index.map(|index| index.entries));
    // One odd entry must not hide the others.
    let one_by_one = |_| {
        let entries = index_file::read::<Value>(&path)?.map(|index| index.entries.into_iter());
        Ok(entries.map(|entries| entries.flat_map(serde_json::from_value).collect()))
    };
    match (quickly.or_else(one_by_one), file) {
        (Ok(Some(entries)), _) => Ok((entries, Vec::new())),
        (Ok(None), None) => Ok(Default::default()),
        (Ok(None), Some(_)) => {
            Err(Diagnostic::error("no-index", format!("there is no index at {}", path.display()))
                .into())
        }
        (Err(error), Some(_)) => Err(error),
        (Err(error), None) => Ok((
            Vec::new(),
            error.into_warnings().map(|problem| problem.fix("skillctl index --full")).collect(),
        )),
    }
}

impl Catalog {
    /// Gives each loaded skill its entry, and keeps the other entries as [`Indexed`] skills.
    pub(super) fn add_entries(&mut self, entries: Vec<EntrySummary>) -> Result<()> {
        let default_folder = index_file::default_skills_folder()?;
        let by_file: HashMap<_, usize> = self
            .skills
            .iter()
            .enumerate()
            .map(|(at, skill)| (skill.home.file().into_os_string(), at))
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
    let skills = skills_below(&Place::folder(top), limits::FOLDER_DEPTH, &mut Vec::new());
    skills.into_iter().rev().map(|place| (place.name(), place.path)).collect()
}
