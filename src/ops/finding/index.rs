//! `index`: bringing the entries of some folders up to date, and leaving all others alone.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use rayon::prelude::*;
use serde::Serialize;

use super::index_file;
use super::skill_doc::{SkillDoc, as_warnings};
use super::walk::{Place, skills_below};
use crate::agents::{self, Scope};
use crate::diagnostic::{Diagnostic, IoContext, Result};
use crate::progress::Progress;
use crate::search::Enrichment;
use crate::search::index::{Entry, Index, Revision};
use crate::skill::SKILL_FILE;
use crate::text::words::{count, shell_quote};
use crate::{limits, paths};

/// Proposes better fields for a skill, given its name, description and body.
pub type Enricher<'a> = &'a dyn Fn(&str, &str, &str) -> Result<Enrichment>;

/// After this many failures in a row, the enricher is not asked again in this run.
const FAILURES_IN_A_ROW: usize = 3;

#[derive(Default)]
pub struct IndexRequest {
    /// None stands for `~/.ai/skills` and every agent's user-level folders.
    pub folders: Vec<PathBuf>,
    pub output: Option<PathBuf>,
    /// Describe every skill of these folders anew.
    pub full: bool,
}

#[derive(Default, Serialize)]
pub struct IndexReport {
    pub output: String,
    pub added: Vec<String>,
    pub modified: Vec<String>,
    pub removed: Vec<String>,
    pub total: usize,
    /// How many entries each category has.
    pub categories: BTreeMap<String, usize>,
    /// Nothing was written.
    pub up_to_date: bool,
    pub diagnostics: Vec<Diagnostic>,
}

struct Found {
    place: Place,
    name: String,
    doc: SkillDoc,
    revision: Revision,
}

/// The `enricher` is asked only about skills that are new or have other content.
pub fn index(
    request: &IndexRequest,
    enricher: Option<Enricher<'_>>,
    progress: &dyn Progress,
) -> Result<IndexReport> {
    let output = index_file::locate(request.output.as_deref())?;
    let mut report = IndexReport { output: output.display().to_string(), ..IndexReport::default() };
    let old = read_old(&output, request, &mut report.diagnostics)?;
    let existed = old.is_some();
    let mut index = old.unwrap_or_default();
    let folders = folders(request, &index)?;
    let found = find(&folders, &mut report.diagnostics);
    let known = claim_entries(&mut index, &found, &folders, &mut report)?;

    let mut stale = Vec::new();
    for (skill, known) in found.iter().zip(known) {
        let Some(at) = known else {
            report.added.push(skill.name.clone());
            stale.push((skill, index.entries.len()));
            index.entries.push(Entry::default());
            continue;
        };
        let entry = &mut index.entries[at];
        let is_due = request.full || (enricher.is_some() && entry.awaits_enrichment());
        if entry.is_current(skill.revision) && !is_due {
            continue;
        }
        report.modified.push(skill.name.clone());
        if request.full {
            *entry = Entry::default();
        }
        if is_due || !entry.has_content(skill.revision) {
            stale.push((skill, at));
        } else {
            entry.set_file(&skill.place.path, skill.revision);
        }
    }
    let proposals =
        propose(stale.iter().map(|(skill, _)| *skill), enricher, progress, &mut report.diagnostics);
    describe(&mut index, stale, proposals);

    report.total = index.entries.len();
    for category in index.entries.iter().flat_map(|entry| entry.list("categories")) {
        *report.categories.entry(category.to_owned()).or_default() += 1;
    }
    report.up_to_date = existed
        && [&report.added, &report.modified, &report.removed].iter().all(|names| names.is_empty());
    if !report.up_to_date {
        let now = format!("{:.0}", jiff::Timestamp::now());
        index_file::write_atomically(&output, index.to_json(&now).as_bytes())?;
    }
    Ok(report)
}

/// A file that is no index is replaced only by `--full`, which keeps a copy.
fn read_old(
    output: &Path,
    request: &IndexRequest,
    notes: &mut Vec<Diagnostic>,
) -> Result<Option<Index>> {
    match index_file::read(output) {
        Err(error) if error.has_code("io") => Err(error),
        Err(_) if request.full => {
            let names = (1..).map(|number| output.with_added_extension(format!("bak{number}")));
            let backup =
                names.take(usize::from(u16::MAX)).find(|name| !name.exists()).unwrap_or_default();
            std::fs::copy(output, &backup).cannot("write", &backup)?;
            let message = format!("this was not a valid index; a copy is at {}", backup.display());
            notes.push(Diagnostic::note("backed-up", message).in_file(output.display()));
            Ok(None)
        }
        Err(error) => {
            let quoted = |path: &Path| format!(" {}", shell_quote(&path.to_string_lossy()));
            let folders: String = request.folders.iter().map(|folder| quoted(folder)).collect();
            let command = format!("skillctl index{folders} --full --output{}", quoted(output));
            Err(error
                .diagnostics
                .into_iter()
                .map(|problem| problem.fix(&command))
                .collect::<Vec<_>>()
                .into())
        }
        read => read,
    }
}

/// By their real paths. One that is gone is accepted while it has entries to remove.
fn folders(request: &IndexRequest, index: &Index) -> Result<Vec<PathBuf>> {
    let current = paths::current_folder()?;
    if request.folders.is_empty() {
        let home = paths::home()?;
        let locations = agents::all().iter().flat_map(|agent| agent.folders(Scope::User));
        let user_level =
            locations.filter_map(|folder| folder.resolve(&home, &current, paths::variable));
        let user_level = user_level.map(|folder| paths::physical(&current.join(folder)));
        let all: indexmap::IndexSet<PathBuf> =
            [index_file::default_skills_folder()?].into_iter().chain(user_level).collect();
        return Ok(all.into_iter().collect());
    }
    let folders: Vec<PathBuf> =
        request.folders.iter().map(|folder| paths::physical(&current.join(folder))).collect();
    let has_entries = |folder: &Path| {
        index.entries.iter().filter_map(Entry::folder).any(|own| own.starts_with(folder))
    };
    let missing: Vec<Diagnostic> =
        (folders.iter().filter(|folder| !folder.is_dir() && !has_entries(folder)))
            .map(|folder| {
                Diagnostic::error("no-folder", format!("there is no folder {}", folder.display()))
            })
            .collect();
    if missing.is_empty() { Ok(folders) } else { Err(missing.into()) }
}

fn find(folders: &[PathBuf], warnings: &mut Vec<Diagnostic>) -> Vec<Found> {
    let mut places = Vec::new();
    for top in folders.iter().map(|folder| Place::folder(folder)) {
        places.extend(Some(top.clone()).filter(Place::is_skill));
        places.extend(skills_below(&top, limits::FOLDER_DEPTH, warnings));
    }
    let mut seen = HashSet::new();
    places.retain(|place| seen.insert(place.real.clone()));
    let read = |place: Place| -> Result<Found> {
        let file = place.path.join(SKILL_FILE);
        let doc = SkillDoc::read(&file)?;
        let modified =
            file.metadata().and_then(|metadata| metadata.modified()).cannot("read", &file)?;
        let mtime = modified.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs());
        Ok(Found {
            name: place.name(),
            revision: Revision { mtime, digest: doc.parsed.file.digest() },
            place,
            doc,
        })
    };
    let read: Vec<Result<Found>> = places.into_par_iter().map(read).collect();
    let found: Vec<Found> = read
        .into_iter()
        .filter_map(|found| found.map_err(|error| warnings.extend(as_warnings(error))).ok())
        .collect();
    warnings.extend(
        found.iter().filter_map(|skill| skill.doc.yaml_problem(&skill.place.path.join(SKILL_FILE))),
    );
    found
}

/// Removes the entries of `folders` whose skills are gone, and gives the entry of each found skill.
fn claim_entries(
    index: &mut Index,
    found: &[Found],
    folders: &[PathBuf],
    report: &mut IndexReport,
) -> Result<Vec<Option<usize>>> {
    let default_folder = index_file::default_skills_folder()?;
    let by_real: HashMap<&Path, usize> =
        found.iter().enumerate().map(|(at, skill)| (skill.place.real.as_path(), at)).collect();
    let mut known = vec![None; found.len()];
    for entry in std::mem::take(&mut index.entries) {
        let folder = index_file::folder_of(&entry, &default_folder);
        let is_free = |at: &usize| known[*at].is_none();
        let by_name = || {
            let is_meant = |at: &usize| {
                found[*at].name == entry.name()
                    && found[*at].place.path.starts_with(&default_folder)
            };
            (0..found.len()).filter(|_| entry.folder().is_none()).filter(is_meant).find(is_free)
        };
        match by_real
            .get(paths::physical(&folder).as_path())
            .copied()
            .filter(is_free)
            .or_else(by_name)
        {
            Some(skill) => known[skill] = Some(index.entries.len()),
            None if folders.iter().any(|top| folder.starts_with(top))
                && !is_unreadable(&folder) =>
            {
                report.removed.push(entry.name().to_owned());
                continue;
            }
            None => {}
        }
        index.entries.push(entry);
    }
    Ok(known)
}

/// A skill that cannot be read just now is not gone.
fn is_unreadable(folder: &Path) -> bool {
    let opened = std::fs::metadata(folder.join(SKILL_FILE)).and_then(|file| match file.is_file() {
        true => std::fs::File::open(folder.join(SKILL_FILE)).map(drop),
        false => Ok(()),
    });
    opened.is_err_and(|cause| cause.kind() == std::io::ErrorKind::PermissionDenied)
}

/// What the enricher says of each skill. `None` where it failed.
fn propose<'a>(
    skills: impl Iterator<Item = &'a Found>,
    enricher: Option<Enricher<'_>>,
    progress: &dyn Progress,
    problems: &mut Vec<Diagnostic>,
) -> Vec<Option<Enrichment>> {
    let Some(enricher) = enricher else {
        return skills.map(|_| Some(Enrichment::default())).collect();
    };
    let mut failures = 0;
    let mut ask = |skill: &Found| {
        if failures == FAILURES_IN_A_ROW {
            return None;
        }
        progress.step(&format!("Enriching {}", skill.name));
        let answer = enricher(&skill.name, &skill.doc.description, skill.doc.body());
        failures = if answer.is_ok() { 0 } else { failures + 1 };
        let file = skill.place.path.join(SKILL_FILE);
        answer
            .map_err(|error| {
                problems.extend(as_warnings(error).map(|problem| problem.in_file(file.display())))
            })
            .ok()
    };
    let proposals: Vec<_> = skills.map(&mut ask).collect();
    let failed = proposals.iter().filter(|proposal| proposal.is_none()).count();
    if failed > 0 {
        let message =
            format!("{} indexed from the text alone, without the model", count(failed, "skill"));
        problems.push(
            Diagnostic::error("not-enriched", message)
                .help("the same command asks again for just those"),
        );
    }
    proposals
}

fn describe(index: &mut Index, stale: Vec<(&Found, usize)>, proposals: Vec<Option<Enrichment>>) {
    let describe = |((skill, at), proposal): ((&Found, usize), Option<Enrichment>)| {
        let (mut entry, has_failed) = (index.entries[at].clone(), proposal.is_none());
        entry.describe(skill.doc.as_text(&skill.name), proposal.unwrap_or_default());
        entry.set_file(&skill.place.path, skill.revision);
        if has_failed {
            entry.set_awaits_enrichment();
        }
        (at, entry)
    };
    let described: Vec<(usize, Entry)> =
        stale.into_par_iter().zip(proposals).map(describe).collect();
    for (at, entry) in described {
        index.entries[at] = entry;
    }
}
