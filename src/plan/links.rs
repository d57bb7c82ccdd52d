//! Stage 3: each relative link follows its target to wherever that is installed.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::bundle::{Bundle, Placed};
use super::destination::{Destination, Spelling};
use super::shared_files;
use crate::config::{Registry, Target};
use crate::diagnostic::Diagnostic;
use crate::lock::{Former, LockedSkill};
use crate::text::markdown::{Link, LinkKind};
use crate::text::{Edit, Lines};
use crate::tree::{PathMap, RelPath};

/// Where the paths of one source end up in the project.
pub struct Places<'a> {
    bundles: &'a [Bundle<'a>],
    skill_targets: &'a [Target],
    /// The folder of each skill below a target.
    skill_folders: HashSet<&'a str>,
    /// For the source folder of each skill that stays from a skipped registry, its installed one.
    skipped: HashMap<&'a str, &'a RelPath>,
    /// For each former name, the folder that the skill has now.
    successors: HashMap<&'a str, &'a str>,
}

/// A file on its way to one target.
#[derive(Clone, Copy)]
pub struct Linking<'a> {
    pub bundle: &'a Bundle<'a>,
    pub placed: &'a Placed<'a>,
    pub target: &'a Target,
}

impl<'a> Places<'a> {
    pub fn new(
        bundles: &'a [Bundle<'a>],
        skills: &'a BTreeMap<RelPath, LockedSkill>,
        former: &'a BTreeMap<String, Former>,
        registry: &'a Registry,
    ) -> Self {
        let folder_of = |(folder, skill): (&'a RelPath, &'a LockedSkill)| {
            Some((skill.name.as_str(), folder.below(&registry.canonical().path)?))
        };
        let folders: HashMap<&str, &str> = skills.iter().filter_map(folder_of).collect();
        let successor = |(name, former): (&'a String, &'a Former)| match former {
            Former::Now(now) => Some((name.as_str(), *folders.get(now.as_str())?)),
            Former::Removed(_) => None,
        };
        let successors = former.iter().filter_map(successor).collect();
        let is_skipped = |skill: &LockedSkill| {
            skill.collection.is_none()
                && !bundles.iter().any(|bundle| skill.path.is_within(&bundle.registry.source))
        };
        let skipped = skills
            .iter()
            .filter(|(_, skill)| is_skipped(skill))
            .map(|(folder, skill)| (skill.path.as_str(), folder))
            .collect();
        Self {
            bundles,
            skill_targets: &registry.targets,
            skill_folders: folders.into_values().collect(),
            skipped,
            successors,
        }
    }

    pub fn of_collection(bundle: &'a Bundle<'a>) -> Self {
        Self {
            bundles: std::slice::from_ref(bundle),
            skill_targets: &[],
            skill_folders: HashSet::new(),
            skipped: HashMap::new(),
            successors: HashMap::new(),
        }
    }

    /// The edits that make the links of a source file work from its place in one target.
    pub fn edits(
        &self,
        linking: Linking<'_>,
        text: &str,
        links: &[Link],
        problems: &mut Vec<Diagnostic>,
    ) -> Vec<Edit> {
        let Linking { placed, target, .. } = linking;
        let (source_folder, folder) =
            (placed.source.parent(), target.path.join(&placed.place).parent());
        let lines = Lines::new(text);
        let mut edit = |link: &Link| {
            let destination = Destination::parse(&text[link.destination.clone()])?;
            let (named, as_written) =
                (destination.resolve(&source_folder), destination.resolve(&folder));
            let aim = self.aim(linking, named.as_ref(), as_written.as_ref());
            if let (None, Some(collection), Some(named)) = (&aim, linking.bundle.collection, &named)
            {
                problems.extend(
                    collection
                        .lost_link(placed, named)
                        .map(|warning| warning.at_span(&lines, link.destination.clone())),
                );
            }
            let spelling = if placed.renamed && link.kind == LinkKind::Inline {
                Spelling::PairCli
            } else {
                Spelling::AsWritten
            };
            let aim = aim
                .filter(|aim| spelling == Spelling::PairCli || Some(aim) != as_written.as_ref())?;
            replacement(link, &destination, destination.respell(&folder, &aim, spelling))
        };
        links.iter().filter_map(&mut edit).collect()
    }

    /// The edits for one of the project's own files: only its links to skills change.
    pub fn edits_in_place(&self, path: &RelPath, text: &str, links: &[Link]) -> Vec<Edit> {
        let folder = path.parent();
        let edit = |link: &Link| {
            let destination = Destination::parse(&text[link.destination.clone()])?;
            let named = destination.resolve(&folder)?;
            let with_skills = self
                .bundles
                .iter()
                .filter(|bundle| bundle.registry.has_skills() && named != bundle.registry.source);
            let aim = canonical_place(with_skills, &named).or_else(|| self.successor(&named))?;
            replacement(link, &destination, destination.respell(&folder, &aim, Spelling::AsWritten))
                .filter(|_| aim != named)
        };
        links.iter().filter_map(edit).collect()
    }

    /// The project path that a link should lead to; `None` leaves it as written. `named` is what
    /// it names in the source, and `as_written` what it would name from the installed file.
    fn aim(
        &self,
        linking: Linking<'_>,
        named: Option<&RelPath>,
        as_written: Option<&RelPath>,
    ) -> Option<RelPath> {
        let Linking { bundle, placed, target } = linking;
        if !named.is_some_and(|named| bundle.tree.holds(named)) {
            let skill = bundle.skill_of(placed);
            if skill.zip(named).is_some_and(|(skill, named)| named.is_within(&skill.source)) {
                return None;
            }
            // An installed skill that was copied back into `.skills` has links that already work.
            let installed = as_written.and_then(|path| {
                self.successor(path).or_else(|| self.is_in_skill(path).then(|| path.clone()))
            });
            if installed.is_some() {
                return installed;
            }
        }
        let named = named?;
        if let Some(place) =
            shared_files::place(bundle, placed, named).or_else(|| bundle.locate(named))
        {
            return Some(target.path.join(place));
        }
        // What is not installed is looked for at the same path in the project.
        let has_moved = bundle.registry.renames()
            || (bundle.registry.has_skills() && !named.is_within(&bundle.registry.source));
        let in_project = (has_moved && bundle.collection.is_none()).then(|| named.clone());
        canonical_place(self.bundles.iter(), named)
            .or_else(|| self.skipped_place(named))
            .or_else(|| self.successor(named))
            .or(in_project)
    }

    fn skipped_place(&self, path: &RelPath) -> Option<RelPath> {
        path.ancestors()
            .find_map(|folder| Some(self.skipped.get(folder)?.join(path.below(folder)?)))
    }

    fn is_in_skill(&self, path: &RelPath) -> bool {
        self.in_skill_target(path).is_some_and(|(_, below)| {
            below.ancestors().any(|folder| self.skill_folders.contains(folder))
        })
    }

    /// Where `path` is now, if it lies in the folder that a skill had under a former name.
    fn successor(&self, path: &RelPath) -> Option<RelPath> {
        let (target, below) = self.in_skill_target(path)?;
        below.ancestors().find_map(|former| {
            Some(target.join(self.successors.get(former)?).join(below.below(former)?))
        })
    }

    fn in_skill_target(&self, path: &RelPath) -> Option<(&RelPath, RelPath)> {
        self.skill_targets
            .iter()
            .find_map(|target| Some((&target.path, RelPath::new(path.below(&target.path)?))))
    }
}

fn canonical_place<'a>(
    mut bundles: impl Iterator<Item = &'a Bundle<'a>>,
    path: &RelPath,
) -> Option<RelPath> {
    bundles.find_map(|bundle| Some(bundle.registry.canonical().path.join(bundle.locate(path)?)))
}

fn replacement(link: &Link, old: &Destination<'_>, new: String) -> Option<Edit> {
    let start = link.destination.start;
    (new != old.written).then(|| Edit::replace(start..start + old.written.len(), new))
}
