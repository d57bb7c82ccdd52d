//! What a caller asks of `install`, `update` and `check`.

use std::path::PathBuf;

use crate::diagnostic::Result;
use crate::project::Project;
use crate::source::without_credentials;
use crate::text::words::shell_quote;

/// What to install, and how. Each field is the flag of the same name; start from the default.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The project. By default, the nearest one at or above the current folder.
    pub dir: Option<PathBuf>,
    /// The knowledge base. It is saved in the project's config.
    pub source: Option<String>,
    /// A config file that is laid over the project's, and never edited.
    pub config: Option<PathBuf>,
    /// The prefix of the installed names; empty for none. It is saved in the project's config.
    pub prefix: Option<String>,
    /// Use no network. Unlike the command, [`check`](crate::check) fetches unless this is set.
    pub offline: bool,
    /// Report what would change, and write nothing.
    pub dry_run: bool,
    /// Fail in place of changing the lock.
    pub locked: bool,
    /// What to do about files that someone edited, or that are in the way.
    pub on_conflict: OnConflict,
    pub(crate) global: bool,
    pub(crate) agents: Vec<String>,
    pub(crate) skip_registries: Vec<String>,
    /// The sources whose pins `update` moves. All of them when empty.
    pub(crate) only: Vec<String>,
    /// For `update`: move no pin.
    pub(crate) pinned: bool,
    pub(crate) copy: bool,
    pub(crate) follow_links: bool,
    pub(crate) skip_verify: bool,
    /// For `check`: a source that is not at hand is a finding.
    pub(crate) strict: bool,
    /// Put each change's diff in the report.
    pub(crate) diff: bool,
    /// Put every rewrite in the report.
    pub(crate) list_rewrites: bool,
}

/// What to do about files that someone edited, or that are in the way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnConflict {
    /// Leave them and report them. If the source has changed one too, write nothing at all.
    #[default]
    Stop,
    /// Back them up and replace them.
    Force,
    /// Add them to `keep` in the project's config.
    Keep,
}

impl Options {
    /// Only a command that installs may create the project's folder.
    pub(super) fn require_dir(&self) -> Result<()> {
        self.dir.iter().try_for_each(|dir| Project::locate(Some(dir), false)?.existing().map(drop))
    }

    /// `skillctl COMMAND` with the flags that say which project and config are meant.
    /// `dir_flag` is for the commands that do not take the folder as their argument.
    pub(crate) fn command(&self, command: &str, dir_flag: Option<&str>) -> String {
        let mut words = vec!["skillctl".to_owned(), command.to_owned()];
        let quoted = |path: &PathBuf| {
            let path = path.to_string_lossy();
            shell_quote(&if path.starts_with('-') {
                format!("./{path}")
            } else {
                path.into_owned()
            })
            .into_owned()
        };
        words.extend(
            self.dir
                .iter()
                .flat_map(|dir| dir_flag.map(str::to_owned).into_iter().chain([quoted(dir)])),
        );
        words.extend(self.config.iter().map(|config| format!("--config {}", quoted(config))));
        let switches = [
            (self.global, "--global"),
            (self.follow_links, "--follow-links"),
            (self.copy, "--copy"),
            (self.skip_verify, "--skip-verify"),
        ];
        words.extend(
            switches.into_iter().filter(|(is_on, _)| *is_on).map(|(_, flag)| flag.to_owned()),
        );
        words.join(" ")
    }

    /// `command` with all that these options ask for.
    pub(crate) fn again(&self, command: &str) -> String {
        let only = self.only.iter().map(|name| format!(" --only {}", shell_quote(name)));
        let pins = only.chain(self.pinned.then(|| " --pinned".to_owned()));
        self.command(command, None) + &self.unsaved_flags() + &pins.collect::<String>()
    }

    /// The flags that would be saved in the config, each with a space in front.
    pub(crate) fn unsaved_flags(&self) -> String {
        let source = self
            .source
            .iter()
            .map(|source| format!(" --source {}", shell_quote(&without_credentials(source))));
        let prefix = self.prefix.iter().map(|prefix| {
            if prefix.is_empty() {
                " --no-prefix".to_owned()
            } else {
                format!(" --prefix {}", shell_quote(prefix))
            }
        });
        let skipped = self
            .skip_registries
            .iter()
            .map(|name| format!(" --skip-registries {}", shell_quote(name)));
        source.chain(prefix).chain([self.agent_flags()]).chain(skipped).collect()
    }

    pub(crate) fn agent_flags(&self) -> String {
        self.agents.iter().map(|agent| format!(" --agent {}", shell_quote(agent))).collect()
    }
}
