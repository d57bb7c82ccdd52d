//! Finding the places where text names a skill, such as `/verify-quality`.
//!
//! One pass finds each sigil, takes the word after it and looks it up, so the time does not grow
//! with the number of skills, and a rewritten name is never looked at again.

use std::collections::HashMap;
use std::ops::Range;

/// Which spellings count as a reference.
#[derive(Clone, Copy)]
pub enum Syntax<'a> {
    /// `/name` between pair-cli's boundaries, or in a pair of single quotes.
    Standard,
    /// Also `**/name**`, `[/name]`, `/name's`, `$name`, `plugin:name` and `.claude/skills/name/`.
    Thorough { plugins: &'a [String] },
}

pub struct Reference<'a, T> {
    /// The name as written.
    pub name: Range<usize>,
    /// What a new name replaces: the name, and any `plugin:` before it.
    pub span: Range<usize>,
    pub meaning: &'a T,
}

/// The names to look for, and what each means.
pub struct Names<T> {
    meanings: HashMap<String, T>,
    longest: usize,
    /// The most characters in one name that could also end a word, as in `my skill` or `v1.2`.
    inner_breaks: usize,
}

impl<T> FromIterator<(String, T)> for Names<T> {
    fn from_iter<I: IntoIterator<Item = (String, T)>>(names: I) -> Self {
        let meanings: HashMap<String, T> = names.into_iter().collect();
        let breaks = |name: &String| name.chars().filter(|&c| !is_name_char(c)).count();
        Self {
            longest: meanings.keys().map(String::len).max().unwrap_or(0),
            inner_breaks: meanings.keys().map(breaks).max().unwrap_or(0),
            meanings,
        }
    }
}

impl<T> Names<T> {
    pub fn get(&self, name: &str) -> Option<&T> {
        self.meanings.get(name)
    }

    /// Every reference in `text`, in order. Fences are the caller's concern.
    pub fn find(&self, text: &str, syntax: Syntax<'_>) -> Vec<Reference<'_, T>> {
        let bytes = text.as_bytes();
        match syntax {
            Syntax::Standard => {
                memchr::memchr_iter(b'/', bytes).filter_map(|at| self.standard(text, at)).collect()
            }
            Syntax::Thorough { plugins } => memchr::memchr3_iter(b'/', b'$', b':', bytes)
                .filter_map(|at| self.thorough(text, at, plugins))
                .collect(),
        }
    }

    fn standard(&self, text: &str, slash: usize) -> Option<Reference<'_, T>> {
        let before = &text[..slash];
        match before.chars().next_back() {
            Some('\'') => self.name_at(text, slash + 1, |after| after == Some('\'')),
            _ if before.ends_with("](") => None,
            previous if opens(previous) => self.name_at(text, slash + 1, closes),
            _ => None,
        }
    }

    fn thorough(&self, text: &str, sigil: usize, plugins: &[String]) -> Option<Reference<'_, T>> {
        let before = &text[..sigil];
        let closes =
            |after: Option<char>| closes(after) || after.is_some_and(|c| "*'’”(<".contains(c));
        match text.as_bytes()[sigil] {
            b'/' if is_skills_folder(before) => {
                self.name_at(text, sigil + 1, |after| after == Some('/') || closes(after))
            }
            b':' => {
                let qualifier = &before[before.trim_end_matches(is_name_char).len()..];
                let start = sigil - qualifier.len();
                let head = text[..start].strip_suffix(['/', '$']).unwrap_or(&text[..start]);
                let known = plugins.iter().any(|plugin| plugin == qualifier) && opens_loosely(head);
                let reference = self.name_at(text, sigil + 1, closes).filter(|_| known)?;
                Some(Reference { span: start..reference.name.end, ..reference })
            }
            _ if opens_loosely(before) => {
                self.name_at(text, sigil + 1, closes).filter(|reference| {
                    // In `/plugin:name` the first word is not a skill, even if one shares its name.
                    let qualifies = text[reference.name.end..].strip_prefix(':');
                    !qualifies.is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
                })
            }
            _ => None,
        }
    }

    /// The longest name that starts at `start` and is followed by a boundary.
    fn name_at(
        &self,
        text: &str,
        start: usize,
        ends: impl Fn(Option<char>) -> bool,
    ) -> Option<Reference<'_, T>> {
        let rest = &text[start..];
        let characters =
            rest.char_indices().map(|(at, c)| (at, Some(c))).chain([(rest.len(), None)]);
        characters
            .take_while(|(at, _)| *at <= self.longest)
            .filter(|(_, after)| !after.is_some_and(is_name_char))
            .take(self.inner_breaks + 1)
            .filter(|(_, after)| ends(*after))
            .filter_map(|(length, _)| Some((start..start + length, self.get(&rest[..length])?)))
            .last()
            .map(|(name, meaning)| Reference { span: name.clone(), name, meaning })
    }
}

pub fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '-' || c == '_'
}

/// JavaScript's white space, as pair-cli uses it.
fn is_space(c: char) -> bool {
    (c.is_whitespace() && c != '\u{85}') || c == '\u{feff}'
}

fn opens(before: Option<char>) -> bool {
    before.is_none_or(|c| is_space(c) || "`\"(|".contains(c))
}

fn closes(after: Option<char>) -> bool {
    after.is_none_or(|c| is_space(c) || "`\")|,.:;!?]".contains(c))
}

/// Emphasis counts only where it opens, so that the glob `src/**/name` stays.
fn opens_loosely(before: &str) -> bool {
    let stars = before.bytes().rev().take(3).take_while(|&byte| byte == b'*').count();
    let previous = before[..before.len() - stars].chars().next_back();
    let is_glob = stars > 0 && previous == Some('`');
    !is_glob
        && !before.ends_with("](")
        && (opens(previous) || previous.is_some_and(|c| "['‘“>".contains(c)))
}

/// Whether `path` ends in an agent's skills folder, such as `.claude/skills`.
fn is_skills_folder(path: &str) -> bool {
    path.strip_suffix("/skills")
        .is_some_and(|agent| agent.trim_end_matches(is_name_char).ends_with('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found<'a>(text: &'a str, syntax: Syntax<'_>) -> Vec<&'a str> {
        let names: Names<()> = ["next", "next step", "v1.2", "é"]
            .map(|name| (name.to_owned(), ()))
            .into_iter()
            .collect();
        names.find(text, syntax).into_iter().map(|reference| &text[reference.span]).collect()
    }

    #[test]
    fn standard_boundaries_are_those_of_pair_cli_and_single_quotes() {
        for text in [
            "/next",
            "/next.",
            "(/next)",
            "\"/next\"",
            "/next.md",
            "[see /next]",
            "|/next|",
            "'/next'",
            "\u{a0}/next\r",
        ] {
            assert_eq!(found(text, Syntax::Standard), ["next"], "{text}");
        }
        for text in [
            "[/next]",
            "**/next**",
            "/next(x)",
            "/next/",
            "/next-step",
            "a/next",
            "/next's",
            "[x](/next)",
            "$next",
        ] {
            assert!(found(text, Syntax::Standard).is_empty(), "{text}");
        }
    }

    #[test]
    fn the_longest_name_wins() {
        assert_eq!(
            found("/next step, /next steps /v1.2. /é", Syntax::Standard),
            ["next step", "next", "v1.2", "é"]
        );
    }

    #[test]
    fn thorough_takes_more_spellings_but_no_paths_or_globs() {
        let syntax = Syntax::Thorough { plugins: &["kit".to_owned()] };
        for text in
            ["**/next**", "[/next]", "/next's", "/next(x)", "$next", "~/.claude/skills/next/a.sh"]
        {
            assert_eq!(found(text, syntax), ["next"], "{text}");
        }
        assert_eq!(found("kit:next or /kit:next", syntax), ["kit:next", "kit:next"]);
        for text in [
            "src/**/next",
            "`**/next`",
            "https://h/next",
            "npm run test:next",
            "a/skills/next/",
            "/next/page",
            "a$next",
        ] {
            assert!(found(text, syntax).is_empty(), "{text}");
        }
    }
}
