//! A model as the source of more search terms, for `index --model`.

use serde::de::DeserializeOwned;

use super::no_model;
use crate::diagnostic::Result;
use crate::generate::prompts::enrichment::enrich;
use crate::model::{Choice, Model};
use crate::progress::Progress;

/// Takes a skill's name, description and body. `None` without the flag itself: a model in the
/// environment is there for `generate`, and must not make `index` send anything.
pub fn enricher<'a, T: DeserializeOwned>(
    choice: &Choice,
    progress: &'a dyn Progress,
) -> Result<Option<impl Fn(&str, &str, &str) -> Result<T> + use<'a, T>>> {
    if choice.model.is_none() {
        return Ok(None);
    }
    let model = Model::open(&choice.select()?.ok_or_else(no_model)?)?;
    Ok(Some(move |name: &str, description: &str, body: &str| {
        model.ask(&enrich([name, description, body], &[]), progress)
    }))
}
