//! What `add` does to a collection's entry in the config.

use std::collections::BTreeMap;

use crate::config::{Collection, ConfigEdit, KB, Permission, Prefix, SourceId};
use crate::diagnostic::{Code, Diagnostic, Fix, Result};
use crate::inventory::{ALL_SKILLS, DEFAULT_SKILLS, Inventory, Plugin, Skill, exclusion_of};
use crate::resolve::{Fetcher, SkillReader};
use crate::skill::name::slug;
use crate::source::{Source, Spec};
use crate::sync::Approval;
use crate::text::words::{first_few, suggest};
use crate::tree::RelPath;
use crate::workspace::Workspace;

/// The arguments of `add`. For an existing collection, they are added to its current settings.
#[derive(Clone, Default)]
pub struct Addition {
    pub name: Option<String>,
    pub path: Option<RelPath>,
    pub prefix: Option<Prefix>,
    pub skills: Vec<String>,
    pub plugins: Vec<String>,
    pub allow: Vec<Permission>,
    pub disallow: Vec<Permission>,
    pub exclude: Vec<String>,
    /// Forget the collection's saved ref.
    pub no_ref: bool,
    /// Whether to install the skills that the selected ones need.
    pub dependencies: Option<bool>,
    /// `None` leaves an existing collection as it is, and makes a new one follow its references.
    pub follow_references: Option<bool>,
    /// Keep the file layout that another installer gave a new collection.
    pub keeps_layout: bool,
    /// Allow the collection to get another source.
    pub force: bool,
}

/// A collection as it is after an [`Addition`].
pub struct AddedCollection {
    pub name: String,
    pub config: Collection,
    pub source: Source,
    /// Warnings for the plugins that `--plugin '*'` skips.
    pub warnings: Vec<Diagnostic>,
}

impl AddedCollection {
    /// `typed` is the source as the user gave it.
    pub fn new(fetcher: &Fetcher<'_>, typed: &str, addition: &Addition) -> Result<Self> {
        let (id, spec) = addition.source(typed, fetcher.workspace)?;
        Self::of_source(fetcher, fetcher.open(&id, &spec)?, addition)
    }

    pub fn of_source(fetcher: &Fetcher<'_>, source: Source, addition: &Addition) -> Result<Self> {
        let (workspace, collections) = (fetcher.workspace, &fetcher.workspace.settings.collections);
        let name = addition.name_for(&source.spec, collections, workspace)?;
        let old = collections.get(&name);
        let new =
            if addition.keeps_layout { Collection::default() } else { Collection::following() };
        let mut config = old.cloned().unwrap_or(new);
        // Dependencies are found by following references, so asking for them turns that on.
        let follows = addition.follow_references.or(addition.dependencies.filter(|wanted| *wanted));
        config.follow_references = follows.or(config.follow_references);
        config.dependencies =
            addition.dependencies.or(config.dependencies).filter(|wanted| !wanted);
        config.source = workspace.source_to_save(&source.spec);
        config.path = addition.path.clone().filter(|path| !path.is_root()).or(config.path);
        config.prefix = addition.prefix.clone().unwrap_or(config.prefix);

        extend_unique(&mut config.allow, &addition.allow);
        config.allow.retain(|permission| !addition.disallow.contains(permission));
        if !(addition.plugins.is_empty() && config.allow.is_empty()) {
            config.follow_references = Some(true);
        }

        // The inventory is only needed to look up names.
        let has_exclusions = !config.exclude.is_empty();
        let inventory =
            match has_exclusions || !(addition.skills.is_empty() && addition.plugins.is_empty()) {
                true => SkillReader::open(&source, &config, &[])?.with_anything()?.inventory,
                false => Inventory::default(),
            };
        let is_pinned = fetcher.locked_pin(&name, &source.spec).is_some();
        addition.refuse_unknown(&inventory, &source.spec, is_pinned.then_some(&name))?;
        let wants_whole = addition.is_bare() && !changes_ref(workspace, &name, &source.spec);
        addition.widen(&mut config, old.is_some(), wants_whole, &inventory);
        let warnings = addition.passed_over(&config, &inventory);
        Ok(Self { name, config, source, warnings })
    }

    /// What `--allow` approves, and the plugins that this adds to the collection.
    pub fn approval(&self, workspace: &Workspace, addition: &Addition) -> Approval {
        let old = workspace.settings.collections.get(&self.name);
        let is_new = |plugin: &&String| old.is_none_or(|old| !old.plugins.contains(plugin));
        Approval {
            permissions: addition.allow.clone(),
            collections: vec![self.name.clone()],
            plugins: self.config.plugins.iter().filter(is_new).cloned().collect(),
        }
    }

    pub fn edit(self) -> ConfigEdit {
        ConfigEdit::SetCollection(self.name, self.config)
    }
}

/// The lock's ref counts too, since an interrupted run may have saved the new one already.
fn changes_ref(workspace: &Workspace, name: &str, spec: &Spec) -> bool {
    let saved = workspace.settings.collections.get(name).map(|collection| &collection.source);
    let locked = workspace.history.committed.iter().filter_map(|lock| lock.sources.get(name));
    let earlier = saved.into_iter().chain(locked.map(|locked| &locked.source));
    earlier
        .filter_map(|it| workspace.parse_source(it).ok())
        .any(|it| it.reference() != spec.reference())
}

/// The name of the collection for which `is_same` holds, or else a free name after the source.
pub fn collection_name(
    spec: &Spec,
    collections: &BTreeMap<String, Collection>,
    is_same: impl Fn(&Collection) -> bool,
) -> String {
    if let Some((name, _)) = collections.iter().find(|(_, known)| is_same(known)) {
        return name.clone();
    }
    let wanted =
        Some(slug(&spec.name())).filter(|it| !it.is_empty()).unwrap_or("collection".into());
    let mut names =
        [wanted.clone()].into_iter().chain((2..).map(|number| format!("{wanted}-{number}")));
    names.find(|name| name != KB && !collections.contains_key(name)).unwrap_or_default()
}

impl Addition {
    /// Fetches the `typed` source together with the files that installing this will read.
    pub fn prefetch(&self, fetcher: &Fetcher<'_>, typed: &str) -> Result<()> {
        let (id, spec) = self.source(typed, fetcher.workspace)?;
        let (path, skills, exclude) =
            (self.path.clone(), self.skills.clone(), self.exclude.clone());
        let plugins = self.plugins.clone();
        let asked = Collection { path, skills, plugins, exclude, ..Collection::default() };
        fetcher.open_all([(id, spec, &asked as _)].into_iter());
        Ok(())
    }

    fn source(&self, typed: &str, workspace: &Workspace) -> Result<(SourceId, Spec)> {
        let mut spec = Spec::typed(typed)?;
        let name = self.name_for(&spec, &workspace.settings.collections, workspace)?;
        if let Some(known) = workspace.settings.collections.get(&name) {
            spec = self.source_for(&name, known, spec, workspace)?;
        }
        Ok((SourceId::named(&name), spec))
    }

    /// With no flag, `add` asks for the whole source.
    fn is_bare(&self) -> bool {
        let Self { name, prefix, skills, exclude, no_ref, dependencies, follow_references, .. } =
            self;
        name.is_none()
            && self.plugins.len() + self.allow.len() + self.disallow.len() == 0
            && prefix.is_none()
            && skills.is_empty()
            && exclude.is_empty()
            && !no_ref
            && dependencies.or(*follow_references).is_none()
    }

    /// The name that is asked for, or else that of the collection with this source at any ref.
    pub(super) fn name_for(
        &self,
        spec: &Spec,
        collections: &BTreeMap<String, Collection>,
        workspace: &Workspace,
    ) -> Result<String> {
        let is_same = |known: &Collection| {
            (self.path.is_none() || known.path == self.path)
                && workspace
                    .parse_source(&known.source)
                    .is_ok_and(|known| known.is_same_place(spec))
        };
        match &self.name {
            Some(name) if slug(name).is_empty() || SourceId::named(name).is_part_of(KB) => {
                let error = Diagnostic::error(
                    Code::InvalidName,
                    format!("`{name}` is not a valid collection name"),
                );
                Err(error.help("pick another `--name`").into())
            }
            Some(name) => Ok(name.clone()),
            None => Ok(collection_name(spec, collections, is_same)),
        }
    }

    /// A collection keeps its ref unless another is named, and its repository unless forced.
    fn source_for(
        &self,
        name: &str,
        known: &Collection,
        asked: Spec,
        workspace: &Workspace,
    ) -> Result<Spec> {
        let current = workspace.parse_source(&known.source)?;
        if asked.is_same_place(&current) {
            let keeps_ref =
                current.reference().is_some() && asked.reference().is_none() && !self.no_ref;
            return Ok(if keeps_ref { current } else { asked });
        }
        if self.force {
            return Ok(asked);
        }
        let message = format!(
            "the collection `{name}` already comes from {}",
            workspace.source_to_lock(&known.source)?
        );
        let help = "pick another `--name`, or pass `--force` to change its source";
        Err(Diagnostic::error(Code::InvalidName, message).help(help).into())
    }

    /// Fails for an unknown skill or plugin. `pinned` is the collection's name if its version is
    /// locked.
    fn refuse_unknown(
        &self,
        inventory: &Inventory,
        spec: &Spec,
        pinned: Option<&String>,
    ) -> Result<()> {
        let unknown = |word: &String| {
            let at = spec.reference().map(|it| format!(" at `#{it}`")).unwrap_or_default();
            let error = Diagnostic::error(
                Code::UnknownSkill,
                format!("the source has no skill `{word}`{at}"),
            );
            let help = suggest(word, inventory.names());
            let Some(name) = pinned else { return error.help(help) };
            let newer = match spec.reference() {
                Some(_) => {
                    "if the skill was added later, update the collection; a tag or a commit \
                     usually stays the same, so for those use a newer ref or pass `--no-ref`"
                }
                None => {
                    "if the skill is newer than the locked version, update the collection first"
                }
            };
            let help = format!("{newer}; otherwise, {help}");
            error.help(help).fix(Fix::MovePin(Some(name.clone())))
        };
        let unknown_plugin = |word: &String| {
            let error = Diagnostic::error(
                Code::UnknownPlugin,
                format!("the source has no plugin `{word}`"),
            );
            error.help(suggest(word, inventory.plugins.iter().map(|it| it.name.as_str())))
        };
        let plugins =
            self.plugins.iter().filter(|it| *it != ALL_SKILLS && inventory.plugin(it).is_none());
        let problems: Vec<Diagnostic> = inventory
            .unknown(&self.skills)
            .map(unknown)
            .chain(plugins.map(unknown_plugin))
            .collect();
        if problems.is_empty() { Ok(()) } else { Err(problems.into()) }
    }

    /// `*` stands for every plugin whose files are in the source itself.
    fn named_plugins<'i>(&self, inventory: &'i Inventory) -> Vec<&'i Plugin> {
        let is_named = |plugin: &&Plugin| {
            self.plugins
                .iter()
                .any(|word| *word == plugin.name || (word == ALL_SKILLS && plugin.is_here()))
        };
        inventory.plugins.iter().filter(is_named).collect()
    }

    /// A warning for the plugins that `*` leaves out, one for each cause.
    fn passed_over(&self, config: &Collection, inventory: &Inventory) -> Vec<Diagnostic> {
        let wants_all = self.plugins.iter().any(|word| word == ALL_SKILLS);
        let mut by_cause: BTreeMap<String, Vec<String>> = BTreeMap::new();
        let taken = config.plugins.iter().filter_map(|name| inventory.plugin(name));
        let needed =
            taken.flat_map(|it| &it.dependencies).filter(|_| config.dependencies.is_none());
        let coming: Vec<&String> = config.plugins.iter().chain(needed).collect();
        let is_left = |it: &&Plugin| wants_all && !coming.contains(&&it.name);
        for plugin in inventory.plugins.iter().filter(is_left) {
            let remote = || "a plugin in another repository must be selected by name".to_owned();
            let names = by_cause.entry(plugin.location.obstacle().unwrap_or_else(remote));
            names.or_default().push(format!("`{}`", plugin.name));
        }
        let warning = |(cause, names): (String, Vec<String>)| {
            let message = format!("`--plugin '*'` skips {}, because {cause}", first_few(names, 10));
            Diagnostic::warning(Code::PluginSource, message)
        };
        by_cause.into_iter().map(warning).collect()
    }

    /// Adds the skills that are asked for to the selection of a collection that `exists` or is new.
    fn widen(
        &self,
        collection: &mut Collection,
        exists: bool,
        wants_whole: bool,
        inventory: &Inventory,
    ) {
        let wants_all = self.skills.iter().any(|word| word == ALL_SKILLS);
        let asked: Vec<&Skill> =
            self.skills.iter().flat_map(|word| inventory.called(word)).collect();
        let plugins = self.named_plugins(inventory);

        // A skill that `remove` excluded is selected again when it is added by name or with the
        // whole source.
        let in_plugins =
            plugins.iter().flat_map(|it| &it.items).filter_map(|it| inventory.item(it));
        let whole = inventory.items().filter(|_| wants_all || wants_whole);
        let returning: Vec<&Skill> = whole.chain(in_plugins).chain(asked.iter().copied()).collect();
        collection.exclude.retain(|glob| {
            !returning.iter().any(|skill| *glob == exclusion_of(&skill.folder))
                && !asked.iter().any(|skill| skill.is_called(glob))
        });
        extend_unique(&mut collection.exclude, &self.exclude);

        let takes_defaults =
            exists && collection.skills.is_empty() && collection.plugins.is_empty();
        extend_unique(&mut collection.plugins, plugins.iter().map(|plugin| &plugin.name));
        if wants_all {
            collection.skills = vec![ALL_SKILLS.to_owned()];
        } else if !collection.plugins.is_empty() {
            // When plugins are selected, an empty `skills` list selects no skill.
            let defaults = (takes_defaults || wants_whole).then(|| DEFAULT_SKILLS.to_owned());
            extend_unique(&mut collection.skills, defaults.iter().chain(&self.skills));
        } else if wants_whole {
            collection.skills.retain(|word| word == ALL_SKILLS);
        } else if !(takes_defaults && asked.iter().all(|skill| skill.by_default)) {
            let defaults =
                inventory.skills.iter().filter(|skill| takes_defaults && skill.by_default);
            extend_unique(&mut collection.skills, defaults.map(|it| &it.name).chain(&self.skills));
        }
    }
}

pub(super) fn extend_unique<'a, T: Clone + PartialEq + 'a>(
    list: &mut Vec<T>,
    items: impl IntoIterator<Item = &'a T>,
) {
    for item in items {
        if !list.contains(item) {
            list.push(item.clone());
        }
    }
}
