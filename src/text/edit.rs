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

/// Edits in order, in a third of the memory, since a plan holds those of every file.
pub struct PackedEdits {
    /// The start and end of each span, and the length of its text. No file is near 4 GiB.
    spans: Box<[[u32; 3]]>,
    texts: Box<str>,
}

impl PackedEdits {
    pub fn new(edits: &[Edit]) -> Self {
        let spans = edits.iter().map(|edit| {
            [edit.span.start, edit.span.end, edit.text.len()].map(|number| number as u32)
        });
        let texts: Vec<&str> = edits.iter().map(|edit| edit.text.as_str()).collect();
        Self { spans: spans.collect(), texts: texts.concat().into() }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Range<usize>, &str)> {
        self.spans.iter().scan(&*self.texts, |texts, &[start, end, length]| {
            let text;
            (text, *texts) = texts.split_at(length as usize);
            Some((start as usize..end as usize, text))
        })
    }

    /// Of two edits that overlap, the first wins.
    pub fn apply(&self, original: &[u8]) -> Vec<u8> {
        let mut spliced = Vec::with_capacity(original.len() + self.texts.len());
        let mut copied = 0;
        for (span, text) in self.iter() {
            if span.start >= copied {
                spliced.extend_from_slice(&original[copied..span.start]);
                spliced.extend_from_slice(text.as_bytes());
                copied = span.end;
            }
        }
        spliced.extend_from_slice(&original[copied..]);
        spliced
    }
}

/// Applies `edits`, which are in order.
pub fn splice(original: &str, edits: &[Edit]) -> String {
    String::from_utf8_lossy(&PackedEdits::new(edits).apply(original.as_bytes())).into_owned()
}
