//! Holding a generated skill to `validate` and `audit` before it is written.

use crate::diagnostic::Diagnostic;
use crate::tree::RelPath;

pub fn check(path: &RelPath, text: &str) -> Vec<Diagnostic> {
    crate::skill::SkillFile::read(&crate::tree::File::new(text, false)).problems(path)
}
