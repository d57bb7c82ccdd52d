//! The encodings in which editors and PowerShell save text.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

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
#[error("this line {cause}")]
pub struct NotText {
    pub line: usize,
    cause: &'static str,
}

impl Encoding {
    /// The encoding that the byte-order mark names. Text without a mark is UTF-8.
    pub fn detect(bytes: &[u8]) -> Self {
        match encoding_rs::Encoding::for_bom(bytes) {
            Some((encoding, _)) if encoding == UTF_16LE => Self::Utf16Le,
            Some((encoding, _)) if encoding == UTF_16BE => Self::Utf16Be,
            Some(_) => Self::Utf8WithBom,
            None => Self::Utf8,
        }
    }

    pub fn is_utf16(self) -> bool {
        matches!(self, Self::Utf16Le | Self::Utf16Be)
    }

    /// `encoding_rs` cannot do this, since it never writes UTF-16 or a byte-order mark.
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
    let (text, encoding, is_malformed) = UTF_8.decode(bytes);
    let replaced = is_malformed.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten();
    let Some(at) = text.find('\0').into_iter().chain(replaced).min() else {
        return Ok(text.trim_start_matches(BOM).to_owned());
    };
    let cause = if text[at..].starts_with('\0') {
        "has a zero byte, as in UTF-16 without a byte-order mark"
    } else if encoding == UTF_8 {
        "is not valid UTF-8"
    } else {
        "is not valid UTF-16"
    };
    Err(NotText { line: text[..at].matches('\n').count() + 1, cause })
}

/// As agents read a file: invalid bytes become U+FFFD, and a UTF-8 byte-order mark stays.
pub fn decode_lossy(bytes: &[u8]) -> String {
    match Encoding::detect(bytes) {
        Encoding::Utf8WithBom => UTF_8.decode_without_bom_handling(bytes).0.into_owned(),
        _ => UTF_8.decode(bytes).0.into_owned(),
    }
}
