//! Stage 3.

use super::*;

/// Installs each text as a line of the source file, and holds it against the installed line.
#[track_caller]
fn assert_rewritten(sandbox: &Sandbox, source: &str, installed: &str, cases: &[(&str, &str)]) {
    let (before, after): (Vec<&str>, Vec<&str>) = cases.iter().copied().unzip();
    sandbox
        .write(&format!("../kb/{source}"), before.join("\n\n"))
        .run("install --source ../kb")
        .ok();
    assert_eq!(sandbox.read(installed).split("\n\n").collect::<Vec<_>>(), after);
}

#[track_caller]
fn assert_rewritten_in_skill(sandbox: &Sandbox, cases: &[(&str, &str)]) {
    assert_rewritten(
        sandbox,
        ".skills/process/review/t.md",
        ".claude/skills/pair-process-review/t.md",
        cases,
    );
}

#[test]
fn links_in_a_renamed_skill_are_spelt_as_pair_cli_spells_them() {
    let sandbox = with_kb();
    sandbox
        .write("../kb/.skills/process/review/a.md", "")
        .write("../kb/.skills/process/review/.env.md", "")
        .write("../kb/.skills/README.md", "");
    let cases = [
        ("[r](../../capability/verify/SKILL.md)", "[r](../pair-capability-verify/SKILL.md)"),
        ("[a.md](a.md#x \"a.md\")", "[a.md](./a.md#x \"a.md\")"),
        ("[r](references/) [s](.) [e](./.env.md)", "[r](./references) [s](./) [e](.env.md)"),
        ("[v](../../capability/verify/)", "[v](../pair-capability-verify)"),
        ("[n](../../next/gone.md?x=1)", "[n](../pair-next/gone.md?x=1)"),
        ("[k](../../../.pair/adoption/tech/)", "[k](../../../.pair/adoption/tech)"),
        ("[root](../../README.md)", "[root](../README.md)"),
        ("[code](../../../src/main.rs)", "[code](../../../src/main.rs)"),
    ];
    assert_rewritten_in_skill(&sandbox, &cases);
}

#[test]
fn every_kind_of_link_is_re_aimed_and_keeps_its_escapes() {
    let sandbox = with_kb();
    sandbox.write("../kb/.skills/next/a b.md", "").skill("../kb/.skills/x/my skill", "");
    let cases = [
        (
            "![i](../../next/i.png) ![j](references/notes.md)",
            "![i](../pair-next/i.png) ![j](references/notes.md)",
        ),
        ("[r]: ../../next/SKILL.md 'title'", "[r]: ../pair-next/SKILL.md 'title'"),
        (
            "[t](<../../next/a b.md>) [t](../../next/a%20b.md#x)",
            "[t](<../pair-next/a b.md>) [t](../pair-next/a%20b.md#x)",
        ),
        ("[t](<../../x/my skill/SKILL.md>)", "[t](<../pair-x-my%20skill/SKILL.md>)"),
        ("<img alt=\"\" src=\"../../next/i.png\">", "<img alt=\"\" src=\"../pair-next/i.png\">"),
        (
            "<example>\n[t](../../next/SKILL.md)\n</example>",
            "<example>\n[t](../pair-next/SKILL.md)\n</example>",
        ),
    ];
    assert_rewritten_in_skill(&sandbox, &cases);
}

#[test]
fn what_is_no_path_to_a_file_stays() {
    let same = [
        "[x]({baseDir}/a.md) [x](URL) [t](tel:1) [m](mailto:a@b.c) [h](HTTPS://h/a) [d](/docs/x) [f](#top) [e]()",
        "[x](missing/a.md) [up](../../../../outside.md)",
        "`[t](../../next/SKILL.md)`",
        "```\n[t](../../next/SKILL.md)\n```",
    ];
    assert_rewritten_in_skill(&with_kb(), &same.map(|text| (text, text)));
}

#[test]
fn links_out_of_the_skills_follow_their_target() {
    let sandbox = with_kb();
    sandbox.write(CONFIG, r#"{"asset_registries": {"knowledge": {"targets": [{"path": "docs/kb", "mode": "canonical"}]}}}"#);
    let cases = [
        ("[g](../../.pair/knowledge/how-to/guide.md)", "[g](../../../docs/kb/how-to/guide.md)"),
        ("[a](../../AGENTS.md)", "[a](../../../AGENTS.md)"),
    ];
    assert_rewritten(&sandbox, ".skills/next/t.md", ".claude/skills/pair-next/t.md", &cases);
}

#[test]
fn links_from_other_registries_into_the_skills_are_re_aimed() {
    let cases = [
        ("[n](../../.skills/next/SKILL.md)", "[n](../../.claude/skills/pair-next/SKILL.md)"),
        (
            "[r](../../.skills/process/review/references/)",
            "[r](../../.claude/skills/pair-process-review/references/)",
        ),
        (
            "[g](how-to/guide.md) [d](how-to/) [x](../../src/x)",
            "[g](how-to/guide.md) [d](how-to/) [x](../../src/x)",
        ),
    ];
    assert_rewritten(&with_kb(), ".pair/knowledge/t.md", ".pair/knowledge/t.md", &cases);
    assert_rewritten(
        &with_kb(),
        "AGENTS.md",
        "CLAUDE.md",
        &[("[n](.skills/next/SKILL.md)", "[n](.claude/skills/pair-next/SKILL.md)")],
    );
}

#[test]
fn a_skill_that_keeps_its_name_keeps_its_working_links() {
    let sandbox = with_kb();
    sandbox.write(CONFIG, r#"{"skills": {"prefix": ""}}"#);
    let cases =
        [("[s](SKILL.md) [r](../process/review/)", "[s](SKILL.md) [r](../process-review/)")];
    assert_rewritten(&sandbox, ".skills/next/t.md", ".claude/skills/next/t.md", &cases);
}
