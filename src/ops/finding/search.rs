//! `search`: over the skills that an agent loads, and those in the index.

use super::hits::{Hit, SearchReport, require_words};
use crate::catalog::skill_doc::SkillDoc;
use crate::catalog::{Catalog, CatalogRequest, SkillScope};
use crate::diagnostic::Result;
use crate::search::{SearchField, Searchable, prepare};
use crate::skill::SKILL_FILE;

/// A general skill that is not installed should not come before a skill of the user's that also fits.
const BUNDLED_DISCOUNT: f64 = 0.3;

pub fn search(request: &CatalogRequest, query: &str, limit: usize) -> Result<SearchReport> {
    prepare();
    let catalog = Catalog::with_index(request)?;
    let report = search_catalog(&catalog, query, limit);
    // Freeing thousands of skills takes a while, and the results need not wait for it.
    rayon::spawn(|| drop(catalog));
    report
}

pub fn search_catalog(catalog: &Catalog, query: &str, limit: usize) -> Result<SearchReport> {
    require_words(query)?;
    let usable: Vec<_> =
        catalog.skills.iter().enumerate().filter(|(_, skill)| skill.is_usable()).collect();
    let loaded = usable.iter().map(|(at, skill)| {
        let discount = if skill.scope == SkillScope::Bundled { BUNDLED_DISCOUNT } else { 0.0 };
        let document = document(&skill.name, &skill.doc).with_discount(discount);
        match catalog.entries.get(at) {
            Some(entry) => entry.enrich(document),
            None => document,
        }
    });
    let documents: Vec<Searchable<'_>> =
        loaded.chain(catalog.indexed.iter().map(|skill| skill.entry.searchable())).collect();
    let hit = |at: usize| match usable.get(at) {
        Some((_, skill)) => Hit::new(
            &skill.name,
            skill.scope,
            &skill.doc.description,
            skill.path.file().display().to_string(),
        ),
        None => {
            let skill = &catalog.indexed[at - usable.len()];
            let location = skill.folder.join(SKILL_FILE).display().to_string();
            Hit::new(&skill.name, SkillScope::Indexed, &skill.entry.description, location)
        }
    };
    // What is wrong with single skills is for `list` to say.
    let warnings = catalog.warnings.iter().filter(|warning| warning.remedy.is_some());
    let report = SearchReport::rank(query, &documents, limit, hit);
    Ok(SearchReport { diagnostics: warnings.cloned().collect(), ..report })
}

fn document<'a>(name: &'a str, doc: &'a SkillDoc) -> Searchable<'a> {
    Searchable::default()
        .with(SearchField::Name, name)
        .with(SearchField::Description, &doc.description)
        .with(SearchField::UseWhen, &doc.when_to_use)
        .with(SearchField::Body, doc.body())
}
