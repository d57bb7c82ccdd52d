//! A run that goes ahead: its report, and its one transaction.

use super::load::Loaded;
use super::writes::own_file_write;
use super::{Report, Run, Status, report};
use crate::config::own;
use crate::diagnostic::Result;
use crate::lock::Lock;
use crate::paths;
use crate::plan::Desired;
use crate::project::{self, Changes, Disk, Write};
use crate::reconcile::Comparison;
use crate::tree::{File, RelPath};

pub struct Outcome<'a> {
    pub lock: Lock,
    pub writes: &'a [Write],
    /// Its differences have become the writes.
    pub comparison: Comparison,
}

impl Run<'_> {
    fn changes_anything(&self, Outcome { lock, writes, .. }: &Outcome) -> bool {
        !writes.is_empty() || !self.history.is_committed(lock) || !self.configs.saved.is_empty()
    }

    fn project_elsewhere(&self) -> Option<String> {
        let root = self.project.source_base()?;
        Some(paths::spell_relative(root, &paths::current_folder().ok()?)).filter(|way| way != ".")
    }

    /// Without its changes and backups. Takes the sources and the plan, to free their memory.
    pub(super) fn report(&mut self, outcome: &Outcome, loaded: Loaded, desired: Desired) -> Report {
        let Outcome { lock, writes, .. } = outcome;
        let rewrites = self.options.list_rewrites.then(|| report::rewrites(&desired));
        let targets = loaded.settings.skills().targets.iter().map(|target| &target.path);
        let targets = targets.filter(|target| lock.targets.contains(target));
        let skill_targets = targets.map(|target| self.project.show(target)).collect();
        drop((loaded, desired));

        let written = writes.iter().map(|write| &write.path);
        Report {
            status: if self.changes_anything(outcome) {
                Status::Changed
            } else {
                Status::Unchanged
            },
            dry_run: self.options.dry_run,
            skills: lock.skills.values().map(|skill| skill.name.clone()).collect(),
            skill_changes: report::skill_changes(&self.history, lock, written),
            changes: Vec::new(),
            backup: None,
            project: self.project_elsewhere(),
            diagnostics: self.take_diagnostics(),
            sources: report::source_states(&self.history, lock),
            skill_targets,
            config: Some(self.project.show(&self.configs.path)),
            saved: self.configs.saved.clone(),
            rewrites: rewrites.unwrap_or_default(),
        }
    }

    /// Writes nothing at all when there is nothing to do. Returns the backup folder.
    pub(super) fn commit(mut self, outcome: Outcome, disk: &Disk<'_>) -> Result<Option<RelPath>> {
        let record = self.next_record(&outcome.lock, &outcome.comparison);
        let next_record = record.as_ref().unwrap_or(&outcome.lock);
        let is_record_stale = self.history.record.as_ref().is_some_and(|old| old != next_record);
        let is_unfinished = !self.history.journals.is_empty() || self.history.inherited.is_some();
        if !self.changes_anything(&outcome) && !is_record_stale && !is_unfinished {
            return Ok(None);
        }

        let changes_lock = !self.history.is_committed(&outcome.lock);
        let inherited = self.history.inherited.take();
        drop(self.history);
        let as_file = |lock: Lock| File::new(lock.render(), false);
        let (lock, lock_path) = (as_file(outcome.lock), RelPath::new(own::LOCK));
        let config = self.configs.changed_bytes().map(|bytes| File::new(bytes, false));
        let write = |path, file| own_file_write(path, Some(file), disk);
        let changes = Changes {
            record: Some(record.map_or_else(|| lock.clone(), as_file)),
            inherited: inherited.map(as_file),
            config: config.map(|config| write(&self.configs.path, config)).transpose()?,
            writes: outcome.writes,
            vacated: &outcome.comparison.vacated,
            lock: changes_lock.then(|| write(&lock_path, lock)).transpose()?,
        };
        project::apply(disk, &self.guard, changes)
    }
}
