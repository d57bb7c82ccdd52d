//! Stage 1: the installed name of every skill and folder of a registry.

use std::collections::HashMap;

use rayon::prelude::*;

use super::bundle::{Bundle, NamedSkill, Placed};
use crate::config::Registry;
use crate::diagnostic::Diagnostic;
use crate::skill::{SkillFile, find_skills, is_skill_file};
use crate::tree::{PathMap, RelPath, Tree};

pub fn bundle<'a>(
    registry: &'a Registry,
    kb: &'a Tree,
    problems: &mut Vec<Diagnostic>,
) -> Bundle<'a> {
    let files: Vec<_> =
        kb.within(&registry.source).filter(|(path, _)| registry.selects(path)).collect();
    let in_folders =
        files.iter().map(|(path, _)| *path).filter(|path| below(registry, path).depth() > 1);
    let found = find_skills(in_folders.filter(|_| registry.has_skills()));
    let skills: Vec<_> = found
        .into_par_iter()
        .map(|(source, skill_path)| name_skill(registry, source, skill_path, kb))
        .collect();
    problems.extend(skills.iter().filter_map(|skill| too_deep(registry, skill)));

    let mut bundle = Bundle::new(registry, kb, skills);
    let indexes: HashMap<&str, usize> = bundle
        .skills
        .iter()
        .enumerate()
        .map(|(index, skill)| (skill.source.as_str(), index))
        .collect();
    for (source, file) in files {
        let skill = source.folders().find_map(|folder| indexes.get(folder).copied());
        let (place, renamed) = match skill.map(|index| &bundle.skills[index]) {
            Some(skill) => (skill.place(source), skill.name != skill.short),
            None => place_loose_file(registry, source, &mut bundle.moves),
        };
        if skill.is_none() && registry.has_skills() && is_skill_file(source) && !place.is_root() {
            let warning = Diagnostic::warning(
                "not-a-skill",
                "this is copied as a plain file, since a skill needs a folder of its own",
            );
            problems.push(
                warning
                    .in_file(source)
                    .help(format!("move it to {}/NAME/SKILL.md", registry.source)),
            );
        }
        bundle.files.push(Placed { source, file, place, skill, renamed });
    }
    bundle
}

fn below(registry: &Registry, path: &RelPath) -> RelPath {
    RelPath::new(path.below(&registry.source).unwrap_or_default())
}

fn name_skill(registry: &Registry, source: RelPath, skill_path: &RelPath, kb: &Tree) -> NamedSkill {
    let folder = installed_folder(registry, &below(registry, &source));
    let short = source.name().to_owned();
    let name = if registry.renames() { folder.to_string() } else { short.clone() };
    NamedSkill {
        source,
        skill_path: skill_path.clone(),
        skill_file: SkillFile::read(&kb[skill_path]),
        short,
        name,
        folder,
    }
}

/// Joins the first `flattenDepth` segments, keeps the rest as folders, and puts the prefix in front.
fn installed_folder(registry: &Registry, folder: &RelPath) -> RelPath {
    let joins = if registry.flatten { registry.flatten_depth.unwrap_or(usize::MAX) - 1 } else { 0 };
    RelPath::new(&registry.prefix.before(&folder.as_str().replacen('/', "-", joins)))
}

/// Places a file that belongs to no skill, and says whether its folder is renamed.
fn place_loose_file(
    registry: &Registry,
    source: &RelPath,
    moves: &mut HashMap<RelPath, RelPath>,
) -> (RelPath, bool) {
    let path = below(registry, source);
    let folder = path.parent();
    if !registry.renames() {
        return (path, false);
    }
    if folder.is_root() {
        moves.insert(source.clone(), path.clone());
        return (path, false);
    }
    let installed = installed_folder(registry, &folder);
    let placed = (installed.join(path.name()), installed != folder);
    // The whole head moves, so that links to the folders above the file follow too.
    let up = installed.depth() - 1;
    let head = source.folders().nth(up).map(RelPath::new).filter(|_| registry.flatten);
    moves.extend(head.zip(installed.ancestors().nth(up).map(RelPath::new)));
    moves.insert(source.parent(), installed);
    placed
}

fn too_deep(registry: &Registry, skill: &NamedSkill) -> Option<Diagnostic> {
    let depth = below(registry, &skill.source).depth();
    let allowed = registry.flatten_depth.filter(|allowed| depth > *allowed)?;
    let message = format!("this skill is {depth} folders deep, but `flattenDepth` is {allowed}");
    let help = format!(
        "move it up, or set `\"flattenDepth\": {depth}` in the `{}` registry",
        registry.name
    );
    Some(Diagnostic::error("too-deep", message).in_file(&skill.source).help(help))
}
