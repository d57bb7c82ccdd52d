//! pair-cli's package format: a ZIP with a knowledge base and a manifest that vouches for it.

mod checksum;
mod manifest;
mod verify;
mod zip;

pub use checksum::exact_digest;
pub use manifest::{MANIFEST, promises_checksum};
pub use verify::verify;
pub use zip::write_zip;
