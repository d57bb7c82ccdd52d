//! `skillctl remove`

use super::args::{DirFlag, ProjectArgs, WriteArgs};
use crate::cli::ui::{Exit, Ui};
use crate::ops::installing;

pub const EXAMPLES: &str = "\
The config is changed to match, so that the next update does not bring it back.

Examples:
  skillctl remove tools    A whole collection
  skillctl remove t-pdf    One skill, of a collection or of the knowledge base
  skillctl remove kb       The knowledge base, leaving the collections";

#[derive(clap::Args)]
pub struct Args {
    /// A collection's name, a skill's name, or `kb`
    #[arg(required = true, value_name = "NAME")]
    names: Vec<String>,
    #[command(flatten)]
    write: WriteArgs,
    #[command(flatten)]
    dir: DirFlag,
    #[command(flatten)]
    project: ProjectArgs,
}

pub fn run(args: Args, ui: &Ui) -> anyhow::Result<Exit> {
    let options = args.write.apply(args.project.options(args.dir.dir, ui));
    Ok(ui.show(&installing::remove(&options, &args.names, ui)?))
}
