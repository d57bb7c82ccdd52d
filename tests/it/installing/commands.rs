use super::*;

#[test]
fn install_says_what_it_did_in_a_few_lines() {
    insta::assert_snapshot!(with_kb().run("install --source ../kb"));
    installed().run("check").ok();
}
