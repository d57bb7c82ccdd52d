//! Where things go: `--list-targets`, and the table of agents.

use serde::Serialize;

use super::{Options, Run};
use crate::agents::{self, Scope};
use crate::config::{Behavior, Target};
use crate::diagnostic::{Diagnostic, Result};
use crate::paths;
use crate::progress::Progress;
use crate::tree::RelPath;

#[derive(Serialize)]
pub struct TargetList {
    pub registries: Vec<RegistryTargets>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize)]
pub struct RegistryTargets {
    pub name: String,
    pub description: Option<String>,
    pub source: RelPath,
    pub behavior: Behavior,
    pub prefix: String,
    pub skipped: bool,
    pub targets: Vec<Target>,
}

pub fn list_targets(options: &Options, progress: &dyn Progress) -> Result<TargetList> {
    let mut run = Run::to_read(options, progress)?;
    run.apply_flags()?;
    let (settings, warnings) = run.settings_at_hand()?;
    let registries = settings.registries.iter().map(|registry| RegistryTargets {
        name: registry.name.clone(),
        description: registry.description.clone(),
        source: registry.source.clone(),
        behavior: registry.behavior,
        prefix: registry.prefix.as_str().to_owned(),
        skipped: settings.skips(registry),
        targets: registry.targets.clone(),
    });
    Ok(TargetList {
        registries: registries.collect(),
        diagnostics: [run.diagnostics, warnings].concat(),
    })
}

#[derive(Serialize)]
pub struct AgentList {
    pub agents: Vec<AgentEntry>,
}

#[derive(Serialize)]
pub struct AgentEntry {
    pub id: &'static str,
    pub name: &'static str,
    /// Whether it seems to be installed on this machine.
    pub found: bool,
    pub project_folders: Vec<RelPath>,
    pub user_folders: Vec<String>,
}

pub fn list_agents() -> Result<AgentList> {
    let (home, current) = (paths::home()?, paths::current_folder()?);
    let resolve = |location: agents::Location| location.resolve(&home, &current, paths::variable);
    let entry = |agent: &agents::Agent| AgentEntry {
        id: agent.id,
        name: agent.name,
        found: agent.signs().filter_map(resolve).any(|sign| sign.exists()),
        project_folders: agent.folders(Scope::Project).map(|folder| folder.target()).collect(),
        user_folders: agent
            .folders(Scope::User)
            .filter_map(resolve)
            .map(|folder| folder.display().to_string())
            .collect(),
    };
    Ok(AgentList { agents: agents::all().iter().map(entry).collect() })
}
