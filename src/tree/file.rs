//! A file as a value: bytes and an executable bit. Cloning one never copies its content.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use super::Digest;
use crate::text::{Edit, splice};

/// Where a streamed file's bytes wait. Holding a temporary path here keeps that file alive.
pub type Origin = Arc<dyn AsRef<Path> + Send + Sync>;

#[derive(Clone)]
pub struct File {
    content: Content,
    pub executable: bool,
}

#[derive(Clone)]
enum Content {
    Bytes(Arc<Vec<u8>>),
    /// Spliced on demand, so that a plan does not hold every document twice.
    Edited {
        original: Arc<Vec<u8>>,
        edits: Arc<[Edit]>,
    },
    Streamed {
        origin: Origin,
        digest: Digest,
    },
}

impl File {
    pub fn new(bytes: impl Into<Vec<u8>>, executable: bool) -> Self {
        Self { content: Content::Bytes(Arc::new(bytes.into())), executable }
    }

    /// A large file that stays on disk. `digest` is its [`Digest::of_content`].
    pub fn streamed(origin: Origin, digest: Digest, executable: bool) -> Self {
        Self { content: Content::Streamed { origin, digest }, executable }
    }

    /// This file with `edits`, which are spans in [`File::text`].
    pub fn edited(&self, mut edits: Vec<Edit>) -> Self {
        let (Content::Bytes(original), false) = (&self.content, edits.is_empty()) else {
            return self.clone();
        };
        edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
        let content = Content::Edited { original: Arc::clone(original), edits: edits.into() };
        Self { content, executable: self.executable }
    }

    /// The text of a file as it was read. `None` when it is not UTF-8, is streamed, or is edited.
    pub fn text(&self) -> Option<&str> {
        match &self.content {
            Content::Bytes(bytes) => str::from_utf8(bytes).ok(),
            _ => None,
        }
    }

    /// The original text and the edits to it, if there are any.
    pub fn edits(&self) -> Option<(&str, &[Edit])> {
        match &self.content {
            Content::Edited { original, edits } => Some((str::from_utf8(original).ok()?, edits)),
            _ => None,
        }
    }

    /// The whole content, unless it is streamed.
    pub fn bytes(&self) -> Option<Cow<'_, [u8]>> {
        match &self.content {
            Content::Bytes(bytes) => Some(Cow::Borrowed(bytes)),
            Content::Edited { original, edits } => Some(Cow::Owned(splice(original, edits))),
            Content::Streamed { .. } => None,
        }
    }

    /// Reads the content, wherever it is.
    pub fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(match &self.content {
            Content::Streamed { origin, .. } => Box::new(std::fs::File::open(&**origin)?),
            _ => Box::new(Cursor::new(self.bytes().unwrap_or_default())),
        })
    }

    /// The [`Digest::of_content`].
    pub fn digest(&self) -> Digest {
        match &self.content {
            Content::Streamed { digest, .. } => *digest,
            _ => Digest::of_content(&self.bytes().unwrap_or_default()),
        }
    }
}
