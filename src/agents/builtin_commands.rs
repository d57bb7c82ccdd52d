//! Names that agents already use. A skill with one of them hides the built-in, or is hidden by it.

use std::collections::HashMap;
use std::sync::LazyLock;

const CLAUDE_CODE: &str = "\
    add-dir advisor agents allowed-tools android app artifacts auto-mode-setup autocompact \
    autofix-pr background batch bg branch btw bug cd checkpoint checkup chrome claude-api clear \
    code-review color compact config context continue copy cost dataviz debug deep-research \
    design-login design-sync desktop diff doctor effort exit export fast feedback \
    fewer-permission-prompts focus fork goal heapdump help hooks ide import init insights \
    install-github-app install-slack-app ios keybindings list-agents login logout loop mcp \
    memory mobile model new output-style passes permissions plan plugin plugin-authoring powerup \
    pr-comments privacy-settings proactive quit radio rc recap release-notes reload-plugins \
    reload-skills remote-control remote-env rename reset resume review rewind routines run \
    run-skill-generator sandbox schedule scroll-speed security-review settings setup-bedrock \
    setup-vertex share simplify skills stats status statusline stickers stop subtask tasks \
    team-onboarding teleport terminal-setup theme tui ultraplan ultrareview undo update-config \
    upgrade usage usage-credits verify vim voice web-setup workflow-authoring workflows";
const CODEX: &str = "imagegen openai-docs skill-creator skill-installer";

/// The agent that has a command, alias or bundled skill called `name`.
pub fn agent_with_builtin(name: &str) -> Option<&'static str> {
    static NAMES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
        let of = |names: &'static str, agent| names.split(' ').map(move |name| (name, agent));
        of(CLAUDE_CODE, "Claude Code").chain(of(CODEX, "Codex")).collect()
    });
    NAMES.get(name).copied()
}
