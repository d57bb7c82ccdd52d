//! The fields that the index adds to a skill, and the rules that they obey whoever proposed them.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::words::{fold, split};
use crate::text::words::one_line;

pub const CATEGORIES: [&str; 15] = [
    "development",
    "debugging",
    "testing",
    "orchestration",
    "git",
    "browser",
    "documentation",
    "planning",
    "system",
    "automation",
    "productivity",
    "hardware",
    "mobile",
    "language",
    "security",
];

const MOST_ALIASES: usize = 12;
const MOST_KEYWORDS: usize = 20;
const MOST_USES: usize = 5;
const MOST_CATEGORIES: usize = 3;
const LONGEST_TERM: usize = 60;
const LONGEST_PHRASE: usize = 200;

/// Each list has its best items first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default)]
pub struct Enrichment {
    /// Synonyms, abbreviations, broader terms, tools used and word forms.
    pub aliases: Vec<String>,
    pub keywords: Vec<String>,
    pub use_when: Vec<String>,
    /// Of the [`CATEGORIES`].
    pub categories: Vec<String>,
}

impl Enrichment {
    /// This, filled up from `fallback`, and made to fit the index for the skill called `name`.
    pub(super) fn merged(self, fallback: Self, name: &str) -> Self {
        let lower = |items: Vec<String>| items.into_iter().map(|item| item.trim().to_lowercase());
        let mut categories: Vec<String> =
            lower(self.categories).filter(|name| CATEGORIES.contains(&name.as_str())).collect();
        if categories.is_empty() {
            categories = fallback.categories;
        }
        let aliases = self.aliases.into_iter().chain(fallback.aliases);
        let aliases = aliases.filter(|alias| letters(alias) != letters(name));
        Self {
            aliases: distinct(aliases, MOST_ALIASES, LONGEST_TERM),
            keywords: distinct(
                [self.keywords, fallback.keywords].concat(),
                MOST_KEYWORDS,
                LONGEST_TERM,
            ),
            use_when: distinct(
                [self.use_when, fallback.use_when].concat(),
                MOST_USES,
                LONGEST_PHRASE,
            ),
            categories: distinct(categories, MOST_CATEGORIES, LONGEST_TERM),
        }
    }
}

/// Equal for `Code Review` and `code-review`.
fn letters(text: &str) -> String {
    split(&fold(text)).collect()
}

fn distinct(items: impl IntoIterator<Item = String>, most: usize, longest: usize) -> Vec<String> {
    let mut seen = HashSet::from([String::new()]);
    let items = items.into_iter().map(|item| one_line(&item));
    items
        .filter(|item| item.chars().count() <= longest && seen.insert(letters(item)))
        .take(most)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proposal_is_held_to_the_rules() {
        let list = |text: &str| text.split(',').map(String::from).collect::<Vec<_>>();
        let proposed = Enrichment {
            aliases: list("Code Review,cr, CR ,,a,b,c,d,e,f,g,h,i,j,k,l"),
            categories: list("cooking, Git"),
            ..Enrichment::default()
        };
        let derived =
            Enrichment { keywords: list("diff"), categories: list("testing"), ..proposed.clone() };
        let merged = proposed.merged(derived, "code-review");
        assert_eq!(merged.aliases, list("cr,a,b,c,d,e,f,g,h,i,j,k"));
        assert_eq!((merged.keywords, merged.categories), (list("diff"), list("git")));
    }
}
