//! What a source string means.

use std::path::{Path, PathBuf};

use crate::diagnostic::Result;
use crate::paths;

const STARTER: &str = "builtin:starter";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Spec {
    /// The knowledge base inside the binary.
    Starter,
    /// A folder or an archive on this machine, by its absolute path.
    Local(PathBuf),
}

impl Spec {
    /// A relative path counts from `base`.
    pub fn parse(text: &str, base: &Path) -> Result<Self> {
        Ok(match text.trim() {
            STARTER => Self::Starter,
            path => Self::Local(paths::physical(&base.join(path.replace('\\', "/")))),
        })
    }

    /// How config, lock and messages spell it: without credentials, and with a local path
    /// relative to `base` when there is one.
    pub fn saved(&self, base: Option<&Path>) -> String {
        match (self, base) {
            (Self::Starter, _) => STARTER.to_owned(),
            (Self::Local(path), None) => path.display().to_string(),
            (Self::Local(path), Some(base)) => paths::spell_relative(path, base),
        }
    }

    /// Whether it can be read without the network or the cache.
    pub fn is_local(&self) -> bool {
        matches!(self, Self::Starter | Self::Local(_))
    }

    /// A short name for it, such as the repository's.
    pub fn name(&self) -> String {
        match self {
            Self::Starter => "starter".to_owned(),
            Self::Local(path) => {
                path.file_name().unwrap_or_default().to_string_lossy().into_owned()
            }
        }
    }
}

/// A source string as it may be shown: without the password or token that its URL holds.
pub fn without_credentials(text: &str) -> String {
    let Some((scheme, rest)) = text.split_once("://") else { return text.to_owned() };
    let authority = rest.split('/').next().unwrap_or(rest);
    match authority.rfind('@') {
        Some(at) if scheme.to_lowercase().starts_with("http") => {
            format!("{scheme}://{}", &rest[at + 1..])
        }
        _ => text.to_owned(),
    }
}
