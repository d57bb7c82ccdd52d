//! The frontmatter keys that agents know, and the spellings that authors mistake for them.

use serde_json::Value;

use crate::text::frontmatter::Frontmatter;

/// The keys of the Agent Skills specification.
pub const SPEC: [&str; 6] =
    ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];
/// The keys that Claude Code adds.
pub const CLAUDE_CODE: [&str; 14] = [
    "when_to_use",
    "argument-hint",
    "arguments",
    "disable-model-invocation",
    "user-invocable",
    "disallowed-tools",
    "model",
    "effort",
    "context",
    "agent",
    "background",
    "hooks",
    "paths",
    "shell",
];

/// Claude Code cuts a skill's entry in its listing at so many characters.
pub const MAX_LISTING: usize = 1536;

pub fn all() -> impl Iterator<Item = &'static str> {
    SPEC.into_iter().chain(CLAUDE_CODE)
}

/// The key that `written` stands for, in any letter case and with any of `-` and `_`.
pub fn real(written: &str) -> Option<&'static str> {
    fn letters(key: &str) -> impl Iterator<Item = char> {
        key.chars().filter(|c| !matches!(c, '-' | '_')).map(|c| c.to_ascii_lowercase())
    }
    all().find(|key| letters(key).eq(letters(written)))
}

/// The key as it is written and its value. The real spelling wins over any other.
pub fn find<'a>(frontmatter: &'a Frontmatter, key: &str) -> Option<(&'a str, &'a Value)> {
    let respelt = || frontmatter.data.iter().find(|(written, _)| real(written) == Some(key));
    let (written, value) = frontmatter.data.get_key_value(key).or_else(respelt)?;
    Some((written, value))
}
