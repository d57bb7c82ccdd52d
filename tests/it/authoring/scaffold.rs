//! `init` and `new`

use crate::support::Sandbox;

#[test]
fn a_new_knowledge_base_validates_and_installs_as_it_is() {
    let sandbox = Sandbox::new();
    insta::assert_snapshot!("init", sandbox.run("init ../Acme_KB"));
    sandbox
        .run_in("../Acme_KB", "new ship/notes --description 'Notes: {name} \"fast\"'")
        .ok()
        .says("/acme-ship-notes");
    sandbox.run_in("../Acme_KB/.skills", "new 007").ok();
    sandbox.run("validate ../Acme_KB --strict").ok();
    sandbox.run("audit ../Acme_KB --fail-on note").ok();
    sandbox.run("install --source ../Acme_KB").ok().omits("warning");
    assert_eq!(sandbox.list(".claude/skills"), ["acme-007", "acme-code-review", "acme-ship-notes"]);
    sandbox.run("validate --strict").ok();
}

#[test]
fn nothing_is_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.write("README.md", "mine").write("config.json", r#"{"skills": {"prefix": "x"}}"#);
    sandbox.run("scaffold-kb --name Team --host github --force").ok().says("Kept README.md");
    assert_eq!(sandbox.read("README.md"), "mine");
    assert!(!sandbox.exists("pair.config.json"));
    let before = sandbox.tree(".");
    sandbox.run("init").ok().omits("Created");
    for (name, cause) in [
        ("code/review", "in the way"),
        ("code", "in the way"),
        ("code/review/inner", "in the way"),
        ("code-review", "would get the same name"),
        ("a/b/c", "flattenDepth"),
        (&"n".repeat(63), "name-too-long"),
        ("'My Skill'", "try my-skill"),
        ("../out", "invalid-name"),
        ("''", "invalid-name"),
    ] {
        sandbox.run(&format!("new {name}")).exits(2).says(cause);
    }
    sandbox.run("init README.md").exits(2).says("not a folder");
    assert_eq!(sandbox.tree("."), before);
}

#[test]
fn in_a_plain_repository_a_skill_goes_beside_the_others() {
    let sandbox = Sandbox::new();
    sandbox.skill("skills/a", "").run("new b").ok();
    assert_eq!(sandbox.list("skills"), ["a", "b"]);
}
