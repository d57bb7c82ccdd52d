//! From byte offsets to line numbers.

use std::cell::OnceCell;
use std::ops::Range;

/// Bytes shown on each side of a span, so that one huge line does not fill a terminal.
const EXCERPT_MARGIN: usize = 80;

/// A text's lines. They are only counted when a message first needs a number.
pub struct Lines<'a> {
    text: &'a str,
    breaks: OnceCell<Vec<usize>>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, breaks: OnceCell::new() }
    }

    /// The line that holds `offset`, counted from 1.
    pub fn number(&self, offset: usize) -> usize {
        let breaks =
            self.breaks.get_or_init(|| memchr::memchr_iter(b'\n', self.text.as_bytes()).collect());
        breaks.partition_point(|&line_break| line_break < offset) + 1
    }

    /// The text of line `number`, without the white space around it.
    pub fn span(&self, number: usize) -> Option<Range<usize>> {
        let (start, line) = lines_with_offsets(self.text).nth(number.checked_sub(1)?)?;
        let start = start + line.trim_end().len() - line.trim().len();
        Some(start..start + line.trim().len())
    }

    /// The part of its first line around `span`, and the span within that part.
    pub fn excerpt(&self, span: Range<usize>) -> (&'a str, Range<usize>) {
        let text = self.text;
        let from = text.floor_char_boundary(span.start);
        let start = text.floor_char_boundary(from.saturating_sub(EXCERPT_MARGIN));
        let start = text[start..from].rfind('\n').map_or(start, |at| start + at + 1);
        let end =
            text.floor_char_boundary(span.end.clamp(from, from + EXCERPT_MARGIN) + EXCERPT_MARGIN);
        let end = text[from..end].find(['\r', '\n']).map_or(end, |at| from + at);
        (
            &text[start..end],
            from - start..text.floor_char_boundary(span.end.clamp(from, end)) - start,
        )
    }
}

/// Each line with its line end, and the offset at which it starts.
pub fn lines_with_offsets(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n')
        .scan(0, |next, line| Some((std::mem::replace(next, *next + line.len()), line)))
}

/// The line end that the first line of `text` uses.
pub fn line_end(text: &str) -> &'static str {
    match text.split_once('\n') {
        Some((first, _)) if first.ends_with('\r') => "\r\n",
        _ => "\n",
    }
}
