//! The audit of what a run is about to write.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde_json::json;

use super::{Options, Run};
use crate::audit;
use crate::config::Settings;
use crate::diagnostic::{Diagnostic, Result};
use crate::plan::Desired;
use crate::project::{Content, Write};
use crate::text::words::count;
use crate::tree::RelPath;

impl Run<'_> {
    /// An error for each finding that stops the run, and one warning for all the others.
    pub(super) fn audit(
        &self,
        settings: &Settings,
        desired: &Desired,
        writes: &[Write],
    ) -> Result<Vec<Diagnostic>> {
        // A copy that stands in for a link has the bytes of the canonical file.
        let planned = |write: &Write| match desired.entries.contains_key(&write.path) {
            true => write.path.clone(),
            false => settings.canonical_path(&write.path),
        };
        let files = writes.iter().filter(|write| matches!(write.content, Some(Content::File(_))));
        let paths: BTreeSet<RelPath> = files.map(planned).collect();
        let findings = paths.par_iter().map(|path| self.audit_file(settings, desired, path));
        let mut findings = findings.collect::<Result<Vec<_>>>()?.concat();

        let mut seen = BTreeSet::new();
        findings.retain(|finding| {
            seen.insert((
                finding.code,
                finding.path.clone(),
                finding.snippet.clone().map(|snippet| snippet.text),
            ))
        });
        let (stopping, others): (Vec<_>, Vec<_>) =
            findings.into_iter().partition(|finding| audit::stops(finding.code));
        Ok(if stopping.is_empty() {
            self.audit_summary(&others).into_iter().collect()
        } else {
            stopping
        })
    }

    /// The findings that are not accepted, under the file's installed path or its path in the source.
    fn audit_file(
        &self,
        settings: &Settings,
        desired: &Desired,
        path: &RelPath,
    ) -> Result<Vec<Diagnostic>> {
        let Some(wanted) = desired.entries.get(path) else { return Ok(Vec::new()) };
        let (Some(file), Some(origin)) = (&wanted.file, &wanted.origin) else {
            return Ok(Vec::new());
        };
        let mut findings = audit::scan(path, file)?;
        findings.retain(|finding| {
            [path, origin].iter().all(|path| settings.acceptance(finding.code, path).is_none())
        });
        for finding in &mut findings {
            let canonical = settings.canonical_path(path);
            finding.path = Some(self.project.show(&canonical));
            finding.help = Some(format!(
                "read `{origin}` in the source; if it is harmless, accept it in {} with \"audit\": {}",
                self.project.show(&self.configs.path),
                json!({ "accept": [{ "rule": finding.code, "path": canonical }] }),
            ));
        }
        Ok(findings)
    }

    fn audit_summary(&self, findings: &[Diagnostic]) -> Option<Diagnostic> {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for finding in findings {
            *counts.entry(finding.code).or_default() += 1;
        }
        let kinds: Vec<String> =
            counts.iter().map(|(rule, count)| format!("{count} {rule}")).collect();
        let Options { dir, global, dry_run, .. } = self.options;
        let project = Options { dir: dir.clone(), global: *global, ..Options::default() };
        let command = match dry_run {
            true => "skillctl audit SOURCE".to_owned(),
            false => project.command("audit", Some("--dir")),
        };
        let message = format!(
            "{} to look at ({}); see `{command}`",
            count(findings.len(), "finding"),
            kinds.join(", ")
        );
        (!findings.is_empty()).then(|| Diagnostic::warning("audit", message))
    }
}
