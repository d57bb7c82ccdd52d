//! What a run of `generate` starts from, and which skills it writes. Every refusal is here, before
//! any call.

use std::collections::BTreeSet;

use super::freshness::{Checker, Verdict};
use super::inventory::own_skills;
use super::repository::Repository;
use super::store::{Lineage, Store};
use super::{Request, Wanted};
use crate::diagnostic::{Diagnostic, Result};
use crate::generate::Files;
use crate::generate::records::{self, Analysis, Proposal, SkillName};
use crate::project::Project;
use crate::text::words::{count, suggest};
use crate::tree::{Digest, RelPath};

/// The newest analysis that a model took part in, and the constitution as it is now.
pub struct Basis {
    pub analysis: Analysis,
    pub summary: String,
    pub proposals: Vec<Proposal>,
    pub constitution: String,
}

#[derive(Default)]
pub struct Chosen {
    pub due: Vec<Proposal>,
    pub up_to_date: Vec<SkillName>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Basis {
    pub fn read(store: Store<'_>, request: &Request) -> Result<Self> {
        let missing =
            |code, message: &str| Diagnostic::error(code, message).fix(request.command("analyze"));
        let mut analysis = store.analysis(|analysis| analysis.reading.is_some())?;
        let reading = analysis.as_mut().and_then(|analysis| analysis.reading.take());
        let constitution = store.constitution()?;
        let mut problems = Vec::new();
        if store.next_version(&RelPath::new(records::ANALYSES))? == 1 {
            problems.push(missing("no-snapshot", "this project has no snapshot yet"));
        } else if reading.is_none() {
            problems
                .push(missing("no-summary", "the analysis has only facts; no model has read it"));
        }
        match constitution.as_deref().map(str::trim) {
            None => problems.push(missing("no-constitution", "this project has no constitution")),
            Some("") => problems.push(
                Diagnostic::error("no-constitution", "the constitution is empty")
                    .in_file(records::CONSTITUTION)
                    .help(
                        "write the project's rules in it, or delete it and run `skillctl analyze`",
                    ),
            ),
            Some(_) => {}
        }
        match (analysis, reading, constitution) {
            (Some(analysis), Some(reading), Some(constitution)) if problems.is_empty() => {
                Ok(Self {
                    analysis,
                    summary: reading.summary,
                    proposals: reading.proposals,
                    constitution,
                })
            }
            _ => Err(problems.into()),
        }
    }

    pub fn constitution_digest(&self) -> Digest {
        Digest::of_content(self.constitution.as_bytes())
    }
}

pub struct Chooser<'a> {
    pub project: &'a Project,
    pub repository: &'a Repository<'a>,
    pub basis: &'a Basis,
    pub request: &'a Request,
}

impl Chooser<'_> {
    pub fn choose(&self, wanted: &Wanted) -> Result<Chosen> {
        let store = Store(self.project);
        let checker = Checker::new(self.project, self.repository);
        let skills = own_skills(self.project, self.repository)?;
        let mut chosen = Chosen::default();
        for proposal in self.candidates(wanted)? {
            let (name, lineage) = (&proposal.name, store.lineage(&proposal.name)?);
            let is_due = match skills.iter().find(|skill| skill.file == name.skill_file()) {
                Some(skill) if wanted.stale => checker.check(skill)?.verdict == Verdict::Stale,
                None if wanted.stale => continue,
                _ => !wanted.skills.is_empty() || !self.is_up_to_date(&lineage),
            };
            match (is_due, lineage.is_edited()) {
                (true, true) => chosen.diagnostics.push(edited(name, &lineage)),
                (true, false) => chosen.due.push(proposal),
                (false, _) => chosen.up_to_date.push(proposal.name),
            }
        }
        if !chosen.due.is_empty() || wanted.skills.is_empty() && !wanted.stale {
            match self.outdated_analysis() {
                Some(outdated) if wanted.stale => return Err(outdated.into()),
                Some(outdated) => chosen.diagnostics.push(Diagnostic {
                    severity: crate::diagnostic::Severity::Warning,
                    ..outdated
                }),
                None => {}
            }
        }
        Ok(chosen)
    }

    /// A skill that the newest analysis no longer proposes can still be renewed, from its record.
    fn candidates(&self, wanted: &Wanted) -> Result<Vec<Proposal>> {
        let (store, mut all) = (Store(self.project), self.basis.proposals.clone());
        if wanted.skills.is_empty() && !wanted.stale {
            return Ok(all);
        }
        for name in store.generated()? {
            if !all.iter().any(|proposal| proposal.name == name) {
                all.extend(store.lineage(&name)?.generations.pop().map(|last| last.proposal));
            }
        }
        let skills = own_skills(self.project, self.repository)?;
        let is_called = |proposal: &Proposal, name: &str| {
            let mut own = skills.iter().filter(|skill| skill.file == proposal.name.skill_file());
            proposal.name.as_str() == name || own.any(|skill| skill.is_called(name))
        };
        let unknown =
            wanted.skills.iter().filter(|name| !all.iter().any(|known| is_called(known, name)));
        let unknown: Vec<Diagnostic> = unknown
            .map(|name| {
                Diagnostic::error(
                    "unknown-skill",
                    format!("the analysis proposes no skill `{name}`"),
                )
                .help(suggest(name, all.iter().map(|proposal| proposal.name.as_str())))
            })
            .collect();
        if !wanted.skills.is_empty() {
            all.retain(|proposal| wanted.skills.iter().any(|name| is_called(proposal, name)));
        }
        if unknown.is_empty() { Ok(all) } else { Err(unknown.into()) }
    }

    /// So a run that was interrupted goes on where it stopped.
    fn is_up_to_date(&self, lineage: &Lineage) -> bool {
        lineage.current().is_some_and(|generation| {
            generation.snapshot == self.basis.analysis.snapshot.digest()
                && generation.constitution == self.basis.constitution_digest()
        })
    }

    fn outdated_analysis(&self) -> Option<Diagnostic> {
        let Analysis { version, snapshot, .. } = &self.basis.analysis;
        let differing = differing(&snapshot.files, &self.repository.snapshot().0.files);
        let message = format!(
            "analysis {version} is out of date: {} changed, such as {}",
            count(differing.len(), "file"),
            differing.first()?
        );
        Some(Diagnostic::error("outdated-analysis", message).fix(self.request.command("analyze")))
    }
}

fn differing(then: &Files, now: &Files) -> BTreeSet<RelPath> {
    then.keys()
        .chain(now.keys())
        .filter(|path| then.get(*path) != now.get(*path))
        .cloned()
        .collect()
}

pub fn edited(name: &SkillName, lineage: &Lineage) -> Diagnostic {
    let how = if lineage.generations.is_empty() { "written" } else { "edited" };
    Diagnostic::error("edited", format!("this was {how} by hand, so it is left as it is"))
        .in_file(name.skill_file())
        .help("to have it generated, move the file away; rules that should last belong in the constitution")
}
