//! From the draft that won to the text of a SKILL.md.

use super::citations::Paths;
use super::gate::Evidence;
use super::prompts::skill::Draft;
use super::records::Proposal;
use crate::skill::MAX_DESCRIPTION;
use crate::text::frontmatter::scalar;
use crate::text::markdown::body_start;
use crate::text::words::one_line;

/// The frontmatter is never the model's, so a model can neither misname a skill nor grant it tools.
/// `None` when the evidence gate leaves no body.
pub fn finish(proposal: &Proposal, draft: &Draft, paths: &Paths<'_>) -> (Option<String>, Evidence) {
    let mut evidence = Evidence::default();
    let body = evidence.admit(&draft.body.0[body_start(&draft.body.0)..], paths);
    let mut descriptions = [&draft.description.0, &proposal.purpose].into_iter().map(|text| {
        let line = one_line(text);
        evidence.admit(&line, paths).trim().chars().take(MAX_DESCRIPTION).collect::<String>()
    });
    let description = descriptions.find(|text| !text.is_empty()).unwrap_or_default();
    let text = format!(
        "---\nname: {}\ndescription: {}\n---\n\n{}\n",
        scalar(proposal.name.as_str()),
        scalar(&description),
        body.trim()
    );
    ((!body.trim().is_empty()).then_some(text), evidence)
}
