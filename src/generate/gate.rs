//! The evidence gate: a skill may cite only paths that are in the snapshot.
//!
//! What is said of an invented file is invented too, so its sentence goes with it, unless that
//! also cites a real one.

use std::collections::BTreeSet;
use std::ops::Range;

use super::citations::{Citation, Cited, Paths};
use crate::text::{Edit, lines_with_offsets, markdown, patterns, splice};
use crate::tree::RelPath;

patterns! {
    LINK = r#"!?\[([^\[\]\n]*)\]\(<?([^()<>\n"]*?)>?(?: +"[^"\n]*")?\)"#;
    /// What starts a list item, a quote or a heading.
    MARKER = r"^[ \t>]*(?:(?:[-*+]|\d+[.)]|#+)[ \t]+)?";
    /// An opening fence with its language, which a file's name may follow.
    FENCE = r"^[ \t>]*(?:```+|~~~+)\w*";
}

/// What the texts that went through the gate cite.
#[derive(Default)]
pub struct Evidence {
    pub files: BTreeSet<RelPath>,
    pub folders: BTreeSet<RelPath>,
    pub removed: BTreeSet<String>,
}

impl Evidence {
    /// `text` without the paths that are not among `paths`.
    pub fn admit(&mut self, text: &str, paths: &Paths<'_>) -> String {
        let text = links_as_code(text);
        let citations = paths.cited_in(&text, &RelPath::root());
        let outline = markdown::outline(&text);
        let mut edits = Vec::new();
        for (start, line) in lines_with_offsets(&text) {
            let span = start..start + line.len();
            let cited = within(&citations, &span);
            if !cited.iter().any(is_missing) {
                continue;
            }
            let rest = match FENCE.find(line) {
                Some(fence) => Some(format!("{}\n", fence.as_str())),
                None if outline.is_verbatim(start) || line.trim_start().starts_with('|') => None,
                None => without_missing(&text, span.clone(), cited),
            };
            edits.push(Edit::replace(span, rest.unwrap_or_default()));
        }
        self.removed.extend(citations.into_iter().filter(is_missing).map(|citation| citation.path));

        let text = splice(&text, &edits);
        for citation in paths.cited_in(&text, &RelPath::root()) {
            match citation.target {
                Cited::File(path) => drop(self.files.insert(path)),
                Cited::Folder(path) => drop(self.folders.insert(path)),
                Cited::Several | Cited::Missing => {}
            }
        }
        text
    }
}

/// A link counts from the skill's folder, which moves when it is installed. A path in code does not.
fn links_as_code(text: &str) -> String {
    let real: BTreeSet<usize> =
        markdown::outline(text).links.iter().map(|link| link.destination.start).collect();
    let as_code = |link: regex::Captures<'_>| {
        let (label, destination) = (&link[1], link.get(2).filter(|at| real.contains(&at.start()))?);
        let path = destination.as_str().trim_start_matches("../");
        if path.starts_with('#')
            || url::Url::parse(path).is_ok_and(|url| !url.scheme().contains('.'))
        {
            return None;
        }
        let code = match path.contains(label.trim_matches('`')) {
            true => format!("`{path}`"),
            false => format!("{label} (`{path}`)"),
        };
        Some(Edit::replace(link.get_match().range(), code))
    };
    splice(text, &LINK.captures_iter(text).filter_map(as_code).collect::<Vec<_>>())
}

/// What is left of the `line` of `text`, if anything is.
fn without_missing(text: &str, line: Range<usize>, cited: &[Citation]) -> Option<String> {
    let marker = MARKER.find(&text[line.clone()]).map_or("", |marker| marker.as_str());
    let mut start = line.start + marker.len();
    let mut kept = String::new();
    for sentence in sentences(&text[start..line.end]) {
        let cited = within(cited, &(start..start + sentence.len()));
        let missing = cited.iter().filter(|citation| is_missing(citation));
        let spans = missing.map(|citation| citation.span.start - start..citation.span.end - start);
        let edits: Vec<_> = spans.map(|span| Edit::delete(with_joint(sentence, span))).collect();
        if edits.is_empty() || edits.len() < cited.len() {
            kept += &edits_applied_in_turn(sentence, edits);
        }
        start += sentence.len();
    }
    (!kept.trim().is_empty()).then(|| format!("{marker}{}\n", kept.trim_end()))
}

fn sentences(line: &str) -> Vec<&str> {
    let mut in_code = false;
    let mut previous = ' ';
    let ends_sentence = |c: char| {
        in_code ^= c == '`';
        let last = std::mem::replace(&mut previous, c);
        !in_code && (c == '。' || (c == ' ' && matches!(last, '.' | '!' | '?')))
    };
    line.split_inclusive(ends_sentence).collect()
}

/// `span` with its backticks, and with the comma or word that joins it to a list.
fn with_joint(sentence: &str, span: Range<usize>) -> Range<usize> {
    const JOINTS: [&str; 5] = [", and ", ", or ", " and ", " or ", ", "];
    let (mut before, mut after) = (&sentence[..span.start], &sentence[span.end..]);
    for (opener, closer) in [("`", "`"), (" (", ")")] {
        if let (Some(start), Some(end)) = (before.strip_suffix(opener), after.strip_prefix(closer))
        {
            (before, after) = (start, end);
        }
    }
    let follows_path = |start: &&str| start.ends_with('`');
    match JOINTS.iter().find_map(|joint| before.strip_suffix(joint)).filter(follows_path) {
        Some(start) => before = start,
        None => after = JOINTS.iter().find_map(|joint| after.strip_prefix(joint)).unwrap_or(after),
    }
    before.len()..sentence.len() - after.len()
}

/// Two neighbours in a list can both claim the joint between them.
fn edits_applied_in_turn(sentence: &str, mut edits: Vec<Edit>) -> String {
    let mut end = 0;
    for edit in &mut edits {
        edit.span = edit.span.start.max(end)..edit.span.end.max(end);
        end = edit.span.end;
    }
    splice(sentence, &edits)
}

fn within<'a>(citations: &'a [Citation], span: &Range<usize>) -> &'a [Citation] {
    let before = |offset| citations.partition_point(|citation| citation.span.start < offset);
    &citations[before(span.start)..before(span.end)]
}

fn is_missing(citation: &Citation) -> bool {
    citation.target == Cited::Missing
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invented_path_goes_with_what_is_said_of_it() {
        let files = [RelPath::new("src/a.rs")];
        for (draft, expected) in [
            ("Keep it. Edit `src/no.rs` first. Then test.\n", "Keep it. Then test.\n"),
            ("1. Edit src/no.rs.\n2. Test.\n", "2. Test.\n"),
            ("- See `src/a.rs`, `src/no.rs` and `b.py`.\n", "- See `src/a.rs`.\n"),
            ("- See `src/no.rs` and `src/a.rs`.\n", "- See `src/a.rs`.\n"),
            ("```\ncat src/no.rs\ncat src/a.rs\n```\n", "```\ncat src/a.rs\n```\n"),
            ("```rs src/no.rs\nf()\n```\n", "```rs\nf()\n```\n"),
            ("| a |\n|---|\n| `src/no.rs` |\n", "| a |\n|---|\n"),
            ("Read [it](src/a.rs). Not [this](src/no.rs).\n", "Read it (`src/a.rs`).\n"),
            (
                "[web](https://a.test/x.md) [top](#top)\n",
                "[web](https://a.test/x.md) [top](#top)\n",
            ),
        ] {
            assert_eq!(Evidence::default().admit(draft, &Paths::new(&files)), expected);
        }
    }
}
