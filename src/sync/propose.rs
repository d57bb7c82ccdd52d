//! The steps that every installing command shares: edit the config, resolve, plan and compare.

use std::collections::BTreeMap;

use super::patches::PatchPlan;
use super::plan_cache::{Evidence, PlanCache};
use super::proposal::{OrProblems, Proposal, Request};
use super::{compare, next_lock};
use crate::agents::PluginAgent;
use crate::config::ConfigEdit;
use crate::diagnostic::{Code, Diagnostic, Fix, Result, Severity};
use crate::lock::{History, Lock, LockedSource};
use crate::migrate::pair_cli::Takeover;
use crate::plan::{self, Desired};
use crate::project::Disk;
use crate::reconcile::Claims;
use crate::resolve::knowledge_base::starter_edit;
use crate::resolve::{Fetcher, PinPolicy, Resolved, Resolver};
use crate::workspace::{EditedConfig, Workspace};

const REPEATED_WARNINGS: usize = 3;

/// Always plans, so the proposal has the content of every file.
pub fn propose<'w>(fetcher: &Fetcher<'w>, request: &Request) -> Result<OrProblems<Proposal<'w>>> {
    let (config, resolver) = begin(fetcher, request)?;
    plan_and_compare(fetcher, request, config, &resolver.finish()?)
}

/// Like [`propose`], but skips planning if nothing has changed since a run that had nothing to do.
pub fn propose_or_recall<'w>(
    fetcher: &Fetcher<'w>,
    request: &Request,
    evidence: Evidence,
) -> Result<OrProblems<Proposal<'w>>> {
    let (config, resolver) = begin(fetcher, request)?;
    let is_plain = config.changed_bytes().is_none()
        && request.patches.is_empty()
        && request.inherited.is_none()
        && !request.verbose;
    let Some(cache) = is_plain.then(|| PlanCache::open(fetcher, &resolver, evidence)).flatten()
    else {
        return plan_and_compare(fetcher, request, config, &resolver.finish()?);
    };
    if let Some(hit) = cache.look_up(fetcher, &resolver.resolved.settings) {
        let plan = Plan {
            config: config.clone(),
            history: fetcher.workspace.history.clone(),
            desired: Desired::of_lock(cache.lock),
            sources: cache.lock.sources.clone(),
            patches: PatchPlan::default(),
            unchanged: hit.is_untouched.then_some(cache.lock),
        };
        let proposal = compare_with_disk(fetcher, request, &resolver.resolved, plan)?;
        if proposal.changes_nothing() {
            let diagnostics = cache.confirm(fetcher, hit);
            return Ok(Ok(Proposal { diagnostics, ..proposal }));
        }
    }
    let resolved = resolver.finish()?;
    let proposed = plan_and_compare(fetcher, request, config, &resolved)?;
    Ok(proposed.inspect(|proposal| {
        cache.store(fetcher, proposal, &resolved.folders);
    }))
}

fn edits(workspace: &Workspace, request: &Request) -> Vec<ConfigEdit> {
    request.edits.iter().cloned().chain(starter_edit(workspace, &request.edits)).collect()
}

fn begin<'f>(fetcher: &'f Fetcher<'f>, request: &Request) -> Result<(EditedConfig, Resolver<'f>)> {
    let (workspace, edits) = (fetcher.workspace, edits(fetcher.workspace, request));
    let config = EditedConfig::new(&workspace.config, &edits)?;
    let patches = request.patches.applied_to(&workspace.patches);
    let resolver = Resolver::begin(fetcher, &config, &edits, &patches, request.if_unavailable)?;
    Ok((config, resolver))
}

/// What the project should be like, before it is compared with the disk.
struct Plan<'w> {
    config: EditedConfig,
    history: History,
    desired: Desired,
    sources: BTreeMap<String, LockedSource>,
    patches: PatchPlan,
    /// The lock whose files are known to be unchanged on disk.
    unchanged: Option<&'w Lock>,
}

fn plan_and_compare<'w>(
    fetcher: &Fetcher<'w>,
    request: &Request,
    mut config: EditedConfig,
    resolved: &Resolved,
) -> Result<OrProblems<Proposal<'w>>> {
    let workspace = fetcher.workspace;
    let mut patches = PatchPlan::new(workspace, &request.patches, resolved.patched.clone());
    if workspace.link.is_some() {
        patches.leave_files_alone();
    }
    let mut diagnostics = resolved.diagnostics.clone();
    if let Some(agents) = &resolved.found_agents {
        diagnostics.push(found_agents_note(agents));
        let edits = [edits(workspace, request), vec![ConfigEdit::SetAgents(agents.clone())]];
        config = EditedConfig::new(&workspace.config, &edits.concat())?;
    }
    diagnostics
        .retain(|it| request.verbose || !it.is(Code::KbConfig) || it.severity > Severity::Note);
    let history = workspace.history.with_inherited(request.inherited.clone());
    let history = request.patches.with_saved_edits(history);
    let (desired, history) = match plan_and_take_over(workspace, resolved, history)? {
        Ok(planned) => planned,
        Err(problems) => return Ok(Err([diagnostics, problems].concat())),
    };
    diagnostics.extend_from_slice(&desired.diagnostics);
    diagnostics.extend(patches.warnings(workspace, &resolved.settings));

    let sources = resolved.sources.iter().map(|it| (it.id.name().to_owned(), it.locked.clone()));
    let sources = sources.collect();
    let plan = Plan { config, history, desired, sources, patches, unchanged: None };
    let proposal = compare_with_disk(fetcher, request, resolved, plan)?;
    let is_repeat = proposal.history.is_committed(&proposal.lock) && !request.verbose;
    diagnostics.extend(resolved.notes.iter().filter(|_| !is_repeat).cloned());
    let were_shown = proposal.history.has_same_skills(&proposal.lock) && !request.verbose;
    diagnostics.extend(reference_warnings(&proposal.desired.reference_warnings, were_shown));
    Ok(Ok(Proposal { diagnostics, ..proposal }))
}

/// The proposal has no diagnostics yet.
fn compare_with_disk<'w>(
    fetcher: &Fetcher<'w>,
    request: &Request,
    resolved: &Resolved,
    Plan { config, history, desired, sources, patches, unchanged }: Plan<'w>,
) -> Result<Proposal<'w>> {
    let (workspace, settings) = (fetcher.workspace, &resolved.settings);
    let disk = Disk::new(&workspace.project, &desired, &history)?.trusting(unchanged);
    let claims = Claims::new(&history, &[settings, &workspace.settings], workspace.project.scope);
    let mut comparison = compare::compare(resolved, &desired, &claims, &disk, request.links)?;
    compare::find_edits_of_older_versions(&mut comparison, workspace);
    patches.correct(&mut comparison, &history);
    let is_update = fetcher.options.pins != PinPolicy::Locked;
    let lock = Lock {
        config: Some(next_lock::config_digest(workspace, &config.settings)?),
        sources,
        patches: patches.locked(&history, settings),
        ..next_lock::files(settings, &desired, &comparison, &history, &disk, is_update)
    };
    Ok(Proposal {
        record: next_lock::record(&lock, &comparison, &claims, &workspace.project),
        workspace,
        config,
        settings: settings.clone(),
        history,
        desired,
        disk,
        comparison,
        patches,
        lock,
        unavailable: resolved.unavailable.clone(),
        is_own_source: resolved.own_source.is_some(),
        diagnostics: Vec::new(),
    })
}

fn found_agents_note(ids: &[String]) -> Diagnostic {
    let names: Vec<_> =
        ids.iter().filter_map(|id| PluginAgent::with_id(id)).map(PluginAgent::name).collect();
    let message = format!(
        "no agent was chosen, so subagents, commands, hooks and MCP servers are installed for {}",
        names.join(", ")
    );
    Diagnostic::note(Code::PluginAgents, message).help("pass `--agent ID` to choose other agents")
}

/// The run that installed these skills has shown each warning, so a later one only counts them.
fn reference_warnings(warnings: &[Diagnostic], were_shown: bool) -> Vec<Diagnostic> {
    if !were_shown || warnings.len() <= REPEATED_WARNINGS {
        return warnings.to_vec();
    }
    let message = format!("{} references may not work; `-v` lists them", warnings.len());
    vec![Diagnostic::warning(Code::BrokenReferences, message)]
}

/// Plans the project. If pair-cli installed it, also adds pair-cli's files to the history.
fn plan_and_take_over(
    workspace: &Workspace,
    resolved: &Resolved,
    history: History,
) -> Result<OrProblems<(Desired, History)>> {
    let takeover =
        workspace.is_from_pair_cli().then(|| Takeover::begin(workspace, resolved)).transpose()?;
    let history = history.with_inherited(takeover.as_ref().map(|takeover| takeover.names.clone()));
    let mut desired = match plan::plan(resolved.inputs(&history)) {
        Ok(desired) => desired,
        // Input that exceeds a limit always gives exit code 2, whichever stage notices it.
        Err(problems) if problems.iter().any(|it: &Diagnostic| it.is(Code::Limit)) => {
            return Err(problems.into());
        }
        Err(mut problems) => {
            problems.iter_mut().for_each(|it| withdraw_wrong_removal(it, &history));
            return Ok(Err(problems));
        }
    };
    if let Some(lock) = history.committed.first() {
        resolved.unavailable.iter().for_each(|(id, _)| desired.take_from_lock(lock, id));
    }
    let Some(takeover) = takeover else { return Ok(Ok((desired, history))) };
    let disk = Disk::new(&workspace.project, &desired, &history)?;
    let (inherited, notes) = takeover.claim_files(&desired, &disk)?;
    desired.diagnostics.splice(..0, notes);
    Ok(Ok((desired, history.with_inherited(Some(inherited)))))
}

/// `remove` fixes a name collision only if the installed skill with that name is the inherited one.
fn withdraw_wrong_removal(problem: &mut Diagnostic, history: &History) {
    let Some(Fix::Remove(name)) = &problem.remedy else { return };
    let mut skills = history.latest().flat_map(|lock| lock.skills.values());
    let is_inherited = skills.any(|it| it.name == *name && it.source().name_in_kb().is_some());
    if problem.is(Code::NameCollision) && !is_inherited {
        problem.remedy = None;
    }
}
