//! `validate`: reading a source or a project, planning its install, and reporting every problem.

use std::path::PathBuf;

use globset::{Glob, GlobSet};
use serde::Serialize;

use super::fix;
use super::read::Contents;
use super::subject::{self, Request, Subject};
use crate::agents::Scope;
use crate::config::{
    Collection, Document, KB, Prefix, Registry, SKILLS_REGISTRY, Setting, Settings,
};
use crate::diagnostic::{Diagnostic, Error, Result, Severity};
use crate::lock::History;
use crate::plan::{self, Desired, LoadedCollection};
use crate::progress::Progress;
use crate::text::words::suggest;
use crate::tree::Tree;
use crate::validate::{self, Layout};

/// The collection that a plain repository is planned as. The planner puts it before each path.
const COLLECTION: &str = "source";

/// How to validate. The default is what `skillctl validate` does without flags.
#[derive(Clone, Default)]
pub struct Checks {
    /// Warnings fail too, and keys outside the specification are reported.
    pub strict: bool,
    /// Make the mechanical repairs first.
    pub fix: bool,
    /// The prefix to plan with, in place of the config's.
    pub prefix: Option<String>,
    pub ignore_config: bool,
    pub skip_registries: Vec<String>,
    /// Added to the config's `link_validation.optional_link_patterns`.
    pub optional_links: Vec<String>,
}

#[derive(Default, Serialize)]
pub struct ValidateReport {
    /// `None` when the config is too faulty to tell.
    pub layout: Option<Layout>,
    pub skills: usize,
    pub files: usize,
    pub strict: bool,
    /// The files that `--fix` changed.
    pub fixed: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
    /// The folder that the paths count from, if it is on this machine.
    #[serde(skip)]
    pub root: Option<PathBuf>,
}

impl ValidateReport {
    pub fn is_ok(&self) -> bool {
        let failing = if self.strict { Severity::Warning } else { Severity::Error };
        self.diagnostics.iter().all(|problem| problem.severity < failing)
    }
}

#[derive(Serialize)]
pub struct ConfigReport {
    /// `None` when the config is invalid.
    pub registries: Option<usize>,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn validate_config(request: &Request, progress: &dyn Progress) -> Result<ConfigReport> {
    Ok(match Subject::open(request, progress)?.settings(request.config.as_deref(), None) {
        Ok((settings, diagnostics)) => {
            ConfigReport { registries: Some(settings.registries.len()), diagnostics }
        }
        Err(error) => ConfigReport { registries: None, diagnostics: as_findings(error)? },
    })
}

pub fn validate(
    request: &Request,
    checks: &Checks,
    progress: &dyn Progress,
) -> Result<ValidateReport> {
    let subject = Subject::open(request, progress)?;
    let mut report =
        ValidateReport { strict: checks.strict, root: subject.root(), ..ValidateReport::default() };
    let flags = checks.as_config()?;
    let resolved = match checks.ignore_config {
        true => subject::resolve(&[&flags]),
        false => subject.settings(request.config.as_deref(), Some(flags)),
    };
    let (mut settings, warnings) = match resolved {
        Ok(resolved) => resolved,
        Err(error) => return Ok(ValidateReport { diagnostics: as_findings(error)?, ..report }),
    };
    skip_registries(&mut settings, &checks.skip_registries)?;
    let layout = subject.layout(&settings, request.side)?;
    let mut contents = subject.read(layout, &settings)?;
    if contents.files.is_empty() {
        return Err(subject.has_nothing());
    }
    if checks.fix {
        report.fixed = fix::apply(&subject, &contents)?;
        contents = subject.read(layout, &settings)?;
    }
    let mut problems = problems(&subject, layout, &settings, &contents, checks)?;
    fix::offer(&subject, &contents, request, &mut problems)?;
    report.diagnostics = [without_source_name(warnings, KB), contents.warnings, problems].concat();
    Ok(ValidateReport {
        layout: Some(layout),
        skills: contents.skills.len(),
        files: contents.files.len(),
        ..report
    })
}

impl Checks {
    fn as_config(&self) -> Result<Document> {
        let mut flags = Document::empty("--prefix");
        if let Some(prefix) = &self.prefix {
            Prefix::parse(prefix).map_err(|cause| Diagnostic::error("invalid-prefix", cause))?;
            flags.set(&Setting::of_registry(SKILLS_REGISTRY, "prefix", prefix.as_str()))?;
        }
        Ok(flags)
    }
}

/// A faulty config is a finding. One that cannot be read keeps the command from running.
fn as_findings(error: Error) -> Result<Vec<Diagnostic>> {
    if error.has_code("io") { Err(error) } else { Ok(without_source_name(error.diagnostics, KB)) }
}

/// Only one source is looked at, so its name before each path says nothing.
fn without_source_name(mut problems: Vec<Diagnostic>, name: &str) -> Vec<Diagnostic> {
    for path in problems.iter_mut().filter_map(|problem| problem.path.as_mut()) {
        if let Some(rest) = path.strip_prefix(name).and_then(|rest| rest.strip_prefix(':')) {
            *path = rest.to_owned();
        }
    }
    problems
}

fn skip_registries(settings: &mut Settings, names: &[String]) -> Result<()> {
    if let Some(name) = names.iter().find(|name| settings.registry(name).is_none()) {
        let known = settings.registries.iter().map(|registry| registry.name.as_str());
        let error =
            Diagnostic::error("unknown-registry", format!("no registry is called `{name}`"));
        return Err(error.help(suggest(name, known)).into());
    }
    settings.skipped.extend_from_slice(names);
    Ok(())
}

fn problems(
    subject: &Subject,
    layout: Layout,
    settings: &Settings,
    contents: &Contents,
    checks: &Checks,
) -> Result<Vec<Diagnostic>> {
    let planned = match layout {
        Layout::KnowledgeBase => Some(plan(settings, &contents.files, &[])),
        Layout::Skills => {
            Some(plan(settings, &Tree::new(), &[as_collection(contents, settings, checks)]))
        }
        Layout::Installed => None,
    };
    let (desired, mut planned) = match planned {
        Some(Ok(mut desired)) => {
            let problems = std::mem::take(&mut desired.diagnostics);
            (Some(desired), problems)
        }
        Some(Err(problems)) => (None, problems),
        None => (None, Vec::new()),
    };
    // The planner's commands are for those who install the source, not for its author.
    planned.iter_mut().for_each(|problem| problem.fix = None);
    let inputs = validate::Inputs {
        layout,
        settings,
        files: &contents.files,
        skills: &contents.skills,
        root_name: subject.root_name(),
        exists: &|path| subject.source.has(path).unwrap_or(false),
        optional_links: &globs(settings.optional_links.iter().chain(&checks.optional_links))?,
        installs_in_place: subject.is_own_kb(settings),
        desired: desired.as_ref(),
        strict: checks.strict,
    };
    let mut problems = validate::problems(&inputs, without_source_name(planned, COLLECTION));
    if let (Some(project), Layout::Installed) = (&subject.project, layout) {
        let linked = contents.skills.values().filter(|path| project.path(path).is_symlink());
        problems.extend(linked.map(|path| {
            let warning = Diagnostic::warning(
                "linked-skill-file",
                "this file is a link, so Codex skips the skill",
            );
            warning.in_file(path).help("link the whole folder instead")
        }));
    }
    Ok(problems)
}

/// What a fresh project would get from the knowledge base `kb` and the `collections`.
pub(super) fn plan(
    settings: &Settings,
    kb: &Tree,
    collections: &[LoadedCollection],
) -> Result<Desired, Vec<Diagnostic>> {
    let registries: Vec<Registry> = settings.active().cloned().collect();
    plan::plan(plan::Inputs {
        settings,
        registries: &registries,
        kb,
        kb_is_project: false,
        collections,
        project_files: &Tree::new(),
        history: &History::default(),
        scope: Scope::Project,
    })
}

/// As `add` takes it: with no prefix, unless one is asked for.
fn as_collection(contents: &Contents, settings: &Settings, checks: &Checks) -> LoadedCollection {
    let prefix =
        checks.prefix.as_ref().map(|_| settings.skills().prefix.clone()).unwrap_or_default();
    LoadedCollection {
        name: COLLECTION.to_owned(),
        config: Collection { prefix, ..Collection::default() },
        tree: contents.files.clone(),
        selected: contents.found.clone(),
        unselected: Vec::new(),
        plugins: Vec::new(),
        add_command: String::new(),
        is_new: true,
    }
}

fn globs<'a>(patterns: impl Iterator<Item = &'a String>) -> Result<GlobSet> {
    let globs: Result<Vec<Glob>, _> = patterns.map(|pattern| Glob::new(pattern.trim())).collect();
    globs.and_then(GlobSet::new).map_err(|cause| {
        Diagnostic::error("invalid-config", format!("optional link patterns: {cause}")).into()
    })
}
