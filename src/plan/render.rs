//! One pass over each source file: the edits to its frontmatter, links and names are spliced once.

use std::sync::Arc;

use rayon::prelude::*;

use super::bundle::{Bundle, PlannedFile};
use super::fan_out::Output;
use super::follow::{self, Aims};
use super::links::{Linking, Places};
use super::references::{self, Origin, Vocabulary};
use super::scope::Scope;
use super::{
    Inputs, Role, Wanted, components, frontmatter, frontmatter_hooks, markers, scripts, unfollowed,
};
use crate::config::{Behavior, Mode, Target};
use crate::diagnostic::{Code, Diagnostic};
use crate::inventory::Kind;
use crate::limits;
use crate::references::is_script;
use crate::skill::not_text;
use crate::text::markdown;
use crate::tree::{File, RelPath, Tree};

/// The files and links of one source.
pub fn render(scope: Scope<'_>, inputs: Inputs<'_>) -> Vec<Output> {
    let rewriter = &match Aims::new(scope.bundles, inputs.history) {
        Some(aims) => Rewriter::Followed(aims),
        None => Rewriter::ByName(Vocabulary::new(scope), Places::new(scope)),
    };
    let bundles = scope.bundles.iter().filter(|bundle| !bundle.has_subagents());
    let files = bundles.map(|bundle| Renderer { bundle, rewriter }.render(inputs.project_files));
    let components = match rewriter {
        Rewriter::Followed(aims) => Some(components::render(aims, scope.bundles, inputs.audience)),
        Rewriter::ByName(..) => None,
    };
    files.chain(components).collect()
}

struct Renderer<'a> {
    bundle: &'a Bundle<'a>,
    rewriter: &'a Rewriter<'a>,
}

/// Where the edits to links and names come from.
enum Rewriter<'a> {
    /// pair-cli's rules, which a knowledge base and an older collection keep.
    ByName(Vocabulary<'a>, Places<'a>),
    Followed(Aims<'a>),
}

impl<'a> Renderer<'a> {
    fn render(&self, project_files: &Tree) -> Output {
        let bundle = self.bundle;
        let has_files =
            |target: &&Target| target.mode != Mode::Symlink && !bundle.part.is_source(target);
        let targets: Vec<&Target> = bundle.registry.targets.iter().filter(has_files).collect();
        let role =
            if bundle.registry.behavior == Behavior::Add { Role::Added } else { Role::Managed };
        let render_file = |planned: &PlannedFile<'a>| {
            let mut problems = Vec::new();
            let files = self.render_file(planned, &targets, &mut problems);
            let wanted = |file| Wanted::file(file, role, Some(planned.source.clone()));
            let entries: Vec<_> = targets
                .iter()
                .map(|target| target.path.join(&planned.place))
                .zip(files.into_iter().map(wanted))
                .collect();
            // Once the project has its own copy of an `add` file, `propagation` speaks for that one.
            if entries.first().is_some_and(|(path, _)| project_files.contains_key(path)) {
                problems.retain(Diagnostic::is_error);
            }
            self.attribute(&mut problems, planned, entries.first().map(|(path, _)| path));
            (entries, problems)
        };
        let (entries, problems): (Vec<_>, Vec<_>) =
            bundle.files.par_iter().map(render_file).unzip();
        let reference_warnings = match self.rewriter {
            Rewriter::Followed(aims) => unfollowed::warnings(aims, bundle),
            Rewriter::ByName(..) => Vec::new(),
        };
        let (entries, problems) = (entries.into_iter().flatten(), problems.into_iter().flatten());
        Output {
            reference_warnings,
            ..Output::new(bundle, &targets, entries.collect(), problems.collect())
        }
    }

    /// The file as each of `targets` gets it.
    fn render_file(
        &self,
        planned: &PlannedFile<'a>,
        targets: &[&Target],
        problems: &mut Vec<Diagnostic>,
    ) -> Vec<File> {
        if let Some(skill) = self.bundle.defined_by(planned) {
            let file = &skill.skill_file.file;
            let files = match file.text() {
                Some(_) => self.rewrite(planned, file, targets, problems),
                None => vec![
                    file.edited(
                        frontmatter::name_in_other_encoding(skill).into_iter().collect()
                    );
                    targets.len()
                ],
            };
            problems.extend(frontmatter::problems(
                self.bundle,
                skill,
                files.first().unwrap_or(file),
            ));
            return files;
        }
        if planned.source.is_markdown() && planned.file.text().is_none() {
            problems.extend(not_text(planned.file));
        }
        problems.extend(
            self.bundle.skill_of(planned).and_then(|skill| scripts::stale_name(skill, planned)),
        );
        if !self.bundle.is_single_file() {
            return self.rewrite(planned, planned.file, targets, problems);
        }
        // Markers give each target its own text, so each is a file of its own to the other stages.
        problems.extend(planned.file.text().map(markers::problems).unwrap_or_default());
        let files = for_each_target(targets, problems, |target, problems| {
            self.rewrite(planned, &markers::apply(planned.file, target), &[target], problems)
        });
        files.concat()
    }

    /// Rewrites the frontmatter, the links and the names. Only the links differ between targets.
    fn rewrite(
        &self,
        planned: &PlannedFile<'a>,
        file: &File,
        targets: &[&Target],
        problems: &mut Vec<Diagnostic>,
    ) -> Vec<File> {
        let bundle = self.bundle;
        let is_followed = matches!(self.rewriter, Rewriter::Followed(aims) if !aims.references(planned).is_empty());
        let is_edited =
            planned.source.is_markdown() || (is_followed && !is_script(planned.source, file));
        let Some(text) = is_edited.then(|| file.text()).flatten() else {
            return vec![file.clone(); targets.len()];
        };
        if file.is_too_dense() {
            problems.push(too_dense());
            return vec![file.clone(); targets.len()];
        }
        let mut edits = bundle
            .defined_by(planned)
            .map(|skill| frontmatter::edits(bundle, skill, text))
            .unwrap_or_default();
        let (vocabulary, places) = match self.rewriter {
            Rewriter::ByName(vocabulary, places) => (vocabulary, places),
            Rewriter::Followed(aims) => {
                let command = bundle.defined_by(planned).filter(|it| it.kind == Kind::Command);
                let edited = |target: &&Target| {
                    let rewrites = aims.edits(follow::Origin::new(bundle, planned, target, text));
                    let fields = command.map(|it| frontmatter::command_fields(it, text, &rewrites));
                    let mut all = [rewrites, edits.clone(), Vec::from_iter(fields)].concat();
                    frontmatter_hooks::remove_unless_allowed(bundle, planned, &mut all);
                    file.edited(all)
                };
                return targets.iter().map(edited).collect();
            }
        };
        let found = vocabulary.find(text, Some(bundle.registry));
        let is_worth_parsing = !found.is_empty() || markdown::may_have_links(text);
        let outline = if is_worth_parsing { file.outline() } else { Arc::default() };

        let category =
            bundle.skill_of(planned).map_or(planned.source, |skill| &skill.source).parent();
        let origin = Origin::Source(bundle.registry.has_skills().then_some(&category));
        edits.extend(references::edits(&found, text, &outline, origin, problems));

        for_each_target(targets, problems, |target, problems| {
            let mut all =
                places.edits(Linking { bundle, planned, target }, text, &outline.links, problems);
            all.extend_from_slice(&edits);
            file.edited(all)
        })
    }

    /// Names the file that each problem is in: the source file, where it can be fixed.
    fn attribute(
        &self,
        problems: &mut [Diagnostic],
        planned: &PlannedFile<'_>,
        installed: Option<&RelPath>,
    ) {
        for problem in problems {
            let source = self.bundle.source.id.show(planned.source);
            problem.skill = self.bundle.skill_of(planned).map(|skill| skill.name.clone());
            // A call that leads nowhere hurts where the agent reads it.
            match installed
                .filter(|installed| problem.is(Code::RemovedSkill) && *installed != planned.source)
            {
                Some(installed) => {
                    problem.message += &format!(" (from {source})");
                    problem.path = Some(installed.to_string());
                }
                None => problem.path = Some(source),
            }
        }
    }
}

/// Only the first target's problems are kept, since the others would repeat them.
fn for_each_target<T>(
    targets: &[&Target],
    problems: &mut Vec<Diagnostic>,
    make: impl Fn(&Target, &mut Vec<Diagnostic>) -> T,
) -> Vec<T> {
    let first = targets.first().map(|target| make(target, problems));
    let others = targets.iter().skip(1).map(|target| make(target, &mut Vec::new()));
    first.into_iter().chain(others).collect()
}

fn too_dense() -> Diagnostic {
    let limit = limits::MARKDOWN_MARKS;
    let message = format!(
        "this file exceeds a limit: it has more than {limit} line ends and markup characters"
    );
    Diagnostic::error(Code::Limit, message)
        .help("exclude it, or give it another extension so that it is only copied")
}
