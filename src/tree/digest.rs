//! SHA-256 digests: exact for archives and downloads, and blind to line ends for text files.

use std::fmt;
use std::io::{self, Read};
use std::str::FromStr;

use memchr::memmem;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::{Digest as _, Sha256};

/// How much of a file decides whether it is text.
const SAMPLE_BYTES: usize = 8000;
const CHUNK_BYTES: u64 = 64 * 1024;

/// Spelt `sha256:` and 64 hex digits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest([u8; 32]);

impl Digest {
    /// What `sha256sum` gives.
    pub fn exact(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    /// Of all the fields of `value`. Only the same build of skillctl gives the same digest again.
    pub fn of_value(value: &dyn fmt::Debug) -> Self {
        Self::exact(format!("{value:?}").as_bytes())
    }

    /// [`Digest::exact`] in constant memory.
    pub fn exact_stream(reader: impl Read) -> io::Result<Self> {
        Self::exact_joined([Ok(reader)])
    }

    /// [`Digest::exact_stream`] of all `parts` in a row, each opened only when its turn comes.
    pub fn exact_joined(
        parts: impl IntoIterator<Item = io::Result<impl Read>>,
    ) -> io::Result<Self> {
        let (mut hasher, mut chunk) = (Sha256::new(), Vec::new());
        for part in parts {
            let mut part = part?;
            while part.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk)? > 0 {
                hasher.update(&chunk);
                chunk.clear();
            }
        }
        Ok(Self(hasher.finalize().into()))
    }

    /// Like [`Digest::exact`], but reads CRLF in text as LF, so that a Windows checkout is equal.
    pub fn of_content(bytes: &[u8]) -> Self {
        let mut hasher = Sha256::new();
        feed(&mut hasher, bytes, memchr::memchr(b'\r', bytes).is_some() && is_text(bytes));
        Self(hasher.finalize().into())
    }

    /// [`Digest::of_content`] in constant memory.
    pub fn of_content_stream(mut reader: impl Read) -> io::Result<Self> {
        let mut chunk = Vec::with_capacity(CHUNK_BYTES as usize + 1);
        let mut read_more = |chunk: &mut _| reader.by_ref().take(CHUNK_BYTES).read_to_end(chunk);
        if read_more(&mut chunk)? < CHUNK_BYTES as usize {
            return Ok(Self::of_content(&chunk));
        }
        let (mut hasher, text) = (Sha256::new(), is_text(&chunk));
        loop {
            // A final CR waits for the next chunk, which may begin with its LF.
            let ready = chunk.len() - usize::from(chunk.ends_with(b"\r"));
            feed(&mut hasher, &chunk[..ready], text);
            chunk.drain(..ready);
            if read_more(&mut chunk)? == 0 {
                return Ok(Self(hasher.chain_update(chunk).finalize().into()));
            }
        }
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn hex(&self) -> String {
        self.0
            .as_chunks()
            .0
            .iter()
            .map(|half| format!("{:032x}", u128::from_be_bytes(*half)))
            .collect()
    }

    pub fn from_hex(hex: &str) -> Option<Self> {
        let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
        let mut bytes = [0; 32];
        for (byte, pair) in bytes.iter_mut().zip(hex.as_bytes().chunks_exact(2)) {
            *byte = digit(pair[0])? << 4 | digit(pair[1])?;
        }
        (hex.len() == 64).then_some(Self(bytes))
    }
}

/// Text begins without the control bytes that binary formats are full of.
pub fn is_text(bytes: &[u8]) -> bool {
    let is_binary = |byte: &u8| matches!(byte, 0..=7 | 11 | 14..=26 | 28..=31);
    // Most groups of eight bytes have none below 32, which one subtraction shows.
    let has_control = |group: &&[u8; 8]| {
        let word = u64::from_le_bytes(**group);
        word.wrapping_sub(0x2020_2020_2020_2020) & !word & 0x8080_8080_8080_8080 != 0
    };
    let (groups, rest) = bytes[..bytes.len().min(SAMPLE_BYTES)].as_chunks();
    !groups.iter().filter(has_control).any(|it| it.iter().any(is_binary))
        && !rest.iter().any(is_binary)
}

fn feed(hasher: &mut Sha256, bytes: &[u8], crlf_as_lf: bool) {
    let mut start = 0;
    if crlf_as_lf {
        for carriage_return in memmem::find_iter(bytes, b"\r\n") {
            hasher.update(&bytes[start..carriage_return]);
            start = carriage_return + 1;
        }
    }
    hasher.update(&bytes[start..]);
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sha256:{}", self.hex())
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Digest {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let digest = text.strip_prefix("sha256:").and_then(Self::from_hex);
        digest.ok_or_else(|| format!("`{text}` is not `sha256:` and 64 hex digits"))
    }
}

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Digest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_control_byte_anywhere_makes_a_file_binary() {
        for (at, byte) in (0..19).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
            let mut bytes = "é plain\ntext, long".as_bytes().to_owned();
            bytes[at] = byte;
            let is_allowed = byte >= 32 || b"\x08\t\n\x0c\r\x1b".contains(&byte);
            assert_eq!(is_text(&bytes), is_allowed, "{byte} at {at}");
        }
    }

    #[test]
    fn line_ends_count_only_in_binary_files() {
        assert_eq!(Digest::of_content(b"a\r\nb\r\n"), Digest::exact(b"a\nb\n"));
        assert_ne!(
            Digest::of_content(b"\x89PNG\r\n\x1a\n"),
            Digest::of_content(b"\x89PNG\n\x1a\n")
        );
    }

    #[test]
    fn a_crlf_across_two_chunks_is_one_line_end() {
        let mut bytes = vec![b'a'; CHUNK_BYTES as usize - 1];
        bytes.extend(b"\r\nb\r");
        assert_eq!(Digest::of_content_stream(&bytes[..]).unwrap(), Digest::of_content(&bytes));
    }

    #[test]
    fn parts_are_joined_with_nothing_between() {
        let parts = [vec![b'a'; CHUNK_BYTES as usize + 1], vec![], b"\r\n".to_vec()];
        let joined = Digest::exact_joined(parts.iter().map(|part| Ok(&part[..])));
        assert_eq!(joined.unwrap(), Digest::exact(&parts.concat()));
    }

    #[test]
    fn the_spelling_is_that_of_sha256sum() {
        let spelt = "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
        assert_eq!(Digest::exact(b"abc").to_string(), spelt);
        assert_eq!(spelt.parse(), Ok(Digest::exact(b"abc")));
    }
}
