//! `check`: the comparison that `update` would act on, reported and not acted on.

use serde::Serialize;

use super::findings::Describer;
use super::load::Loaded;
use super::{Options, Run};
use crate::config::own;
use crate::diagnostic::{Diagnostic, Error, Result, Severity, any_error};
use crate::plan::{Desired, Role};
use crate::progress::Progress;
use crate::project::Disk;
use crate::reconcile::{Difference, LinkPolicy, Verdict};
use crate::source::UNAVAILABLE;
use crate::tree::RelPath;

/// The result of [`check`](crate::check).
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct CheckReport {
    /// False when a source was not at hand, so that the files were held against the lock alone.
    pub source_checked: bool,
    /// The names of the skills that were checked.
    pub skills: Vec<String>,
    /// How many files and links were checked.
    pub checked: usize,
    /// Each error is drift, and carries the command that mends it.
    pub diagnostics: Vec<Diagnostic>,
    /// The folder that the paths count from.
    #[serde(skip)]
    pub(crate) root: std::path::PathBuf,
}

impl CheckReport {
    /// Whether no drift was found. See also [`CheckReport::source_checked`].
    pub fn is_ok(&self) -> bool {
        !any_error(&self.diagnostics)
    }
}

pub fn check(options: &Options, progress: &dyn Progress) -> Result<CheckReport> {
    let mut run = Run::to_read(options, progress)?;
    run.apply_flags()?;
    let mut report = CheckReport {
        source_checked: true,
        root: run.project.root.clone(),
        ..CheckReport::default()
    };
    let (loaded, mut desired) = match run.load() {
        Ok(loaded) => match run.plan(&loaded)? {
            Ok(desired) => (loaded, desired),
            Err(problems) => {
                return Ok(CheckReport {
                    diagnostics: [run.take_diagnostics(), problems].concat(),
                    ..report
                });
            }
        },
        Err(error) if error.has_code(UNAVAILABLE) && !run.history.committed.is_empty() => {
            report.source_checked = false;
            run.diagnostics.push(source_not_checked(&run, &error));
            (Loaded::empty(run.configs.settings()?), Desired::from_lock(&run.history.committed[0]))
        }
        Err(error) => return Err(error),
    };
    report.diagnostics =
        [run.take_diagnostics(), std::mem::take(&mut desired.diagnostics)].concat();
    if !run.history.journals.is_empty() {
        let warning = Diagnostic::warning(
            "interrupted",
            "an earlier run was stopped before it had finished; the next one finishes its work",
        );
        report.diagnostics.push(warning);
    }
    report.diagnostics.retain(|diagnostic| diagnostic.code != "config-outranks");

    let disk = Disk::new(&run.project, &desired, &run.history)?;
    let mut comparison = run.compare(&loaded, &desired, &disk, LinkPolicy::Accept)?;
    comparison.differences.retain(|difference| is_drift(difference, &run));
    let next = run.next_lock(&loaded, &desired, &comparison)?;
    let describer = Describer { run: &run, loaded: &loaded, next: &next, disk: &disk };

    let has_conflict = comparison.any(Difference::is_conflict);
    let command = options.command(if run.is_installed()? { "update" } else { "install" }, None)
        + &options.unsaved_flags();
    // While there is a conflict, nothing at all is written without `--force`.
    let fix = |is_edited: bool| {
        if has_conflict || is_edited { format!("{command} --force") } else { command.clone() }
    };
    report
        .diagnostics
        .extend(run.lock_findings()?.into_iter().map(|finding| finding.fix(fix(false))));
    report.diagnostics.extend(comparison.differences.iter().map(|difference| {
        describer.finding(difference).fix(fix(difference.verdict == Verdict::Edited))
    }));
    report.diagnostics.extend(describer.leftovers(&comparison));
    report.checked = next.files.len();
    report.skills = next.skills.into_values().map(|skill| skill.name).collect();
    Ok(report)
}

/// The project may delete a file of an `add` registry; only one that it never got is missing.
fn is_drift(difference: &Difference, run: &Run<'_>) -> bool {
    let is_added = difference.wanted.as_ref().is_some_and(|wanted| wanted.role == Role::Added);
    !(is_added
        && difference.verdict == Verdict::Missing
        && (difference.is_claimed || run.history.committed.is_empty()))
}

fn source_not_checked(run: &Run<'_>, error: &Error) -> Diagnostic {
    let is_remote = run
        .history
        .locks()
        .flat_map(|lock| lock.sources.values())
        .any(|locked| locked.pin.is_some());
    let severity = if run.options.strict { Severity::Error } else { Severity::Warning };
    let finding = Diagnostic::new(
        severity,
        "source-not-checked",
        format!("the source was not checked, only the lock: {error}"),
    );
    if run.options.offline && is_remote {
        finding.help("`--fetch` lets `check` use the network")
    } else {
        finding
    }
}

impl Run<'_> {
    fn lock_findings(&self) -> Result<Vec<Diagnostic>> {
        let lock = self.project.show(&RelPath::new(own::LOCK));
        if self.history.has_merge_conflict() {
            return Ok(vec![
                Diagnostic::error("lock-conflict", "the lock has git's merge-conflict markers")
                    .in_file(lock),
            ]);
        }
        // `--source` may name another copy of the same source, which is no change to the config.
        let digests =
            [self.config_digest(&self.configs_as_read)?, self.config_digest(&self.configs)?];
        let is_changed = self
            .history
            .committed
            .iter()
            .any(|lock| lock.config.is_some_and(|digest| !digests.contains(&digest)));
        let finding =
            Diagnostic::error("config-changed", "the config has changed since the last install");
        Ok(is_changed
            .then(|| finding.in_file(self.project.show(&self.configs.path)))
            .into_iter()
            .collect())
    }
}
