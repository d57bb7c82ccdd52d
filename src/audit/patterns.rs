//! The rules that are patterns in text. A pattern is compiled when one of its anchors first
//! occurs, and is tried only on the paragraph around that anchor.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use memchr::memmem;
use rayon::prelude::*;
use regex::bytes::{Regex, RegexBuilder};

use super::anchors::Anchors;
use super::rules;
use super::signatures::{PARTS, PATTERNS, Pattern};
use super::spot::Spot;

/// Finding one match can take a pass over its whole line, which may be megabytes long.
pub const MATCHES_IN_A_PARAGRAPH: usize = 100;

pub fn spots(text: &str) -> Vec<Spot> {
    static ANCHORS: LazyLock<Anchors<usize>> =
        LazyLock::new(|| {
            let numbered = PATTERNS.iter().enumerate();
            Anchors::new(numbered.flat_map(|(index, pattern)| {
                pattern.anchors.iter().map(move |word| (*word, index))
            }))
        });
    let mut offsets: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (at, index) in ANCHORS.find(text) {
        offsets.entry(index).or_default().push(at);
    }
    // A generated file can be one paragraph of a megabyte, which would hold up a whole install.
    let searched = offsets.par_iter().map(|(&index, at)| (index, search(index, text, at)));
    let mut spots: Vec<Spot> = Vec::new();
    for (index, mut found) in searched.collect::<Vec<_>>() {
        if !is_secret(&PATTERNS[index]) {
            found.retain(|spot| !overlaps(&spots, spot));
        }
        spots.extend(found);
        spots.sort_by_key(|spot| spot.span.start);
    }
    spots
}

/// No secret is left out, since each one must be masked.
fn is_secret(pattern: &Pattern) -> bool {
    pattern.rule.code == rules::SECRET.code
}

fn overlaps(sorted: &[Spot], spot: &Spot) -> bool {
    let next = sorted.partition_point(|other| other.span.end <= spot.span.start);
    sorted.get(next).is_some_and(|other| other.span.start < spot.span.end)
}

/// No byte is searched twice, however many `anchors` its paragraph has.
fn search(index: usize, text: &str, anchors: &[usize]) -> Vec<Spot> {
    static COMPILED: [OnceLock<Compiled>; PATTERNS.len()] = [const { OnceLock::new() }; _];
    let compiled = || COMPILED[index].get_or_init(|| Compiled::new(&PATTERNS[index]));
    let (bytes, mut searched, mut spots) = (text.as_bytes(), 0, Vec::new());
    let most = if is_secret(&PATTERNS[index]) { usize::MAX } else { MATCHES_IN_A_PARAGRAPH };
    for &at in anchors {
        if at < searched {
            continue;
        }
        let start = searched + memmem::rfind(&bytes[searched..at], b"\n\n").unwrap_or(0);
        searched = memmem::find(&bytes[at..], b"\n\n").map_or(bytes.len(), |end| at + end);
        let Compiled { forms, unless, .. } = compiled();
        for found in
            forms.iter().flat_map(|forms| forms.find_iter(&bytes[start..searched])).take(most)
        {
            if !unless.as_ref().is_some_and(|unless| unless.is_match(found.as_bytes())) {
                let (start, length) =
                    (start + found.start(), found.as_bytes().trim_ascii_end().len());
                spots.push(Spot::new(PATTERNS[index].rule, start..start + length));
            }
        }
    }
    let counts = !spots.is_empty()
        && compiled().together_with.as_ref().is_none_or(|other| other.is_match(bytes));
    if counts { spots } else { Vec::new() }
}

/// The lists of a [`Pattern`], each as one regex unless it is empty.
struct Compiled {
    forms: Option<Regex>,
    unless: Option<Regex>,
    together_with: Option<Regex>,
}

impl Compiled {
    fn new(pattern: &Pattern) -> Self {
        let compile = |forms: &[&str]| (!forms.is_empty()).then(|| compile(forms));
        Self {
            forms: compile(pattern.forms),
            unless: compile(pattern.unless),
            together_with: compile(pattern.together_with),
        }
    }
}

/// One regex for any of the `forms`, which may use the shared [`PARTS`].
pub fn compile(forms: &[&str]) -> Regex {
    let any_of = |forms: &[&str]| format!("(?:(?:{}))", forms.join(")|(?:"));
    let source = PARTS
        .iter()
        .fold(any_of(forms), |source, (name, part)| source.replace(name, &any_of(part)));
    let mut builder = RegexBuilder::new(&source);
    builder.unicode(false).case_insensitive(true).build().expect("the pattern is valid")
}
