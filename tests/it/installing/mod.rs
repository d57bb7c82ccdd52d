//! `install`, `update`, `check` and their kin.

mod commands;

use crate::support::Sandbox;

/// A sandbox with a small knowledge base at `../kb` that uses every built-in registry.
pub fn with_kb() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .skill(
            "../kb/.skills/next",
            "Run /review. See [the guide](../../.pair/knowledge/how-to/guide.md).",
        )
        .skill(
            "../kb/.skills/process/review",
            "Use `/verify`, as [it](../../capability/verify/SKILL.md) says.",
        )
        .write(
            "../kb/.skills/process/review/references/notes.md",
            "Back to [the skill](../SKILL.md).\n",
        )
        .skill("../kb/.skills/capability/verify", "Run [the script](run.sh).")
        .write("../kb/.skills/capability/verify/run.sh", "#!/bin/sh\nmake test\n")
        .chmod("../kb/.skills/capability/verify/run.sh", 0o755)
        .write("../kb/.pair/knowledge/how-to/guide.md", "# Guide\n\nStart with /next.\n")
        .write("../kb/.pair/adoption/tech/stack.md", "# Stack\n\nFill this in with /review.\n")
        .write("../kb/.github/agents/helper.md", "Call /next.\n")
        .write(
            "../kb/AGENTS.md",
            "Run /next.\n<!-- @claude-skip-start -->\nBy hand.\n<!-- @claude-skip-end -->\n",
        );
    sandbox
}

/// [`with_kb`], installed.
pub fn installed() -> Sandbox {
    let sandbox = with_kb();
    sandbox.run("install --source ../kb").ok();
    sandbox
}
