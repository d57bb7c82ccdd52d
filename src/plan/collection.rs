//! Stage 1 for a collection: each selected skill keeps its own name, behind the prefix if any.

use std::collections::HashMap;

use rayon::prelude::*;

use super::bundle::{Bundle, NamedSkill, Placed};
use super::discover::{FoundSkill, slug};
use super::shared_files;
use crate::config::{Collection, Registry};
use crate::diagnostic::Diagnostic;
use crate::skill::SkillFile;
use crate::text::words::shell_quote;
use crate::tree::{RelPath, Tree};

pub struct LoadedCollection {
    pub name: String,
    pub config: Collection,
    /// The selected skills' files and the files that they link to, by their paths in the source.
    pub tree: Tree,
    pub selected: Vec<FoundSkill>,
    pub unselected: Vec<FoundSkill>,
    /// The names under which the source calls its own skills as `plugin:name`.
    pub plugins: Vec<String>,
    /// The command that changes this collection, up to its further flags.
    pub add_command: String,
    /// Whether this run is the first to install it.
    pub is_new: bool,
}

impl LoadedCollection {
    /// How messages name the source's `path`.
    pub fn show(&self, path: &RelPath) -> String {
        format!("{}:{path}", self.name)
    }

    pub(super) fn suggested_prefix(&self) -> String {
        let name = slug(&self.name);
        if name == self.config.prefix.as_str() { format!("{name}2") } else { name }
    }

    /// The skill that the source's `path` belongs to, if that is not installed.
    pub(super) fn unselected_at(&self, path: &RelPath) -> Option<&FoundSkill> {
        let in_selected = || {
            self.selected
                .iter()
                .any(|skill| !skill.folder.is_root() && path.is_within(&skill.folder))
        };
        self.unselected.iter().rev().find(|skill| {
            path.is_within(&skill.folder) && !(skill.folder.is_root() && in_selected())
        })
    }

    /// The warning for a link from `placed` to the source's `named`, which is not installed.
    pub(super) fn lost_link(&self, placed: &Placed<'_>, named: &RelPath) -> Option<Diagnostic> {
        let own_skill =
            self.selected.iter().rev().find(|skill| placed.source.is_within(&skill.folder))?;
        match self
            .unselected_at(named)
            .filter(|skill| !skill.folder.is_root() || *named == skill.skill_path)
        {
            Some(skill) => {
                let warning = Diagnostic::warning(
                    "unselected-skill",
                    format!("this links to the skill `{}`, which is not installed", skill.name),
                );
                Some(warning.fix(format!(
                    "{} --skill {}",
                    self.add_command,
                    shell_quote(&skill.name)
                )))
            }
            None if named.is_within(&own_skill.folder) => None,
            None => Some(Diagnostic::warning(
                "broken-link",
                format!("this link will not work: `{named}` is no file that the source can give"),
            )),
        }
    }
}

pub fn bundle<'a>(collection: &'a LoadedCollection, registry: &'a Registry) -> Bundle<'a> {
    let prefix = &collection.config.prefix;
    let name_skill = |found: &FoundSkill| {
        let has_prefix = found.name.starts_with(&prefix.before(""));
        let name = if has_prefix { found.name.clone() } else { prefix.before(&found.name) };
        NamedSkill {
            source: found.folder.clone(),
            skill_path: found.skill_path.clone(),
            skill_file: SkillFile::read(&collection.tree[&found.skill_path]),
            short: found.name.clone(),
            folder: RelPath::new(&name),
            name,
        }
    };
    let mut bundle = Bundle::new(
        registry,
        &collection.tree,
        collection.selected.par_iter().map(name_skill).collect(),
    );
    bundle.collection = Some(collection);

    // A root skill has every file that no skill below it has.
    let mut owners: HashMap<&str, Option<usize>> =
        collection.unselected.iter().map(|skill| (skill.folder.as_str(), None)).collect();
    owners.extend(
        collection
            .selected
            .iter()
            .enumerate()
            .map(|(index, skill)| (skill.folder.as_str(), Some(index))),
    );
    for (source, file) in &collection.tree {
        let Some(index) = source.folders().find_map(|folder| owners.get(folder).copied()).flatten()
        else {
            continue;
        };
        let skill = &bundle.skills[index];
        bundle.files.push(Placed {
            source,
            file,
            place: skill.place(source),
            skill: Some(index),
            renamed: skill.name != skill.short,
        });
    }
    shared_files::bring(&mut bundle);
    bundle
}
