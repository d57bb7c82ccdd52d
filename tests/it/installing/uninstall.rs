//! `uninstall`.

use super::*;

#[test]
fn it_leaves_only_the_config_and_needs_no_source() {
    let sandbox = installed();
    sandbox.append("../kb/.pair/adoption/tech/stack.md", "A newer template.").run("update").ok();
    sandbox.remove("../kb").run("uninstall").ok();
    assert_eq!(sandbox.list("."), [CONFIG]);
    sandbox.run("uninstall").ok().says("installed nothing");
    assert_eq!(sandbox.list("."), [CONFIG]);
}

#[test]
fn it_keeps_and_names_everything_else() {
    let sandbox = installed();
    sandbox
        .append(NEXT, "Mine.")
        .append(".pair/adoption/tech/stack.md", "Ours.")
        .skill(".claude/skills/mine", "");
    sandbox
        .write(".claude/skills/pair-process-review/notes.txt", "")
        .write(".github/workflows/ci.yml", "");
    let before = sandbox.tree(".");
    sandbox.run("uninstall --dry-run").ok();
    assert_eq!(sandbox.tree("."), before);
    insta::assert_snapshot!(sandbox.run("uninstall"));
    let files: Vec<String> = sandbox
        .tree(".")
        .into_iter()
        .filter(|(_, entry)| *entry != Entry::Folder)
        .map(|(path, _)| path)
        .collect();
    let kept = [
        ".claude/skills/mine/SKILL.md",
        NEXT,
        ".claude/skills/pair-process-review/notes.txt",
        ".github/workflows/ci.yml",
        ".pair/adoption/tech/stack.md",
        CONFIG,
    ];
    assert_eq!(files, kept);
}

#[test]
fn force_backs_up_edited_skills_but_leaves_the_projects_own_files() {
    let sandbox = with_kb();
    sandbox.run("install --source ../kb --copy").ok();
    sandbox
        .append(NEXT, "Mine.")
        .append(".pair/adoption/tech/stack.md", "Ours.")
        .run("uninstall --force")
        .ok();
    assert_eq!(sandbox.list("."), [".pair", CONFIG]);
    assert!(
        sandbox.exists(&format!(".pair/.skillctl/backups/1/{NEXT}"))
            && sandbox.exists(".pair/adoption/tech/stack.md")
    );
}

#[test]
fn a_skill_that_stays_is_not_said_to_be_removed() {
    let sandbox = Sandbox::new();
    sandbox.skill("../repo/edited", "").write("../repo/edited/notes.md", "");
    sandbox.skill("../repo/plain", "").run("add ../repo --agent claude-code").ok();
    sandbox.append(".claude/skills/edited/SKILL.md", "Mine.");
    let changes = sandbox.run("uninstall --json").ok().json()["skill_changes"].take();
    assert_eq!(changes, serde_json::json!([{"change": "removed", "name": "plain"}]));
}
