//! Flags that change what is installed, written into the config as `cargo add` would.

use serde_json::json;

use super::{Addition, Run, kb};
use crate::agents::{self, Agent, COMMON_FOLDERS, Scope};
use crate::config::{KB, Mode, Prefix, SKILLS_REGISTRY, Setting, Target};
use crate::diagnostic::{Diagnostic, Result};
use crate::paths;
use crate::source::Spec;
use crate::text::words::suggest;
use crate::tree::RelPath;

/// What `--agent` does to the agents that the project already serves.
#[derive(PartialEq, Eq)]
pub enum AgentChoice {
    Replace,
    /// For `add`, which must not take the skills that are there from any agent.
    Extend,
}

impl Run<'_> {
    pub fn apply_flags(&mut self) -> Result<()> {
        let options = self.options;
        let mut prefix = options.prefix.as_deref().map(parse_prefix).transpose()?;
        self.check_only()?;
        self.skip_registries()?;
        self.choose_agents(AgentChoice::Replace)?;
        if let Some(text) = &options.source {
            let spec = Spec::typed(text)?;
            // The pin to honour is that of whichever source this already is.
            let name = self.name_for(&spec, &Addition::default())?;
            let name =
                if self.configs.settings()?.collections.contains_key(&name) { &name } else { KB };
            let source = self.open_source(name, &spec)?.enter_path();
            if kb::is_kb(&source, &self.configs.settings()?)? {
                self.configs.set(&Setting::new(
                    &["source"],
                    source.spec.saved(self.project.source_base()),
                ))?;
                self.opened.push((KB.to_owned(), source));
            } else {
                self.add_collection(
                    source,
                    &Addition { prefix: prefix.take(), ..Addition::default() },
                )?;
            }
        }
        prefix.map_or(Ok(()), |prefix| self.set_prefix(&prefix))
    }

    /// The prefix is the knowledge base's, unless only a collection can be meant.
    fn set_prefix(&mut self, prefix: &Prefix) -> Result<()> {
        let settings = self.configs.settings()?;
        let mut names: Vec<&str> = self.options.only.iter().map(String::as_str).collect();
        if names.is_empty() && !self.has_kb(&settings) {
            names.extend(settings.collections.keys().map(String::as_str));
            if let [first, _, ..] = names[..] {
                let error = Diagnostic::error(
                    "ambiguous-flag",
                    "this project has several collections and no knowledge base, so `--prefix` needs `--only`",
                );
                return Err(error
                    .fix(format!(
                        "{}{} --only {first}",
                        self.options.command("update", None),
                        self.options.unsaved_flags()
                    ))
                    .into());
            }
        }
        let setting = |name| match name {
            KB => Setting::of_registry(SKILLS_REGISTRY, "prefix", prefix.as_str()),
            collection => Setting::new(&["collections", collection, "prefix"], prefix.as_str()),
        };
        let names = if names.is_empty() { vec![KB] } else { names };
        names.into_iter().try_for_each(|name| self.configs.set(&setting(name)))
    }

    fn check_only(&self) -> Result<()> {
        let settings = self.configs.settings()?;
        let known = || {
            settings
                .collections
                .keys()
                .map(String::as_str)
                .chain(self.has_kb(&settings).then_some(KB))
        };
        match self.options.only.iter().find(|name| !known().any(|known| known == *name)) {
            Some(name) => Err(Diagnostic::error(
                "unknown-source",
                format!("this project has no source called `{name}`"),
            )
            .help(suggest(name, known()))
            .into()),
            None => Ok(()),
        }
    }

    fn skip_registries(&mut self) -> Result<()> {
        let mut settings = self.configs.settings()?;
        let before = settings.skipped.len();
        settings.skip(&self.options.skip_registries)?;
        if settings.skipped.len() == before {
            return Ok(());
        }
        self.configs.set(&Setting::new(&["skipRegistries"], settings.skipped))
    }

    pub(super) fn choose_agents(&mut self, choice: AgentChoice) -> Result<()> {
        let scope = self.project.scope;
        let mut chosen: Vec<&Agent> =
            self.options.agents.iter().map(|id| agents::find(id.trim())).collect::<Result<_>>()?;
        if chosen.is_empty() {
            return if scope == Scope::User { self.default_to_common_folders() } else { Ok(()) };
        }
        let is_set = |variable: &str| scope == Scope::User && paths::variable(variable).is_some();
        if choice == AgentChoice::Replace || self.history.is_empty() {
            return self.set_targets(&agents::targets_for(&chosen, scope, is_set)?);
        }
        let mut targets = self.configs.settings()?.skills().targets.clone();
        chosen.retain(|agent| {
            !agent
                .folders(scope)
                .any(|folder| targets.iter().any(|target| target.path == folder.target()))
        });
        let more = agents::targets_for(&chosen, scope, is_set)?;
        targets.extend(more.into_iter().map(|target| Target { mode: Mode::Symlink, ..target }));
        if chosen.is_empty() { Ok(()) } else { self.set_targets(&targets) }
    }

    /// Saves two targets in place of pair's six, unless the user has chosen some.
    pub(super) fn default_to_common_folders(&mut self) -> Result<()> {
        if self.configs.layer(&mut Vec::new()).sets(SKILLS_REGISTRY, "targets") {
            return Ok(());
        }
        self.set_targets(&agents::targets(COMMON_FOLDERS.map(RelPath::new).to_vec()))
    }

    pub(super) fn set_targets(&mut self, targets: &[Target]) -> Result<()> {
        self.configs.set(&Setting::of_registry(SKILLS_REGISTRY, "targets", json!(targets)))
    }
}

pub fn parse_prefix(text: &str) -> Result<Prefix> {
    Prefix::parse(text)
        .map_err(|cause| Diagnostic::error("invalid-prefix", format!("the prefix {cause}")).into())
}
