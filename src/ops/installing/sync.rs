//! `install` and `update`: making the disk equal to the plan. Only `update` moves pins.

use serde_json::json;

use super::findings::Describer;
use super::load::Loaded;
use super::writes::own_file_write;
use super::{OnConflict, Options, Report, Run, Status, report, takeover};
use crate::agents::Scope;
use crate::config::{KB, Setting, own};
use crate::diagnostic::{Diagnostic, Result, any_error};
use crate::lock::Lock;
use crate::plan::Desired;
use crate::progress::Progress;
use crate::project::{self, Commit, Disk, Write};
use crate::reconcile::{Comparison, Difference, LinkPolicy, Verdict};
use crate::tree::{File, RelPath};

pub fn install(options: &Options, progress: &dyn Progress) -> Result<Report> {
    let mut run = Run::to_write(options, progress)?;
    run.apply_flags()?;
    finish(run, Some("install"))
}

pub fn update(options: &Options, progress: &dyn Progress) -> Result<Report> {
    let mut run = Run::to_write(options, progress)?;
    run.moves_pins = true;
    if !run.is_installed()? {
        let error = Diagnostic::error(
            "not-installed",
            format!("nothing is installed in {}", run.project.root.display()),
        );
        return Err(error.fix(options.command("install", None) + &options.unsaved_flags()).into());
    }
    run.apply_flags()?;
    finish(run, Some("update"))
}

/// Everything after the config is settled. `command` is what to run again with `--force`.
pub(super) fn finish(run: Run<'_>, command: Option<&str>) -> Result<Report> {
    finish_with(run, command, |_, _| Ok(()))
}

/// [`finish`], with a step that may claim files once the plan is known.
pub(super) fn finish_with(
    mut run: Run<'_>,
    command: Option<&str>,
    claim: impl FnOnce(&mut Run<'_>, &Desired) -> Result<()>,
) -> Result<Report> {
    let loaded = run.load()?;
    match run.plan(&loaded)? {
        Ok(desired) => {
            claim(&mut run, &desired)?;
            settle(run, loaded, desired, command)
        }
        Err(problems) => Ok(stopped(run.options, [run.take_diagnostics(), problems].concat())),
    }
}

fn stopped(options: &Options, diagnostics: Vec<Diagnostic>) -> Report {
    Report { status: Status::Stopped, dry_run: options.dry_run, diagnostics, ..Report::default() }
}

fn needs_a_person(difference: &Difference) -> bool {
    matches!(difference.verdict, Verdict::Edited | Verdict::Conflict)
}

fn settle(
    mut run: Run<'_>,
    mut loaded: Loaded,
    mut desired: Desired,
    command: Option<&str>,
) -> Result<Report> {
    let options = run.options;
    let project = run.project.clone();
    let disk = Disk::new(&project, &desired, &run.history)?;
    let mut comparison = run.compare_to_write(&mut loaded, &desired, &disk)?;
    let lock = run.next_lock(&loaded, &desired, &comparison)?;
    let mut diagnostics =
        [run.take_diagnostics(), std::mem::take(&mut desired.diagnostics)].concat();
    let describer = Describer { run: &run, loaded: &loaded, next: &lock, disk: &disk };

    let mut left_alone = Vec::new();
    if options.on_conflict != OnConflict::Force {
        left_alone
            .extend(comparison.differences.extract_if(.., |difference| needs_a_person(difference)));
    }
    let has_conflict = left_alone.iter().any(Difference::is_conflict);
    let changes_lock = !matches!(&run.history.committed[..], [committed] if *committed == lock);
    diagnostics.extend(run.refusals(&describer, &left_alone, command, has_conflict));
    if options.locked && changes_lock {
        diagnostics.push(run.lock_would_change(&lock));
    }
    if has_conflict || (options.locked && changes_lock) {
        return Ok(stopped(options, diagnostics));
    }
    diagnostics.extend(describer.leftovers(&comparison));
    if comparison.replaces_placeholders {
        let warning = Diagnostic::warning(
            "links-as-copies",
            "git checked links out as text files here (`core.symlinks` is false), so they become copies",
        );
        diagnostics
            .push(warning.help("do not commit those copies; `git checkout` brings the links back"));
    }

    let mut writes: Vec<Write> = std::mem::take(&mut comparison.differences)
        .into_iter()
        .map(|difference| run.write_for(difference))
        .collect();
    let audited = run.audit(&loaded.settings, &desired, &writes)?;
    let is_unsafe = any_error(&audited);
    diagnostics.extend(audited);
    if is_unsafe {
        return Ok(stopped(options, diagnostics));
    }
    if project.scope == Scope::Project
        && (lock.sources.contains_key(KB) || run.history.source(KB).is_some())
        && !loaded.settings.keeps(&RelPath::new(own::LLMS_TXT))
    {
        writes.extend(run.llms_txt_write(&writes, &disk)?);
    }
    writes.shrink_to_fit();
    let mut report = run.report(&loaded, desired, &lock, &writes, &disk);
    report.diagnostics = diagnostics;
    if !writes.is_empty() || changes_lock || !run.configs.saved.is_empty() {
        report.status = Status::Changed;
    }
    if !options.dry_run {
        report.backup = run
            .commit(&disk, lock, changes_lock, &writes, &comparison)?
            .map(|folder| project.show(&folder));
    }
    debug_assert_eq!(any_error(&report.diagnostics), !left_alone.is_empty());
    Ok(report)
}

impl Run<'_> {
    pub(super) fn is_installed(&self) -> Result<bool> {
        let settings = self.configs.settings()?;
        let has_source = self.options.source.is_some()
            || self.has_kb(&settings)
            || !settings.collections.is_empty();
        let prefix = self.options.prefix.as_deref().unwrap_or(settings.skills().prefix.as_str());
        // A repository can commit its installed skills and nothing else.
        let has_skills = || {
            let installed = self
                .project
                .files(&settings.skills().canonical().path, crate::skill::is_skill_file)
                .unwrap_or_default();
            installed.keys().any(|path| path.parent().name().starts_with(prefix))
        };
        Ok(!self.history.is_empty()
            || takeover::is_due(&self.project, &self.history)
            || (has_source && has_skills()))
    }

    /// Compares again after `--keep` has had its say, and if links turn out to be impossible here.
    fn compare_to_write(
        &mut self,
        loaded: &mut Loaded,
        desired: &Desired,
        disk: &Disk<'_>,
    ) -> Result<Comparison> {
        let Options { copy, dry_run, on_conflict, .. } = *self.options;
        let links = if copy || cfg!(windows) { LinkPolicy::Copy } else { LinkPolicy::Link };
        let mut comparison = self.compare(loaded, desired, disk, links)?;
        if on_conflict == OnConflict::Keep && comparison.differences.iter().any(needs_a_person) {
            loaded.settings.keep.extend(
                comparison
                    .differences
                    .into_iter()
                    .filter(needs_a_person)
                    .map(|difference| difference.path),
            );
            self.configs.set(&Setting::new(&["keep"], json!(loaded.settings.keep)))?;
            comparison = self.compare(loaded, desired, disk, links)?;
        }
        let will_write = !dry_run
            && (on_conflict == OnConflict::Force
                || !comparison.differences.iter().any(Difference::is_conflict));
        if will_write
            && comparison.differences.iter().any(Difference::wants_link)
            && !self.guard.can_link()
        {
            self.diagnostics.push(Diagnostic::note(
                "links-as-copies",
                "links cannot be made here, so the other agents' folders get copies",
            ));
            return self.compare(loaded, desired, disk, LinkPolicy::Copy);
        }
        Ok(comparison)
    }

    /// One error for each file that is left alone; the last carries the command.
    fn refusals(
        &self,
        describer: &Describer<'_>,
        left_alone: &[Difference],
        command: Option<&str>,
        is_stopped: bool,
    ) -> Vec<Diagnostic> {
        let mut errors: Vec<Diagnostic> =
            left_alone.iter().map(|difference| describer.finding(difference)).collect();
        let unsaved = if is_stopped || self.options.dry_run {
            self.options.unsaved_flags()
        } else {
            String::new()
        };
        let command = command.or((!is_stopped).then_some("install"));
        if let Some(last) = errors.last_mut() {
            last.fix = command
                .map(|command| format!("{}{unsaved} --force", self.options.command(command, None)));
        }
        errors
    }

    fn lock_would_change(&self, next: &Lock) -> Diagnostic {
        let cause = match &self.history.committed[..] {
            [] => "there is none",
            [old] if old.config != next.config => "the config has changed",
            [_] => "the source has changed",
            _ => "it has merge-conflict markers",
        };
        let error = Diagnostic::error(
            "lock-outdated",
            format!("`--locked` forbids writing the lock, but {cause}"),
        );
        error
            .in_file(self.project.show(&RelPath::new(own::LOCK)))
            .fix(self.options.command("install", None) + &self.options.unsaved_flags())
    }

    fn report(
        &self,
        loaded: &Loaded,
        desired: Desired,
        lock: &Lock,
        writes: &[Write],
        disk: &Disk<'_>,
    ) -> Report {
        let rewrites =
            if self.options.list_rewrites { report::rewrites(&desired) } else { Vec::new() };
        drop(desired);
        let targets = loaded
            .settings
            .skills()
            .targets
            .iter()
            .filter(|target| lock.targets.contains(&target.path));
        Report {
            dry_run: self.options.dry_run,
            skills: lock.skills.values().map(|skill| skill.name.clone()).collect(),
            changes: writes.iter().map(|write| self.change_for(write, disk)).collect(),
            skill_changes: report::skill_changes(
                &self.history,
                lock,
                writes.iter().map(|write| &write.path),
            ),
            sources: report::source_states(&self.history, lock),
            skill_targets: targets.map(|target| self.project.show(&target.path)).collect(),
            config: self.project.show(&self.configs.path),
            saved: self.configs.saved.clone(),
            rewrites,
            ..Report::default()
        }
    }

    /// Writes nothing at all when there is nothing to do. Returns the backup folder.
    fn commit(
        &mut self,
        disk: &Disk<'_>,
        lock: Lock,
        changes_lock: bool,
        writes: &[Write],
        comparison: &Comparison,
    ) -> Result<Option<RelPath>> {
        let config = self
            .configs
            .changed_bytes()
            .map(|bytes| own_file_write(&self.configs.path, Some(File::new(bytes, false)), disk))
            .transpose()?;
        let record = self.next_record(&lock, comparison);
        let is_record_stale =
            self.history.record.as_ref().is_some_and(|old| old != record.as_ref().unwrap_or(&lock));
        let was_interrupted = !self.history.journals.is_empty() || self.history.inherited.is_some();
        if writes.is_empty()
            && config.is_none()
            && !changes_lock
            && !is_record_stale
            && !was_interrupted
        {
            return Ok(None);
        }
        // Each lock is dropped once it is text, since writing needs the memory.
        let inherited = std::mem::take(&mut self.history).inherited;
        let as_file = |lock: Lock| File::new(lock.render(), false);
        let lock_file = as_file(lock);
        let commit = Commit {
            record: Some(record.map_or_else(|| lock_file.clone(), as_file)),
            inherited: inherited.map(as_file),
            config,
            writes,
            vacated: &comparison.vacated,
            lock: changes_lock
                .then(|| own_file_write(&RelPath::new(own::LOCK), Some(lock_file), disk))
                .transpose()?,
        };
        project::apply(disk, &self.guard, &commit)
    }
}
