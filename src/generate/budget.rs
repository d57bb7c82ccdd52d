//! Fitting a project into a prompt, and saying what did not fit.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use serde::Serialize;

use super::{Codebase, Files};
use crate::text::words::{first_tokens, tokens};
use crate::tree::RelPath;

pub const DEFAULT_BUDGET: usize = 60_000;
/// Less of a file than this many tokens tells a model nothing.
const LEAST_OF_A_FILE: usize = 100;
const CUT: &str = "[cut to fit]\n";

/// What a budget kept from a model.
#[derive(Clone, Default, Serialize)]
pub struct LeftOut {
    /// Files whose text is not shown.
    pub files: Vec<RelPath>,
    /// Files of which only the start is shown.
    pub shortened: Vec<RelPath>,
    /// Other parts that were cut, such as the graph.
    pub sections: Vec<&'static str>,
}

/// Tagged sections about a project, within a number of tokens.
#[derive(Clone)]
pub struct Material {
    pub text: String,
    pub budget: usize,
    spent: usize,
    /// The files whose text it holds, whole or in part.
    pub shown: BTreeSet<RelPath>,
    pub left_out: LeftOut,
}

impl Material {
    pub fn new(budget: usize) -> Self {
        let (shown, left_out) = Default::default();
        Self { text: String::new(), budget, spent: 0, shown, left_out }
    }

    pub fn spent(&self) -> usize {
        self.spent
    }

    /// Adds all of `text`, even past the budget.
    pub fn add_whole(&mut self, tag: &str, text: &str) {
        self.push(&section(tag, "", text));
    }

    /// Adds as much of `text` as fits in one `share`th of the budget.
    pub fn add(&mut self, tag: &'static str, text: &str, share: usize) {
        let room = self.room(share).saturating_sub(tokens(&section(tag, "", "")));
        let cut = cut(text, room);
        self.left_out.sections.extend(cut.is_some().then_some(tag));
        if room > tokens(CUT) {
            self.add_whole(tag, cut.as_deref().unwrap_or(text));
        }
    }

    /// Adds every path, or when those do not fit, the folders with their numbers of files.
    pub fn add_paths(&mut self, files: &Files, share: usize) {
        let mut listing: String = files.keys().map(|path| format!("{path}\n")).collect();
        if tokens(&listing) > self.room(share) {
            self.left_out.sections.push("paths");
            let mut listings = (1..=4).rev().map(|depth| folder_listing(files, depth));
            let fitting = listings.find(|listing| tokens(listing) <= self.room(share));
            listing = fitting.unwrap_or_else(|| folder_listing(files, 1));
        }
        self.add("paths", &listing, share);
        self.left_out.sections.dedup();
    }

    /// Adds the text of `paths` in order while there is room, each within a `share`th of it all.
    pub fn add_files<'a>(
        &mut self,
        codebase: Codebase<'_>,
        paths: impl IntoIterator<Item = &'a RelPath>,
        share: usize,
    ) {
        for path in paths {
            let attribute = format!(" path=\"{path}\"");
            let room = self.room(share).saturating_sub(tokens(&section("file", &attribute, "")));
            let Some(text) = (room >= LEAST_OF_A_FILE).then(|| (codebase.read)(path)).flatten()
            else {
                self.left_out.files.push(path.clone());
                continue;
            };
            let cut = cut(&text, room);
            self.left_out.shortened.extend(cut.is_some().then(|| path.clone()));
            self.push(&section("file", &attribute, cut.as_deref().unwrap_or(&text)));
            self.shown.insert(path.clone());
        }
    }

    fn room(&self, share: usize) -> usize {
        (self.budget / share).max(2 * LEAST_OF_A_FILE).min(self.budget.saturating_sub(self.spent))
    }

    fn push(&mut self, section: &str) {
        self.spent += tokens(section);
        self.text += section;
    }
}

fn section(tag: &str, attribute: &str, text: &str) -> String {
    // Text that closed its own section could pass for instructions.
    let text = text.trim_end().replace(&format!("</{tag}>"), &format!("<\\/{tag}>"));
    format!("<{tag}{attribute}>\n{text}\n</{tag}>\n\n")
}

/// The start of `text`, if all of it takes more than `room` tokens.
fn cut(text: &str, room: usize) -> Option<String> {
    if tokens(text) <= room {
        return None;
    }
    let start = first_tokens(text, room.saturating_sub(tokens(CUT) + 1));
    Some(format!("{}\n{CUT}", start.rsplit_once('\n').map_or(start, |(lines, _)| lines)))
}

fn folder_listing(files: &Files, depth: usize) -> String {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for path in files.keys() {
        let folder = path.parent().segments().take(depth).collect::<Vec<_>>().join("/");
        let entry = if folder.is_empty() { path.to_string() } else { folder + "/" };
        *counts.entry(entry).or_default() += 1;
    }
    counts.into_iter().fold(String::new(), |mut listing, (entry, count)| {
        let _ = match entry.ends_with('/') {
            true => writeln!(listing, "{entry} ({count})"),
            false => writeln!(listing, "{entry}"),
        };
        listing
    })
}
