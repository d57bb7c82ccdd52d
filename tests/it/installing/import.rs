//! `import`.

use super::*;

/// As the npm `skills` tool leaves a project.
fn installed_by_npm_skills() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .skill("../tools/skills/pdf", "")
        .skill("../tools/skills/docx", "")
        .skill("../tools/skills/unused", "");
    for name in ["pdf", "docx", "gone"] {
        sandbox
            .skill(&format!(".agents/skills/{name}"), "")
            .link(&format!(".claude/skills/{name}"), format!("../../.agents/skills/{name}"));
    }
    let entry =
        serde_json::json!({"source": "../tools", "sourceType": "local", "computedHash": "0"});
    sandbox.write(
        "skills-lock.json",
        serde_json::json!({"version": 1, "skills": {"pdf": entry, "docx": entry, "gone": entry}})
            .to_string(),
    );
    sandbox.append(".agents/skills/pdf/SKILL.md", "Edited.");
    sandbox
}

#[test]
fn the_folders_are_taken_over_where_they_are() {
    let sandbox = installed_by_npm_skills();
    insta::assert_snapshot!(sandbox.run("import"));
    assert_eq!(
        sandbox.json(CONFIG)["collections"]["tools"]["skills"],
        serde_json::json!(["docx", "pdf"])
    );
    assert!(
        sandbox.read(".pair/.skillctl/backups/1/.agents/skills/pdf/SKILL.md").ends_with("Edited.")
    );
    assert_eq!(sandbox.list(".claude/skills"), ["docx", "gone", "pdf"]);
    sandbox.run("check").ok();
    sandbox.run("import").ok().says("Up to date");
}

#[test]
fn a_project_that_skillctl_already_serves_keeps_its_targets() {
    let sandbox = installed_by_npm_skills();
    sandbox.run("install").ok();
    sandbox.run("import").ok();
    assert!(
        sandbox.path(".agents/skills/pdf").is_symlink()
            && sandbox.tree(".claude/skills")["pdf"] == Entry::Folder
    );
    assert!(
        sandbox.read(".pair/.skillctl/backups/1/.agents/skills/pdf/SKILL.md").ends_with("Edited.")
    );
    sandbox.run("check").ok();
}

#[test]
fn without_that_lock_there_is_nothing_to_import() {
    Sandbox::new().run("import").exits(2).says("skills-lock.json");
}
