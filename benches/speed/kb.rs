//! Generated knowledge bases: skills of about 6 KB, each with ten references and five links.

use std::fmt::Write;
use std::path::Path;
use std::{fs, io};

const CATEGORIES: usize = 20;
const WORDS: &str = "the a of to and in that before after each every when then read write check review \
    change test build release branch commit file folder report result step plan decision owner team \
    quality risk design interface module error message input output version record estimate story task";

/// The same text on every run.
struct Dice(u64);

impl Dice {
    fn roll(&mut self, sides: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % sides
    }

    fn sentence(&mut self, words: &[&str], length: usize) -> String {
        (0..length).map(|_| words[self.roll(words.len())]).collect::<Vec<_>>().join(" ")
    }
}

fn folder(skill: usize) -> String {
    format!("category{}/skill-{skill}", skill % CATEGORIES)
}

pub fn generate(root: &Path, skills: usize) -> io::Result<()> {
    let words: Vec<&str> = WORDS.split_whitespace().collect();
    let mut dice = Dice(1);
    for skill in 0..skills {
        let mut text = format!(
            "---\nname: skill-{skill}\ndescription: Use to {}.\n---\n",
            dice.sentence(&words, 24)
        );
        for section in 0..5 {
            let [first, second, linked] = [(); 3].map(|()| dice.roll(skills));
            let [prose, item, other, cell, code] =
                [105, 22, 22, 8, 8].map(|length| dice.sentence(&words, length));
            let _ = write!(
                text,
                "\n## Step {section}\n\nRun /skill-{first} and **then** {prose}.\n\n\
                 - Use `/skill-{second}` for {item}.\n- See [the other skill](../../{}/SKILL.md) for {other}.\n\n\
                 | Case | Result |\n|---|---|\n| first | {cell} |\n\n```sh\necho {code}\n```\n",
                folder(linked)
            );
        }
        let folder = root.join(".skills").join(folder(skill));
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("SKILL.md"), text)?;
    }
    Ok(())
}
