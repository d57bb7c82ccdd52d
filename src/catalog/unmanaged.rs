//! The skills in a project's agent folders that no source installed.

use std::collections::BTreeSet;

use super::walk::{ResolvedPath, skills_below};
use crate::config::Settings;
use crate::lock::Lock;
use crate::project::Project;
use crate::skill::SKILL_FILE;
use crate::tree::RelPath;
use crate::{agents, limits};

/// One path to a skill. A folder and a link to it count as two.
pub struct Unmanaged {
    /// The agent's folder that it is in.
    pub top: RelPath,
    pub folder: RelPath,
    pub place: ResolvedPath,
}

/// Every folder that some agent loads skills from, the targets first.
pub fn agent_folders(project: &Project, settings: &Settings) -> Vec<RelPath> {
    let mut folders = Vec::from_iter(settings.skills().targets.iter().map(|it| it.path.clone()));
    let others: BTreeSet<RelPath> =
        agents::hidden_folders(project.scope).filter(|it| !folders.contains(it)).collect();
    folders.extend(others);
    folders
}

/// The skills that none of `locks` has.
pub fn find(project: &Project, settings: &Settings, locks: &[&Lock]) -> Vec<Unmanaged> {
    let is_installed = |folder: &RelPath| {
        locks.iter().any(|lock| {
            lock.skill_at(folder).is_some()
                || lock.has(folder)
                || lock.has(&folder.join(SKILL_FILE))
        })
    };
    let mut found = Vec::new();
    for top in agent_folders(project, settings).into_iter().filter(|it| project.path(it).is_dir()) {
        let start = ResolvedPath::folder(&project.path(&top));
        let unmanaged = |place: ResolvedPath| {
            let folder =
                top.join(RelPath::from_native(place.path.strip_prefix(&start.path).ok()?)?);
            let real = place.real.strip_prefix(&project.root).ok().and_then(RelPath::from_native);
            let is_known = is_installed(&folder) || real.as_ref().is_some_and(is_installed);
            (!is_known).then(|| Unmanaged { top: top.clone(), folder, place })
        };
        let skills = skills_below(&start, limits::FOLDER_DEPTH, &mut Vec::new());
        found.extend(skills.into_iter().filter_map(unmanaged));
    }
    found
}

/// Each skill once, by its folder if there is one besides links.
pub fn distinct(mut found: Vec<Unmanaged>) -> Vec<Unmanaged> {
    found.sort_by_key(|it| (it.place.real.clone(), it.place.path != it.place.real));
    found.dedup_by(|a, b| a.place.real == b.place.real);
    found
}
