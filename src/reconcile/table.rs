//! One row for every path that is wanted or was written, filled in from the disk.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::row::{Actual, Row, Verdict};
use super::{Comparison, Difference, Observer, Retention, Rules};
use crate::diagnostic::Result;
use crate::lock::{History, Stamp};
use crate::plan::{Desired, Role, Wanted};
use crate::tree::{PathMap, RelPath};

pub struct Table {
    /// Boxed, since a tree that is filled in order leaves half of its slots empty.
    pub rows: BTreeMap<RelPath, Box<Row>>,
    /// Obstacles that may go without a backup if they are what is given here.
    pub replaceable: BTreeMap<RelPath, Stamp>,
    pub kept: Kept,
}

/// The files and folders that the config keeps.
pub struct Kept(BTreeSet<RelPath>);

impl Kept {
    pub fn covers(&self, path: &RelPath) -> bool {
        !self.0.is_empty() && path.ancestors().any(|ancestor| self.0.contains(ancestor))
    }
}

impl Table {
    pub fn new(
        desired: &Desired,
        history: &History,
        rules: Rules<'_>,
        disk: &impl Observer,
    ) -> Self {
        let unalias = |path: &RelPath, stamp: &Stamp| {
            let path = disk.unalias(path);
            match stamp.link_target().map(|target| disk.unalias(target)) {
                Some(target) => (target != path).then(|| (path, Stamp::Link(target))),
                None => Some((path, stamp.clone())),
            }
        };
        let mut aliased = Vec::new();
        let mut own = Vec::with_capacity(desired.entries.len());
        for (logical, wanted) in &desired.entries {
            let Some((path, stamp)) = unalias(logical, &wanted.stamp) else { continue };
            let list = if path == *logical { &mut own } else { &mut aliased };
            list.push((
                path,
                Box::new(Row {
                    wanted: Some(Wanted { stamp, ..wanted.clone() }),
                    ..Row::default()
                }),
            ));
        }
        let mut rows: BTreeMap<RelPath, Box<Row>> = own.into_iter().collect();
        for (path, row) in aliased {
            rows.entry(path).or_insert(row);
        }
        for lock in history.locks() {
            for (path, stamp) in lock.claims().filter_map(|(path, stamp)| unalias(path, stamp)) {
                rows.entry(path).or_default().claim(stamp);
            }
            for (path, stamp) in &lock.added {
                rows.entry(disk.unalias(path)).and_modify(|row| row.claim(stamp.clone()));
            }
        }
        for (path, file) in &desired.mended {
            let row = rows.entry(disk.unalias(path)).or_default();
            (row.wanted, row.is_mended) =
                (Some(Wanted::file(file.clone(), Role::Added, None)), true);
        }
        let kept = Kept(rules.settings.keep.iter().map(|path| disk.unalias(path)).collect());
        for (path, row) in &mut rows {
            if kept.covers(path) {
                row.keep();
            } else if row.wanted.is_none() {
                row.retention = Some((rules.retention)(path))
                    .filter(|retention| *retention != Retention::Delete);
            }
        }
        Self { rows, replaceable: BTreeMap::new(), kept }
    }

    /// Looks at every path that has not been seen yet.
    pub fn observe(&mut self, disk: &impl Observer) -> Result<()> {
        let unseen: Vec<_> = self.rows.iter_mut().filter(|(_, row)| row.actual.is_none()).collect();
        unseen.into_par_iter().try_for_each(|(path, row)| {
            row.actual = Some(disk.observe(path, &row.links())?);
            Ok(())
        })
    }

    /// Gives a row to each file or link that stands where a wanted file needs a folder.
    pub fn add_obstacles(&mut self, disk: &impl Observer) -> Result<()> {
        let obstacle = |row: &Row| match row.actual() {
            Actual::Blocked(obstacle) if row.wanted.is_some() => Some(obstacle.clone()),
            _ => None,
        };
        for path in self.rows.values().filter_map(|row| obstacle(row)).collect::<BTreeSet<_>>() {
            let known = self.replaceable.remove(&path);
            let row = self.rows.entry(path).or_default();
            row.is_obstacle = true;
            row.written.extend(known);
        }
        self.observe(disk)
    }

    pub fn into_comparison(
        mut self,
        targets: &BTreeSet<&RelPath>,
        rules: Rules<'_>,
        disk: &impl Observer,
    ) -> Result<Comparison> {
        let mut comparison = Comparison { vacated: self.vacated(), ..Comparison::default() };
        comparison.strays = self.strays(&comparison.vacated, targets, disk)?;
        let is_stale = |path: &RelPath| {
            self.rows
                .get(path)
                .is_some_and(|row| row.verdict(rules.has_modes) == Some(Verdict::Stale))
        };
        let empties = |row: &Row| {
            row.wanted.is_some()
                && matches!(row.actual(), Actual::Folder(files) if files.iter().all(is_stale))
        };
        let emptied: BTreeSet<RelPath> = self
            .rows
            .iter()
            .filter(|(_, row)| empties(row))
            .map(|(path, _)| path.clone())
            .collect();

        for (path, mut row) in std::mem::take(&mut self.rows) {
            let is_pristine = row.is_pristine() || emptied.contains(&path);
            if row.retention == Some(Retention::Leave) && !row.written.is_empty() {
                comparison.left.insert(path.clone(), *row.actual() != Actual::Absent);
            }
            if let (
                Some(wanted @ Wanted { role: Role::Added, .. }),
                Actual::Present(actual),
                true,
            ) = (&row.wanted, row.actual(), is_pristine)
            {
                comparison.unedited.insert(
                    path.clone(),
                    if row.is_mended { &wanted.stamp } else { actual }.clone(),
                );
            }
            let verdict = if emptied.contains(&path) {
                Some(Verdict::Outdated)
            } else {
                row.verdict(rules.has_modes)
            };
            if let Some(verdict) = verdict {
                let (wanted, actual) = (row.wanted, row.actual.take().unwrap_or(Actual::Absent));
                comparison.differences.push(Difference {
                    path,
                    verdict,
                    wanted,
                    actual,
                    is_pristine,
                    is_claimed: !row.written.is_empty(),
                });
            }
        }
        Ok(comparison)
    }

    /// An absent row counts too: an interrupted run may have removed the file but not its folder.
    fn vacated(&self) -> BTreeSet<RelPath> {
        let mut vacated = BTreeSet::new();
        let mut needed = BTreeSet::new();
        let is_going = |row: &Row| {
            row.wanted.is_none()
                && row.retention.is_none()
                && !matches!(row.actual(), Actual::Blocked(_))
        };
        for (path, _) in self.rows.iter().filter(|(_, row)| is_going(row)) {
            for folder in path.folders().filter(|folder| !folder.is_empty()) {
                if vacated.contains(folder) || needed.contains(folder) {
                    break;
                }
                let folder = RelPath::new(folder);
                if self.rows.within(&folder).any(|(_, row)| row.wanted.is_some()) {
                    needed.insert(folder);
                    break;
                }
                vacated.insert(folder);
            }
        }
        vacated
    }

    /// What skillctl never wrote, in the vacated folders that lie inside a target.
    fn strays(
        &self,
        vacated: &BTreeSet<RelPath>,
        targets: &BTreeSet<&RelPath>,
        disk: &impl Observer,
    ) -> Result<Vec<RelPath>> {
        let is_inside = |folder: &RelPath| !targets.iter().any(|target| target.is_within(folder));
        let is_outermost = |folder: &&RelPath| {
            is_inside(folder)
                && !(vacated.contains(&folder.parent()) && is_inside(&folder.parent()))
        };
        let in_folder = |folder| match disk.observe(folder, &[])? {
            Actual::Folder(files) => {
                Ok(files.into_iter().filter(|file| !self.rows.contains_key(file)).collect())
            }
            _ => Ok(Vec::new()),
        };
        Ok(vacated
            .par_iter()
            .filter(is_outermost)
            .map(in_folder)
            .collect::<Result<Vec<_>>>()?
            .concat())
    }
}
