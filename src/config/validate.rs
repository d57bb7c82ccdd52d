//! The rules that span several values, checked once the layers are merged.

use super::{
    CONFIG_FILE, Document, FALLBACK_CONFIG_FILE, KB, Mode, Registry, Settings, Target, own,
};
use crate::diagnostic::{Code, Diagnostic};
use crate::text::words::suggest;
use crate::tree::RelPath;

const RESERVED: [&str; 8] = [
    own::LOCK,
    own::STATE,
    own::PATCHES,
    own::NAME_MAP,
    own::LLMS_TXT,
    CONFIG_FILE,
    FALLBACK_CONFIG_FILE,
    ".pair/.kb-version.json",
];

pub fn problems(settings: &Settings, documents: &[&Document]) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    // Report the problem in the file of highest precedence that has the key.
    let locate = |problem, keys_in: &dyn Fn(&Document) -> Vec<String>| {
        let written = documents.iter().rev().map(|document| (document, keys_in(document)));
        let mut written =
            written.filter(|(document, keys)| document.get(&borrowed(keys)).is_some());
        match written.next() {
            Some((document, keys)) => document.locate(problem, &borrowed(&keys)),
            None => problem,
        }
    };

    for registry in settings.active() {
        let keys_in = |document: &Document| {
            document.registry_keys(&registry.name).into_iter().map(Into::into).collect()
        };
        for cause in registry_faults(registry, settings) {
            let message = format!("registry `{}`: {cause}", registry.name);
            problems.push(locate(Diagnostic::error(Code::InvalidConfig, message), &keys_in));
        }
    }
    for name in settings.skipped.iter().filter(|name| settings.registry(name).is_none()) {
        let known = settings.registries.iter().map(|registry| registry.name.as_str());
        let warning = Diagnostic::warning(
            Code::UnknownRegistry,
            format!("`skipRegistries` lists `{name}`, but there is no such registry"),
        );
        problems
            .push(locate(warning.help(suggest(name, known)), &|_| vec!["skipRegistries".into()]));
    }
    if settings.collections.contains_key(KB) {
        let error = Diagnostic::error(
            Code::InvalidConfig,
            format!(
                "`{KB}` is reserved for the knowledge base, so it cannot be the name of a collection"
            ),
        );
        problems.push(locate(error.help("give the collection another name"), &|_| {
            vec!["collections".into(), KB.into()]
        }));
    }
    if let Some(path) = settings.keep.iter().find(|path| path.is_root() || path.touches_git()) {
        let error = Diagnostic::error(
            Code::InvalidConfig,
            format!("`keep` cannot contain `{path}`; list installed files or folders"),
        );
        problems.push(locate(error, &|_| vec!["keep".into()]));
    }
    problems
}

fn borrowed(keys: &[String]) -> Vec<&str> {
    keys.iter().map(String::as_str).collect()
}

fn registry_faults(registry: &Registry, settings: &Settings) -> Vec<String> {
    let mut faults = Vec::new();
    if registry.flatten_depth.is_some() && !registry.flatten {
        faults.push("`flattenDepth` needs `\"flatten\": true`".to_owned());
    }
    if registry.source.touches_git() {
        faults.push(format!("the source `{}` is inside `.git`", registry.source));
    }
    if registry.targets.iter().filter(|target| target.mode == Mode::Canonical).count() != 1 {
        faults.push("exactly one target must have `\"mode\": \"canonical\"`".to_owned());
    }
    for (index, target) in registry.targets.iter().enumerate() {
        let twin =
            registry.targets[..index].iter().find(|earlier| overlap(&earlier.path, &target.path));
        let twin = twin.map(|twin| format!("overlaps its target `{}`", twin.path));
        let fault = twin.or_else(|| target_fault(target, &settings.working_path));
        faults.extend(fault.map(|fault| format!("the target `{}` {fault}", target.path)));
    }
    let canonical = &registry.canonical().path;
    let filled = registry.parts(canonical);
    for earlier in settings.active().take_while(|earlier| earlier.name != registry.name) {
        let theirs = earlier.parts(&earlier.canonical().path);
        if theirs.iter().any(|theirs| filled.iter().any(|ours| overlap(theirs, ours))) {
            faults.push(format!(
                "the target `{canonical}` overlaps `{}` of registry `{}`",
                earlier.canonical().path,
                earlier.name
            ));
        }
    }
    faults
}

fn target_fault(target: &Target, working_path: &RelPath) -> Option<String> {
    let mut reserved = RESERVED.map(RelPath::new).into_iter().chain([working_path.clone()]);
    Some(match &target.transform {
        _ if target.path.touches_git() => "is inside `.git`".to_owned(),
        _ if target.path.as_str().starts_with('~') => {
            "must be relative to the project; use `--global` for the home folder".to_owned()
        }
        _ if target.path.segments().skip(1).any(|segment| segment == own::FOLDER) => {
            "has `.pair` below the top level".to_owned()
        }
        Some(_) if target.mode == Mode::Symlink => {
            "is a link and cannot have a `transform`".to_owned()
        }
        Some(transform) if transform.prefix.is_empty() => {
            "has a `transform` with an empty `prefix`".to_owned()
        }
        _ => format!(
            "overlaps the reserved path `{}`",
            reserved.find(|path| overlap(path, &target.path))?
        ),
    })
}

/// Ignores letter case, so that a config is valid either on every OS or on none.
fn overlap(a: &RelPath, b: &RelPath) -> bool {
    let (a, b) = (RelPath::new(&a.folded()), RelPath::new(&b.folded()));
    a.is_within(&b) || b.is_within(&a)
}
