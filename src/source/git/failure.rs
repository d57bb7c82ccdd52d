//! What it means when git cannot fetch. Its exit code is always the same, so only its words tell.

use std::path::Path;

use super::command::Git;
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::source::Prompts;
use crate::source::spec::Address;

pub const OLDEST_GIT: (u32, u32) = (2, 30);

const LOGIN_REFUSED: [&str; 5] = [
    "Authentication",
    "could not read Username",
    "could not read Password",
    "returned error: 401",
    "returned error: 403",
];
/// How every failure of ssh ends, be it a key with a passphrase or an unknown host.
const SSH_FAILED: &str = "Could not read from remote repository";

/// Whether another login might help. Hosts answer a token without access with "not found".
pub fn is_denial(said: &str) -> bool {
    let is_hidden = said.contains("fatal: repository '") && said.contains("' not found");
    is_hidden || said.contains(SSH_FAILED) || is_login_refused(said)
}

/// Whether git never got as far as the repository, so that asking in another way is of no use.
pub fn is_unreachable(said: &str) -> bool {
    is_denial(said) || said.contains("unable to access '")
}

pub fn is_bad_request(said: &str) -> bool {
    said.contains("returned error: 400")
}

fn is_login_refused(said: &str) -> bool {
    LOGIN_REFUSED.iter().any(|words| said.contains(words))
}

pub fn explain(said: &str, address: &Address, prompts: Prompts) -> Error {
    let failed = |cause: &str| {
        Diagnostic::error(Code::FetchFailed, format!("cannot fetch {address}: {cause}"))
    };
    if said.starts_with("cannot run git") {
        failed(said).help("install git, or use an archive of the repository")
    } else if let Some(version) = outdated_git() {
        let (major, minor) = OLDEST_GIT;
        failed(&format!("skillctl needs git {major}.{minor} or newer, and this is git {version}"))
            .help("upgrade git, or use an archive of the repository")
    } else if prompts == Prompts::Refused && is_denial(said) {
        failed(said).with_code(Code::Credentials)
    } else if is_login_refused(said) {
        failed(said).help(
            "check the name; for a private repository, use its SSH URL, \
             set up a git credential helper, or set PAIR_GIT_TOKEN",
        )
    } else {
        failed(said)
    }
    .into()
}

/// The version of the system's git, if that is too old.
pub fn outdated_git() -> Option<String> {
    let printed = Git::within(Path::new(".")).run(&["version"], "").ok()?;
    let version = printed.split_whitespace().nth(2)?;
    let mut numbers = version.split('.').map(|number| number.parse::<u32>().ok());
    ((numbers.next()??, numbers.next()??) < OLDEST_GIT).then(|| version.to_owned())
}
