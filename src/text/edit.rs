//! Changes to a file as replacements of spans, applied in one pass.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Range<usize>, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }

    pub fn delete(span: Range<usize>) -> Self {
        Self::replace(span, "")
    }
}

/// Applies `edits`, which are in order. Of two that overlap, the first wins.
pub fn splice(original: &[u8], edits: &[Edit]) -> Vec<u8> {
    let added: usize = edits.iter().map(|edit| edit.text.len()).sum();
    let mut spliced = Vec::with_capacity(original.len() + added);
    let mut copied = 0;
    for edit in edits {
        if edit.span.start >= copied {
            spliced.extend_from_slice(&original[copied..edit.span.start]);
            spliced.extend_from_slice(edit.text.as_bytes());
            copied = edit.span.end;
        }
    }
    spliced.extend_from_slice(&original[copied..]);
    spliced
}
