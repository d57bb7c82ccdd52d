//! `add` and `remove`, and finding skills in other people's repositories.

use insta::assert_snapshot;

use super::*;
use crate::support::skill;

fn with_tools() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .skill("../tools/skills/pdf", "See [notes](notes.md), then **/docx** or tools:docx.")
        .write("../tools/skills/pdf/notes.md", "/docx");
    sandbox.skill("../tools/skills/office/docx", "[pdf](../../pdf/SKILL.md)");
    sandbox.write("../tools/AGENTS.md", "theirs").write("../tools/.github/agents/a.md", "theirs");
    sandbox
}

#[test]
fn add_installs_only_skills_and_changes_only_what_would_break() {
    let sandbox = with_tools();
    assert_snapshot!(sandbox.run("add ../tools"));
    assert_snapshot!("config_after_add", sandbox.read(CONFIG));
    assert_eq!(sandbox.list("."), [".agents", ".claude", ".pair", CONFIG]);
    assert_eq!(
        sandbox.read(".claude/skills/pdf/SKILL.md"),
        sandbox.read("../tools/skills/pdf/SKILL.md").replace("tools:docx", "docx")
    );
    assert_eq!(body(&sandbox, ".agents/skills/docx/SKILL.md"), "[pdf](../pdf/SKILL.md)");
    for command in ["install", "update", "add ../tools"] {
        sandbox.run(command).ok().says("Up to date: 2 skills");
    }
    sandbox.skill(".skills/own", "/pdf").run("update").ok();
    assert_eq!(sandbox.list(".agents/skills"), ["docx", "pair-own", "pdf"]);
    assert!(!sandbox.exists(".cursor"));
}

#[test]
fn source_on_a_plain_repository_is_add() {
    let (added, sandbox) = (with_tools(), with_tools());
    added.run("add ../tools --prefix t").ok();
    sandbox.run("install --source ../tools --prefix t").ok();
    assert_eq!(committed(&sandbox, "."), committed(&added, "."));
    sandbox.run("update --prefix u").ok().says("renamed t-docx → u-docx");
}

#[test]
fn two_same_named_skills_stand_side_by_side_with_their_references_intact() {
    let sandbox = with_tools();
    sandbox
        .skill("../kb/.skills/a", "/pdf /docx")
        .skill("../kb/.skills/docx", "")
        .run("install --source ../kb")
        .ok();
    sandbox
        .skill("../other/pdf", "/docx")
        .skill("../other/docx", "")
        .skill("../other/other-upgrade", "");
    sandbox.run("add ../tools --prefix t").ok();
    let clash =
        sandbox.run("add ../other --prefix t").exits(1).says("`other:pdf` and `tools:skills/pdf`");
    assert!(sandbox.json(CONFIG)["collections"].get("other").is_none());
    sandbox.shell(".", clash.fixes()[0]).ok();

    assert_eq!(
        body(&sandbox, ".claude/skills/t-pdf/SKILL.md"),
        "See [notes](./notes.md), then **/t-docx** or t-docx."
    );
    assert_eq!(body(&sandbox, ".claude/skills/other-pdf/SKILL.md"), "/other-docx");
    assert_eq!(body(&sandbox, ".claude/skills/pair-a/SKILL.md"), "/pdf /pair-docx");
    assert!(sandbox.exists(".cursor/skills/other-upgrade"));
    assert_eq!(
        sandbox.json(".pair/.skill-name-map.json")["skills"],
        serde_json::json!({"a": "pair-a", "docx": "pair-docx", "pdf": "other-pdf"})
    );
}

#[cfg(unix)]
#[test]
fn skills_are_found_at_any_depth_and_mirrors_are_installed_once() {
    let sandbox = Sandbox::new();
    for path in [
        "a",
        "skills/.curated/b",
        "plugins/x/skills/c",
        "1/2/3/4/5/d",
        "a/tests/fixtures/inner",
        "node_modules/dep",
        "skills/e",
    ] {
        sandbox.skill(&format!("../repo/{path}"), "");
    }
    sandbox
        .skill("../repo/.cursor/skills/e", "An old mirror.")
        .link("../repo/.claude/skills", "../skills");
    sandbox.write("../repo/folder/SKILL.md", skill("My Skill", ""));
    assert_snapshot!(sandbox.run("add ../repo --list"));
    assert!(sandbox.tree(".").is_empty());
    sandbox.run("add ../repo").ok();
    assert_eq!(sandbox.list(".claude/skills"), ["a", "b", "c", "d", "e", "my-skill"]);
    assert_eq!(body(&sandbox, ".claude/skills/e/SKILL.md"), "");
    assert!(sandbox.exists(".claude/skills/a/tests/fixtures/inner/SKILL.md"));
}

#[test]
fn a_root_skill_has_its_files_but_does_not_swallow_other_skills() {
    let sandbox = Sandbox::new();
    sandbox
        .write("../repo/SKILL.md", skill("main", "[b](more/b/SKILL.md) [r](ref/a.md)"))
        .write("../repo/ref/a.md", "")
        .write("../repo/.git/HEAD", "");
    sandbox.skill("../repo/more/b", "[r](../../ref/a.md)").run("add ../repo").ok();
    assert_eq!(
        sandbox.tree(".claude/skills").into_keys().collect::<Vec<_>>(),
        ["b", "b/SKILL.md", "main", "main/SKILL.md", "main/ref", "main/ref/a.md"]
    );
    assert_eq!(body(&sandbox, ".claude/skills/main/SKILL.md"), "[b](../b/SKILL.md) [r](ref/a.md)");
    sandbox.run("remove main").ok();
    assert_eq!(body(&sandbox, ".claude/skills/b/SKILL.md"), "[r](_shared/ref/a.md)");
}

#[test]
fn a_plugin_manifest_chooses_the_default_skills() {
    let sandbox = with_tools();
    sandbox
        .write(
            "../tools/.claude-plugin/plugin.json",
            r#"{"name": "kit", "skills": ["./skills/office"]}"#,
        )
        .skill("../tools/drafts/wip", "kit:docx");
    let output = sandbox.run("add ../tools --prefix t").ok().eprints("1 other skill");
    assert_eq!(sandbox.list(".claude/skills"), ["t-docx", "t-pdf"]);
    sandbox.shell(".", output.fixes()[0]).ok();
    assert_eq!(body(&sandbox, ".claude/skills/t-wip/SKILL.md"), "t-docx");
}

#[test]
fn a_call_to_a_skill_that_is_not_selected_gives_the_command_that_adds_it() {
    let sandbox = with_tools();
    sandbox.run("add ../tools --skill pfd").exits(2).says("did you mean `pdf`?");
    let output = sandbox
        .run("add ../tools --skill pdf --no-deps")
        .ok()
        .eprints("tools:skills/pdf/SKILL.md:5: `/docx`")
        .eprints("a skill that is not installed (more at notes.md:1)");
    sandbox.shell(".", output.fixes()[0]).ok().omits("warning");
    assert_eq!(sandbox.list(".claude/skills"), ["docx", "pdf"]);
}

#[test]
fn shared_files_are_brought_into_the_skill() {
    let sandbox = Sandbox::new();
    sandbox.skill("../repo/skills/a", "[s](../../common/style.md#x) [n](../../none.md)");
    sandbox
        .write("../repo/common/style.md", "![i](i.png) [a](../skills/a/SKILL.md)")
        .write("../repo/common/i.png", "i")
        .write("../repo/common/unused", "");
    sandbox
        .run("add ../repo --path skills")
        .ok()
        .says("repo:skills/a/SKILL.md:5: this link will not work: `none.md`");
    assert_eq!(
        body(&sandbox, ".claude/skills/a/SKILL.md"),
        "[s](_shared/common/style.md#x) [n](../../none.md)"
    );
    assert_eq!(
        sandbox.read(".claude/skills/a/_shared/common/style.md"),
        "![i](i.png) [a](../../SKILL.md)"
    );
    assert_eq!(sandbox.list(".claude/skills/a/_shared/common"), ["i.png", "style.md"]);
}

#[test]
fn exclude_takes_skills_by_name_or_path_and_files() {
    let sandbox = with_tools();
    sandbox
        .skill("../tools/skills/wip-a", "")
        .run("add ../tools --name t --exclude 'wip-*' --exclude skills/office --exclude notes.md")
        .ok();
    assert_eq!(
        sandbox.tree(".claude/skills").into_keys().collect::<Vec<_>>(),
        ["pdf", "pdf/SKILL.md"]
    );
}

#[test]
fn one_name_twice_in_an_older_collection_offers_to_leave_one_out() {
    let sandbox = Sandbox::new();
    let config = r#"{"collections": {"repo": {"source": "../repo", "followReferences": false}}}"#;
    sandbox.write(CONFIG, config).skill("../repo/a/x", "1").skill("../repo/b/x", "2");
    let clash = sandbox.run("add ../repo").exits(1);
    sandbox.shell(".", clash.fixes()[0]).ok();
    assert_eq!(body(&sandbox, ".claude/skills/x/SKILL.md"), "1");
}

#[test]
fn remove_takes_a_skill_a_collection_or_the_kb_for_good() {
    let sandbox = with_tools();
    sandbox
        .skill("../kb/.skills/c/a", "")
        .skill("../kb/.skills/b", "")
        .run("install --source ../kb")
        .ok();
    sandbox.run("add ../tools --prefix t").ok();
    sandbox.run("remove t-pfd").exits(2).says("did you mean `t-pdf`?");
    sandbox.run("remove t-pdf a").ok();
    sandbox.run("update").ok();
    assert_eq!(sandbox.list(".claude/skills"), ["pair-b", "t-docx"]);
    sandbox.run("add ../tools --skill pdf").ok();
    sandbox.run("remove kb").ok();
    assert_eq!(sandbox.list(".claude/skills"), ["t-docx", "t-pdf"]);
    sandbox.remove("../tools").run("remove tools").ok();
    sandbox.run("install").ok();
    assert!(!sandbox.exists(".claude"));
}

#[test]
fn the_project_itself_can_be_a_collection_without_finding_its_own_output() {
    let sandbox = Sandbox::new();
    sandbox.skill("skills/a", "").run("add . --prefix my").ok();
    sandbox.run("update").ok().says("Up to date: 1 skill");
}

#[test]
fn removing_a_skill_leaves_folders_of_its_name_and_a_bare_add_brings_it_back() {
    let sandbox = Sandbox::new();
    sandbox.skill("../repo/docs", "").skill("../repo/b", "").write("../repo/b/docs/data.txt", "");
    sandbox.run("add ../repo").ok();
    for (leave_out, bring_back) in
        [("remove docs", "add ../repo"), ("add ../repo --exclude docs", "add ../repo --skill docs")]
    {
        sandbox.run(leave_out).ok();
        assert!(
            sandbox.exists(".claude/skills/b/docs/data.txt")
                && !sandbox.exists(".claude/skills/docs")
        );
        sandbox.run(bring_back).ok();
        assert_eq!(sandbox.list(".claude/skills"), ["b", "docs"]);
    }
}

#[test]
fn add_takes_nothing_from_the_collections_and_agents_that_are_there() {
    let sandbox = with_tools();
    sandbox.skill("../other/x", "").run("add ../tools --agent claude-code").ok();
    sandbox.run("add ../other --name tools").exits(2).says("already comes from ../tools");
    sandbox.run("add ../other --agent roo --agent cursor").ok();
    assert_eq!(sandbox.list("."), [".claude", ".pair", ".roo", CONFIG]);
    assert_eq!(sandbox.list(".claude/skills"), ["docx", "pdf", "x"]);
}

#[test]
fn a_conflict_in_add_or_remove_gives_the_command_that_settles_it() {
    let sandbox = with_tools();
    let clash = sandbox
        .skill(".claude/skills/t-pdf", "Mine.")
        .run("add ../tools --prefix t --skill pdf")
        .exits(1);
    sandbox.shell(".", clash.fixes().last().unwrap()).ok();
    let edited =
        sandbox.append(".claude/skills/t-pdf/notes.md", "Mine.").run("remove tools").exits(1);
    sandbox.shell(".", edited.fixes()[0]).ok();
    sandbox.run("remove tools").ok().omits("left-behind");
    assert!(!sandbox.exists(".claude"));
}

/// `../tools` as a git repository with the tag `v1`, and a later change to `pdf`.
fn with_tagged_tools() -> (Sandbox, String) {
    let sandbox = with_tools();
    sandbox.commit("../tools");
    sandbox.git("../tools", "tag v1");
    sandbox.append("../tools/skills/pdf/notes.md", "Later.").commit("../tools");
    let url = format!("file://{}", sandbox.path("../tools").display());
    (sandbox, url)
}

#[test]
fn neither_a_second_add_nor_the_fix_from_check_moves_a_pin() {
    let (sandbox, url) = with_tagged_tools();
    sandbox.run(&format!("add {url}#v1 --skill pdf")).ok();
    sandbox.git("../tools", "tag -f v1");
    sandbox.run(&format!("add {url} --skill docx")).ok();
    let drifted = sandbox.remove(".claude/skills/docx").run("check").exits(1);
    sandbox.shell(".", drifted.fixes()[0]).ok();
    assert_eq!(sandbox.read(".claude/skills/pdf/notes.md"), "/docx");
    sandbox.run("update").ok().says("updated pdf");
}

#[test]
fn import_keeps_each_ref_and_goes_on_without_a_missing_folder() {
    let (sandbox, url) = with_tagged_tools();
    let git = |revision: Option<&str>| serde_json::json!({"source": url, "sourceType": "git", "ref": revision});
    let skills = serde_json::json!({"pdf": git(Some("v1")), "docx": git(None), "n": {"source": "x", "sourceType": "node_modules"}});
    sandbox.write("skills-lock.json", serde_json::json!({"skills": skills}).to_string());
    sandbox.run("import").ok().says("n cannot be imported");
    assert_eq!(sandbox.read(".claude/skills/pdf/notes.md"), "/docx");
    assert_eq!(sandbox.json(CONFIG)["collections"].as_object().unwrap().len(), 2);
}

#[test]
fn check_holds_each_source_that_is_at_hand_against_the_files() {
    let sandbox = with_tools();
    sandbox.skill(".skills/own", "").run("add ../tools --prefix t").ok();
    sandbox.remove("../tools").run("check").ok().says("`tools` was not checked");
    sandbox.append(".skills/own/SKILL.md", "New.").append(".claude/skills/t-pdf/notes.md", "Mine.");
    sandbox
        .run("check")
        .exits(1)
        .says("pair-own/SKILL.md")
        .says("t-pdf/notes.md")
        .says("2 findings");
}

#[test]
fn a_browser_url_that_is_given_again_keeps_its_pin() {
    for command in ["add", "install --source"] {
        let (sandbox, repository) = (Sandbox::new(), "../host/acme/tools.git");
        sandbox.skill(&format!("{repository}/skills/pdf"), "First.").commit(repository);
        sandbox.git(repository, "checkout -qb feature/x");
        let host = sandbox.path("../host");
        sandbox.git(
            ".",
            &format!(
                "config --global url.file://{}/.insteadOf https://github.com/",
                host.display()
            ),
        );
        let command = format!("{command} https://github.com/acme/tools/tree/feature/x/skills");
        sandbox.run(&command).ok();
        sandbox.skill(&format!("{repository}/skills/pdf"), "Second.").commit(repository);
        sandbox.run(&command).ok();
        assert_eq!(body(&sandbox, ".claude/skills/pdf/SKILL.md"), "First.");
        sandbox.run("update").ok();
        assert_eq!(body(&sandbox, ".claude/skills/pdf/SKILL.md"), "Second.");
    }
}

#[test]
fn remove_takes_no_skill_that_it_was_not_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.skill("../tools/csv", "").skill("../tools/pdf", "").skill(".skills/own", "");
    sandbox.run("add ../tools").ok();
    sandbox.remove(".skills").run("remove csv").exits(2).says("`.skills` no longer exists");
    assert_eq!(sandbox.list(".claude/skills"), ["csv", "pair-own", "pdf"]);
    sandbox.run("remove kb csv").ok();
    assert_eq!(sandbox.list(".claude/skills"), ["pdf"]);
}

#[test]
fn add_and_its_list_agree_on_a_pinned_source_and_say_how_to_get_newer_skills() {
    let (sandbox, url) = with_tagged_tools();
    sandbox.run(&format!("add {url}")).ok();
    sandbox.skill("../tools/skills/b", "").commit("../tools");
    sandbox.run(&format!("add {url} --list")).ok().says("2 skills in").says("update --only tools");
    sandbox.run(&format!("add {url} --list --skill b")).exits(2).says("has no skill `b`");
    let refused = sandbox.run(&format!("add {url} --skill b")).exits(2).says("has no skill `b`");
    sandbox.shell(".", refused.fixes()[0]).ok();
    sandbox.run(&format!("add {url} --list --skill b")).ok().says("+ b");
}

#[test]
fn a_skill_that_is_newer_than_the_tag_needs_another_ref() {
    let (sandbox, url) = with_tagged_tools();
    sandbox.run(&format!("add {url}#v1")).ok();
    sandbox.skill("../tools/skills/b", "").commit("../tools");
    let refused = sandbox.run(&format!("add {url} --skill b")).exits(2);
    refused.eprints("a tag or a commit usually stays the same").eprints("pass `--no-ref`");
    sandbox.run(&format!("add {url} --no-ref --skill b")).ok().says("added b");
}

#[test]
fn a_former_name_of_a_collections_skill_follows_the_rename() {
    for has_kb in [true, false] {
        let sandbox = with_tools();
        if has_kb {
            sandbox.skill("../kb/.skills/a", "").run("install --source ../kb").ok();
        }
        sandbox.run("add ../tools --prefix t").ok();
        let notes =
            |prefix| format!("/{prefix}-pdf /pdf [x](../../.claude/skills/{prefix}-pdf/SKILL.md)");
        sandbox.write(".pair/adoption/notes.md", notes("t")).run("add ../tools --prefix u").ok();
        assert_eq!(sandbox.read(".pair/adoption/notes.md"), notes("u"));
        sandbox.write(".pair/adoption/late.md", notes("t")).run("check").says("late.md");
        sandbox.run("add ../tools --prefix v").ok();
        assert_eq!(sandbox.read(".pair/adoption/late.md"), notes("v"));
    }
}

#[test]
fn a_missing_folder_is_named_as_the_source_that_it_is() {
    let sandbox = Sandbox::new();
    sandbox.skill("../tools/csv", "").run("add ../tools").ok();
    sandbox
        .remove("../tools")
        .run("install")
        .exits(2)
        .says("the source `tools` was installed from there");
}
