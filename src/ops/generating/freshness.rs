//! `freshness`: whether the files that a skill draws on are still as they were when it was written.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::inventory::{OwnSkill, own_skills, unknown};
use super::repository::Repository;
use super::store::Store;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::generate::citations::{Paths, Target};
use crate::generate::records::Generation;
use crate::limits;
use crate::project::Project;
use crate::text::{Lines, encoding};
use crate::tree::RelPath;

/// How many files one message names.
const NAMED: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Fresh,
    Stale,
    Unchecked,
}

#[derive(Serialize)]
pub struct Freshness {
    pub name: String,
    pub path: RelPath,
    pub verdict: Verdict,
    /// Whether it is just as `generate` wrote it.
    pub generated: bool,
    #[serde(flatten)]
    pub drift: Drift,
    /// Why it cannot be checked.
    pub reason: Option<&'static str>,
    /// Where it first cites a file that has changed or gone.
    #[serde(skip)]
    line: usize,
}

#[derive(Default, Serialize)]
pub struct Drift {
    /// How many files it draws on.
    pub sources: usize,
    pub changed: Vec<RelPath>,
    pub gone: Vec<RelPath>,
}

#[derive(Serialize)]
pub struct FreshnessReport {
    #[serde(skip)]
    pub root: PathBuf,
    pub skills: Vec<Freshness>,
    #[serde(skip)]
    pub diagnostics: Vec<Diagnostic>,
}

/// Of the skills called `names`, or of all. Only when `strict` is an unchecked one an error.
pub fn freshness(dir: Option<&Path>, names: &[String], strict: bool) -> Result<FreshnessReport> {
    let project = Project::locate(dir, false)?;
    let repository = Repository::open(&project)?;
    let mut own = own_skills(&project, &repository)?;
    let missing = names.iter().filter(|name| !own.iter().any(|skill| skill.is_called(name)));
    let missing: Vec<_> =
        missing.map(|name| unknown(name, own.iter().map(OwnSkill::name))).collect();
    if !missing.is_empty() {
        return Err(missing.into());
    }
    own.retain(|skill| names.is_empty() || names.iter().any(|name| skill.is_called(name)));

    let checker = Checker::new(&project, &repository);
    let skills = own.iter().map(|skill| checker.check(skill)).collect::<Result<Vec<_>>>()?;
    let diagnostics = skills.iter().filter_map(|skill| skill.finding(dir, strict)).collect();
    Ok(FreshnessReport { root: project.root.clone(), skills, diagnostics })
}

pub struct Checker<'a> {
    project: &'a Project,
    repository: &'a Repository<'a>,
    /// The project's files as they are now.
    listed: OnceCell<BTreeSet<RelPath>>,
}

impl<'a> Checker<'a> {
    pub fn new(project: &'a Project, repository: &'a Repository<'a>) -> Self {
        Self { project, repository, listed: OnceCell::new() }
    }

    /// A generated skill that was edited is the team's, so committing an edit renews it. Its
    /// record serves only where git has no answer.
    pub fn check(&self, skill: &OwnSkill) -> Result<Freshness> {
        let lineage =
            skill.record_name().map(|name| Store(self.project).lineage(&name)).transpose()?;
        let current = lineage.as_ref().and_then(|lineage| lineage.current());
        let last = lineage.as_ref().and_then(|lineage| lineage.generations.last());
        let bytes = self.project.read(&skill.file, limits::MARKDOWN_BYTES)?.unwrap_or_default();
        let text =
            encoding::decode(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into());
        let outcome = match current {
            Some(generation) => Ok(self.by_record(generation)),
            None => (self.by_git(skill, &text, last))
                .or_else(|reason| last.map(|last| self.by_record(last)).ok_or(reason)),
        };
        let (verdict, reason) = match &outcome {
            Err(reason) => (Verdict::Unchecked, Some(*reason)),
            Ok(drift) if !drift.changed.is_empty() || !drift.gone.is_empty() => {
                (Verdict::Stale, None)
            }
            Ok(Drift { sources: 0, .. }) => {
                (Verdict::Unchecked, Some("it cites no file of the project"))
            }
            Ok(_) => (Verdict::Fresh, None),
        };
        let drift = outcome.unwrap_or_default();
        let cited =
            drift.changed.iter().chain(&drift.gone).filter_map(|path| text.find(path.as_str()));
        Ok(Freshness {
            name: skill.name().to_owned(),
            path: skill.file.clone(),
            verdict,
            generated: current.is_some(),
            line: Lines::new(&text).number(cited.min().unwrap_or(0)),
            drift,
            reason,
        })
    }

    fn by_record(&self, Generation { sources, folders, .. }: &Generation) -> Drift {
        let differs = |path: &RelPath| self.repository.digest(path).as_ref() != sources.get(path);
        self.drift(sources.keys().collect(), folders, differs)
    }

    /// `last` is its last generation, if it had one.
    fn by_git(
        &self,
        skill: &OwnSkill,
        text: &str,
        last: Option<&Generation>,
    ) -> Result<Drift, &'static str> {
        const NO_HISTORY: &str = "git has no history of it";
        let git = &self.repository.git;
        let commit = git.last_commit(&skill.file).ok_or(NO_HISTORY)?;
        if commit.is_cut_off {
            return Err("this is a shallow clone, without the commit that last changed it");
        }
        let then = git.files_at(&commit.id).ok_or(NO_HISTORY)?;
        let paths = Paths::new(then.union(self.listed.get_or_init(|| self.repository.list())));
        let own_folder = skill.file.parent();
        let (mut files, mut folders) = (BTreeSet::new(), BTreeSet::new());
        for citation in paths.cited_in(text, &own_folder) {
            match citation.target {
                // Other skills and its own files are not the code that it describes.
                Target::File(path) | Target::Folder(path)
                    if path.is_within(own_folder.parent()) => {}
                Target::File(path) => drop(files.insert(path)),
                Target::Folder(path) => drop(folders.insert(path)),
                Target::Several | Target::Missing => {}
            }
        }
        files.extend(
            last.iter()
                .flat_map(|last| last.sources.keys())
                .filter(|path| then.contains(*path))
                .cloned(),
        );
        let names: Vec<&str> = files.iter().map(RelPath::as_str).collect();
        let changed = if files.is_empty() {
            Some(BTreeSet::new())
        } else {
            git.changed_since(&commit.id, &names)
        };
        let changed = changed.ok_or(NO_HISTORY)?;
        Ok(self.drift(files.iter().collect(), &folders, |path| {
            changed.contains(path) || !then.contains(path)
        }))
    }

    /// A folder counts only when it is gone, since something in it changes all the time.
    fn drift(
        &self,
        files: Vec<&RelPath>,
        folders: &BTreeSet<RelPath>,
        differs: impl Fn(&RelPath) -> bool,
    ) -> Drift {
        let sources = files.len();
        let (there, gone): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|path| self.project.has(path));
        let gone_folders = folders.iter().filter(|folder| !self.project.has(folder));
        Drift {
            sources,
            changed: there.into_iter().filter(|path| differs(path)).cloned().collect(),
            gone: gone.into_iter().chain(gone_folders).cloned().collect(),
        }
    }
}

impl Freshness {
    fn finding(&self, dir: Option<&Path>, strict: bool) -> Option<Diagnostic> {
        let finding = match (self.verdict, self.reason) {
            (Verdict::Stale, _) => {
                let lists = [("changed", &self.drift.changed), ("gone", &self.drift.gone)];
                let lists = lists.into_iter().filter(|(_, paths)| !paths.is_empty());
                let lists: Vec<_> =
                    lists.map(|(how, paths)| format!("{how}: {}", list(paths))).collect();
                let help = match self.generated {
                    true => format!(
                        "renew it with `{}` and then `{}`",
                        super::command("analyze", dir),
                        super::command("generate --stale", dir)
                    ),
                    false => "bring it up to date with those files, and commit it".to_owned(),
                };
                Diagnostic::error("stale", lists.join("; ")).at_line(self.line).help(help)
            }
            (_, reason) => {
                let severity = if strict { Severity::Error } else { Severity::Warning };
                let finding = Diagnostic::new(
                    severity,
                    "unchecked",
                    format!("cannot be checked: {}", reason?),
                );
                if reason?.contains("shallow") {
                    finding.fix("git fetch --unshallow")
                } else {
                    finding
                }
            }
        };
        Some(Diagnostic { skill: Some(self.name.clone()), ..finding.in_file(&self.path) })
    }
}

fn list(paths: &[RelPath]) -> String {
    let more = (paths.len() > NAMED).then(|| format!("and {} more", paths.len() - NAMED));
    paths.iter().take(NAMED).map(ToString::to_string).chain(more).collect::<Vec<_>>().join(", ")
}
