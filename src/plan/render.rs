//! One pass over each source file: stages 2 to 4 find their edits, and these are spliced once.

use rayon::prelude::*;

use super::bundle::{Bundle, NamedSkill, Placed};
use super::fan_out::Output;
use super::links::{Linking, Places};
use super::references::{self, Catalog, Origin};
use super::{Inputs, Role, Wanted, frontmatter, markers};
use crate::config::{Behavior, Mode, Target};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::skill::not_text;
use crate::text::references::is_name_char;
use crate::text::{Lines, markdown};
use crate::tree::{File, RelPath, is_text};

const SCRIPT_EXTENSIONS: [&str; 12] =
    ["sh", "bash", "zsh", "ps1", "py", "rb", "pl", "js", "mjs", "cjs", "ts", "php"];

pub struct Renderer<'a> {
    pub bundle: &'a Bundle<'a>,
    pub catalog: &'a Catalog<'a>,
    pub places: &'a Places<'a>,
}

impl<'a> Renderer<'a> {
    pub fn render(&self, inputs: Inputs<'_>) -> Output {
        let bundle = self.bundle;
        // A target that is the source itself is never written.
        let is_source = |target: &Target| {
            inputs.kb_is_project
                && bundle.collection.is_none()
                && target.path == bundle.registry.source
        };
        let targets: Vec<&Target> = bundle
            .registry
            .targets
            .iter()
            .filter(|target| target.mode != Mode::Symlink && !is_source(target))
            .collect();
        let role =
            if bundle.registry.behavior == Behavior::Add { Role::Added } else { Role::Managed };
        let render_file = |placed: &Placed<'a>| {
            let mut problems = Vec::new();
            let files = self.render_file(placed, &targets, &mut problems);
            let wanted = |file| Wanted::file(file, role, Some(placed.source.clone()));
            let entries: Vec<_> = targets
                .iter()
                .map(|target| target.path.join(&placed.place))
                .zip(files.into_iter().map(wanted))
                .collect();
            // Once the project has its own copy of an `add` file, stage 6 speaks for that one.
            if entries.first().is_some_and(|(path, _)| inputs.project_files.contains_key(path)) {
                problems.retain(Diagnostic::is_error);
            }
            self.attribute(&mut problems, placed, entries.first().map(|(path, _)| path));
            (entries, problems)
        };
        let (entries, problems): (Vec<_>, Vec<_>) =
            bundle.files.par_iter().map(render_file).unzip();
        Output::new(
            bundle,
            &targets,
            entries.into_iter().flatten().collect(),
            problems.into_iter().flatten().collect(),
        )
    }

    /// The file as each of `targets` gets it.
    fn render_file(
        &self,
        placed: &Placed<'a>,
        targets: &[&Target],
        problems: &mut Vec<Diagnostic>,
    ) -> Vec<File> {
        let skill = placed.skill.map(|index| &self.bundle.skills[index]);
        if let Some(skill) = skill.filter(|skill| skill.skill_path == *placed.source) {
            let files = self.rewrite(placed, &skill.skill_file.file, targets, problems);
            problems.extend(
                files
                    .first()
                    .into_iter()
                    .flat_map(|installed| frontmatter::problems(self.bundle, skill, installed)),
            );
            return files;
        }
        if placed.source.is_markdown() && placed.file.text().is_none() {
            problems.extend(not_text(placed.file));
        }
        problems.extend(skill.and_then(|skill| stale_name_in_script(skill, placed)));
        if !self.bundle.is_single_file() {
            return self.rewrite(placed, placed.file, targets, problems);
        }
        // Markers give each target its own text, so each is a file of its own to the other stages.
        problems.extend(placed.file.text().map(markers::problems).unwrap_or_default());
        let for_target = |(index, target): (usize, &&Target)| {
            let (file, mut repeated) = (markers::apply(placed.file, target), Vec::new());
            self.rewrite(
                placed,
                &file,
                &[target],
                if index == 0 { problems } else { &mut repeated },
            )
        };
        targets.iter().enumerate().flat_map(for_target).collect()
    }

    fn rewrite(
        &self,
        placed: &Placed<'a>,
        file: &File,
        targets: &[&Target],
        problems: &mut Vec<Diagnostic>,
    ) -> Vec<File> {
        let Some(text) = placed.source.is_markdown().then(|| file.text()).flatten() else {
            let skill = placed
                .skill
                .map(|index| &self.bundle.skills[index])
                .filter(|skill| skill.skill_path == *placed.source);
            return vec![
                file.edited(
                    skill.and_then(frontmatter::name_in_other_encoding).into_iter().collect()
                );
                targets.len()
            ];
        };
        let skill = placed.skill.map(|index| &self.bundle.skills[index]);
        if markdown::is_too_dense(text) {
            let message = format!(
                "this file is past a limit: it has more than {} line ends and markup characters",
                limits::MARKDOWN_MARKS
            );
            problems.push(
                Diagnostic::error("limit", message)
                    .help("exclude it, or give it another extension so that it is only copied"),
            );
            return vec![file.clone(); targets.len()];
        }
        let found = self
            .catalog
            .find(text, self.bundle.collection.is_none().then_some(self.bundle.registry));
        let outline = if found.is_empty() && !markdown::may_have_links(text) {
            Default::default()
        } else {
            markdown::outline(text)
        };

        let mut edits = skill
            .filter(|skill| skill.skill_path == *placed.source)
            .map_or_else(Vec::new, |skill| frontmatter::edits(skill, text));
        let category = skill.map_or(placed.source, |skill| &skill.source).parent();
        let origin = Origin::Source(self.bundle.registry.has_skills().then_some(&category));
        edits.extend(references::edits(&found, text, &outline, origin, problems));

        let for_target = |(index, target): (usize, &&Target)| {
            let mut repeated = Vec::new();
            let linking = Linking { bundle: self.bundle, placed, target };
            let mut all = self.places.edits(
                linking,
                text,
                &outline.links,
                if index == 0 { problems } else { &mut repeated },
            );
            all.extend_from_slice(&edits);
            file.edited(all)
        };
        targets.iter().enumerate().map(for_target).collect()
    }

    /// Names the file that each problem is in: the source file, where it can be mended.
    fn attribute(
        &self,
        problems: &mut [Diagnostic],
        placed: &Placed<'_>,
        installed: Option<&RelPath>,
    ) {
        for problem in problems {
            let source = self.bundle.show(placed.source);
            problem.skill = placed.skill.map(|index| self.bundle.skills[index].name.clone());
            // A call that leads nowhere hurts where the agent reads it.
            match installed.filter(|installed| {
                problem.code == references::REMOVED_SKILL && *installed != placed.source
            }) {
                Some(installed) => {
                    problem.message += &format!(" (from {source})");
                    problem.path = Some(installed.to_string());
                }
                None => problem.path = Some(source),
            }
        }
    }
}

/// Scripts are never edited, so one that tests for its skill's short name would stop working.
fn stale_name_in_script(skill: &NamedSkill, placed: &Placed<'_>) -> Option<Diagnostic> {
    let is_script = placed.file.executable
        || SCRIPT_EXTENSIONS.iter().any(|extension| placed.source.has_extension(extension));
    if !is_script || placed.source.is_markdown() || skill.name == skill.short {
        return None;
    }
    let text = placed.file.text().filter(|text| is_text(text.as_bytes()))?;
    let stands_alone = |(at, name): &(usize, &str)| {
        let (before, after) = (&text[..*at], &text[at + name.len()..]);
        let is_quoted = ['"', '\''].iter().any(|quote| {
            before.trim_end_matches('/').ends_with(*quote) && after.starts_with(*quote)
        });
        let is_named = ["skills/", "= ", "=", "name: "].iter().any(|lead| before.ends_with(lead));
        is_quoted || (is_named && !after.starts_with(|c| is_name_char(c) || c == '.' || c == '('))
    };
    let (at, name) = text.match_indices(&skill.short).find(stands_alone)?;
    let message = format!(
        "this script mentions `{name}`, which is installed as `{}`; scripts are never edited",
        skill.name
    );
    let warning =
        Diagnostic::warning("stale-name", message).at_span(&Lines::new(text), at..at + name.len());
    Some(warning.help("if it means the skill, take the name from the script's own folder"))
}
