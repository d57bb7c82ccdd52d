//! What a release stored must open, whole, in every later one. Never regenerate these fixtures:
//! a new format gets a new folder beside them.

use crate::support::Sandbox;

fn project_v1() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .shell("../", &format!("cp -R '{}'/fixtures/project-v1/. .", env!("CARGO_MANIFEST_DIR")))
        .ok();
    sandbox
}

#[test]
fn a_version_1_project_checks_clean_and_needs_no_write() {
    let sandbox = project_v1();
    let before = sandbox.tree(".");
    sandbox.run("check --strict").ok().says("No drift: 3 skills");
    sandbox.run("install --locked").ok().says("Up to date");
    assert_eq!(sandbox.tree("."), before);
}

#[test]
fn a_version_1_lock_serves_without_its_sources() {
    let sandbox = project_v1();
    sandbox.remove("../kb").remove("../tools.tar.gz").run("check").ok().says("match the lock");
    sandbox.append("AGENTS.md", "More.").run("check").exits(1).says("AGENTS.md");
}

#[test]
fn a_version_1_lock_keeps_its_former_names_pins_and_kept_files() {
    let sandbox = project_v1();
    let old = sandbox.json(".pair/skillctl.lock");
    sandbox.write(".pair/adoption/late.md", "/pair-process-review /pair-retired");
    sandbox.run("install --prefix new").ok().says("`/pair-retired` calls a skill that has left");
    assert_eq!(sandbox.read(".pair/adoption/late.md"), "/new-process-review /pair-retired");
    let new = sandbox.json(".pair/skillctl.lock");
    assert_eq!((&new["sources"], &new["left"]), (&old["sources"], &old["left"]));
    assert!(old["sources"]["tools"]["pin"].is_string() && old["left"]["CLAUDE.md"].is_string());
}
