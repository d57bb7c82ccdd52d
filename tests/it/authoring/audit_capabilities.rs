//! The line of capabilities that `audit` gives each skill, and what `update` says of new ones.

use serde_json::json;

use crate::support::Sandbox;

const BROAD: &str =
    "---\nname: a\ndescription: Does a.\nallowed-tools: Bash\nhooks: {Stop: []}\n---\n";

#[test]
fn routine_findings_are_one_line_unless_they_fail_the_audit() {
    let sandbox = Sandbox::new();
    sandbox.write("a/SKILL.md", BROAD).write("a/get.py", "requests.get(url)");
    sandbox.skill("b", "").write("b/tests/test_b.py", "");
    let line = "runs scripts, uses the network, allows broad tools, has hooks";
    sandbox.run("audit").ok().prints(line).prints("No findings").omits("broad-tools");
    sandbox.run("audit -v").ok().prints("broad-tools");
    sandbox.run("audit --fail-on warning").exits(1).prints("broad-tools");
    let report = sandbox.run("audit --json").ok().json();
    let all = ["scripts", "network", "broad-tools", "hooks"];
    assert_eq!(report["capabilities"], json!([{ "path": "a", "capabilities": all }]));
    assert_eq!(report["diagnostics"][0]["code"], "broad-tools");
}

#[test]
fn update_says_what_a_skill_gains() {
    let sandbox = Sandbox::new();
    sandbox.skill("../source/a", "").skill("../source/b", "").write("../source/b/old.sh", "");
    assert_eq!(sandbox.run("add ../source").ok().stderr, "");
    sandbox
        .write("../source/a/SKILL.md", BROAD)
        .write("../source/b/new.sh", "curl https://example.test");
    for command in ["update --dry-run", "update"] {
        sandbox
            .run(command)
            .ok()
            .eprints("`a` now allows broad tools, has hooks\n")
            .eprints("`b` now uses the network\n")
            .omits("the audit has");
    }
    sandbox.append("../source/b/new.sh", "/a").run("update").ok().omits("new-capability");
    sandbox.remove(".claude/skills/b/new.sh").run("install --force").ok().omits("new-capability");
}

#[test]
fn a_renamed_skill_gains_only_what_its_changed_files_add() {
    let sandbox = Sandbox::new();
    sandbox.skill("../source/a", "").write("../source/a/run.sh", "true");
    sandbox.run("add ../source").ok();
    sandbox.run("update --prefix t").ok().omits("new-capability");
    sandbox.write("../source/a/run.sh", "curl https://example.test");
    sandbox.run("update --prefix u").ok().eprints("`u-a` now uses the network\n");
}
