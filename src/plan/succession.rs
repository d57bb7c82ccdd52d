//! Which skill each former name stands for now.
//!
//! This comes from what locks recorded, never from matching an old prefix, so `/pair-programming`
//! in someone's notes is safe.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::lock::{Former, Lock, LockedSkill};
use crate::tree::RelPath;

/// Every name that `locks` know and that no skill of the knowledge base has any more.
pub fn former_names<'a>(
    locks: impl Iterator<Item = &'a Lock>,
    skills: &BTreeMap<RelPath, LockedSkill>,
) -> BTreeMap<String, Former> {
    let current: HashSet<&str> = skills.values().map(|skill| skill.name.as_str()).collect();
    let mut former = BTreeMap::new();
    for lock in locks {
        for (name, fate) in fates(lock, skills).filter(|(name, _)| !current.contains(name)) {
            // Of two sides of a merge, the one that still finds the skill knows more.
            if !matches!(former.get(name), Some(Former::Now(_))) {
                former.insert(name.to_owned(), fate);
            }
        }
    }
    former
}

fn of_kb(skills: &BTreeMap<RelPath, LockedSkill>) -> impl Iterator<Item = &LockedSkill> {
    skills.values().filter(|skill| skill.collection.is_none())
}

/// A skill is the same one when it has the same path, or is the only newcomer with its short name.
fn fates<'a>(
    lock: &'a Lock,
    skills: &'a BTreeMap<RelPath, LockedSkill>,
) -> impl Iterator<Item = (&'a str, Former)> {
    let by_path: HashMap<&RelPath, &LockedSkill> =
        of_kb(skills).map(|skill| (&skill.path, skill)).collect();
    let old_paths: HashSet<&RelPath> = of_kb(&lock.skills).map(|skill| &skill.path).collect();
    let mut newcomers: HashMap<&str, Vec<&LockedSkill>> = HashMap::new();
    for skill in of_kb(skills).filter(|skill| !old_paths.contains(&skill.path)) {
        newcomers.entry(&skill.short).or_default().push(skill);
    }
    let by_short_name = |short: &str| match newcomers.get(short).map(Vec::as_slice) {
        Some([only]) => Former::Now(only.name.clone()),
        _ => Former::Removed(short.to_owned()),
    };
    let fate = |old: &LockedSkill| {
        by_path
            .get(&old.path)
            .map_or_else(|| by_short_name(&old.short), |new| Former::Now(new.name.clone()))
    };
    let recent: HashMap<&str, Former> =
        of_kb(&lock.skills).map(|old| (old.name.as_str(), fate(old))).collect();

    // A cleanly merged lock can hold a successor that the other side has renamed again.
    let follow = |mut fate: &'a Former| {
        for _ in 0..=lock.former.len() {
            match fate {
                Former::Removed(short) => return Some(by_short_name(short)),
                Former::Now(name) if recent.contains_key(name.as_str()) => {
                    return Some(recent[name.as_str()].clone());
                }
                Former::Now(name) => fate = lock.former.get(name)?,
            }
        }
        None
    };
    let earlier: Vec<_> = lock
        .former
        .iter()
        .filter_map(|(name, fate)| Some((name.as_str(), follow(fate)?)))
        .collect();
    recent.into_iter().chain(earlier)
}
