//! Stage 1, and the name map.

use insta::assert_snapshot;

use super::*;

#[test]
fn a_skills_path_is_joined_and_what_lies_below_stays_inside() {
    let sandbox = Sandbox::new();
    sandbox
        .skill("../kb/.skills/capability/verify-quality", "")
        .skill("../kb/.skills/process/review", "")
        .skill("../kb/.skills/next", "");
    sandbox.skill("../kb/.skills/process/review/examples/inner", "");
    for path in [
        "process/review/references/a.md",
        "next/references/a.md",
        "process/README.md",
        "shared/a/b/c.md",
        "README.md",
    ] {
        sandbox.write(&format!("../kb/.skills/{path}"), "x");
    }
    sandbox.run("install --source ../kb").ok();
    let files: Vec<String> = sandbox
        .tree(".claude/skills")
        .into_iter()
        .filter(|(_, entry)| *entry != Entry::Folder)
        .map(|(path, _)| path)
        .collect();
    let expected = [
        "README.md",
        "pair-capability-verify-quality/SKILL.md",
        "pair-next/SKILL.md",
        "pair-next/references/a.md",
        "pair-process-review/SKILL.md",
        "pair-process-review/examples/inner/SKILL.md",
        "pair-process-review/references/a.md",
        "pair-process/README.md",
        "pair-shared-a/b/c.md",
    ];
    assert_eq!(files, expected);
    assert!(
        sandbox
            .read(".claude/skills/pair-process-review/examples/inner/SKILL.md")
            .contains("name: inner\n")
    );
    assert_eq!(sandbox.json(".pair/.skill-name-map.json")["skills"].as_object().unwrap().len(), 3);
}

#[test]
fn the_name_map_is_in_pair_clis_order() {
    let sandbox = Sandbox::new();
    for path in ["a-b/y", "a/z", "a/x", "b/x", "b/10", "b/9", "B/é"] {
        sandbox.skill(&format!("../kb/.skills/{path}"), "");
    }
    sandbox.run("install --source ../kb").ok();
    assert_snapshot!(sandbox.read(".pair/.skill-name-map.json"));
}

#[test]
fn every_collision_is_listed_before_any_write() {
    let sandbox = Sandbox::new();
    for path in ["a/b", "a-b", "Case", "case", "caf\u{e9}", "cafe\u{301}", "c/d"] {
        sandbox.skill(&format!("../kb/.skills/{path}"), "");
    }
    sandbox.write("../kb/.skills/c-d/notes.md", "").skill("../kb/.skills/x/y/z", "");
    assert_snapshot!(sandbox.run("install --source ../kb"));
    assert!(sandbox.tree(".").is_empty());
}

#[test]
fn a_name_over_64_characters_suggests_a_shorter_prefix() {
    let sandbox = Sandbox::new();
    sandbox.skill(&format!("../kb/.skills/{}", "é".repeat(60)), "");
    sandbox.run("install --source ../kb").exits(1).says("65 characters").says("shorter prefix");
    sandbox.run("install --source ../kb --prefix abc").ok();
}

#[test]
fn a_name_that_an_agent_has_built_in_suggests_a_prefix() {
    let sandbox = Sandbox::new();
    sandbox
        .skill("../kb/.skills/compact", "")
        .run("install --source ../kb --no-prefix")
        .ok()
        .says("built into Claude Code");
    sandbox.run("update --prefix my").ok().omits("built into");
}

#[test]
fn a_prefix_cannot_leave_the_folder() {
    with_kb()
        .run("install --source ../kb --prefix ../x")
        .exits(2)
        .says("cannot be part of a folder name");
}

#[test]
fn two_registries_cannot_write_one_path() {
    let sandbox = with_kb();
    let config = r#"{"asset_registries": {"more": {"source": "M.md", "targets": [{"path": "CLAUDE.md", "mode": "canonical"}]}}}"#;
    sandbox
        .write(CONFIG, config)
        .write("../kb/M.md", "")
        .run("install --source ../kb")
        .exits(1)
        .says("CLAUDE.md: `AGENTS.md` and `M.md` both need");
}
