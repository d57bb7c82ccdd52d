//! The digests in a package's manifest.

use std::collections::BTreeMap;
use std::io::{self, Read};

use sha2::{Digest as _, Sha256};

use super::MANIFEST;
use crate::diagnostic::{IoContext, Result};
use crate::tree::{Digest, File, RelPath, Tree};

/// [`Digest::exact`] in constant memory.
pub fn exact_digest(content: impl Read) -> io::Result<Digest> {
    let mut hasher = Sha256::new();
    feed(&mut hasher, content)?;
    Ok(finish(hasher))
}

/// pair-cli's `contentChecksum`: over the bytes alone, in the order that JavaScript sorts paths.
pub fn content_checksum(tree: &Tree) -> Result<Digest> {
    let mut files: Vec<_> = content(tree).collect();
    files.sort_by(|a, b| a.0.as_str().encode_utf16().cmp(b.0.as_str().encode_utf16()));
    let mut hasher = Sha256::new();
    for (path, file) in files {
        file.open()
            .and_then(|file| feed(&mut hasher, file))
            .cannot("read", path.as_str().as_ref())?;
    }
    Ok(finish(hasher))
}

/// What `contentChecksum` misses: which bytes belong to which path.
pub fn file_digests(tree: &Tree) -> Result<BTreeMap<RelPath, Digest>> {
    let digest = |(path, file): (&RelPath, &File)| {
        let digest = file.open().and_then(exact_digest);
        Ok((path.clone(), digest.cannot("read", path.as_str().as_ref())?))
    };
    content(tree).map(digest).collect()
}

fn content(tree: &Tree) -> impl Iterator<Item = (&RelPath, &File)> {
    tree.iter().filter(|(path, _)| path.as_str() != MANIFEST)
}

fn feed(hasher: &mut Sha256, mut part: impl Read) -> io::Result<()> {
    let mut chunk = [0; 1 << 14];
    loop {
        match part.read(&mut chunk)? {
            0 => return Ok(()),
            read => hasher.update(&chunk[..read]),
        }
    }
}

fn finish(hasher: Sha256) -> Digest {
    let hex: String = hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    Digest::from_hex(&hex).expect("SHA-256 has 32 bytes")
}
