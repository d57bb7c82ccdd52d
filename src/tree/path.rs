//! A relative path that cannot leave its root and is spelt the same on every OS.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use unicode_normalization::UnicodeNormalization;

/// Segments joined by `/`, none of them empty, `.` or `..`. The empty path is the root.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RelPath(Arc<str>);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PathError {
    #[error("`{0}` is absolute; use a relative path")]
    Absolute(String),
    #[error("`{0}` leads outside its root")]
    Escapes(String),
    #[error("{0:?} holds a control character")]
    Control(String),
}

impl RelPath {
    pub fn root() -> Self {
        Self::default()
    }

    /// Reads a path as people write it: either slash, `./`, a trailing slash, `a/../b`.
    pub fn parse(text: &str) -> Result<Self, PathError> {
        let has_drive =
            matches!(text.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
        if has_drive || text.starts_with(['/', '\\']) {
            return Err(PathError::Absolute(text.to_owned()));
        }
        if is_plain_and_normal(text) {
            return Ok(Self::new(text));
        }
        if text.contains(char::is_control) {
            return Err(PathError::Control(text.to_owned()));
        }
        let resolved = Self::root().resolve(text.split(['/', '\\']));
        resolved.ok_or_else(|| PathError::Escapes(text.to_owned()))
    }

    /// A path that the program itself spells, already in normal form.
    pub fn new(normal: &str) -> Self {
        debug_assert!(
            normal.is_empty() || normal.split('/').all(|s| !matches!(s, "" | "." | ".."))
        );
        Self(normal.into())
    }

    /// `None` unless every OS reads each name as one and the same file name.
    pub fn from_native(path: &Path) -> Option<Self> {
        let name = |component| match component {
            Component::Normal(name) => name.to_str(),
            _ => None,
        };
        let text = path.components().map(name).collect::<Option<Vec<_>>>()?.join("/");
        Self::parse(&text).ok().filter(|parsed| parsed.as_str() == text)
    }

    /// Whether every OS reads `name` as one and the same file name in this folder.
    pub fn can_hold(&self, name: &str) -> bool {
        !name.contains(|c: char| c == '\\' || c.is_control())
            && (!self.is_root() || Self::parse(name).is_ok())
    }

    /// Follows `steps` from this folder. `None` when they climb above the root.
    pub fn resolve<S: AsRef<str>>(&self, steps: impl IntoIterator<Item = S>) -> Option<Self> {
        let mut path = self.as_str().to_owned();
        for step in steps {
            match step.as_ref() {
                "" | "." => {}
                ".." if path.is_empty() => return None,
                ".." => path.truncate(path.rfind('/').unwrap_or(0)),
                name => {
                    if !path.is_empty() {
                        path.push('/');
                    }
                    path.push_str(name);
                }
            }
        }
        Some(Self(path.into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// `rest` must be in normal form, as another `RelPath` or one of its parts is.
    pub fn join(&self, rest: impl AsRef<str>) -> Self {
        match rest.as_ref() {
            "" => self.clone(),
            rest if self.is_root() => Self::new(rest),
            rest => Self::new(&[self.as_str(), "/", rest].concat()),
        }
    }

    pub fn segments(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.0.split('/').filter(|segment| !segment.is_empty())
    }

    /// The order of a walk through the folders: `a/b` comes before `a-b`.
    pub fn cmp_by_segments(&self, other: &Self) -> Ordering {
        let (ours, theirs) = (self.0.as_bytes(), other.0.as_bytes());
        let shared = ours.iter().zip(theirs).take_while(|(a, b)| a == b).count();
        let rank = |path: &[u8]| path.get(shared).map(|&byte| (byte != b'/', byte));
        rank(ours).cmp(&rank(theirs))
    }

    pub fn depth(&self) -> usize {
        self.segments().count()
    }

    /// The last segment.
    pub fn name(&self) -> &str {
        &self.0[last_slash(&self.0).map_or(0, |slash| slash + 1)..]
    }

    /// The folder that holds this path. The root is its own parent.
    pub fn parent(&self) -> Self {
        Self::new(self.folders().next().unwrap_or_default())
    }

    /// This path, then each folder above it, ending with the root.
    pub fn ancestors(&self) -> impl Iterator<Item = &str> {
        std::iter::successors(Some(self.as_str()), |path| {
            (!path.is_empty()).then(|| &path[..last_slash(path).unwrap_or(0)])
        })
    }

    /// Each folder above this path, nearest first, ending with the root.
    pub fn folders(&self) -> impl Iterator<Item = &str> {
        self.ancestors().skip(1)
    }

    /// What is left below `folder`: empty for the folder itself, `None` outside it.
    pub fn below(&self, folder: impl AsRef<str>) -> Option<&str> {
        let folder = folder.as_ref();
        match self.0.strip_prefix(folder)? {
            rest if rest.is_empty() || folder.is_empty() => Some(rest),
            rest => rest.strip_prefix('/'),
        }
    }

    /// Whether this path is `folder` or lies in it.
    pub fn is_within(&self, folder: impl AsRef<str>) -> bool {
        self.below(folder).is_some()
    }

    /// The steps that lead from `folder` to this path.
    pub fn steps_from(&self, folder: &Self) -> Vec<&str> {
        let shared = self.segments().zip(folder.segments()).take_while(|(a, b)| a == b).count();
        std::iter::repeat_n("..", folder.depth() - shared)
            .chain(self.segments().skip(shared))
            .collect()
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        let dot = self.0.len().saturating_sub(extension.len() + 1);
        matches!(&self.0.as_bytes()[dot..], [b'.', own @ ..] if own.eq_ignore_ascii_case(extension.as_bytes()))
    }

    pub fn is_markdown(&self) -> bool {
        self.has_extension("md")
    }

    /// Whether some file system would take a segment for `.git`.
    pub fn touches_git(&self) -> bool {
        self.segments().filter(|segment| segment.starts_with(['.', 'g', 'G'])).any(|segment| {
            let name = segment.split(':').next().unwrap_or(segment).trim_end_matches(['.', ' ']);
            name.eq_ignore_ascii_case(".git") || name.eq_ignore_ascii_case("git~1")
        })
    }

    /// Equal for paths that macOS or Windows take for the same file.
    pub fn folded(&self) -> String {
        if self.0.is_ascii() {
            self.0.to_ascii_lowercase()
        } else {
            self.0.to_lowercase().nfc().collect()
        }
    }

    /// Where this path is on disk, given its root.
    pub fn under(&self, root: &Path) -> PathBuf {
        let mut path = PathBuf::with_capacity(root.as_os_str().len() + self.0.len() + 1);
        path.push(root);
        match std::path::MAIN_SEPARATOR {
            '/' if !self.is_root() => path.push(self.as_str()),
            _ => path.extend(self.segments()),
        }
        path
    }
}

/// A quick test for the paths in a lock, which has thousands.
fn is_plain_and_normal(path: &str) -> bool {
    let is_plain = |byte: &u8| matches!(byte, b' '..=b'[' | b']'..=b'~');
    let is_name = |name: &[u8]| !matches!(name, b"" | b"." | b"..") && name.iter().all(is_plain);
    path.as_bytes().split(|&byte| byte == b'/').all(is_name)
}

fn last_slash(path: &str) -> Option<usize> {
    path.bytes().rposition(|byte| byte == b'/')
}

impl AsRef<str> for RelPath {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for RelPath {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for RelPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if self.is_root() { "." } else { &self.0 })
    }
}

impl fmt::Debug for RelPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for RelPath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for RelPath {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_path_are_equal() {
        for spelling in ["a/b", "./a/b/", "a\\b\\", ".\\a//b", "a/c/../b"] {
            assert_eq!(RelPath::parse(spelling), Ok(RelPath::new("a/b")), "{spelling}");
        }
    }

    #[test]
    fn paths_that_leave_the_root_are_refused() {
        for spelling in ["/a", "\\a", "C:\\a", "c:a", "..", "a/../../b", "a\0b"] {
            assert!(RelPath::parse(spelling).is_err(), "{spelling}");
        }
    }

    #[test]
    fn a_folder_matches_whole_segments_only() {
        assert_eq!(RelPath::new("a/b/c").below("a/b"), Some("c"));
        assert_eq!(RelPath::new("a/b-c").below("a/b"), None);
        assert_eq!(RelPath::new("a").below(""), Some("a"));
    }

    #[test]
    fn disguises_of_the_git_folder_are_recognised() {
        for path in [".git/hooks", "a/.GIT", ".git./x", "GIT~1/x", ".git::$INDEX_ALLOCATION/x"] {
            assert!(RelPath::new(path).touches_git(), "{path}");
        }
        assert!(!RelPath::new(".github/.gitignore").touches_git());
    }
}
