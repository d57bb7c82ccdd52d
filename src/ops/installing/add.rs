//! `add`: recording a collection in the config, and installing its skills.

use serde::Serialize;
use serde_json::json;

use super::collections::{ALL_SKILLS, Selection, Survey, is_called};
use super::flags::parse_prefix;
use super::{Options, Report, Run, sync};
use crate::config::{Collection, KB, Prefix, Setting};
use crate::diagnostic::{Diagnostic, Result};
use crate::paths;
use crate::plan::discover::slug;
use crate::progress::Progress;
use crate::source::{Source, Spec};
use crate::text::words::suggest;
use crate::tree::RelPath;

/// What `add` is asked for. For a collection that exists, it is added to what that has.
#[derive(Default)]
pub struct Addition {
    pub name: Option<String>,
    pub path: Option<RelPath>,
    pub prefix: Option<Prefix>,
    pub skills: Vec<String>,
    pub exclude: Vec<String>,
}

/// The skills that a source has.
#[derive(Serialize)]
pub struct Offer {
    pub source: String,
    pub skills: Vec<OfferedSkill>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize)]
pub struct OfferedSkill {
    pub name: String,
    pub path: RelPath,
    pub description: Option<String>,
    /// Whether `add` with the same flags would install it.
    pub selected: bool,
}

pub fn add(
    options: &Options,
    source: &str,
    mut addition: Addition,
    progress: &dyn Progress,
) -> Result<Report> {
    addition.prefix = options.prefix.as_deref().map(parse_prefix).transpose()?;
    let options = &Options { prefix: None, ..options.clone() };
    let mut run = Run::to_write(options, progress)?;
    run.apply_flags()?;
    let spec = Spec::parse(source, &paths::current_folder()?)?;
    let known = addition.name.clone().or(run.collection_from(&spec, addition.path.as_ref())?);
    let source = run.open_source(&known.unwrap_or_default(), &spec)?;
    run.add_collection(source, &addition)?;
    sync::finish(run, None)
}

/// `add --list`
pub fn offer(
    options: &Options,
    source: &str,
    addition: &Addition,
    progress: &dyn Progress,
) -> Result<Offer> {
    let mut run = Run::to_read(options, progress)?;
    let current = paths::current_folder()?;
    let source = run.open_source("", &Spec::parse(source, &current)?)?;
    let config = Collection {
        skills: addition.skills.clone(),
        exclude: addition.exclude.clone(),
        ..Collection::default()
    };
    let selection = Selection::new(&config)?;
    let skills = Survey::of(&source, addition.path.as_ref(), &[])?.skills.into_iter();
    let skills = skills.map(|skill| OfferedSkill {
        selected: selection.takes(&skill),
        name: skill.name,
        path: skill.folder,
        description: skill.description,
    });
    Ok(Offer {
        source: source.spec.saved(Some(&current)),
        skills: skills.collect(),
        diagnostics: run.diagnostics,
    })
}

impl Run<'_> {
    /// The collection that already takes `path` of `spec`, at whichever ref.
    pub(super) fn collection_from(
        &self,
        spec: &Spec,
        path: Option<&RelPath>,
    ) -> Result<Option<String>> {
        let place = |spec: &Spec| {
            let saved = spec.saved(None);
            match saved.split_once('#').filter(|_| !spec.is_local()) {
                Some((url, revision)) => {
                    format!("{url}#{}", revision.split_once(':').unwrap_or_default().1)
                }
                None => format!("{saved}#"),
            }
        };
        let is_same = |collection: &Collection| {
            let known = Spec::parse(&collection.source, &self.own_folder());
            known.is_ok_and(|known| place(&known) == place(spec))
                && (path.is_none() || collection.path.as_ref() == path)
        };
        Ok(self
            .configs
            .settings()?
            .collections
            .into_iter()
            .find(|(_, collection)| is_same(collection))
            .map(|(name, _)| name))
    }

    pub(super) fn add_collection(&mut self, source: Source, addition: &Addition) -> Result<()> {
        let settings = self.configs.settings()?;
        let name = match addition
            .name
            .clone()
            .or(self.collection_from(&source.spec, addition.path.as_ref())?)
        {
            Some(name) if slug(&name).is_empty() || name == KB => {
                return Err(Diagnostic::error(
                    "invalid-name",
                    format!("`{name}` cannot name a collection"),
                )
                .help("pick another `--name`")
                .into());
            }
            Some(name) => name,
            None => free_name(&slug(&source.spec.name()), |name| {
                name == KB || settings.collections.contains_key(name)
            }),
        };
        let old = settings.collections.get(&name);
        let mut new = Collection {
            source: source.spec.saved(self.project.source_base()),
            ..old.cloned().unwrap_or_default()
        };
        new.path = addition.path.clone().filter(|path| !path.is_root()).or(new.path);
        new.prefix = addition.prefix.clone().unwrap_or(new.prefix);
        select(&mut new, old.is_some(), addition, &source)?;

        if self.history.is_empty() && !self.has_kb(&settings) {
            self.default_to_common_folders()?;
        }
        self.save_collection(&name, old, &new)?;
        self.opened.push((name, source));
        Ok(())
    }

    /// Field by field, so that comments in an existing entry survive.
    pub(super) fn save_collection(
        &mut self,
        name: &str,
        old: Option<&Collection>,
        new: &Collection,
    ) -> Result<()> {
        let (Some(old), new) = (old.map(|old| json!(old)), json!(new)) else {
            return self.configs.set(&Setting::new(&["collections", name], json!(new)));
        };
        Collection::KEYS.iter().filter(|key| old[**key] != new[**key]).try_for_each(|key| {
            let keys = ["collections", name, key];
            self.configs.set(&new.get(key).map_or_else(
                || Setting::removal(&keys),
                |value| Setting::new(&keys, value.clone()),
            ))
        })
    }
}

fn free_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let wanted = if wanted.is_empty() { "collection" } else { wanted };
    let mut candidates =
        std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{wanted}-{number}")));
    candidates.find(|name| !is_taken(name)).unwrap_or_default()
}

/// Adds the skills and exclusions that are asked for to those that `collection` has.
fn select(
    collection: &mut Collection,
    exists: bool,
    addition: &Addition,
    source: &Source,
) -> Result<()> {
    if exists
        && addition.name.is_none()
        && addition.prefix.is_none()
        && addition.skills.is_empty()
        && addition.exclude.is_empty()
    {
        // A bare `add` asks for the whole source.
        collection.skills.retain(|name| name == ALL_SKILLS);
    }
    if !addition.skills.is_empty() {
        let offered = Survey::of(source, collection.path.as_ref(), &[])?.skills;
        let is_unknown = |word: &&String| {
            *word != ALL_SKILLS && !offered.iter().any(|skill| is_called(skill, word))
        };
        let unknown = |word: &String| {
            let error =
                Diagnostic::error("unknown-skill", format!("the source has no skill `{word}`"));
            error.help(suggest(word, offered.iter().map(|skill| skill.name.as_str())))
        };
        let problems: Vec<Diagnostic> =
            addition.skills.iter().filter(is_unknown).map(unknown).collect();
        if !problems.is_empty() {
            return Err(problems.into());
        }
        let asked = || {
            offered.iter().filter(|skill| addition.skills.iter().any(|word| is_called(skill, word)))
        };
        collection
            .exclude
            .retain(|glob| !asked().any(|skill| is_called(skill, glob) && !glob.contains('*')));
        let takes_defaults = exists && collection.skills.is_empty();
        if addition.skills.iter().any(|word| word == ALL_SKILLS) {
            collection.skills = vec![ALL_SKILLS.to_owned()];
        } else if !(takes_defaults && asked().all(|skill| skill.by_default)) {
            let defaults = offered
                .iter()
                .filter(|skill| takes_defaults && skill.by_default)
                .map(|skill| &skill.name);
            extend_unique(&mut collection.skills, defaults.chain(&addition.skills));
        }
    }
    extend_unique(&mut collection.exclude, &addition.exclude);
    Ok(())
}

fn extend_unique<'a>(list: &mut Vec<String>, items: impl IntoIterator<Item = &'a String>) {
    for item in items {
        if !list.contains(item) {
            list.push(item.clone());
        }
    }
}
