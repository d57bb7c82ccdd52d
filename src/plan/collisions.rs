//! Names and paths that two sources both want, found before anything is written.

use std::collections::{BTreeMap, HashSet};

use super::bundle::Bundle;
use crate::diagnostic::Diagnostic;
use crate::text::words::shell_quote;
use crate::tree::RelPath;

/// Folders that get one installed name. Letter case and Unicode normal form do not tell names
/// apart, since they do not on macOS and Windows.
pub fn between_names<'a>(bundles: impl Iterator<Item = &'a Bundle<'a>>) -> Vec<Diagnostic> {
    let mut claims: BTreeMap<(&RelPath, String), Vec<(&Bundle, &RelPath, &RelPath)>> =
        BTreeMap::new();
    for bundle in bundles {
        let skills = bundle.skills.iter().map(|skill| (&skill.source, &skill.folder));
        let in_skills: HashSet<&str> = bundle
            .skills
            .iter()
            .flat_map(|skill| [skill.source.as_str(), skill.skill_path.as_str()])
            .collect();
        let others = bundle.moves.iter().filter(|(source, _)| {
            bundle.collection.is_none() && !in_skills.contains(source.as_str())
        });
        for (source, installed) in skills.chain(others) {
            claims
                .entry((&bundle.registry.canonical().path, installed.folded()))
                .or_default()
                .push((bundle, source, installed));
        }
    }
    claims.into_values().filter(|claimants| claimants.len() > 1).map(describe).collect()
}

fn describe(mut claimants: Vec<(&Bundle, &RelPath, &RelPath)>) -> Diagnostic {
    claimants.sort_by_key(|(bundle, source, _)| (bundle.collection.is_some(), *source));
    let sources: Vec<String> =
        claimants.iter().map(|(bundle, source, _)| format!("`{}`", bundle.show(source))).collect();
    let message =
        format!("{} would get the same name, `{}`", sources.join(" and "), claimants[0].2);
    let error = Diagnostic::error("name-collision", message);
    let collections: Vec<_> = claimants.iter().map(|(bundle, ..)| bundle.collection).collect();
    let newest = collections.iter().flatten().max_by_key(|collection| collection.is_new);
    match newest {
        None => error.help("rename one of them"),
        Some(collection)
            if collections
                .iter()
                .all(|other| other.is_some_and(|other| other.name == collection.name)) =>
        {
            let last = shell_quote(claimants[claimants.len() - 1].1.as_str());
            error
                .help("leave one of them out")
                .fix(format!("{} --exclude {last}", collection.add_command))
        }
        Some(collection) => error
            .help(format!("give the collection `{}` a prefix of its own", collection.name))
            .fix(format!(
                "{} --prefix {}",
                collection.add_command,
                shell_quote(&collection.suggested_prefix())
            )),
    }
}

/// The error for a path that two registries both write, or that one needs as a folder.
pub fn at_path(path: &RelPath, origins: [Option<&RelPath>; 2]) -> Diagnostic {
    let [first, second] = origins
        .map(|origin| origin.map_or_else(|| "a link".to_owned(), |origin| format!("`{origin}`")));
    let error =
        Diagnostic::error("path-collision", format!("{first} and {second} both need this path"));
    error.in_file(path).help("exclude one of them, or change a target")
}
