//! What a skill takes of a model's context. Tokenizers differ, so these are estimates.

use serde::Serialize;

use super::catalog::Visibility;
use crate::search::is_unspaced;

pub const CHARACTERS_PER_TOKEN: usize = 4;

#[derive(Clone, Copy, Default, Serialize)]
pub struct Tokens {
    /// In every conversation: the name, the description and when to use it.
    pub always: usize,
    /// When the skill is invoked: its body.
    pub on_invocation: usize,
}

/// A Chinese or Japanese character is about one token.
pub fn tokens(text: &str) -> usize {
    let weight = |c: char| if is_unspaced(c) { CHARACTERS_PER_TOKEN } else { 1 };
    text.chars().map(weight).sum::<usize>().div_ceil(CHARACTERS_PER_TOKEN)
}

/// A skill's line in the listing, with its `texts` cut at `longest` characters.
pub fn listing_line(name: &str, texts: &[&str], visibility: Visibility, longest: usize) -> String {
    let texts: Vec<&str> = texts.iter().copied().filter(|text| !text.is_empty()).collect();
    match visibility {
        Visibility::Listed => {
            format!("- {name}: {}\n", texts.join(" - ").chars().take(longest).collect::<String>())
        }
        Visibility::NameOnly => format!("- {name}\n"),
        Visibility::Manual | Visibility::Off => String::new(),
    }
}
