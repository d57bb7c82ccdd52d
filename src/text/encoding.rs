//! The encodings in which editors and PowerShell save text.

use super::BOM;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8WithBom,
    Utf16Le,
    Utf16Be,
}

/// The text is in none of the [`Encoding`]s.
#[derive(Debug, thiserror::Error)]
#[error("this line is not valid UTF-8")]
pub struct NotText {
    pub line: usize,
}

impl Encoding {
    /// By the byte-order mark, or by the zero byte of a first character in ASCII.
    pub fn detect(bytes: &[u8]) -> Self {
        match bytes {
            [0xef, 0xbb, 0xbf, ..] => Self::Utf8WithBom,
            [0xff, 0xfe, ..] | [1..0x80, 0, ..] => Self::Utf16Le,
            [0xfe, 0xff, ..] | [0, 1..0x80, ..] => Self::Utf16Be,
            _ => Self::Utf8,
        }
    }

    pub fn is_utf16(self) -> bool {
        matches!(self, Self::Utf16Le | Self::Utf16Be)
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let units = || BOM.encode_utf16().chain(text.encode_utf16());
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8WithBom => [BOM, text].concat().into(),
            Self::Utf16Le => units().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => units().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// The text, without a byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<String, NotText> {
    let mut text = match Encoding::detect(bytes) {
        Encoding::Utf16Le => decode_utf16(bytes, u16::from_le_bytes)?,
        Encoding::Utf16Be => decode_utf16(bytes, u16::from_be_bytes)?,
        Encoding::Utf8 | Encoding::Utf8WithBom => match str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(error) => return Err(invalid_after(&bytes[..error.valid_up_to()])),
        },
    };
    text.drain(..text.len() - text.trim_start_matches(BOM).len());
    Ok(text)
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, NotText> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::new();
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(character.map_err(|_| invalid_after(text.as_bytes()))?);
    }
    if odd_byte.is_empty() { Ok(text) } else { Err(invalid_after(text.as_bytes())) }
}

fn invalid_after(valid: &[u8]) -> NotText {
    NotText { line: memchr::memchr_iter(b'\n', valid).count() + 1 }
}

/// As agents read a file: bytes that are not UTF-8 become U+FFFD, and a byte-order mark stays.
pub fn decode_lossy(bytes: Vec<u8>) -> String {
    let utf16 = Encoding::detect(&bytes).is_utf16().then(|| decode(&bytes).ok()).flatten();
    utf16.unwrap_or_else(|| {
        String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
    })
}
