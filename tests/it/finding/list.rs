//! `skillctl list`

use serde_json::{Value, json};

use super::{named, skill_with};
use crate::support::Sandbox;

/// `scope name` of each skill that is loaded.
fn loaded(sandbox: &Sandbox, flags: &str) -> Vec<String> {
    let report = sandbox.run(&format!("list --json {flags}")).ok().json();
    let skills =
        report["skills"].as_array().unwrap().iter().filter(|skill| skill["loaded"] == true);
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    skills.map(|skill| format!("{} {}", text(&skill["scope"]), text(&skill["name"]))).collect()
}

fn with_plugins(sandbox: &Sandbox) {
    let record = |folder: &str| json!([{"scope": "user", "installPath": sandbox.path(folder)}]);
    let elsewhere = json!([{"scope": "project", "projectPath": "/elsewhere", "installPath": sandbox.path("../off")}]);
    let plugins =
        json!({"tools@m": record("../tools/2"), "off@m": record("../off"), "far@m": elsewhere});
    sandbox.write(
        "../home/.claude/plugins/installed_plugins.json",
        json!({"version": 2, "plugins": plugins}).to_string(),
    );
    sandbox.write(
        "../home/.claude/settings.json",
        r#"{"enabledPlugins": {"tools@m": true, "off@m": true, "far@m": true}}"#,
    );
    sandbox.write(".claude/settings.local.json", r#"{"enabledPlugins": {"off@m": false}}"#);
    sandbox.write(
        "../tools/2/.claude-plugin/plugin.json",
        r#"{"name": "tools", "skills": "./extra"}"#,
    );
    sandbox.skill("../tools/2/skills/pdf", "See /ocr.").skill("../tools/2/extra/ocr", "");
    sandbox.skill("../tools/1/skills/old", "").skill("../off/skills/unseen", "");
}

#[cfg(unix)]
#[test]
fn merges_every_scope_and_says_what_shadows_what() {
    let mut sandbox = Sandbox::new();
    sandbox.env("SKILLCTL_MANAGED_DIR", sandbox.path("../managed").display());
    with_plugins(&sandbox);
    sandbox
        .skill("../managed/.claude/skills/policy", "")
        .skill("../home/.claude/skills/policy", "");
    sandbox.skill("../home/.claude/skills/deploy", "").skill(".claude/skills/deploy", "");
    sandbox
        .skill(".claude/skills/commit", "Commit it all.")
        .write(".claude/commands/commit.md", "Old.");
    sandbox.write(".claude/commands/ui/lint.md", "Lint it.");
    sandbox.write(
        ".claude/skills/drop/SKILL.md",
        skill_with("drop", "Drops.", "disable-model-invocation: yes\n", ""),
    );
    sandbox.link(".claude/skills/again", "../../../home/.claude/skills/deploy");
    insta::assert_snapshot!(sandbox.run("list"));
}

#[test]
fn each_agent_has_its_own_rules() {
    let sandbox = Sandbox::new();
    for folder in [".claude/skills", ".agents/skills"] {
        sandbox.skill(&format!("{folder}/both"), "").skill(&format!("../home/{folder}/both"), "");
        sandbox.skill(&format!("{folder}/group/nested"), "").skill(&format!("{folder}/.dot"), "");
        sandbox.write(&format!("{folder}/bare/SKILL.md"), "Only text.");
        sandbox.write(&format!("{folder}/folder/SKILL.md"), skill_with("key", "A: b", "", ""));
    }
    assert_eq!(
        loaded(&sandbox, ""),
        ["user both", "project .dot", "project bare", "project folder"]
    );
    assert_eq!(
        loaded(&sandbox, "--agent codex"),
        ["user both", "project both", "project key", "project nested"]
    );
    assert_eq!(loaded(&sandbox, "--agent gemini-cli"), ["project both", "project key"]);
    assert_eq!(
        loaded(&sandbox, "--agent github-copilot"),
        ["project bare", "project both", "project nested"]
    );
    sandbox.run("list").eprints("group/nested: Claude Code skips this skill");
    sandbox.run("list --agent codex").eprints("Codex skips this skill: it has no `description`");
    sandbox.run("list --agent codx").exits(2).eprints("did you mean `codex`?");
}

#[test]
fn looks_up_to_the_top_of_the_repository() {
    let sandbox = Sandbox::new();
    sandbox.skill("../.claude/skills/above", "").skill(".claude/skills/top", "");
    sandbox.skill("web/.claude/skills/web", "").git(".", "init -q");
    assert_eq!(loaded(&sandbox, "--dir web"), ["project top", "project web"]);
    assert_eq!(loaded(&sandbox, ""), ["project top"]);
}

#[cfg(unix)]
#[test]
fn nothing_broken_hides_the_rest() {
    let sandbox = Sandbox::new();
    sandbox.skill(".claude/skills/fine", "").link(".claude/skills/dangling", "nowhere");
    sandbox.write(".claude/skills/yaml/SKILL.md", "---\nname: a\nname: b\n---\nText.");
    sandbox.write(".claude/skills/latin/SKILL.md", b"---\ndescription: caf\xe9\n---\n");
    sandbox.write(".claude/skills/folder/SKILL.md/x", "").write(".claude/settings.json", "{oops");
    sandbox.write(".pair/skillctl.lock", "not a lock");
    assert_eq!(loaded(&sandbox, ""), ["project fine", "project latin", "project yaml"]);
    sandbox
        .run("list")
        .ok()
        .eprints("dangling")
        .eprints("yaml/SKILL.md:3")
        .eprints("settings.json:1")
        .eprints("skillctl.lock");
}

#[test]
fn tells_the_source_and_edits_of_what_skillctl_installed() {
    let sandbox = Sandbox::new();
    sandbox.skill("../kb/one", "").skill("../kb/two", "").write("../kb/two/notes.txt", "a");
    sandbox.run("add ../kb").ok();
    sandbox.run("install --global").ok();
    sandbox.append(".claude/skills/two/notes.txt", "b");
    for agent in ["claude-code", "codex"] {
        let skills = &sandbox.run(&format!("list --json --agent {agent}")).ok().json()["skills"];
        assert_eq!(
            named(skills, "one")["installed"],
            json!({"source": "../kb", "pin": null, "edited": false, "patched": false})
        );
        assert_eq!(named(skills, "two")["installed"]["edited"], true);
        assert_eq!(named(skills, "pair-change-commit")["installed"]["source"], "builtin:starter");
    }
    sandbox.run("list").prints("from ../kb; edited").omits("not installed");
}

#[test]
fn holds_the_listing_against_the_budget() {
    let sandbox = Sandbox::new();
    for name in ["a", "b", "c", "d", "e", "f"] {
        sandbox.write(
            &format!(".claude/skills/{name}/SKILL.md"),
            skill_with(name, &"x".repeat(2000), "", "1234567"),
        );
    }
    let report = sandbox.run("list --json").ok().prints("over-budget").json();
    assert_eq!(report["listing_characters"], 6 * ("- a: \n".len() + 1536));
    assert_eq!(report["skills"][0]["tokens"], json!({"always": 441, "on_invocation": 3}));
    sandbox.write(".claude/settings.json", r#"{"skillOverrides": {"a": "off", "b": "name-only"}}"#);
    sandbox.run("list").ok().prints("6172 of its 8000").prints("switched off").omits("over-budget");
}

#[cfg(unix)]
#[test]
fn the_prompt_block_is_escaped_and_holds_what_the_model_may_invoke() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.run("list --format prompt").stdout,
        "<available_skills>\n</available_skills>\n"
    );
    sandbox
        .write("real/a/SKILL.md", skill_with("a", "It's <b> & \"c\"", "", ""))
        .link(".claude/skills/a", "../../real/a");
    sandbox.write(
        ".claude/skills/b/SKILL.md",
        skill_with("b", "B", "disable-model-invocation: true\n", ""),
    );
    insta::assert_snapshot!(sandbox.run("list --format prompt"));
}

#[test]
fn the_tree_shows_calls_and_cycles() {
    let sandbox = Sandbox::new();
    with_plugins(&sandbox);
    sandbox.skill(
        ".claude/skills/ship",
        "Run /check, then `/tools:pdf` and [notes](../notes/SKILL.md).",
    );
    sandbox.skill(".claude/skills/check", "On failure, /mend.\n```\n/notes\n```");
    sandbox
        .skill(".claude/skills/mend", "Then /check. Not docs/notes or /commit.")
        .skill(".claude/skills/notes", "");
    insta::assert_snapshot!(sandbox.run("list --tree"));
}

#[cfg(feature = "mcp")]
#[test]
fn adds_the_skills_and_prompts_of_a_server() {
    let sandbox = Sandbox::new();
    sandbox
        .skill("../far/.claude/skills/served", "")
        .write("../far/.claude/commands/asked.md", "Ask.");
    let skills = loaded(&sandbox, "--mcp 'skillctl mcp --dir ../far'");
    for name in ["mcp skillctl:served", "mcp skillctl:asked"] {
        assert_eq!(skills.iter().filter(|skill| *skill == name).count(), 1, "{skills:?}");
    }
    sandbox.skill(".claude/skills/own", "");
    sandbox
        .run("list --mcp no-such-server --mcp true")
        .exits(1)
        .eprints("`no-such-server`")
        .eprints("`true`")
        .prints("own");
}

#[test]
fn shows_the_commit_that_a_git_source_is_pinned_to() {
    let sandbox = Sandbox::new();
    let commit = sandbox.skill("../repo/one", "").commit("../repo");
    sandbox.run(&format!("add file://{}", sandbox.path("../repo").display())).ok();
    let skills = &sandbox.run("list --json").ok().json()["skills"];
    assert_eq!(named(skills, "one")["installed"]["pin"], commit);
    sandbox.run("list").prints(&format!(" at {}", &commit[..12]));
}

#[test]
fn codex_has_managed_skills_too() {
    let mut sandbox = Sandbox::new();
    sandbox.env("SKILLCTL_MANAGED_DIR", sandbox.path("../managed").display());
    sandbox.skill("../managed/skills/policy", "");
    let skills = &sandbox.run("list --json --agent codex").ok().json()["skills"];
    assert_eq!(named(skills, "policy")["scope"], "managed");
    sandbox.run("list").ok().omits("policy");
}

#[test]
fn warns_of_frontmatter_that_is_never_closed() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/skills/open/SKILL.md", "---\nname: open\n");
    sandbox.run("list").ok().eprints("open/SKILL.md:1").eprints("no closing `---`");
}

#[test]
fn codex_loads_the_skills_that_it_ships() {
    let sandbox = Sandbox::new();
    sandbox
        .skill("../home/.codex/skills/.system/shipped", "")
        .skill("../home/.codex/skills/.old/hidden", "");
    assert_eq!(loaded(&sandbox, "--agent codex"), ["user shipped"]);
}

#[test]
fn global_leaves_out_the_project() {
    let sandbox = Sandbox::new();
    sandbox.skill("../home/.claude/skills/everywhere", "").skill(".claude/skills/here", "");
    assert_eq!(loaded(&sandbox, "--global"), ["user everywhere"]);
    sandbox.run("show here --global").exits(2);
}

#[test]
fn warns_of_frontmatter_with_the_line_ends_of_old_macs() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/skills/old/SKILL.md", "---\rname: old\r---\rBody.\r");
    sandbox.run("list").ok().eprints("uses CR line endings");
}

#[test]
fn a_no_break_space_after_a_key_is_named_by_list_validate_and_install() {
    let (sandbox, text) = (Sandbox::new(), "---\nname: web\ndescription:\u{a0}Pasted.\n---\n");
    let cause = "`description:` is followed by U+00A0";
    sandbox.write(".claude/skills/web/SKILL.md", text).write("../source/pasted/SKILL.md", text);
    sandbox.run("list").ok().eprints(cause);
    sandbox.run("validate .claude/skills/web").exits(1).says(cause).omits("invalid-name");
    sandbox.run("add ../source").ok().eprints(cause);
}

#[test]
fn warns_of_a_skill_in_a_hidden_or_reserved_folder() {
    let sandbox = Sandbox::new();
    sandbox.skill(".claude/skills/Synced", "").skill(".agents/skills/.dot", "");
    for (agent, reason) in [("claude-code", "is reserved"), ("codex", "is hidden")] {
        assert!(loaded(&sandbox, &format!("--agent {agent}")).is_empty());
        sandbox.run(&format!("list --agent {agent}")).ok().eprints(reason);
    }
}

#[cfg(feature = "mcp")]
#[test]
fn a_servers_skills_with_one_name_are_told_apart() {
    let sandbox = Sandbox::new();
    sandbox.skill("../far/a/deploy", "").skill("../far/b/deploy", "").run("index ../far").ok();
    let mut skills = loaded(&sandbox, "--mcp 'skillctl mcp'");
    skills.retain(|skill| skill.contains("deploy"));
    assert!(skills.len() == 2 && skills[0] != skills[1], "{skills:?}");
}

#[test]
fn synced_skills_come_last_and_a_manifests_commands_replace_the_usual_ones() {
    let sandbox = Sandbox::new();
    sandbox
        .skill("../home/.claude/skills/synced/pdf", "!`echo ran`")
        .skill("../home/.claude/skills/synced/account/notes", "")
        .skill(".claude/skills/notes", "")
        .write(
            ".claude/skills/kit/.claude-plugin/plugin.json",
            r#"{"name": "kit", "commands": ["./extra/", "./one/go.md", "../../out.md"]}"#,
        )
        .write(".claude/out.md", "Out.");
    for command in ["extra/ship", "one/go", "one/other", "commands/usual"] {
        sandbox.write(&format!(".claude/skills/kit/{command}.md"), "Do it.");
    }
    assert_eq!(
        loaded(&sandbox, ""),
        ["project notes", "plugin kit:go", "plugin kit:ship", "synced pdf"]
    );
    sandbox.run("show kit:go").ok().prints("Do it.");
    sandbox.run("show pdf --allow-shell").exits(2).eprints("synced from claude.ai");
}

#[cfg(feature = "mcp")]
#[test]
fn a_server_may_have_only_discover_or_only_initialize() {
    let script = r#"while read -r line; do
        id=$(echo "$line" | sed -n 's/.*"id":\([0-9]*\).*/\1/p')
        info='{"name":"s","version":"1"}'
        case $line in
        *"\"method\":\"$1\""*) answer='"result":{'$2',"capabilities":{"prompts":{}},"serverInfo":'$info',"_meta":{"io.modelcontextprotocol/serverInfo":'$info'}}' ;;
        *prompts/list*) answer='"result":{"resultType":"complete","ttlMs":0,"cacheScope":"private","prompts":[{"name":"hello"}]}' ;;
        *) answer='"error":{"code":-32601,"message":"no such method"}' ;;
        esac
        [ -z "$id" ] || echo "{\"jsonrpc\":\"2.0\",\"id\":$id,$answer}"
    done"#;
    let modern = r#""resultType":"complete","supportedVersions":["2026-07-28"],"ttlMs":0,"cacheScope":"private""#;
    for (method, fields) in
        [("server/discover", modern), ("initialize", r#""protocolVersion":"2025-06-18""#)]
    {
        let sandbox = Sandbox::new();
        sandbox.write("server", format!("set -- {method} '{fields}'\n{script}"));
        sandbox.run("list --mcp 'sh server'").ok().prints("s:hello");
    }
}
