//! Names of skills that the rewrite leaves as they are, although the skill gets another.

use std::collections::HashMap;

use super::{Inputs, Installed};
use crate::config::{Rewrite, Settings};
use crate::diagnostic::Diagnostic;
use crate::text::Lines;
use crate::text::markdown::Outline;
use crate::text::references::{Names, Reference, Syntax};
use crate::text::words::count;
use crate::tree::RelPath;

/// The installed name for each short name that changes. Ambiguous ones are the planner's to report.
pub(super) struct Renamed<'a> {
    names: Names<&'a str>,
    settings: &'a Settings,
}

impl<'a> Renamed<'a> {
    pub fn new(inputs: &Inputs<'a>) -> Self {
        let mut names: HashMap<&str, Option<&str>> = HashMap::new();
        for skill in inputs.desired.iter().flat_map(|desired| desired.skills.values()) {
            names.entry(&skill.short).and_modify(|name| *name = None).or_insert(Some(&skill.name));
        }
        let renamed = names.into_iter().filter_map(|(short, name)| {
            Some((short.to_owned(), name.filter(|name| *name != short)?))
        });
        Self { names: renamed.collect(), settings: inputs.settings }
    }

    /// One warning for a file, at the first such name. A file that is no Markdown has no `outline`.
    pub fn problem(
        &self,
        path: &RelPath,
        text: &str,
        outline: Option<&Outline>,
        installed: Installed<'_>,
    ) -> Option<Diagnostic> {
        let (own, skills) = (self.settings.registry_at(installed.path)?, self.settings.skills());
        if own.rewrite.or(skills.rewrite) == Some(Rewrite::Off) {
            return None;
        }
        let (planned, edits) =
            installed.file.edits().or_else(|| Some((installed.file.text()?, Vec::new())))?;
        let is_stale = |found: &Reference<'_, &str>| {
            let name = &planned[found.name.clone()];
            let mut ignored = own.rewrite_ignore.iter().chain(&skills.rewrite_ignore);
            let next = edits.partition_point(|edit| edit.span.end <= found.name.start);
            let is_edited = edits.get(next).is_some_and(|edit| edit.span.start < found.name.end);
            // `$name` is more often a variable than a call.
            planned[..found.name.start].ends_with('/')
                && !is_edited
                && !ignored.any(|ignored| ignored.trim_start_matches('/') == name)
        };
        let mut stale = self.names.find(planned, Syntax::Thorough { plugins: &[] });
        stale.retain(is_stale);

        let first = stale.first()?;
        let name = &planned[first.name.clone()];
        let start = offset_in_source(text, planned, first.name.start)?;
        let (place, help) = match outline {
            None => (
                "only Markdown is rewritten",
                "take the name from the skill's folder, or write the installed name",
            ),
            Some(outline) if outline.is_verbatim(start) => (
                "fenced code is never rewritten",
                "write the installed name, or move the call out of the fence",
            ),
            Some(_) => (
                "this spelling is not rewritten",
                "put the call in backticks, or set `\"rewrite\": \"thorough\"`",
            ),
        };
        let more = if stale.len() > 1 {
            format!(" ({} in {})", count(stale.len(), "stale name"), path.name())
        } else {
            String::new()
        };
        let message = format!("`/{name}` is installed as `/{}`, but {place}{more}", first.meaning);
        Some(
            Diagnostic::warning("stale-name", message)
                .at_span(&Lines::new(text), start..start + name.len())
                .help(help),
        )
    }
}

/// The planned text lacks the source's marker lines, if it has any.
fn offset_in_source(source: &str, planned: &str, at: usize) -> Option<usize> {
    if source.len() == planned.len() {
        return Some(at);
    }
    let line = planned[..at].rfind('\n').map_or(0, |end| end + 1);
    Some(source.find(planned[line..].lines().next()?)? + at - line)
}
