//! A file as text to scan: whole when it is in memory, else in pieces that overlap.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

use crate::limits;
use crate::text::encoding::Encoding;
use crate::tree::{File, RelPath, is_text};

const PIECE_BYTES: u64 = 1024 * 1024;
/// The end of one piece is also the start of the next, for a command that spans both.
const OVERLAP_BYTES: usize = 4096;

/// Calls `scan` with each piece and the number of lines before it. A binary file has no pieces.
pub fn each(path: &RelPath, file: &File, mut scan: impl FnMut(&str, usize)) -> io::Result<()> {
    if let Some(bytes) = file.bytes() {
        decode(path, &bytes).inspect(|text| scan(text, 0));
        return Ok(());
    }
    let mut reader = BufReader::new(file.open()?);
    let (mut piece, mut lines_before) = (Vec::new(), 0);
    read_more(&mut reader, &mut piece)?;
    if Encoding::detect(&piece).is_utf16() {
        reader.take(limits::MARKDOWN_BYTES).read_to_end(&mut piece)?;
        piece.truncate(piece.len() / 2 * 2);
        decode(path, &piece).inspect(|text| scan(text, 0));
        return Ok(());
    }
    while lines_before > 0 || decode(path, &piece).is_some() {
        scan(&String::from_utf8_lossy(&piece), lines_before);
        let tail = piece.len().saturating_sub(OVERLAP_BYTES);
        let kept = memchr::memchr(b'\n', &piece[tail..]).map_or(tail, |at| tail + at + 1);
        lines_before += memchr::memchr_iter(b'\n', &piece[..kept]).count();
        piece.drain(..kept);
        if !read_more(&mut reader, &mut piece)? {
            break;
        }
    }
    Ok(())
}

/// Reads up to the end of a line, if one is near. Returns whether there was more.
fn read_more(reader: &mut impl BufRead, piece: &mut Vec<u8>) -> io::Result<bool> {
    let read = reader.take(PIECE_BYTES).read_to_end(piece)?;
    reader.take(PIECE_BYTES).read_until(b'\n', piece)?;
    Ok(read > 0)
}

/// One stray byte must not hide a script or a document, so little counts as binary.
fn decode<'a>(path: &RelPath, bytes: &'a [u8]) -> Option<Cow<'a, str>> {
    if Encoding::detect(bytes).is_utf16()
        && let (text, _, false) = encoding_rs::UTF_8.decode(bytes)
    {
        return Some(text);
    }
    let is_read_as_text = || {
        path.is_markdown() || path.has_extension("sh") || bytes.starts_with(b"#!") || is_text(bytes)
    };
    let text = str::from_utf8(bytes)
        .ok()
        .map(Cow::Borrowed)
        .or_else(|| is_read_as_text().then(|| String::from_utf8_lossy(bytes)))?;
    // A model reads past zero bytes, so they must not hide the words of a document.
    Some(if path.is_markdown() && memchr::memchr(0, bytes).is_some() {
        text.replace('\0', "").into()
    } else {
        text
    })
}
