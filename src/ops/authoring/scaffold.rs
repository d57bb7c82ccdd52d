//! `init` and `new`: the first files of a knowledge base and of a skill. Nothing is overwritten.

use std::path::Path;

use serde::Serialize;
use serde_json::json;

use super::validate::plan;
use crate::config::{CONFIG_FILE, SKILLS_REGISTRY, Settings, own};
use crate::diagnostic::{Diagnostic, Result};
use crate::ops::installing::Configs;
use crate::plan::discover::slug;
use crate::project::Project;
use crate::skill::{MAX_DESCRIPTION, SKILL_FILE, is_skill_file};
use crate::text::frontmatter::scalar;
use crate::text::words::shell_quote;
use crate::tree::{File, RelPath, Tree};
use crate::validate::name_fault;

const CONVENTIONS: &str = ".pair/knowledge/conventions.md";
const EXAMPLE: &str = "code/review";
const PLACEHOLDER: &str = "Say what this skill does and when to use it.";
/// A prefix is typed in every call, and counts towards the length of each name.
const LONGEST_PREFIX: usize = 20;

#[derive(Default, Serialize)]
pub struct Scaffolded {
    pub created: Vec<RelPath>,
    /// Files that were there already, and are as they were.
    pub kept: Vec<RelPath>,
    /// For `new`: what agents will call the skill.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub installed_name: Option<String>,
}

/// `name` is the title, and gives the prefix. By default it is the folder's.
pub fn init(dir: Option<&Path>, name: Option<&str>) -> Result<Scaffolded> {
    let project = Project::locate(Some(dir.unwrap_or(Path::new("."))), false)?;
    if name.is_some_and(|name| name.trim().is_empty() || name.contains(char::is_control)) {
        return Err(Diagnostic::error("invalid-name", "`--name` must be one line of text").into());
    }
    let folder_name = project.root.file_name().unwrap_or_default().to_string_lossy();
    let title = name.unwrap_or(&folder_name);
    let configs = Configs::read(&project, None)?;
    let settings = configs.settings()?;
    let skills = settings.skills();

    // A new config would rename what is installed, or hide a `config.json`.
    let is_settled = project.has(&configs.path) || project.has(&RelPath::new(own::LOCK));
    let prefix = if is_settled { skills.prefix.as_str().to_owned() } else { prefix_for(title) };
    let readme =
        include_str!("scaffold/README.md").replace("{prefix}", &prefix).replace("{title}", title);
    let mut files = vec![(RelPath::new("README.md"), readme)];
    if !is_settled {
        let config = json!({ "asset_registries": { SKILLS_REGISTRY: { "prefix": prefix } } });
        files.push((RelPath::new(CONFIG_FILE), format!("{config:#}\n")));
    }
    if project.files(&skills.source, is_skill_file)?.is_empty() {
        let (folder, conventions) = (skills.source.join(EXAMPLE), RelPath::new(CONVENTIONS));
        let link = conventions.steps_from(&folder).join("/");
        files.push((
            folder.join(SKILL_FILE),
            include_str!("scaffold/example.md").replace("{conventions}", &link),
        ));
        files.push((conventions, include_str!("scaffold/conventions.md").to_owned()));
    }
    files.iter().try_for_each(|(path, _)| project.resolve(&path.parent()).map(drop))?;
    let mut report = Scaffolded::default();
    for (path, text) in files {
        let is_new = project.create(&path, &File::new(text, false))?;
        if is_new { report.created.push(path) } else { report.kept.push(path) }
    }
    Ok(report)
}

fn as_name(text: &str) -> String {
    slug(&text.replace(['.', '_'], "-"))
}

fn prefix_for(title: &str) -> String {
    let name = as_name(title);
    let short =
        ["-kb", "-skills"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(&name);
    let is_fit = name_fault(short).is_none() && short.chars().count() <= LONGEST_PREFIX;
    if is_fit { short } else { "team" }.to_owned()
}

/// `name` is `NAME` or `CATEGORY/NAME`.
pub fn new_skill(dir: Option<&Path>, name: &str, description: Option<&str>) -> Result<Scaffolded> {
    let below = checked_name(name)?;
    let description = description.map_or(PLACEHOLDER, str::trim);
    if !(1..=MAX_DESCRIPTION).contains(&description.chars().count()) {
        let message = format!("a description has 1 to {MAX_DESCRIPTION} characters");
        return Err(Diagnostic::error("usage", message).into());
    }
    let text = include_str!("scaffold/skill.md").replace("{name}", &scalar(below.name()));
    let file = File::new(text.replace("{description}", &scalar(description)), false);

    let project = Project::locate(dir, false)?;
    let configs = Configs::read(&project, None)?;
    let settings = configs.settings()?;
    let (source, plain) = (&settings.skills().source, RelPath::new("skills"));
    let is_plain = !project.has(source) && !project.has(&configs.path) && project.has(&plain);
    let home = if is_plain { &plain } else { source };
    let (mut skills, path) =
        (project.files(home, is_skill_file)?, home.join(&below).join(SKILL_FILE));
    let overlaps = |other: &&RelPath| {
        other.parent() != *home
            && (path.is_within(other.parent()) || other.is_within(path.parent()))
    };
    let taken = |other: &RelPath| {
        Diagnostic::error("exists", format!("`{other}` is in the way")).help("choose another name")
    };
    if let Some(other) = skills.keys().find(overlaps) {
        return Err(taken(other).into());
    }
    skills.insert(path.clone(), file.clone());
    let installed_name = if is_plain {
        Some(below.name().to_owned())
    } else {
        planned_name(&settings, &skills, &path)?
    };
    if !project.create(&path, &file)? {
        return Err(taken(&path).into());
    }
    Ok(Scaffolded { created: vec![path], kept: Vec::new(), installed_name })
}

fn checked_name(name: &str) -> Result<RelPath> {
    let parts: Vec<&str> = name.trim().trim_end_matches(['/', '\\']).split(['/', '\\']).collect();
    let fault =
        |part: &str| name_fault(part).or((part != part.trim()).then_some("cannot hold spaces"));
    let Some((part, fault)) = parts.iter().find_map(|part| Some((part, fault(part)?))) else {
        return Ok(RelPath::new(&parts.join("/")));
    };
    let mended: Vec<String> =
        parts.iter().map(|part| as_name(part)).filter(|part| name_fault(part).is_none()).collect();
    let like = if mended.is_empty() { "release-notes".to_owned() } else { mended.join("/") };
    let error = Diagnostic::error("invalid-name", format!("the name `{part}` {fault}"));
    Err(error.help(format!("try {}", shell_quote(&like))).into())
}

/// Fails with the errors that the skill at `path` adds to the plan, such as a collision.
fn planned_name(settings: &Settings, skills: &Tree, path: &RelPath) -> Result<Option<String>> {
    let mut errors = match plan(settings, skills, &[]) {
        Ok(desired) => {
            let mut planned = desired.skills.into_values();
            return Ok(planned.find(|skill| skill.path == path.parent()).map(|skill| skill.name));
        }
        Err(problems) => problems,
    };
    let mut others = skills.clone();
    others.remove(path);
    let old = plan(settings, &others, &[]).err().unwrap_or_default();
    errors.retain(|problem| problem.is_error() && !old.contains(problem));
    if errors.is_empty() { Ok(None) } else { Err(errors.into()) }
}
