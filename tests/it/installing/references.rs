//! Stages 4 and 6.

use super::*;

fn rewritten(options: &str, text: &str) -> String {
    let sandbox = with_kb();
    sandbox
        .write(CONFIG, format!(r#"{{"skills": {{{options}}}}}"#))
        .write("../kb/.skills/next/t.MD", text);
    sandbox.run("install --source ../kb").ok();
    sandbox.read(".claude/skills/pair-next/t.MD")
}

#[test]
fn references_are_rewritten_in_prose_inline_code_and_frontmatter() {
    let text = "---\nsee: '/next'\n---\n/verify, `/next` (/next) | /review.\n\n    /next\n";
    assert_eq!(
        rewritten("", text),
        "---\nsee: '/pair-next'\n---\n/pair-capability-verify, `/pair-next` (/pair-next) | /pair-process-review.\n\n    /pair-next\n"
    );
}

#[test]
fn paths_urls_destinations_and_fences_stay() {
    let text = "path/next/page /next/page /next-step https://h/next [x](/next) **/next** <a href=\"/next\">\n\n[r]: /next\n\n\
        - item\n  ```\n  /next\n  ```\n\n> ```\n> /next\n> ```\n\n````\n```\n/next\n```\n/next\n````\n\n<example>\n```\n/next\n```\n</example>\n";
    assert_eq!(rewritten("", text), text);
}

#[test]
fn a_rewritten_name_is_not_rewritten_again() {
    let sandbox = Sandbox::new();
    sandbox
        .skill("../kb/.skills/a", "/a /pair-a")
        .skill("../kb/.skills/pair-a", "")
        .write("../kb/.pair/adoption/n.md", "/a");
    sandbox.run("install --source ../kb").ok();
    assert_eq!(body(&sandbox, ".claude/skills/pair-a/SKILL.md"), "/pair-a /pair-pair-a");
    sandbox.run("update").ok().says("Up to date");
    assert_eq!(sandbox.read(".pair/adoption/n.md"), "/pair-a");
}

#[test]
fn a_shared_short_name_means_the_skill_in_the_same_category() {
    let sandbox = Sandbox::new();
    sandbox
        .skill("../kb/.skills/a/x", "/x")
        .skill("../kb/.skills/b/x", "")
        .skill("../kb/.skills/b/y", "/x")
        .skill("../kb/.skills/c/z", "/x");
    sandbox.run("install --source ../kb").ok().says(".skills/c/z/SKILL.md:5: `/x` is ambiguous");
    let bodies = ["a-x", "b-y", "c-z"]
        .map(|name| body(&sandbox, &format!(".claude/skills/pair-{name}/SKILL.md")));
    assert_eq!(bodies, ["/pair-a-x", "/pair-b-x", "/x"]);
}

#[test]
fn registry_options_choose_what_is_rewritten() {
    assert_eq!(
        rewritten(r#""rewriteIgnore": ["next"]"#, "GET /next, /verify"),
        "GET /next, /pair-capability-verify"
    );
    assert_eq!(
        rewritten(r#""rewrite": "off""#, "/next [v](../capability/verify)"),
        "/next [v](../pair-capability-verify)"
    );
    assert_eq!(
        rewritten(
            r#""rewrite": "thorough""#,
            "**/next** [/next] /next's $next pair:next `.claude/skills/next/a.sh`"
        ),
        "**/pair-next** [/pair-next] /pair-next's $pair-next pair-next `.claude/skills/pair-next/a.sh`"
    );
}

#[test]
fn an_ignored_name_is_left_in_the_other_registries_too() {
    let sandbox = with_kb();
    sandbox
        .write(CONFIG, r#"{"skills": {"rewriteIgnore": ["next"]}, "adoption": {"rewrite": "off"}}"#)
        .run("install --source ../kb")
        .ok();
    assert!(sandbox.read("AGENTS.md").contains("Run /next."));
    assert!(sandbox.read(".pair/adoption/tech/stack.md").contains("with /review."));
}

#[test]
fn references_reach_every_registry_and_add_target_but_no_other_file() {
    let sandbox = with_kb();
    for path in [
        ".pair/adoption/mine.md",
        ".github/CONTRIBUTING.md",
        ".github/agents/mine.md",
        ".claude/skills/mine/SKILL.md",
        "README.md",
    ] {
        sandbox.write(path, "/next");
    }
    sandbox.run("install --source ../kb").ok();
    for path in [
        "AGENTS.md",
        "CLAUDE.md",
        ".pair/knowledge/how-to/guide.md",
        ".github/agents/helper.md",
        ".pair/adoption/mine.md",
    ] {
        assert!(sandbox.read(path).contains("/pair-next"), "{path}");
    }
    for path in [
        ".github/CONTRIBUTING.md",
        ".github/agents/mine.md",
        ".claude/skills/mine/SKILL.md",
        "README.md",
    ] {
        assert_eq!(sandbox.read(path), "/next");
    }
}

#[test]
fn a_script_that_tests_for_its_skills_old_name_is_named_and_not_edited() {
    let sandbox = with_kb();
    let script = "# the next thing\n[ \"$SKILL\" = \"next\" ] && echo /review\n";
    sandbox
        .write("../kb/.skills/next/hook.sh", script)
        .run("install --source ../kb")
        .ok()
        .says("hook.sh:2: this script mentions `next`");
    assert_eq!(sandbox.read(".claude/skills/pair-next/hook.sh"), script);
}
