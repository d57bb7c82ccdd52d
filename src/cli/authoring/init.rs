//! `skillctl init`

use std::path::PathBuf;

use crate::cli::page::{GREEN, Page};
use crate::cli::ui::{Exit, Present, Ui};
use crate::ops::authoring::{self, Scaffolded};

pub const EXAMPLES: &str = "\
It writes a config, a README, one skill and one guide. It never overwrites a file.

Examples:
  skillctl init acme-kb          Its skills are installed as acme-…
  skillctl init --name Platform  In this folder, as platform-…";

#[derive(clap::Args)]
pub struct Args {
    /// The folder, which is created if need be [default: the current one]
    dir: Option<PathBuf>,
    /// The title, which also gives the prefix [default: the folder's name]
    #[arg(long)]
    name: Option<String>,
    /// pair-cli's; no file here depends on the host.
    #[arg(long, hide = true, value_parser = ["github", "generic"])]
    host: Option<String>,
    /// pair-cli's; nothing is overwritten even so.
    #[arg(short, long, hide = true)]
    force: bool,
}

pub fn run(args: Args, ui: &Ui) -> anyhow::Result<Exit> {
    Ok(ui.show(&authoring::init(args.dir.as_deref(), args.name.as_deref())?))
}

impl Present for Scaffolded {
    fn write(&self, page: &mut Page) {
        for path in &self.created {
            page.styled(GREEN.bold(), "Created").line(format!(" {path}"));
        }
        for path in &self.kept {
            page.line(format!("Kept {path}, which was there already"));
        }
        match &self.installed_name {
            Some(name) => page.line(format!("  once installed, it is /{name}")),
            None => page.line("  `skillctl new CATEGORY/NAME` adds a skill, and `skillctl validate` checks them all"),
        };
    }
}
