//! Everything that is asked of a git server.
//!
//! A partial fetch must always give a depth. A static ("dumb") HTTP server is then refused at once.
//! Without a depth, git would start another fetch for the first object that it lacks, and that
//! fetch another, without end.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::command::{Git, GitResult, REMOTE};
use super::{failure, token};
use crate::diagnostic::{Error, Result};
use crate::source::spec::Address;
use crate::source::{Fetch, Network, Pin, Prompts};

const FETCH: [&str; 5] =
    ["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no"];
const NO_CONTENTS: &str = "--filter=blob:none";
/// The depth that git takes to mean all of the history.
const ALL_HISTORY: &str = "--depth=2147483647";
const ALL_REFS: &str = "+refs/heads/*:refs/heads/*\n+refs/tags/*:refs/tags/*";

/// The commit of each ref, by its whole name.
pub type Refs = BTreeMap<String, String>;

#[derive(Clone)]
pub struct Remote {
    address: Address,
    network: Network,
    prompts: Prompts,
    /// Set once the server has turned `PAIR_GIT_TOKEN` down.
    refuses_token: Arc<AtomicBool>,
}

impl Remote {
    pub fn new(address: &Address, Fetch { network, prompts, .. }: Fetch<'_>) -> Self {
        Self { address: address.clone(), network, prompts, refuses_token: Arc::default() }
    }

    /// For the files that are fetched later, when no other fetch is running.
    pub fn with_prompts(self) -> Self {
        Self { prompts: Prompts::Allowed, ..self }
    }

    /// The refs that `selection` makes `git ls-remote` list. `nowhere` is a path with no
    /// repository, which keeps git from finding the user's.
    pub fn refs(&self, nowhere: &Path, selection: &[&str]) -> Result<Refs> {
        let arguments = [&["ls-remote"], selection].concat();
        let list = |git: &dyn Fn() -> Git| self.run(git, &arguments, "");
        // A server can leave refs out only for `--heads` and `--tags`, so a name needs them all.
        let at_once = (!selection.contains(&"--tags"))
            .then(|| list(&|| self.git(nowhere).with_all_refs_at_once()));
        // A few servers speak only the newer protocol.
        let is_final = |listed: &GitResult<String>| match listed {
            Ok(refs) => !refs.is_empty(),
            Err(said) => failure::is_unreachable(said) && !failure::is_bad_request(said),
        };
        let listed = at_once.filter(is_final).unwrap_or_else(|| list(&|| self.git(nowhere)));
        let listed = listed.map_err(|said| self.failed(&said))?;
        let refs = listed.lines().filter_map(|line| line.split_once('\t'));
        // An annotated tag is followed by its commit, as `name^{}`.
        Ok(refs.map(|(id, name)| (name.trim_end_matches("^{}").into(), id.into())).collect())
    }

    /// Makes `repository` with what `refspecs` match, and gives the commit of the first of `names`
    /// that it then has. `None` when only the longer way through [`Remote::refs`] can tell more.
    pub fn fetch_ref(
        &self,
        repository: &Path,
        refspecs: &str,
        names: &[String],
    ) -> Result<Option<Pin>> {
        let git = || self.git(repository).partial();
        let options = [NO_CONTENTS, "--depth=1"];
        match init(repository, "").and_then(|()| self.fetch(&git, &options, refspecs)) {
            Ok(()) => Ok(names.iter().find_map(|name| commit_of(repository, name))),
            Err(said) if failure::is_unreachable(&said) => Err(self.failed(&said)),
            Err(_) => Ok(None),
        }
    }

    /// Makes `repository`, with the commit and its trees. `None` when there is no such commit.
    pub fn fetch_commit(&self, repository: &Path, revision: &str) -> Result<Option<Pin>> {
        let git = || self.git(repository).partial();
        init(repository, revision)
            .and_then(|()| self.fetch_revision(repository, &git, &[NO_CONTENTS], revision))
            .map_err(|said| self.failed(&said))?;
        Ok(commit_of(repository, revision))
    }

    /// `blobs` has one object name on each line.
    pub fn fetch_blobs(&self, repository: &Path, commit: &str, blobs: &str) -> Result<()> {
        // Some servers leave contents out when asked to, and then refuse to send them one by one.
        let whole = |said: String| match failure::is_unreachable(&said) {
            true => Err(said),
            false => self.fetch_contents(repository, commit).map_err(|_| said),
        };
        let fetched = self.fetch(&|| self.git(repository), &[], blobs);
        fetched.or_else(whole).map_err(|said| self.failed(&said))
    }

    /// git would skip a commit that `repository` has, so it is fetched into another and copied.
    fn fetch_contents(&self, repository: &Path, commit: &str) -> GitResult<()> {
        let scratch = tempfile::tempdir_in(repository).map_err(|cause| cause.to_string())?;
        let (other, pack) = (scratch.path(), repository.join("objects/pack/pack"));
        init(other, commit)?;
        self.fetch_revision(other, &|| self.git(other), &[], commit)?;
        let copy = ["pack-objects", "--quiet", "--revs", &pack.to_string_lossy()];
        Git::local(other).run(&copy, &format!("{commit}^{{tree}}\n")).map(drop)
    }

    /// A short commit, or a server that sends only what a ref names, needs the history too. A
    /// static server can only send everything, with contents and history.
    fn fetch_revision(
        &self,
        repository: &Path,
        git: &dyn Fn() -> Git,
        options: &[&str],
        revision: &str,
    ) -> GitResult<()> {
        let can_go_on = |fetched: &GitResult<()>| {
            fetched.as_ref().is_err_and(|said| !failure::is_unreachable(said))
        };
        let mut fetched = self.fetch(git, &[options, &["--depth=1"]].concat(), revision);
        if can_go_on(&fetched) {
            fetched = self.fetch(git, &[options, &[ALL_HISTORY]].concat(), ALL_REFS);
        }
        if can_go_on(&fetched) && self.address.http_url().is_some() {
            fetched = self.fetch(&|| self.git(repository), &[], ALL_REFS);
        }
        fetched
    }

    fn fetch(&self, git: &dyn Fn() -> Git, options: &[&str], wanted: &str) -> GitResult<()> {
        self.run(git, &[&FETCH, options, &["--stdin", REMOTE]].concat(), wanted).map(drop)
    }

    /// Logs in with the URL's password; or else with the token, and then as the user's git would.
    fn run(&self, git: &dyn Fn() -> Git, arguments: &[&str], input: &str) -> GitResult<String> {
        let with = |login| git().logging_in(&self.address, &login).run(arguments, input);
        if let Some(login) = self.address.login().filter(|login| !login.password.is_empty()) {
            return with(login);
        }
        let token = token::login_for(&self.address);
        match token.filter(|_| !self.refuses_token.load(Ordering::Relaxed)).map(with) {
            Some(Err(refusal)) if failure::is_denial(&refusal) => {
                self.refuses_token.store(true, Ordering::Relaxed);
                let with_both = |said| format!("{said} (PAIR_GIT_TOKEN was refused too)");
                git().run(arguments, input).map_err(with_both)
            }
            Some(outcome) => outcome,
            None => git().run(arguments, input),
        }
    }

    fn git(&self, repository: &Path) -> Git {
        Git::remote(repository, &self.address, self.network).prompting(self.prompts, &self.address)
    }

    fn failed(&self, said: &str) -> Error {
        failure::explain(said, &self.address, self.prompts)
    }
}

/// The length of `commit` tells which hash the repository uses.
fn init(repository: &Path, commit: &str) -> GitResult<()> {
    let format = if commit.len() == 64 { "sha256" } else { "sha1" };
    let init = ["init", "--quiet", "--bare", "--template=", "--object-format", format];
    Git::local(repository).run(&init, "").map(drop)
}

fn commit_of(repository: &Path, revision: &str) -> Option<Pin> {
    let commit = format!("{revision}^{{commit}}");
    Pin::commit(Git::local(repository).run(&["rev-parse", "--verify", &commit], "").ok()?.trim())
}
