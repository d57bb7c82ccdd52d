//! The capabilities that installed skills gain in a run.
//!
//! What a skill could do before is read from its files on disk, so the lock does not store it.

use std::collections::{BTreeSet, HashMap};

use rayon::prelude::*;

use super::proposal::Proposal;
use crate::audit::capabilities::{self, Capabilities};
use crate::diagnostic::{Code, Diagnostic};
use crate::lock::{Lock, LockedSkill, Stamp};
use crate::reconcile::Observer;
use crate::skill::SKILL_FILE;
use crate::tree::{File, PathMap, RelPath, Tree};

/// A warning for each skill that gains one through the `changed` files, which the lock does not have.
pub fn gains(proposal: &Proposal<'_>, changed: &BTreeSet<&RelPath>) -> Vec<Diagnostic> {
    let touched: BTreeSet<&str> = changed.iter().flat_map(|path| path.folders()).collect();
    // A renamed skill is found by its origin. The first lock that has a skill counts.
    let (mut by_folder, mut former) = (HashMap::new(), HashMap::new());
    for lock in proposal.history.locks() {
        for (folder, skill) in &lock.skills {
            by_folder.entry(folder).or_insert((lock, folder));
            former.entry((&skill.collection, &skill.path)).or_insert((lock, folder));
        }
    }
    let warning = |(folder, skill): (&RelPath, &LockedSkill)| {
        let &(lock, old) =
            by_folder.get(folder).or(former.get(&(&skill.collection, &skill.path)))?;
        let is_moved = |path: &RelPath, file: &File| {
            let locked = path.below(folder).and_then(|below| lock.files.get(&old.join(below)));
            old != folder && locked == Some(&Stamp::of(file))
        };
        let (new, same): (Vec<_>, Vec<_>) = planned(proposal, folder)
            .partition(|(path, file)| changed.contains(path) && !is_moved(path, file));
        let now = Some(capabilities::of_skill(folder, new)).filter(|it| !it.is_empty())?;
        let known = &before(proposal, lock, old)? | &capabilities::of_skill(folder, same);
        let gained = &now - &known;
        let message = format!("`{}` now {}", skill.name, capabilities::describe(&gained));
        let warning = Diagnostic::warning(Code::NewCapability, message)
            .in_file(proposal.show(folder))
            .help("review the changes before an agent uses it");
        (!gained.is_empty()).then(|| Diagnostic { skill: Some(skill.name.clone()), ..warning })
    };
    let skills = proposal.desired.skills.par_iter();
    skills.filter(|(folder, _)| touched.contains(folder.as_str())).filter_map(warning).collect()
}

fn planned<'a>(
    proposal: &'a Proposal<'_>,
    folder: &'a RelPath,
) -> impl Iterator<Item = (&'a RelPath, &'a File)> {
    let entries = proposal.desired.entries.within(folder);
    entries.filter_map(|(path, wanted)| Some((path, wanted.file.as_ref()?)))
}

/// `None` for a skill that is not on disk.
fn before(proposal: &Proposal<'_>, lock: &Lock, folder: &RelPath) -> Option<Capabilities> {
    // A file that the user added is on disk before any lock has it.
    let planned = planned(proposal, folder).map(|(path, _)| path);
    let paths = lock.files.within(folder).map(|(path, _)| path).chain(planned);
    let read = |path: &RelPath| Some((path.clone(), proposal.disk.read(path).ok()?));
    let files: Tree = paths.filter_map(read).collect();
    files.contains_key(&folder.join(SKILL_FILE)).then(|| capabilities::of_skill(folder, &files))
}
