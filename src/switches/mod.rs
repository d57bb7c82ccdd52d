//! Switching a skill off for one user, in a setting of the agent's own that git never sees.

mod codex;
mod json;
pub mod lookup;

use std::path::PathBuf;

use serde::Serialize;

use crate::agents::{Agent, PluginAgent};
use crate::diagnostic::Result;
use crate::limits;
use crate::project::{Privacy, Project};
use crate::skill::SKILL_FILE;
use crate::text::encoding::Encoding;
use crate::text::jsonc;
use crate::tree::RelPath;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    On,
    Off,
}

/// How the agents' settings identify a skill.
pub struct SkillKey {
    pub name: String,
    /// The real path of its SKILL.md.
    pub file: PathBuf,
}

impl SkillKey {
    /// The key of this installed skill when it had another `name`.
    pub fn renamed(&self, name: &str) -> Self {
        let folder = self.file.parent().unwrap_or(&self.file).with_file_name(name);
        Self { name: name.to_owned(), file: folder.join(SKILL_FILE) }
    }
}

/// The personal setting with which one agent disables skills.
pub struct Switch {
    owner: Project,
    path: RelPath,
    form: Form,
}

#[derive(Clone, Copy)]
enum Form {
    /// `"off"` under the skill's name, in the object with this key.
    Overrides(&'static str),
    /// The skill's name, in the list at these keys.
    List(&'static [&'static str]),
    /// A `[[skills.config]]` table with the skill's path.
    CodexTable,
}

/// The new content of a switch's file. `None` removes the file.
pub struct SettingsChange<'a> {
    switch: &'a Switch,
    bytes: Option<Vec<u8>>,
}

impl Switch {
    /// The switch, or why `agent` has none.
    pub fn of(agent: &Agent, project: &Project) -> Result<Result<Self, String>> {
        Ok(match Self::locate(agent, project)? {
            Some(switch) => switch.why_not_personal().map_or(Ok(switch), Err),
            None => Err("it has no personal settings for a single project".to_owned()),
        })
    }

    /// The setting that `agent` reads, whether or not the team shares its file.
    pub fn locate(agent: &Agent, project: &Project) -> Result<Option<Self>> {
        let (path, form) = match PluginAgent::with_id(agent.id) {
            Some(PluginAgent::ClaudeCode) => {
                (".claude/settings.local.json", Form::Overrides("skillOverrides"))
            }
            Some(PluginAgent::Copilot) => {
                (".github/copilot/settings.local.json", Form::List(&["disabledSkills"]))
            }
            Some(PluginAgent::Gemini) => {
                (".gemini/settings.json", Form::List(&["skills", "disabled"]))
            }
            // Codex takes this setting only from the user's own config.
            Some(PluginAgent::Codex) => {
                let path = RelPath::new(".codex/config.toml");
                return Ok(Some(Self { owner: Project::user()?, path, form: Form::CodexTable }));
            }
            _ => return Ok(None),
        };
        Ok(Some(Self { owner: project.clone(), path: RelPath::new(path), form }))
    }

    /// Why the file cannot hold one user's choices, if it cannot. This runs git.
    pub fn why_not_personal(&self) -> Option<String> {
        let Self { owner, path, form } = self;
        if matches!(form, Form::CodexTable) {
            return None;
        }
        match owner.privacy(path) {
            Privacy::Tracked => Some(format!("{path} is committed")),
            // Hiding it from git would also hide what the team puts there later.
            Privacy::Visible | Privacy::NoRepository if !path.name().contains(".local.") => {
                Some(format!("{path} is meant to be committed, and git does not ignore it"))
            }
            _ => None,
        }
    }

    /// The file, as messages name it.
    pub fn file(&self) -> String {
        self.owner.show(&self.path)
    }

    /// The file's text. It is empty when the file is missing or cannot be read.
    pub fn text(&self) -> String {
        let bytes = self.owner.read(&self.path, limits::CONFIG_BYTES).ok().flatten();
        jsonc::decode(&bytes.unwrap_or_default(), self.file()).unwrap_or_default()
    }

    pub fn is_off(&self, skill: SkillKey) -> bool {
        self.change(&[(skill, State::On)]).is_ok_and(|change| change.is_some())
    }

    /// The change that puts each of `skills` in its state. `None` if the file needs no change.
    pub fn change(&self, skills: &[(SkillKey, State)]) -> Result<Option<SettingsChange<'_>>> {
        let (name, bytes) = (self.file(), self.owner.read(&self.path, limits::CONFIG_BYTES)?);
        let old = bytes
            .as_ref()
            .map(|bytes| jsonc::decode(bytes, &name))
            .transpose()?
            .unwrap_or_default();
        let new = skills.iter().try_fold(old.clone(), |text, (skill, state)| {
            let is_off = *state == State::Off;
            match self.form {
                Form::Overrides(key) => json::set_override(&text, key, &skill.name, is_off, &name),
                Form::List(keys) => json::set_listed(&text, keys, &skill.name, is_off, &name),
                Form::CodexTable => codex::set(&text, &skill.file, is_off, &name),
            }
        })?;
        let encoding = bytes.as_deref().map(Encoding::detect).unwrap_or_default();
        let bytes = (!new.is_empty()).then(|| encoding.encode(&new));
        Ok((new != old).then_some(SettingsChange { switch: self, bytes }))
    }
}

impl SettingsChange<'_> {
    pub fn save(&self) -> Result<()> {
        let Switch { owner, path, form } = self.switch;
        match (&self.bytes, matches!(form, Form::CodexTable)) {
            (None, _) if !owner.path(path).is_symlink() => owner.remove_with_empty_folders(path),
            (bytes, true) => owner.rewrite(path, bytes.as_deref().unwrap_or_default()),
            (None, false) => owner.rewrite(path, b"{}\n"),
            (Some(bytes), false) => {
                owner.hide_from_git(path).and_then(|()| owner.rewrite(path, bytes))
            }
        }
    }
}
