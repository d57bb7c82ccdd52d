//! Folders under which nothing is wanted any more, and other people's files in them.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::Observer;
use super::row::{Actual, Row};
use super::rows::Rows;
use crate::diagnostic::Result;
use crate::tree::RelPath;

/// An absent row counts too: an interrupted run may have removed the file but not its folder.
pub fn folders(rows: &Rows) -> BTreeSet<RelPath> {
    let (mut vacated, mut needed) = (BTreeSet::new(), BTreeSet::new());
    let is_going = |row: &Row| {
        row.wanted.is_none()
            && row.retention.is_none()
            && !matches!(row.actual(), Actual::Blocked(_))
    };
    for (path, _) in rows.0.iter().filter(|(_, row)| is_going(row)) {
        for folder in path.folders().filter(|folder| !folder.is_empty()) {
            if vacated.contains(folder) || needed.contains(folder) {
                break;
            }
            let folder = RelPath::new(folder);
            if rows.within(&folder).any(|(_, row)| row.wanted.is_some()) {
                needed.insert(folder);
                break;
            }
            vacated.insert(folder);
        }
    }
    vacated
}

/// What skillctl never wrote, in the vacated folders that lie inside a target.
pub fn strays(
    rows: &Rows,
    vacated: &BTreeSet<RelPath>,
    targets: &BTreeSet<&RelPath>,
    disk: &impl Observer,
) -> Result<Vec<RelPath>> {
    let is_inside = |folder: &RelPath| {
        vacated.contains(folder)
            && folder.folders().any(|above| targets.iter().any(|target| target.as_str() == above))
            && !targets.iter().any(|target| target.is_within(folder))
    };
    let outermost =
        vacated.par_iter().filter(|folder| is_inside(folder) && !is_inside(&folder.parent()));
    let in_folder = |folder| match disk.observe(folder, &[])? {
        Actual::Folder(files) => {
            Ok(files.into_iter().filter(|file| rows.get(file).is_none()).collect())
        }
        _ => Ok(Vec::new()),
    };
    Ok(outermost.map(in_folder).collect::<Result<Vec<_>>>()?.concat())
}
