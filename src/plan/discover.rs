//! Finding the skills in a repository of any layout.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

use crate::config::SKILLS_SOURCE;
use crate::skill::{SkillFile, find_skills, is_skill_file};
use crate::text::jsonc;
use crate::tree::{RelPath, Tree};

const PLUGIN_MANIFEST: &str = ".claude-plugin/plugin.json";
const MARKETPLACE_MANIFEST: &str = ".claude-plugin/marketplace.json";
/// Under a root skill, a SKILL.md in one of these is its content and not a skill.
const CONTENT_FOLDERS: [&str; 5] = ["test", "tests", "fixtures", "templates", "assets"];

#[derive(Clone)]
pub struct FoundSkill {
    pub folder: RelPath,
    pub skill_path: RelPath,
    /// The frontmatter's name, or else the folder's, made fit for a folder.
    pub name: String,
    pub description: Option<String>,
    /// False when a plugin manifest lists others and not this one, or it is marked internal.
    pub by_default: bool,
}

impl FoundSkill {
    pub fn is_called(&self, word: &str) -> bool {
        is_name_of(word, &self.name, &self.folder)
    }
}

/// Whether `word` is a skill's `name`, its folder's name or its path.
pub fn is_name_of(word: &str, name: &str, folder: &RelPath) -> bool {
    let is_glob = word.contains('*');
    !is_glob
        && (name == slug(word)
            || folder.name() == word
            || folder.as_str() == word.trim_end_matches('/'))
}

/// Whether [`discover`] needs the content of `path`.
pub fn is_needed(path: &RelPath) -> bool {
    let is_manifest = [PLUGIN_MANIFEST, MARKETPLACE_MANIFEST]
        .iter()
        .any(|manifest| path.as_str().ends_with(manifest));
    (is_skill_file(path) || is_manifest)
        && !path.segments().any(|segment| segment == "node_modules")
}

/// The manifests that speak for the folder `base`.
pub fn manifests(base: &RelPath) -> [RelPath; 2] {
    [base.join(PLUGIN_MANIFEST), base.join(MARKETPLACE_MANIFEST)]
}

/// The skills at or below `base`, by path. A root skill without a name gets `source_name`.
pub fn discover(tree: &Tree, base: &RelPath, source_name: &str) -> Vec<FoundSkill> {
    let (at_base, below): (Vec<_>, Vec<_>) =
        tree.keys().filter(|path| path.is_within(base)).partition(|path| path.parent() == *base);
    let mut folders = find_skills(at_base);
    let is_content = |path: &RelPath| {
        path.below(base)
            .is_some_and(|below| below.split('/').any(|segment| CONTENT_FOLDERS.contains(&segment)))
    };
    let has_root_skill = !folders.is_empty();
    folders.extend(find_skills(
        below.into_iter().filter(|path| !(has_root_skill && is_content(path))),
    ));

    let listed = listed_folders(tree, base);
    let found = |(folder, skill_path): (RelPath, &RelPath)| {
        let file = SkillFile::read(&tree[skill_path]);
        let names = [
            file.value("name").unwrap_or_default(),
            folder.name().to_owned(),
            source_name.to_owned(),
        ];
        let name = names
            .iter()
            .map(|name| slug(name))
            .find(|name| !name.is_empty())
            .unwrap_or_else(|| "skill".to_owned());
        let is_internal = file
            .frontmatter
            .as_ref()
            .and_then(|frontmatter| frontmatter.data.get("metadata"))
            .is_some_and(|metadata| metadata["internal"] == true);
        let by_default = !is_internal
            && (listed.is_empty() || listed.iter().any(|listed| folder.is_within(listed)));
        FoundSkill {
            folder,
            skill_path: skill_path.clone(),
            name,
            description: file.value("description"),
            by_default,
        }
    };
    without_mirrors(folders.into_iter().map(found).collect(), tree, base)
}

/// Repositories keep copies of their skills in agents' folders. The original is the visible one.
fn without_mirrors(mut skills: Vec<FoundSkill>, tree: &Tree, base: &RelPath) -> Vec<FoundSkill> {
    let hidden_top = |skill: &FoundSkill| {
        let top = skill.folder.below(base)?.split('/').next()?;
        (top.starts_with('.') && top != SKILLS_SOURCE).then(|| top.to_owned())
    };
    skills.sort_by_key(|skill| {
        (!skill.by_default, hidden_top(skill).is_some(), skill.folder.depth())
    });
    let mut by_name: HashMap<String, Vec<_>> = HashMap::new();
    let mut originals = BTreeMap::new();
    for skill in skills {
        let (top, digest) = (hidden_top(&skill), tree[&skill.skill_path].digest());
        let seen = by_name.entry(skill.name.clone()).or_default();
        let is_mirror = seen.iter().any(|(their_top, their_digest)| {
            *their_digest == digest || (top.is_some() && *their_top != top)
        });
        if !is_mirror {
            seen.push((top, digest));
            originals.insert(skill.folder.clone(), skill);
        }
    }
    originals.into_values().collect()
}

/// Lower-case letters, digits, `.` and `_`, with one hyphen for each run of anything else.
pub fn slug(name: &str) -> String {
    let is_separator = |c: char| {
        (c.is_ascii() && !c.is_ascii_alphanumeric() && !matches!(c, '.' | '_'))
            || c.is_whitespace()
            || c.is_control()
    };
    let lower = name.to_lowercase();
    let words: Vec<&str> = lower.split(is_separator).filter(|word| !word.is_empty()).collect();
    words.join("-").trim_matches(['.', '-']).to_owned()
}

/// Each plugin that the manifests in `base` define, with its folder.
fn plugins(tree: &Tree, base: &RelPath) -> Vec<(RelPath, Value)> {
    let [plugin, marketplace] =
        manifests(base).map(|path| jsonc::read::<Value>(&tree.get(&path)?.bytes()?, &path).ok());
    let marketplace = marketplace.unwrap_or_default();
    let folder_of = |entry: &Value| {
        let source = entry["source"].as_str()?;
        let root = if source.starts_with('.') {
            None
        } else {
            marketplace["metadata"]["pluginRoot"].as_str()
        };
        base.resolve(root.unwrap_or_default().split('/').chain(source.split('/')))
    };
    let entries = marketplace["plugins"].as_array().into_iter().flatten();
    let entries = entries.filter_map(|entry| Some((folder_of(entry)?, entry.clone())));
    plugin.map(|plugin| (base.clone(), plugin)).into_iter().chain(entries).collect()
}

/// The skills, and folders of skills, that the manifests list. Empty when they list none.
fn listed_folders(tree: &Tree, base: &RelPath) -> Vec<RelPath> {
    let (mut listed, mut whole_plugins) = (Vec::new(), Vec::new());
    for (folder, plugin) in plugins(tree, base) {
        let paths = plugin["skills"]
            .as_array()
            .map_or(std::slice::from_ref(&plugin["skills"]), Vec::as_slice);
        let paths: Vec<RelPath> =
            paths.iter().filter_map(|path| folder.resolve(path.as_str()?.split('/'))).collect();
        if paths.is_empty() && folder != *base {
            whole_plugins.push(folder);
        }
        listed.extend(paths);
    }
    if listed.is_empty() { listed } else { [listed, whole_plugins].concat() }
}

/// The names of the plugins in `base` and below it.
pub fn plugin_names(tree: &Tree, base: &RelPath) -> Vec<String> {
    let nested = tree
        .keys()
        .filter(|path| path.as_str().ends_with(PLUGIN_MANIFEST))
        .map(|path| path.parent().parent());
    let plugins = nested.chain([base.clone()]).flat_map(|folder| plugins(tree, &folder));
    plugins.filter_map(|(_, plugin)| Some(plugin["name"].as_str()?.to_owned())).collect()
}
