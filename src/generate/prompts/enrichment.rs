//! The question that gives an entry of the search index more words to be found by.

use super::Prompt;
use super::schema::{list, object, text};
use crate::generate::budget::Material;

/// The start of a skill says what it is for.
const BUDGET: usize = 3000;

pub fn enrich(name: &str, description: &str, body: &str) -> Prompt {
    let mut material = Material::new(BUDGET);
    material.add("skill", &format!("Name: {name}\nDescription: {description}\n\n{body}"), 1);
    let task = "Describe this skill for a search index, best items first. aliases: up to 12 synonyms, \
        abbreviations, broader terms, tools used and Chinese equivalents, never the name itself. \
        keywords: up to 20 words that someone who needs it would type, some in Chinese. use_when: up \
        to 5 short phrases in which a person states such a problem. Do not pad.";
    let schema = object([
        ("aliases", list(text(40), 12)),
        ("keywords", list(text(40), 20)),
        ("use_when", list(text(120), 5)),
    ]);
    Prompt::new("enrich", "You index skills for coding agents.", &material.text, task, schema)
}
