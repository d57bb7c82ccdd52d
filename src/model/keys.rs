//! API keys: read from the environment when a request needs one, and kept out of all text.

use crate::diagnostic::{Diagnostic, Result};

pub const ANTHROPIC_KEY: &str = "ANTHROPIC_API_KEY";
pub const ANTHROPIC_TOKEN: &str = "ANTHROPIC_AUTH_TOKEN";
pub const OPENAI_KEY: &str = "OPENAI_API_KEY";
/// Shorter values are stand-ins for local servers, such as `ollama`, and occur in ordinary text.
const SHORTEST_KEY: usize = 8;

pub fn read(variable: &str) -> Result<Option<String>> {
    match super::choice::variable(variable) {
        Some(key) if !key.chars().all(|c| c.is_ascii_graphic()) => {
            let message = format!("{variable} holds a character that no key has");
            Err(Diagnostic::error("model-key", message).into())
        }
        key => Ok(key),
    }
}

/// Servers repeat a wrong key in their error message.
pub fn redact(text: &str) -> String {
    [ANTHROPIC_KEY, ANTHROPIC_TOKEN, OPENAI_KEY]
        .into_iter()
        .filter_map(super::choice::variable)
        .filter(|key| key.len() >= SHORTEST_KEY)
        .fold(text.to_owned(), |text, key| text.replace(&key, "[key]"))
}
