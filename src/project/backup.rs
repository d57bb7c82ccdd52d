//! Copies of the files that a run replaces and could not make again. Each run gets a new numbered
//! folder, and no run ever changes or removes an earlier one.

use std::collections::BTreeSet;
use std::path::Path;

use super::fs::{self, Steps};
use super::state::{BACKUPS, STAGING, next_number};
use super::{Disk, Write};
use crate::config::own;
use crate::diagnostic::{IoContext, Result};
use crate::reconcile::Actual;
use crate::tree::RelPath;

/// Backs up what `writes` ask for, and says where.
pub fn back_up(
    disk: &Disk<'_>,
    state: &Path,
    writes: &[Write],
    steps: &Steps,
) -> Result<Option<RelPath>> {
    let files_of = |write: &'_ Write| match &write.replaces {
        Actual::Folder(files) => files.clone(),
        _ => vec![write.path.clone()],
    };
    let files: BTreeSet<RelPath> =
        writes.iter().filter(|write| write.back_up).flat_map(files_of).collect();
    if files.is_empty() {
        return Ok(None);
    }
    let staged = state.join(STAGING).join(BACKUPS);
    for file in &files {
        let original = disk.locate(file);
        fs::make_folder(&file.parent().under(&staged))?;
        fs::copy(&original, &file.under(&staged)).cannot("back up", &original)?;
    }
    let backups = state.join(BACKUPS);
    let number = next_number(&backups);
    steps
        .make_folders(&backups)
        .and_then(|()| steps.rename(&staged, &backups.join(&number)))
        .cannot("write", &backups)?;
    fs::flush_folder(&backups);
    Ok(Some(RelPath::new(own::STATE).join(BACKUPS).join(number)))
}
