//! `skillctl mcp`

use super::args::CatalogArgs;
use crate::cli::ui::Exit;

pub const EXAMPLES: &str = "\
It serves the skills that `skillctl list` shows and those in the index. It writes nothing, runs no \
shell command, and reads no file outside a skill's folder.

Examples:
  claude mcp add skillctl -- skillctl mcp   Set it up for Claude Code
  codex mcp add skillctl -- skillctl mcp    Set it up for Codex";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    catalog: CatalogArgs,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    crate::mcp::serve(args.catalog.request())?;
    Ok(Exit::Ok)
}
