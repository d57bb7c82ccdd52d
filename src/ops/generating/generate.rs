//! `generate`: one skill at a time, each written and recorded before the next begins.

use serde::Serialize;

use super::choose::{Basis, Chooser, edited};
use super::repository::Repository;
use super::steps::{Best, Steps};
use super::store::Store;
use super::{Fit, Request, Unsent, checks, no_model, now};
use crate::diagnostic::{Diagnostic, Result, any_error};
use crate::generate::Codebase;
use crate::generate::budget::Material;
use crate::generate::citations::Paths;
use crate::generate::finish::finish;
use crate::generate::gate::Evidence;
use crate::generate::prompts::skill::{Brief, shared_material};
use crate::generate::records::{self, Generation, Score, SkillName};
use crate::model::{Model, is_bad_answer};
use crate::progress::Progress;
use crate::project::{Author, Project};
use crate::text::words::count;
use crate::tree::{Digest, RelPath};

pub struct Wanted {
    /// With none, every proposed skill that is not up to date.
    pub skills: Vec<String>,
    /// Only those that are stale.
    pub stale: bool,
    pub threshold: Score,
}

#[derive(Default, Serialize)]
pub struct GenerateReport {
    pub written: Vec<Written>,
    pub up_to_date: Vec<SkillName>,
    /// What a dry run would write.
    pub planned: Vec<Planned>,
    #[serde(skip)]
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize)]
pub struct Written {
    pub path: RelPath,
    pub fit: Fit,
    #[serde(flatten)]
    pub generation: Generation,
}

#[derive(Serialize)]
pub struct Planned {
    pub skill: SkillName,
    pub files: Vec<RelPath>,
    pub fit: Fit,
    pub would_send: Unsent,
}

pub fn generate(
    request: &Request,
    wanted: &Wanted,
    progress: &dyn Progress,
) -> Result<GenerateReport> {
    let project = Project::locate(request.dir.as_deref(), false)?;
    let repository = Repository::open(&project)?;
    let basis = Basis::read(Store(&project), request)?;
    let author = (!request.dry_run).then(|| Author::begin(&project)).transpose()?;
    let chooser = Chooser { project: &project, repository: &repository, basis: &basis, request };
    let chosen = chooser.choose(wanted)?;
    let (up_to_date, diagnostics) = (chosen.up_to_date, chosen.diagnostics);
    let mut report = GenerateReport { up_to_date, diagnostics, ..GenerateReport::default() };
    if chosen.due.is_empty() {
        return Ok(report);
    }

    let shared = fit_shared(&basis, request.budget)?;
    let selection = request.model.select()?;
    let max_output =
        selection.as_ref().map_or(request.model.max_output(), |chosen| chosen.max_output);
    let read = |path: &RelPath| repository.text(path);
    let codebase = Codebase { files: &basis.analysis.snapshot.files, read: &read };
    let briefs = chosen.due.iter().map(|due| Brief::new(due, shared.clone(), codebase, max_output));
    let Some(author) = &author else {
        report.planned = briefs.map(|brief| Planned::from(&brief)).collect();
        return Ok(report);
    };

    let model = Model::open(&selection.ok_or_else(no_model)?)?;
    let steps = Steps { model: &model, threshold: wanted.threshold, progress };
    let paths = Paths::new(codebase.files.keys());
    let writer = Writer { store: Store(&project), author, basis: &basis, steps, paths };
    for brief in briefs {
        let mut problems = Vec::new();
        let outcome = writer.write(&brief, &mut problems);
        let fatal = match outcome {
            Ok(written) => {
                report.written.extend(written);
                None
            }
            Err(error) if is_bad_answer(&error) => {
                problems.extend(error.diagnostics);
                None
            }
            Err(error) => Some(error),
        };
        let path = brief.proposal.name.skill_file();
        report.diagnostics.extend(problems.into_iter().map(|problem| problem.in_file(&path)));
        if let Some(error) = fatal {
            return Err([report.into_notes(), error.diagnostics].concat().into());
        }
    }
    Ok(report)
}

fn fit_shared(basis: &Basis, budget: usize) -> Result<Material> {
    let material = shared_material(&basis.analysis, &basis.summary, &basis.constitution, budget);
    if material.spent() <= budget {
        return Ok(material);
    }
    let message = format!(
        "the constitution and the summary are sent whole, and take about {} tokens of a budget of {budget}",
        material.spent()
    );
    Err(Diagnostic::error("budget", message).help("raise `--budget`").into())
}

impl GenerateReport {
    /// What is still worth saying when the run cannot go on.
    fn into_notes(mut self) -> Vec<Diagnostic> {
        let finished = |written: Written| {
            Diagnostic::note("finished", "this is written and kept").in_file(written.path)
        };
        self.diagnostics.extend(self.written.into_iter().map(finished));
        self.diagnostics
    }
}

impl From<&Brief<'_>> for Planned {
    fn from(brief: &Brief<'_>) -> Self {
        Self {
            skill: brief.proposal.name.clone(),
            files: brief.material.shown.iter().cloned().collect(),
            fit: Fit::from(&brief.material),
            would_send: brief.write().into(),
        }
    }
}

struct Writer<'a> {
    store: Store<'a>,
    author: &'a Author<'a>,
    basis: &'a Basis,
    steps: Steps<'a>,
    paths: Paths<'a>,
}

impl Writer<'_> {
    /// `None` when one of the `problems` keeps the skill from being written.
    fn write(&self, brief: &Brief<'_>, problems: &mut Vec<Diagnostic>) -> Result<Option<Written>> {
        let (name, path) = (&brief.proposal.name, brief.proposal.name.skill_file());
        let best = self.steps.run(brief, problems)?;
        let (text, evidence) = finish(brief.proposal, &best.draft, &self.paths);
        problems.extend(removal(&evidence));
        let Some(text) = text else {
            problems.push(Diagnostic::error(
                "no-evidence",
                "not written: nothing of the draft is left",
            ));
            return Ok(None);
        };
        problems.extend(checks::check(&path, &text));
        // Someone may have edited the file while the model was writing.
        let lineage = self.store.lineage(name)?;
        problems.extend(lineage.is_edited().then(|| edited(name, &lineage)));
        if any_error(problems) {
            return Ok(None);
        }
        let (score, threshold) = (best.review.score, self.steps.threshold);
        problems.extend((score < threshold).then(|| {
            Diagnostic::warning(
                "low-score",
                format!("it scores {score}, below the threshold of {threshold}"),
            )
            .help(format!("read it before you commit it; `skillctl info {name}` lists its issues"))
        }));

        // The record comes first, since a file without one would count as a person's work.
        let generation = self.record(brief, best, evidence, &text)?;
        let record = records::path(&name.records(), generation.version);
        self.author.write(&record, &records::render(&generation))?;
        self.author.write(&path, &text)?;
        Ok(Some(Written { path, fit: Fit::from(&brief.material), generation }))
    }

    fn record(
        &self,
        brief: &Brief<'_>,
        best: Best,
        evidence: Evidence,
        text: &str,
    ) -> Result<Generation> {
        let analysis = &self.basis.analysis;
        let sources = evidence.files.union(&brief.material.shown);
        let sources =
            sources.filter_map(|path| Some((path.clone(), *analysis.snapshot.files.get(path)?)));
        Ok(Generation {
            version: self.store.next_version(&brief.proposal.name.records())?,
            created: now(),
            proposal: brief.proposal.clone(),
            analysis: analysis.version,
            snapshot: analysis.snapshot.digest(),
            commit: analysis.snapshot.commit.clone(),
            constitution: self.basis.constitution_digest(),
            model: self.steps.model.name.clone(),
            prompt_hash: brief.write().hash(),
            review: best.review,
            rejected_review: best.rejected_review,
            repaired: best.repaired,
            digest: Digest::of_content(text.as_bytes()),
            sources: sources.collect(),
            removed_paths: evidence.removed.into_iter().collect(),
            folders: evidence.folders,
        })
    }
}

fn removal(evidence: &Evidence) -> Option<Diagnostic> {
    let paths: Vec<&str> = evidence.removed.iter().map(String::as_str).collect();
    let message = format!(
        "removed {} not in the snapshot: {}",
        count(paths.len(), "cited path"),
        paths.join(", ")
    );
    (!paths.is_empty()).then(|| Diagnostic::warning("invented-path", message))
}
