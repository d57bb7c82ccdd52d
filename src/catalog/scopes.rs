//! Where an agent looks for skills, and what it finds there, in order of precedence.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::plugins::{self, Plugin};
use super::settings::{self, AgentSettings};
use super::skill::{SkillPath, SkillScope};
use super::skipped::Skipped;
use super::walk::{ResolvedPath, skills_below, walk};
use crate::agents::{Agent, Precedence, Scope};
use crate::diagnostic::Diagnostic;
use crate::{limits, paths};

/// A skill that has not been read yet.
pub struct Candidate {
    /// Its folder's name, or a command's path with `:` between the folders.
    pub name: String,
    pub scope: SkillScope,
    pub path: SkillPath,
    pub plugin: Option<Plugin>,
}

pub struct Scopes<'a> {
    pub agent: &'a Agent,
    pub home: &'a Path,
    /// From the starting folder up to the top of the repository.
    pub project: &'a [PathBuf],
    pub settings: &'a AgentSettings,
}

impl Scopes<'_> {
    /// Every skill in the agent's folders. A skill that several paths lead to is listed once.
    pub fn candidates(
        &self,
        skipped: &mut Vec<Skipped>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Vec<Candidate> {
        let (mut found, mut plugins) = (Vec::new(), Vec::new());
        for (scope, folder) in self.skill_folders() {
            found.extend(self.skills_in(&folder, scope, &mut plugins, skipped, warnings));
        }
        if self.agent.loading().has_claude_scopes {
            let of_project = self.project.iter().map(|folder| folder.join(".claude"));
            for folder in [settings::user_folder(self.home)].into_iter().chain(of_project) {
                found.extend(commands_in(&folder.join("commands"), None, warnings));
            }
            plugins.extend(plugins::enabled(self.home, self.project, self.settings, warnings));
            for plugin in &plugins {
                found.extend(skills_of(plugin, warnings));
                for path in plugin.command_paths() {
                    found.extend(commands_in(&path, Some(plugin), warnings));
                }
            }
            found.extend(self.synced(warnings));
        }
        let mut seen = HashSet::new();
        found.retain(|candidate| seen.insert(candidate.path.file().into_os_string()));
        found
    }

    /// The skills synced from claude.ai, which are in `skills/synced` or in a subfolder for each
    /// account.
    fn synced(&self, warnings: &mut Vec<Diagnostic>) -> Vec<Candidate> {
        let top = ResolvedPath::folder(&settings::user_folder(self.home).join("skills/synced"));
        let candidate = |place: ResolvedPath| Candidate {
            name: place.name(),
            scope: SkillScope::Synced,
            path: SkillPath::Folder(place),
            plugin: None,
        };
        skills_below(&top, 2, warnings).into_iter().map(candidate).collect()
    }

    fn skill_folders(&self) -> Vec<(SkillScope, ResolvedPath)> {
        let resolve = |scope, project: &Path| -> Vec<PathBuf> {
            let folders = self
                .agent
                .folders(scope)
                .filter_map(|folder| folder.resolve(self.home, project, paths::variable));
            let mut folders: Vec<PathBuf> = folders.map(|folder| project.join(folder)).collect();
            // The agents that are known to choose between their folders prefer the shared one.
            folders.sort_by_key(|folder| !folder.ends_with(".agents/skills"));
            folders
        };
        let user = resolve(Scope::User, &self.project[0]);
        let mut project: Vec<PathBuf> =
            self.project.iter().flat_map(|folder| resolve(Scope::Project, folder)).collect();
        project.retain(|folder| !user.contains(folder));
        let loading = self.agent.loading();
        let managed =
            loading.managed.map(|(top, skills)| settings::managed_folder(top).join(skills));
        let mut scopes = [
            (SkillScope::Managed, Vec::from_iter(managed)),
            (SkillScope::User, user),
            (SkillScope::Project, project),
        ];
        if loading.precedence != Precedence::User {
            scopes.swap(1, 2);
        }
        let folders = scopes.iter().flat_map(|(scope, folders)| {
            folders.iter().map(|folder| (*scope, ResolvedPath::folder(folder)))
        });
        let mut seen = HashSet::new();
        folders.filter(|(_, folder)| seen.insert(folder.real.clone())).collect()
    }

    /// Also collects the skills that the agent skips, and the folders that are plugins.
    fn skills_in(
        &self,
        top: &ResolvedPath,
        scope: SkillScope,
        plugins: &mut Vec<Plugin>,
        skipped: &mut Vec<Skipped>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Vec<Candidate> {
        let loading = self.agent.loading();
        let overlooked = |place: &ResolvedPath| loading.reason_to_overlook(&place.name());
        let is_plugin = |place: &ResolvedPath| {
            loading.has_claude_scopes && place.real.join(".claude-plugin/plugin.json").exists()
        };
        let is_leaf = |place: &ResolvedPath| {
            overlooked(place).is_some() || place.is_skill() || is_plugin(place)
        };
        let places = walk(top, loading.depth.max(2), is_leaf, warnings);
        let are_plugins: Vec<bool> =
            places.par_iter().map(|(place, is_leaf)| *is_leaf && is_plugin(place)).collect();
        let mut found = Vec::new();
        for ((place, is_leaf), is_plugin) in places.into_iter().zip(are_plugins) {
            let depth = place.path.strip_prefix(&top.path).map_or(0, |below| below.iter().count());
            let skip = |reason| Skipped { path: place.path.clone(), reason, help: None };
            if !is_leaf && place.name().eq_ignore_ascii_case("skill.md") && !place.is_folder {
                skipped.push(skip("the file must be named `SKILL.md` and have its own folder"));
            } else if !is_leaf {
                continue;
            } else if let Some(reason) = overlooked(&place) {
                skipped.extend(place.is_skill().then(|| skip(reason)));
            } else if depth > loading.depth {
                skipped.push(skip("it does not look for skills in subfolders"));
            } else if is_plugin {
                plugins.extend(Plugin::in_folder(&place.path, self.home, warnings));
            } else {
                let nested = self.nested_in(&place, loading.depth - depth, warnings);
                found.extend([place].into_iter().chain(nested).map(|place| Candidate {
                    name: place.name(),
                    scope,
                    path: SkillPath::Folder(place),
                    plugin: None,
                }));
            }
        }
        found
    }

    /// The skills down to `depth` levels inside `skill`, for an agent that loads those too.
    fn nested_in(
        &self,
        skill: &ResolvedPath,
        depth: usize,
        warnings: &mut Vec<Diagnostic>,
    ) -> Vec<ResolvedPath> {
        let loading = self.agent.loading();
        if !loading.loads_nested || depth == 0 {
            return Vec::new();
        }
        let is_overlooked =
            |place: &ResolvedPath| loading.reason_to_overlook(&place.name()).is_some();
        let inside = walk(skill, depth, is_overlooked, warnings).into_iter();
        inside.filter(|(it, overlooked)| !overlooked && it.is_skill()).map(|(it, _)| it).collect()
    }
}

fn skills_of(plugin: &Plugin, warnings: &mut Vec<Diagnostic>) -> Vec<Candidate> {
    let mut found = Vec::new();
    for top in plugin.skill_folders(warnings).iter().map(|folder| ResolvedPath::folder(folder)) {
        found.extend(if top.is_skill() { vec![top] } else { skills_below(&top, 1, warnings) });
    }
    let candidate = |place: ResolvedPath| Candidate {
        name: if place.path == plugin.root { plugin.name.clone() } else { place.name() },
        scope: SkillScope::Plugin,
        path: SkillPath::Folder(place),
        plugin: Some(plugin.clone()),
    };
    found.into_iter().map(candidate).collect()
}

/// `path` is a folder of commands, or one command.
fn commands_in(
    path: &Path,
    plugin: Option<&Plugin>,
    warnings: &mut Vec<Diagnostic>,
) -> Vec<Candidate> {
    let top = ResolvedPath { is_folder: !path.is_file(), ..ResolvedPath::folder(path) };
    let (base, places) = match top.is_folder {
        true => (path, walk(&top, limits::FOLDER_DEPTH, |_| false, warnings)),
        false => (path.parent().unwrap_or(path), vec![(top, false)]),
    };
    let candidate = |(place, _): (ResolvedPath, bool)| {
        let below = place.path.strip_prefix(base).ok().filter(|_| !place.is_folder)?;
        let name = below.to_str()?.strip_suffix(".md")?.replace(std::path::MAIN_SEPARATOR, ":");
        let scope = if plugin.is_some() { SkillScope::Plugin } else { SkillScope::Command };
        Some(Candidate { name, scope, path: SkillPath::File(place), plugin: plugin.cloned() })
    };
    places.into_iter().filter_map(candidate).collect()
}
