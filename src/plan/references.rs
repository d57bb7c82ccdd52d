//! Stage 4: `/short-name` becomes `/installed-name`, in prose, inline code and frontmatter.

use std::collections::{BTreeMap, HashMap};

use super::bundle::Bundle;
use crate::config::{Registry, Rewrite};
use crate::diagnostic::Diagnostic;
use crate::lock::{Former, LockedSkill};
use crate::text::markdown::Outline;
use crate::text::references::{Names, Reference, Syntax};
use crate::text::words::shell_quote;
use crate::text::{Edit, Lines};
use crate::tree::RelPath;

const WARNINGS_IN_A_FILE: usize = 1000;
pub const REMOVED_SKILL: &str = "removed-skill";

/// Every name that the files of one source can call a skill by.
pub struct Vocabulary<'a> {
    names: Names<Meaning<'a>>,
    rewrite: Rewrite,
    /// The words that may stand before `:name`.
    plugins: Vec<String>,
}

#[derive(Default)]
pub struct Meaning<'a> {
    /// The skills with this short name: each one's folder in the source, and its installed name.
    skills: Vec<(&'a RelPath, &'a str)>,
    former: Option<&'a Former>,
    is_installed_name: bool,
    /// The command that adds the collection's skill of this name, which is not selected.
    add_command: Option<String>,
}

/// Where a reference stands.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    /// In a source file, in this category folder.
    Source(Option<&'a RelPath>),
    /// In one of the project's own files, which earlier runs have already rewritten.
    Project,
}

impl<'a> Vocabulary<'a> {
    pub fn of_kb(
        bundles: &'a [Bundle<'a>],
        skills: &'a BTreeMap<RelPath, LockedSkill>,
        former: &'a BTreeMap<String, Former>,
        registry: &Registry,
    ) -> Self {
        let mut meanings: HashMap<String, Meaning> = HashMap::new();
        for skill in skills.values().filter(|skill| skill.collection.is_none()) {
            meanings
                .entry(skill.short.clone())
                .or_default()
                .skills
                .push((&skill.path, &skill.name));
        }
        add_other_spellings(bundles, &mut meanings);
        for (name, fate) in former {
            meanings.entry(name.clone()).or_default().former = Some(fate);
            if let Former::Removed(short) = fate {
                meanings.entry(short.clone()).or_default().former.get_or_insert(fate);
            }
        }
        for skill in skills.values() {
            meanings
                .entry(skill.name.clone())
                .and_modify(|meaning| meaning.is_installed_name = true);
        }
        let plugins = bundles
            .iter()
            .flat_map(|bundle| super::discover::plugin_names(bundle.tree, &RelPath::root()));
        let plugins = plugins
            .chain([registry.prefix.as_str().to_owned()])
            .filter(|plugin| !plugin.is_empty())
            .collect();
        Self::new(
            meanings,
            registry.rewrite.unwrap_or(Rewrite::Standard),
            &registry.rewrite_ignore,
            plugins,
        )
    }

    pub fn of_collection(bundle: &'a Bundle<'a>) -> Self {
        let mut meanings: HashMap<String, Meaning> = HashMap::new();
        for skill in &bundle.skills {
            meanings
                .entry(skill.short.clone())
                .or_default()
                .skills
                .push((&skill.source, &skill.name));
        }
        add_other_spellings(std::slice::from_ref(bundle), &mut meanings);
        let Some(collection) = bundle.collection else {
            return Self::new(meanings, Rewrite::Off, &[], Vec::new());
        };
        for skill in &collection.unselected {
            let add_command =
                Some(format!("{} --skill {}", collection.add_command, shell_quote(&skill.name)));
            meanings
                .entry(skill.name.clone())
                .or_insert(Meaning { add_command, ..Meaning::default() });
        }
        let config = &collection.config;
        let rewrite = config.rewrite.unwrap_or(if config.prefix.is_none() {
            Rewrite::Standard
        } else {
            Rewrite::Thorough
        });
        Self::new(meanings, rewrite, &config.rewrite_ignore, collection.plugins.clone())
    }

    fn new(
        mut meanings: HashMap<String, Meaning<'a>>,
        rewrite: Rewrite,
        ignored: &[String],
        plugins: Vec<String>,
    ) -> Self {
        for name in ignored {
            meanings.remove(name.trim_start_matches('/'));
        }
        Self { names: meanings.into_iter().collect(), rewrite, plugins }
    }

    /// What may be a reference in a file of `registry`, whose own options come on top.
    pub fn find(&self, text: &str, registry: Option<&Registry>) -> Vec<Reference<'_, Meaning<'a>>> {
        let mut found = match registry.and_then(|registry| registry.rewrite).unwrap_or(self.rewrite)
        {
            Rewrite::Off => Vec::new(),
            Rewrite::Standard => self.names.find(text, Syntax::Standard),
            Rewrite::Thorough => self.names.find(text, Syntax::Thorough { plugins: &self.plugins }),
        };
        let ignored = registry.map_or(&[][..], |registry| &registry.rewrite_ignore);
        found.retain(|reference| {
            !ignored
                .iter()
                .any(|name| name.trim_start_matches('/') == &text[reference.name.clone()])
        });
        found
    }
}

/// A skill also answers to its folder's and its frontmatter's name, unless another skill has that.
fn add_other_spellings<'a>(bundles: &'a [Bundle<'a>], meanings: &mut HashMap<String, Meaning<'a>>) {
    let mut others: HashMap<String, Meaning> = HashMap::new();
    for skill in bundles.iter().flat_map(|bundle| &bundle.skills) {
        let spellings = [skill.skill_file.value("name"), Some(skill.source.name().to_owned())];
        for spelling in spellings
            .into_iter()
            .flatten()
            .filter(|name| !name.is_empty() && !meanings.contains_key(name))
        {
            let skills = &mut others.entry(spelling).or_default().skills;
            skills.push((&skill.source, &skill.name));
            skills.dedup();
        }
    }
    meanings.extend(others);
}

/// The edits for those of `found` that stand outside fences and link destinations.
pub fn edits(
    found: &[Reference<'_, Meaning<'_>>],
    text: &str,
    outline: &Outline,
    origin: Origin<'_>,
    problems: &mut Vec<Diagnostic>,
) -> Vec<Edit> {
    let lines = Lines::new(text);
    let mut edits = Vec::new();
    for reference in found.iter().filter(|reference| !outline.is_verbatim(reference.name.start)) {
        match reference.meaning.resolve(&text[reference.name.clone()], origin) {
            Ok(name) if name == &text[reference.span.clone()] => {}
            Ok(name) => edits.push(Edit::replace(reference.span.clone(), name)),
            Err(_) if problems.len() >= WARNINGS_IN_A_FILE => {}
            Err(warning) => problems.push(warning.at_span(&lines, reference.name.clone())),
        }
    }
    edits
}

impl<'a> Meaning<'a> {
    /// The installed name that `written` stands for, or why it stays as it is.
    fn resolve(&self, written: &'a str, origin: Origin<'_>) -> Result<&'a str, Box<Diagnostic>> {
        let short_name_decides = !self.skills.is_empty() && matches!(origin, Origin::Source(_));
        match (self.former, &self.add_command) {
            _ if short_name_decides => self.pick(written, origin),
            _ if self.is_installed_name => Ok(written),
            (Some(Former::Now(name)), _) => Ok(name),
            (Some(Former::Removed(_)), _) if self.skills.is_empty() => {
                let warning = Diagnostic::warning(
                    REMOVED_SKILL,
                    format!("`/{written}` calls a skill that has left the source"),
                );
                Err(warning.help("remove or replace the reference; if it is no skill call, list the name in `rewriteIgnore`").into())
            }
            (_, Some(command)) => Err(Diagnostic::warning(
                "unselected-skill",
                format!("`/{written}` calls a skill that is not installed"),
            )
            .fix(command)
            .into()),
            _ => self.pick(written, origin),
        }
    }

    fn pick(&self, written: &str, origin: Origin<'_>) -> Result<&'a str, Box<Diagnostic>> {
        let in_own_category = |(source, _): &&(&RelPath, &str)| matches!(origin, Origin::Source(Some(category)) if source.parent() == *category);
        if let Some((_, name)) =
            self.skills.iter().find(|skill| self.skills.len() == 1 || in_own_category(skill))
        {
            return Ok(name);
        }
        let choices: Vec<String> =
            self.skills.iter().take(5).map(|(_, name)| format!("`/{name}`")).collect();
        let message = format!(
            "`/{written}` is ambiguous and stays as it is: it could be {}",
            choices.join(" or ")
        );
        Err(Diagnostic::warning("ambiguous-reference", message)
            .help("write the installed name, or rename one of the skills")
            .into())
    }
}
