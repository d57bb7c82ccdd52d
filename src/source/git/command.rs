//! Running the system's git: with the user's credentials and proxy, and only where it is told to.

use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use super::ssh;
use crate::paths::variable;
use crate::source::spec::{Address, Login, without_credentials};
use crate::source::{Network, Prompts};

/// The name under which a command knows the repository that it fetches from.
pub const REMOTE: &str = "skillctl";

/// What git sets for its hooks, and would aim our commands at another repository or other files.
const REPOSITORY_VARIABLES: [&str; 16] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DIR",
    "GIT_GLOB_PATHSPECS",
    "GIT_GRAFT_FILE",
    "GIT_ICASE_PATHSPECS",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_INTERNAL_SUPER_PREFIX",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

const SETTINGS: [&str; 8] = [
    "core.hooksPath=/dev/null",
    "gc.auto=0",
    "maintenance.auto=false",
    "fetch.writeCommitGraph=false",
    "fetch.negotiationAlgorithm=noop",
    "protocol.version=2",
    // No time limit while data flows, and one minute when none does.
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=60",
];

/// Gives git the login from the environment, where other users cannot read it.
const CREDENTIAL_HELPER: &str =
    r#"!printf 'username=%s\npassword=%s\n' "$SKILLCTL_GIT_USER" "$SKILLCTL_GIT_PASSWORD" #"#;

/// What git said when it failed, or why it could not run.
pub type GitResult<T> = Result<T, String>;

pub struct Git(Command);

impl Git {
    /// A command for the user's own repository: the one that `folder` is in, if any.
    pub fn within(folder: &Path) -> Self {
        Self::aimed("-C", folder)
    }

    /// The files below `folder` that its repository tracks.
    pub fn tracked_files(folder: &Path) -> GitResult<BTreeSet<PathBuf>> {
        let listed = Self::list_index(folder, &["ls-files", "-z"])?;
        Ok(listed.split_terminator('\0').map(|file| folder.join(file)).collect())
    }

    /// The files that the index marks as executable, by their paths below `folder`.
    pub fn executable_files(folder: &Path) -> GitResult<Vec<String>> {
        let listed = Self::list_index(folder, &["ls-files", "-z", "--stage"])?;
        let entries = listed.split_terminator('\0').filter(|entry| entry.starts_with("100755 "));
        Ok(entries.filter_map(|entry| Some(entry.split_once('\t')?.1.to_owned())).collect())
    }

    fn list_index(folder: &Path, arguments: &[&str]) -> GitResult<String> {
        // The repository belongs to a source, so its config may start no program and no fetch.
        let mut git = Self::within(folder).set("core.fsmonitor=");
        git.0.env("GIT_ALLOW_PROTOCOL", "");
        git.run(arguments, "")
    }

    /// A command that knows no remote, and so cannot fetch what a partial repository lacks.
    pub(super) fn local(repository: &Path) -> Self {
        Self::aimed("--git-dir", repository)
    }

    /// A command for which [`REMOTE`] is `address`. Nothing of that is stored in the repository.
    pub(super) fn remote(repository: &Path, address: &Address, network: Network) -> Self {
        let mut git =
            Self::local(repository).set(format!("remote.{REMOTE}.url={}", address.for_git()));
        // What git says decides whether another login is tried, so it must not be translated.
        git.0.env("LANGUAGE", "en");
        if network == Network::Offline {
            git.0.env("GIT_ALLOW_PROTOCOL", "file");
        }
        git
    }

    pub(super) fn prompting(mut self, prompts: Prompts, address: &Address) -> Self {
        let is_attended =
            prompts == Prompts::Allowed && io::stdin().is_terminal() && io::stderr().is_terminal();
        // GitHub would answer a mistyped `owner/repo` by asking for a login.
        let may_be_mistyped =
            address.host_and_path().0 == "github.com" && address.login().is_none();
        if !is_attended || may_be_mistyped {
            self.0.env("GIT_TERMINAL_PROMPT", "0");
        }
        if prompts == Prompts::Refused {
            self.0.env("GIT_ASKPASS", "");
        }
        if !is_attended {
            self.0.env("GCM_INTERACTIVE", "never");
            if prompts == Prompts::Refused || variable("SSH_ASKPASS").is_none() {
                return self.without_ssh_prompts();
            }
        }
        self
    }

    fn without_ssh_prompts(mut self) -> Self {
        static BATCH_COMMAND: OnceLock<Option<String>> = OnceLock::new();
        // With no repository, git reads only the user's and the system's config, as a fetch does.
        let configured =
            || Self::local(Path::new("/dev/null")).run(&["config", "core.sshCommand"], "").ok();
        if let Some(command) = BATCH_COMMAND.get_or_init(|| ssh::in_batch_mode(configured)) {
            self.0.env("GIT_SSH_COMMAND", command);
        }
        // Batch mode reaches neither a wrapper script nor a jump host.
        self.0.env("SSH_ASKPASS", "false").env("SSH_ASKPASS_REQUIRE", "force");
        self
    }

    /// Gives `login` to the server at `address`, in place of what the user's helpers know.
    pub(super) fn logging_in(mut self, address: &Address, login: &Login) -> Self {
        let Some(url) = address.http_url() else { return self };
        self.0.env("SKILLCTL_GIT_USER", &login.user).env("SKILLCTL_GIT_PASSWORD", &login.password);
        // The empty value drops the user's helpers for this origin, which would store the token.
        let helper = format!("credential.{}.helper=", url.origin().ascii_serialization());
        self.set(&helper).set(helper + CREDENTIAL_HELPER)
    }

    /// Lets a fetch from [`REMOTE`] leave out file contents. git then also fetches from there, on its
    /// own, any object that it misses.
    pub(super) fn partial(self) -> Self {
        self.set(format!("remote.{REMOTE}.promisor=true"))
            .set(format!("remote.{REMOTE}.partialCloneFilter=blob:none"))
    }

    /// Makes the server send all its refs with its greeting, which saves a round trip.
    pub(super) fn with_all_refs_at_once(self) -> Self {
        self.set("protocol.version=0")
    }

    fn aimed(option: &str, place: &Path) -> Self {
        let mut git = Self(Command::new("git"));
        for name in REPOSITORY_VARIABLES {
            git.0.env_remove(name);
        }
        git.0.arg(option).arg(place);
        SETTINGS.iter().fold(git, Self::set)
    }

    fn set(mut self, setting: impl AsRef<str>) -> Self {
        self.0.arg("-c").arg(setting.as_ref());
        self
    }

    pub fn run(self, arguments: &[&str], input: &str) -> GitResult<String> {
        self.stream(arguments, input, |output| {
            let mut bytes = Vec::new();
            output.read_to_end(&mut bytes)?;
            Ok(String::from_utf8_lossy(&bytes).into_owned())
        })
    }

    /// Lets `read` take what git prints as it comes. What it leaves unread ends the command.
    pub fn stream<T>(
        mut self,
        arguments: &[&str],
        input: &str,
        read: impl FnOnce(&mut dyn BufRead) -> io::Result<T>,
    ) -> GitResult<T> {
        self.0.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = self.0.spawn().map_err(|cause| format!("cannot run git: {cause}"))?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(mut stdin), Some(stdout), Some(mut stderr)) = pipes else {
            unreachable!("all three are piped")
        };
        let mut said = Vec::new();
        let (result, was_cut_off) = std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input.as_bytes()));
            scope.spawn(|| stderr.read_to_end(&mut said));
            let mut output = BufReader::with_capacity(1 << 16, stdout);
            (read(&mut output), output.fill_buf().is_ok_and(|rest| !rest.is_empty()))
        });
        match child.wait() {
            Ok(status) if status.success() || was_cut_off => result.map_err(|it| it.to_string()),
            Ok(status) if said.is_empty() => Err(format!("git ended with {status}")),
            Ok(_) => Err(one_line(&String::from_utf8_lossy(&said))),
            Err(cause) => Err(cause.to_string()),
        }
    }
}

/// A rewrite rule in the user's git config may have put a token in the URLs that git names.
fn one_line(said: &str) -> String {
    let is_news = |line: &&str| !line.contains("askpass response from 'false'");
    let words = said.lines().filter(is_news).flat_map(str::split_whitespace);
    words.map(without_credentials).collect::<Vec<_>>().join(" ")
}
