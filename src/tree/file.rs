//! A file as a value: bytes and an executable bit. Cloning one never copies its content.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::Digest;
use crate::text::markdown::{self, Outline};
use crate::text::{Edit, PackedEdits};

const LARGE_TEXT_BYTES: usize = 64 * 1024;

/// Where a streamed file's bytes wait. Holding a temporary path here keeps that file alive.
pub type Spool = Arc<dyn AsRef<Path> + Send + Sync>;

#[derive(Clone)]
pub struct File {
    shared: Arc<Shared>,
    pub executable: bool,
}

struct Shared {
    content: Content,
    digest: OnceLock<Digest>,
}

enum Content {
    Text {
        text: String,
        /// Kept only for a large text, which is slow to parse and which many skills can share.
        outline: OnceLock<Arc<Outline>>,
        is_too_dense: OnceLock<bool>,
    },
    Bytes(Vec<u8>),
    /// Spliced on demand, so that a plan does not hold every document twice.
    Edited {
        original: File,
        edits: PackedEdits,
    },
    Streamed(Spool),
}

impl File {
    fn of(content: Content, digest: OnceLock<Digest>, executable: bool) -> Self {
        Self { shared: Arc::new(Shared { content, digest }), executable }
    }

    pub fn new(bytes: impl Into<Vec<u8>>, executable: bool) -> Self {
        let content = match String::from_utf8(bytes.into()) {
            Ok(text) => {
                Content::Text { text, outline: OnceLock::new(), is_too_dense: OnceLock::new() }
            }
            Err(other) => Content::Bytes(other.into_bytes()),
        };
        Self::of(content, OnceLock::new(), executable)
    }

    /// A large file that stays on disk. `digest` is its [`Digest::of_content`].
    pub fn streamed(origin: Spool, digest: Digest, executable: bool) -> Self {
        Self::of(Content::Streamed(origin), digest.into(), executable)
    }

    /// This file with `edits`, which are spans in [`File::text`].
    pub fn edited(&self, mut edits: Vec<Edit>) -> Self {
        if edits.is_empty() {
            return self.clone();
        }
        edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
        let content = Content::Edited { original: self.clone(), edits: PackedEdits::new(&edits) };
        Self::of(content, OnceLock::new(), self.executable)
    }

    /// The text of a file as it was read. `None` when it is not UTF-8, is streamed, or is edited.
    pub fn text(&self) -> Option<&str> {
        match &self.shared.content {
            Content::Text { text, .. } => Some(text),
            _ => None,
        }
    }

    /// The outline of [`File::text`].
    pub fn outline(&self) -> Arc<Outline> {
        let Content::Text { text, outline, .. } = &self.shared.content else {
            return Arc::default();
        };
        let parse = || Arc::new(markdown::outline(text));
        if text.len() > LARGE_TEXT_BYTES { outline.get_or_init(parse).clone() } else { parse() }
    }

    /// Whether [`File::text`] is too dense to parse.
    pub fn is_too_dense(&self) -> bool {
        let Content::Text { text, is_too_dense, .. } = &self.shared.content else { return false };
        *is_too_dense.get_or_init(|| markdown::is_too_dense(text))
    }

    /// This file without its edits.
    pub fn original(&self) -> &Self {
        match &self.shared.content {
            Content::Edited { original, .. } => original,
            _ => self,
        }
    }

    /// The original text and the edits to it, if there are any.
    pub fn edits(&self) -> Option<(&str, Vec<Edit>)> {
        let Content::Edited { original, edits } = &self.shared.content else { return None };
        Some((
            original.text()?,
            edits.iter().map(|(span, text)| Edit::replace(span, text)).collect(),
        ))
    }

    /// The whole content, unless it is streamed.
    pub fn bytes(&self) -> Option<Cow<'_, [u8]>> {
        match &self.shared.content {
            Content::Text { text, .. } => Some(Cow::Borrowed(text.as_bytes())),
            Content::Bytes(bytes) => Some(Cow::Borrowed(bytes)),
            Content::Edited { original, edits } => {
                Some(Cow::Owned(edits.apply(&original.bytes()?)))
            }
            Content::Streamed(_) => None,
        }
    }

    /// Reads the content, wherever it is.
    pub fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(match &self.shared.content {
            Content::Streamed(origin) => Box::new(std::fs::File::open(&**origin)?),
            _ => Box::new(Cursor::new(self.bytes().unwrap_or_default())),
        })
    }

    /// The [`Digest::of_content`].
    pub fn digest(&self) -> Digest {
        *self.shared.digest.get_or_init(|| Digest::of_content(&self.bytes().unwrap_or_default()))
    }
}
