//! Scripts are never edited, so one that tests for its skill's short name would stop working.

use memchr::memmem;

use super::bundle::{NamedSkill, PlannedFile};
use crate::diagnostic::{Code, Diagnostic};
use crate::references::is_script;
use crate::text::Lines;
use crate::text::references::is_name_char;
use crate::tree::is_text;

/// The warning for the first place where a script of a renamed skill has the old name.
pub fn stale_name(skill: &NamedSkill, planned: &PlannedFile<'_>) -> Option<Diagnostic> {
    if !is_script(planned.source, planned.file) || skill.name == skill.short {
        return None;
    }
    let text = planned.file.text().filter(|text| is_text(text.as_bytes()))?;
    let NamedSkill { short, name, .. } = skill;
    let mut spans = memmem::find_iter(text.as_bytes(), short).map(|at| at..at + short.len());
    let span = spans.find(|span| is_value(&text[..span.start], &text[span.end..]))?;
    let message = format!(
        "this script mentions `{short}`, which is installed as `{name}`; scripts are never edited"
    );
    let warning = Diagnostic::warning(Code::StaleName, message).at_span(&Lines::new(text), span);
    Some(warning.help("if it means the skill, take the name from the script's own folder"))
}

/// Whether the word between `before` and `after` is quoted, compared or part of a skill's path.
fn is_value(before: &str, after: &str) -> bool {
    let is_quoted = ['"', '\'']
        .iter()
        .any(|&quote| before.trim_end_matches('/').ends_with(quote) && after.starts_with(quote));
    let is_named = ["skills/", "= ", "=", "name: "].iter().any(|lead| before.ends_with(lead));
    is_quoted || (is_named && !after.starts_with(|c| is_name_char(c) || c == '.' || c == '('))
}
