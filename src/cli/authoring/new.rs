//! `skillctl new`

use std::path::PathBuf;

use crate::cli::ui::{Exit, Ui};
use crate::ops::authoring;

pub const EXAMPLES: &str = "\
Examples:
  skillctl new release/notes
  skillctl new triage --description 'Sorts new issues. Use when asked to triage.'";

#[derive(clap::Args)]
pub struct Args {
    /// Lower-case letters, digits and hyphens
    #[arg(value_name = "[CATEGORY/]NAME")]
    name: String,
    /// What the skill does and when to use it
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    /// The project [default: the nearest one at or above the current folder]
    #[arg(long)]
    dir: Option<PathBuf>,
}

pub fn run(args: Args, ui: &Ui) -> anyhow::Result<Exit> {
    Ok(ui.show(&authoring::new_skill(
        args.dir.as_deref(),
        &args.name,
        args.description.as_deref(),
    )?))
}
