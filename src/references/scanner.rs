//! One pass over a file, which gives all its references.

use super::names::{Context, NameResolver};
use super::paths::{PathResolver, SourceFiles};
use super::reference::{Anchor, Reference, Target};
use super::wording::Wording;
use super::{path_tokens, servers};
use crate::config::Collection;
use crate::inventory::{Inventory, Skill, layout};
use crate::text::destination::Destination;
use crate::text::markdown::{self, LazyOutline, Outline};
use crate::text::references::is_in_url;
use crate::tree::{File, RelPath, is_text};

/// An agent does not act on these files, so what they refer to is no need.
const FOR_PEOPLE: [&str; 7] =
    ["readme", "changelog", "contributing", "license", "sources", "spec", "todo"];

pub fn is_script(path: &RelPath, file: &File) -> bool {
    !path.is_markdown() && (file.executable || layout::is_program(path))
}

pub struct Scanner<'a> {
    inventory: &'a Inventory,
    files: &'a dyn SourceFiles,
    source_names: &'a [String],
    names: NameResolver<'a>,
}

impl<'a> Scanner<'a> {
    /// `source_names` are those of the source as a whole, such as its repository's.
    pub fn new(
        inventory: &'a Inventory,
        config: &Collection,
        files: &'a dyn SourceFiles,
        source_names: &'a [String],
    ) -> Self {
        Self {
            inventory,
            files,
            source_names,
            names: NameResolver::new(inventory, config, source_names),
        }
    }

    /// The references of Markdown, of a script and of `agents/openai.yaml`, in order.
    pub fn scan(&self, path: &RelPath, file: &File) -> Vec<Reference> {
        let extra = self.inventory.item(path);
        let skill = self.inventory.skill_at(path).filter(|_| extra.is_none());
        let defined = extra.or(skill).filter(|it| it.skill_path == *path);
        let file = defined.map_or(file, |it| &it.file.file);
        let (is_script, is_markdown) = (is_script(path, file), path.is_markdown());
        let is_agent_config = path.parent().name() == "agents"
            && ["yaml", "yml"].iter().any(|it| path.has_extension(it));
        let is_scanned = |text: &&str| {
            (is_script || is_markdown || is_agent_config)
                && is_text(text.as_bytes())
                && !file.is_too_dense()
        };
        let Some(text) = file.text().filter(is_scanned) else { return Vec::new() };
        let in_skill = skill.and_then(|skill| path.below(&skill.folder)).unwrap_or_default();
        if is_script && layout::is_for_development(in_skill) {
            return Vec::new();
        }

        let Self { inventory, files, source_names, .. } = *self;
        let resolver =
            PathResolver { inventory, files, source_names, file: path, skill, is_script };
        let in_text = |token| {
            let (start, target) = resolver.resolve(&token, text)?;
            let is_idle = match &target {
                Target::File(file, anchor) => self.needs_no_following(skill, path, file, anchor),
                _ => false,
            };
            let is_prose = is_in_url(text, start) || (is_script && is_in_comment(text, start));
            let end = if matches!(target, Target::Unresolved) { token.end } else { token.span.end };
            (!is_idle && !is_prose).then_some(Reference { span: start..end, target, is_need: true })
        };
        // A changelog says what things were called at the time, so only its links are followed.
        let words = if has_stem(path, &["changelog"]) { "" } else { text };
        let names = self.is_link(path).then(|| path_tokens::file_names(words)).into_iter();
        let tokens = path_tokens::find(words).into_iter().chain(names.flatten());
        let mut references: Vec<Reference> = tokens.filter_map(in_text).collect();
        let candidates = if is_script { Vec::new() } else { self.names.candidates(words) };
        let outline = LazyOutline::new(if is_markdown { text } else { "" });
        if markdown::may_have_links(text) {
            references.splice(..0, links(text, &outline, &resolver));
        }
        let wording = Wording::new(text, &outline);
        for reference in references.iter_mut().filter(|_| is_markdown) {
            reference.is_need = !wording.is_aside(reference.span.start);
        }
        let context = Context {
            path,
            skill,
            text,
            outline: &outline,
            wording: &wording,
            tool_names: Default::default(),
            route_names: Default::default(),
        };
        let named =
            candidates.iter().filter_map(|candidate| self.names.resolve(candidate, &context));
        references
            .extend(named.filter(|it| is_markdown || text[..it.span.start].ends_with(['$', '/'])));
        references.extend(servers::find(inventory, path, if is_markdown { words } else { "" }));
        // Of two that overlap, a link wins over a path, and a path over a name.
        references.sort_by_key(|reference| reference.span.start);
        references.dedup_by(|next, kept| next.span.start < kept.span.end);
        // Beside a root skill's SKILL.md lies the whole repository, with notes on every other skill.
        let is_repository_note = skill.is_some_and(|skill| {
            inventory.is_repository_root(skill)
                && inventory.skills.len() > 1
                && skill.skill_path != *path
        });
        if (is_for_people(path) && extra.is_none()) || is_repository_note {
            references.iter_mut().for_each(|reference| reference.is_need = false);
        }
        references
    }

    /// Whether `target` keeps its place beside the file at `path` whatever is selected, or is a test
    /// of a root skill that only its developers' notes name.
    fn needs_no_following(
        &self,
        skill: Option<&Skill>,
        path: &RelPath,
        target: &RelPath,
        anchor: &Anchor,
    ) -> bool {
        if self.inventory.is_left_out_of_skill(target) {
            return skill.is_none_or(|skill| skill.skill_path != *path);
        }
        let same_skill =
            skill.zip(self.inventory.skill_at(target)).is_some_and(|(a, b)| a.folder == b.folder);
        same_skill && !self.is_link(path) && matches!(anchor, Anchor::File | Anchor::Skill)
    }

    fn is_link(&self, path: &RelPath) -> bool {
        self.files.real_path(path).is_some_and(|real| real != *path)
    }
}

fn is_in_comment(script: &str, at: usize) -> bool {
    let line = script[script.floor_char_boundary(at.saturating_sub(400))..at].rsplit('\n').next();
    ["#", "//", "* ", "/*"]
        .iter()
        .any(|mark| line.is_some_and(|it| it.trim_start().starts_with(mark)))
}

fn links(text: &str, outline: &Outline, resolver: &PathResolver<'_>) -> Vec<Reference> {
    let reference = |link: &markdown::Link| {
        let destination = Destination::parse(&text[link.destination.clone()])?;
        let target = Target::File(
            resolver.choose(|folder| destination.resolve(folder))?,
            Anchor::Link(link.kind),
        );
        let start = link.destination.start;
        Some(Reference { span: start..start + destination.written.len(), target, is_need: true })
    };
    outline.links.iter().filter_map(reference).collect()
}

fn has_stem(path: &RelPath, stems: &[&str]) -> bool {
    let stem = path.name().split('.').next().unwrap_or_default();
    stems.iter().any(|name| stem.eq_ignore_ascii_case(name))
}

fn is_for_people(path: &RelPath) -> bool {
    has_stem(path, &FOR_PEOPLE) || path.segments().any(|it| it == "evals")
}
