//! Warns when a disabled skill is renamed. Agents identify it by name or path, so they load it
//! again.

use super::skill_changes::SkillChange;
use crate::agents::{self, Scope};
use crate::diagnostic::{Code, Diagnostic, Fix};
use crate::paths;
use crate::skill::SKILL_FILE;
use crate::switches::{SkillKey, Switch};
use crate::workspace::Workspace;

pub fn renamed(workspace: &Workspace, changes: &[SkillChange]) -> Vec<Diagnostic> {
    let Workspace { project, settings, flags, .. } = workspace;
    if !changes.iter().any(|it| matches!(it, SkillChange::Renamed { .. })) {
        return Vec::new();
    }
    let agents = agents::of_project(settings.agents.as_deref()).unwrap_or_default();
    let switches = agents.iter().filter_map(|agent| Switch::locate(agent, project).ok()?);
    let switches: Vec<(String, Switch)> = switches
        .map(|it| (it.text(), it))
        .filter(|(text, it)| !text.is_empty() && it.why_not_personal().is_none())
        .collect();
    let warning = |change: &SkillChange| {
        let SkillChange::Renamed { name, from } = change else { return None };
        // Each lookup parses the settings file, so first check whether the file mentions the name
        // at all.
        let naming = || switches.iter().filter(|(text, _)| text.contains(from)).map(|(_, it)| it);
        naming().next()?;
        let mut files =
            settings.skills().targets.iter().map(|target| {
                paths::physical(&project.path(&target.path)).join(from).join(SKILL_FILE)
            });
        let was_off = files.any(|file| {
            naming().any(|it| it.is_off(SkillKey { name: from.clone(), file: file.clone() }))
        });
        let dir = flags.dir.iter().filter(|_| project.scope == Scope::Project);
        let dir = dir.flat_map(|it| ["--dir".to_owned(), it.display().to_string()]);
        let fix = Fix::run(
            ["skillctl", "disable", name.as_str()].map(String::from).into_iter().chain(dir),
        );
        let message = format!(
            "you disabled `{from}`, but it was renamed to `{name}`, so agents will load it again"
        );
        was_off.then(|| Diagnostic::warning(Code::NotSwitched, message).fix(fix))
    };
    changes.iter().filter_map(warning).collect()
}
