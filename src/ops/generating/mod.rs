//! Skills written from a codebase and kept true: `analyze`, `generate`, `freshness` and their records.

mod analyze;
mod basis;
mod checks;
mod choose;
mod drift;
mod enrich;
mod freshness;
mod generate;
mod git;
mod inventory;
mod reader;
mod repository;
mod steps;
mod store;
mod trace;
mod writer;

use std::path::PathBuf;

use serde::Serialize;

pub use analyze::{AnalyzeReport, analyze};
pub use drift::Verdict;
pub use enrich::enricher;
pub use freshness::{FreshnessReport, freshness};
pub use generate::{GenerateReport, Wanted, generate};
pub use trace::{Trace, trace};

use crate::diagnostic::Diagnostic;
use crate::generate::budget::{LeftOut, Material};
use crate::generate::prompts::Prompt;
use crate::model::Choice;
use crate::text::words::shell_quote;

/// What `analyze` and `generate` are both told.
pub struct Request {
    pub dir: Option<PathBuf>,
    pub model: Choice,
    /// How many tokens of a prompt may be about the project.
    pub budget: usize,
    pub dry_run: bool,
}

/// How a project was fitted to the budget.
#[derive(Serialize)]
pub struct Fit {
    pub budget: usize,
    pub tokens: usize,
    /// How many files the model sees.
    pub shown: usize,
    pub left_out: LeftOut,
}

impl From<&Material> for Fit {
    fn from(material: &Material) -> Self {
        let left_out = material.left_out.clone();
        Self {
            budget: material.budget,
            tokens: material.spent(),
            shown: material.shown.len(),
            left_out,
        }
    }
}

/// What a dry run would have sent.
#[derive(Serialize)]
pub struct Unsent {
    pub tokens: usize,
    #[serde(flatten)]
    pub prompt: Prompt,
}

impl From<Prompt> for Unsent {
    fn from(prompt: Prompt) -> Self {
        Self { tokens: prompt.tokens(), prompt }
    }
}

impl Request {
    /// A command for the same project and model, to print as a fix.
    fn command(&self, words: &str) -> String {
        // A URL with a password or a query may hold a key.
        let base_url = self.model.base_url.as_ref().filter(|url| !url.contains(['@', '?']));
        let model = self.model.model.as_ref().filter(|_| base_url == self.model.base_url.as_ref());
        let flags = [("model", model), ("base-url", base_url)].into_iter();
        let flags =
            flags.filter_map(|(flag, value)| Some(format!(" --{flag} {}", shell_quote(value?))));
        command(words, self.dir.as_deref()) + &flags.collect::<String>()
    }
}

fn command(words: &str, dir: Option<&std::path::Path>) -> String {
    let dir = dir.map(|dir| format!(" --dir {}", shell_quote(&dir.to_string_lossy())));
    format!("skillctl {words}{}", dir.unwrap_or_default())
}

fn no_model() -> Diagnostic {
    Diagnostic::error("no-model", "no model is chosen").help(crate::model::how_to_choose())
}

fn now() -> String {
    format!("{:.0}", jiff::Timestamp::now())
}
