//! Everything that is asked of a git server.

use std::collections::BTreeMap;
use std::path::Path;

use super::command::{Git, GitResult, REMOTE};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::source::spec::Address;
use crate::source::{FETCH_FAILED, Pin};

const FETCH: [&str; 5] =
    ["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no"];
const NO_CONTENTS: &str = "--filter=blob:none";

#[derive(Clone)]
pub struct Remote(pub Address);

impl Remote {
    /// The commit of each ref that `selection` makes `git ls-remote` list. `nowhere` is a path
    /// with no repository, which keeps git from finding the user's.
    pub fn refs(&self, nowhere: &Path, selection: &[&str]) -> Result<BTreeMap<String, String>> {
        let arguments = [&["ls-remote"], selection].concat();
        let listed = Git::remote(nowhere, &self.0).run(&arguments, "");
        let listed = listed.map_err(|said| self.failed(&said))?;
        let refs = listed.lines().filter_map(|line| line.split_once('\t'));
        // An annotated tag is followed by its commit, as `name^{}`.
        Ok(refs.map(|(id, name)| (name.trim_end_matches("^{}").into(), id.into())).collect())
    }

    /// Makes `repository`, with the commit and its trees. `None` when there is no such commit.
    pub fn fetch_commit(&self, repository: &Path, revision: &str) -> Result<Option<Pin>> {
        let format = if revision.len() == 64 { "sha256" } else { "sha1" };
        let init = ["init", "--quiet", "--bare", "--template=", "--object-format", format];
        Git::local(repository)
            .run(&init, "")
            .and_then(|_| self.fetch_revision(repository, revision, &[NO_CONTENTS]))
            .map_err(|said| self.failed(&said))?;
        let commit = format!("{revision}^{{commit}}");
        let found = Git::local(repository).run(&["rev-parse", "--verify", &commit], "");
        Ok(found.ok().and_then(|found| Pin::commit(found.trim())))
    }

    /// `blobs` has one object name on each line.
    pub fn fetch_blobs(&self, repository: &Path, commit: &str, blobs: &str) -> Result<()> {
        // Some servers leave contents out when asked to, and then refuse to send them one by one.
        let whole = |said| {
            self.fetch_revision(repository, commit, &["--refetch", "--no-filter"]).map_err(|_| said)
        };
        let fetched = self.fetch(repository, &[NO_CONTENTS], blobs).or_else(whole);
        fetched.map_err(|said: String| self.failed(&said))
    }

    /// A short commit, or a server that sends only what a ref names, needs the history too.
    fn fetch_revision(&self, repository: &Path, revision: &str, options: &[&str]) -> GitResult<()> {
        self.fetch(repository, &[options, &["--depth=1"]].concat(), revision).or_else(|_| {
            let is_shallow = repository.join("shallow").exists();
            let options = [options, if is_shallow { &["--unshallow"] } else { &[] }].concat();
            self.fetch(repository, &options, "+refs/heads/*:refs/heads/*\n+refs/tags/*:refs/tags/*")
        })
    }

    fn fetch(&self, repository: &Path, options: &[&str], wanted: &str) -> GitResult<()> {
        let arguments = [&FETCH, options, &["--stdin", REMOTE]].concat();
        Git::remote(repository, &self.0).run(&arguments, wanted).map(drop)
    }

    fn failed(&self, said: &str) -> Error {
        let error = Diagnostic::error(FETCH_FAILED, format!("cannot fetch {}: {said}", self.0));
        if said.starts_with("cannot run git") {
            error.help("install git, or use an archive of the repository").into()
        } else if said.contains("terminal prompts disabled") || said.contains("Authentication") {
            let help = "check the name; for a private repository, use its SSH URL, \
                        set up a git credential helper, or set PAIR_GIT_TOKEN";
            error.help(help).into()
        } else {
            error.into()
        }
    }
}
