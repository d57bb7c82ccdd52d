//! What a skill can do. None of it is a sign of harm, but a change in it is worth a look.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{loading, rules, usage};
use crate::diagnostic::{Code, Diagnostic};
use crate::text::patterns;
use crate::tree::{File, RelPath};

const SCRIPTS: [&str; 15] = [
    "sh", "bash", "zsh", "ps1", "bat", "cmd", "py", "js", "mjs", "cjs", "ts", "rb", "pl", "php",
    "lua",
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Capability {
    Scripts,
    Network,
    BroadTools,
    Hooks,
}

pub type Capabilities = BTreeSet<Capability>;

impl Capability {
    /// The capability that says all there is to say of a routine `finding`.
    pub fn of_finding(finding: &Diagnostic) -> Option<Self> {
        let routine = [(Code::BroadTools, Self::BroadTools), (Code::Hooks, Self::Hooks)];
        routine.into_iter().find(|(code, _)| finding.is(*code)).map(|(_, capability)| capability)
    }

    /// What a skill with it does, as in "it runs scripts".
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Scripts => "runs scripts",
            Self::Network => "uses the network",
            Self::BroadTools => "allows broad tools",
            Self::Hooks => "has hooks",
        }
    }
}

pub fn describe(capabilities: &Capabilities) -> String {
    capabilities.iter().map(|it| it.phrase()).collect::<Vec<_>>().join(", ")
}

/// Of the skill in `folder`, going by these of its `files`. Its tests do not count.
pub fn of_skill<'a>(
    folder: &RelPath,
    files: impl IntoIterator<Item = (&'a RelPath, &'a File)>,
) -> Capabilities {
    let is_used = |path: &RelPath| !path.below(folder).is_some_and(usage::is_test);
    let used = files.into_iter().filter(|(path, _)| is_used(path));
    used.flat_map(|(path, file)| of_file(path, file)).collect()
}

fn of_file(path: &RelPath, file: &File) -> Vec<Capability> {
    patterns! {
        COMMAND = r#"(?a)\b(?:(?:curl|wget) +(?:-|["']?(?:https?:|\$))|Invoke-(?:WebRequest|RestMethod)|WebFetch|WebSearch|aws s3 (?:cp|sync) |gh gist create|(?:scp|rsync) [^\n`]* [\w.$@-]+:[\w/~ ]|(?:requests|httpx|axios)\.(?:get|post|put)\(|dev/tcp/)"#;
        CALL = r"\b(?:(?:requests|httpx|axios|https?)\.(?:get|post|put|request|Client|AsyncClient|Session)\(|urlopen\(|urlretrieve\(|aiohttp|fetch\(|new WebSocket\(|socket\.(?:socket|create_connection)\(|Net::HTTP|/dev/tcp/)";
    }
    let bytes = file.bytes().unwrap_or_default();
    let is_script = bytes.starts_with(b"#!") || SCRIPTS.iter().any(|it| path.has_extension(it));
    if !is_script && !path.is_markdown() {
        return Vec::new();
    }
    let (text, _) = encoding_rs::UTF_8.decode_without_bom_handling(&bytes);
    let granted = if path.is_markdown() { loading::spots(&text) } else { Vec::new() };
    let grants = |rule: &rules::Rule| granted.iter().any(|spot| spot.rule.code == rule.code);
    let found = [
        (Capability::Scripts, is_script || grants(&rules::LOAD_COMMAND)),
        (Capability::Network, COMMAND.is_match(&text) || is_script && CALL.is_match(&text)),
        (Capability::BroadTools, grants(&rules::BROAD_TOOLS)),
        (Capability::Hooks, grants(&rules::HOOKS)),
    ];
    found.into_iter().filter_map(|(capability, has_it)| has_it.then_some(capability)).collect()
}
