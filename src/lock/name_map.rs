//! pair-cli's `.pair/.skill-name-map.json`: each skill's short name and installed name.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::json;

use crate::config::own;
use crate::diagnostic::Result;
use crate::text::jsonc;

pub type NameMap = IndexMap<String, String>;

/// In pair-cli's order, where JavaScript puts keys that look like array indexes first.
pub fn render(mut names: NameMap) -> String {
    let index = |key: &str| {
        key.parse::<u32>().ok().filter(|index| index.to_string() == key).unwrap_or(u32::MAX)
    };
    names.sort_by_cached_key(|key, _| index(key));
    format!("{:#}\n", json!({ "version": 1, "skills": names }))
}

pub fn parse(bytes: &[u8]) -> Result<NameMap> {
    #[derive(Deserialize)]
    struct Stored {
        skills: NameMap,
    }
    Ok(jsonc::read::<Stored>(bytes, own::NAME_MAP)?.skills)
}
