//! A source must not lie where skillctl writes, or a run would feed on its own output.

use std::path::{Path, PathBuf};

use super::Run;
use super::load::Loaded;
use crate::config::{Registry, SKILLS_SOURCE, own};
use crate::diagnostic::{Diagnostic, Result};
use crate::paths::physical;
use crate::source::{Source, Spec};
use crate::tree::RelPath;

impl Run<'_> {
    /// Each place that is written, and where it really is.
    fn written_places(&self, loaded: &Loaded) -> Vec<(RelPath, PathBuf)> {
        let mut places = Vec::new();
        for registry in loaded.registries.iter().chain([loaded.settings.skills()]) {
            let stays_in_place = |path: &RelPath| {
                loaded.kb_is_project && *path == registry.source && !registry.has_skills()
            };
            let targets = registry.targets.iter().filter(|target| !stays_in_place(&target.path));
            places.extend(targets.flat_map(|target| registry.parts(&target.path)));
        }
        places
            .into_iter()
            .map(|place| (place.clone(), physical(&self.project.path(&place))))
            .collect()
    }

    pub(super) fn refuse_kb_in_target(&self, source: &Source, loaded: &Loaded) -> Result<()> {
        let places = self.written_places(loaded);
        refuse_inside(&physical(&self.project.path(&RelPath::new(SKILLS_SOURCE))), &places)?;
        let Spec::Local(root) = &source.spec else { return Ok(()) };
        refuse_inside(root, &places)?;
        for registry in &loaded.registries {
            let folder = physical(&registry.source.under(root));
            // CLAUDE.md may be a link to the AGENTS.md that it is made from.
            if !folder.is_file() {
                registry
                    .parts(&registry.source)
                    .iter()
                    .try_for_each(|part| refuse_inside(&physical(&part.under(root)), &places))?;
                refuse_around(registry, &folder, &places)?;
            }
        }
        Ok(())
    }

    /// Refuses a collection inside a target, and gives the targets that lie inside it instead.
    pub(super) fn targets_in_collection(
        &self,
        source: &Source,
        base: &RelPath,
        loaded: &Loaded,
    ) -> Result<Vec<RelPath>> {
        let Spec::Local(root) = &source.spec else { return Ok(Vec::new()) };
        let mut places = self.written_places(loaded);
        refuse_inside(&physical(&base.under(root)), &places)?;
        places.push((RelPath::root(), self.project.path(&RelPath::new(own::STATE))));
        Ok(places
            .iter()
            .filter_map(|(_, place)| RelPath::from_native(place.strip_prefix(root).ok()?))
            .collect())
    }
}

fn refusal(message: String) -> Result<()> {
    Err(Diagnostic::error("source-in-target", message)
        .help("move the source, or change the target")
        .into())
}

fn refuse_inside(source: &Path, places: &[(RelPath, PathBuf)]) -> Result<()> {
    match places.iter().find(|(_, place)| source.starts_with(place)) {
        Some((target, _)) => {
            refusal(format!("the source {} lies inside the target `{target}`", source.display()))
        }
        None => Ok(()),
    }
}

fn refuse_around(registry: &Registry, folder: &Path, places: &[(RelPath, PathBuf)]) -> Result<()> {
    let below = |place: &PathBuf| RelPath::from_native(place.strip_prefix(folder).ok()?);
    match places.iter().find(|(_, place)| {
        below(place).is_some_and(|below| registry.selects(&registry.source.join(below)))
    }) {
        Some((target, _)) => refusal(format!(
            "the target `{target}` lies inside the source of registry `{}`",
            registry.name
        )),
        None => Ok(()),
    }
}
