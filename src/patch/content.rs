//! A file as patches see it: text with LF line ends, or else bytes.

use std::fmt::Write;
use std::io::Read;

use sha1::{Digest, Sha1};
use similar::{DiffOp, DiffTag, TextDiff};

use crate::diagnostic::{Code, Diagnostic, IoContext, Result};
use crate::limits;
use crate::text::{BOM, line_end};
use crate::tree::{File, RelPath, is_text};

/// The file in memory, as the rest of this module needs it.
pub fn load(path: &RelPath, file: &File) -> Result<File> {
    let (limit, mut bytes) = (limits::PATCHED_FILE_BYTES, Vec::new());
    let read = file.open().and_then(|it| it.take(limit + 1).read_to_end(&mut bytes));
    if read.cannot("read", path.as_str().as_ref())? as u64 > limit {
        let limit = limits::spell_bytes(limit);
        let message = format!("this file is larger than {limit}, which is the limit for a patch");
        let help = "run `skillctl install --keep` to keep your version and stop managing the file";
        return Err(Diagnostic::error(Code::Limit, message).in_file(path).help(help).into());
    }
    Ok(File::new(bytes, file.executable))
}

/// `None` unless it is UTF-8 text whose every CR ends a line, since a checkout may convert the
/// line ends of a patch file.
pub fn text_of(file: &File) -> Option<String> {
    let bytes = file.bytes().filter(|bytes| is_text(bytes))?;
    Some(str::from_utf8(&bytes).ok()?.replace("\r\n", "\n")).filter(|text| !text.contains('\r'))
}

pub fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// A file with `text`. Its lines end as they do in `original`, and new ones as the first does.
pub fn with_line_ends_of(original: Option<&File>, text: &str, executable: bool) -> File {
    let Some(original) = original.and_then(File::text).filter(|it| it.contains("\r\n")) else {
        return File::new(text, executable);
    };
    let plain = original.replace("\r\n", "\n");
    let (old, new) = (lines(original), lines(text));
    let part = |step: DiffOp| match step.tag() {
        DiffTag::Equal => old[step.old_range()].concat(),
        _ => new[step.new_range()].concat().replace('\n', line_end(original)),
    };
    File::new(steps(&lines(&plain), &new).into_iter().map(part).collect::<String>(), executable)
}

/// Undoes an editor's automatic changes to `original`: converted line ends and an added byte-order
/// mark. Returns `None` if `edited` has neither.
pub fn saved_like(original: &File, edited: &File) -> Option<File> {
    let (old, new) = (text_of(original)?, text_of(edited)?);
    let text = new.strip_prefix(BOM).filter(|_| !old.starts_with(BOM)).unwrap_or(&new);
    let file = with_line_ends_of(Some(original), text, edited.executable);
    (file.bytes() != edited.bytes()).then_some(file)
}

/// The steps that lead from `old` to `new`.
pub fn steps(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    TextDiff::from_slices(old, new).ops().to_vec()
}

/// The git object ID of these bytes.
pub fn blob_id(bytes: &[u8]) -> String {
    let digest = Sha1::new().chain_update(format!("blob {}\0", bytes.len())).chain_update(bytes);
    digest.finalize().iter().fold(String::new(), |mut hex, byte| {
        let _ = write!(hex, "{byte:02x}");
        hex
    })
}

/// Whether the `id` in a patch, which may be abbreviated, names `file` with either line end.
pub fn is_named(file: &File, id: &str) -> bool {
    blob_id(&file.bytes().unwrap_or_default()).starts_with(id)
        || text_of(file).is_some_and(|text| blob_id(text.as_bytes()).starts_with(id))
}
