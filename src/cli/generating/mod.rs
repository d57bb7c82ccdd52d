//! The commands that write skills from a codebase and keep them true.

mod analyze;
mod args;
mod fit;
mod freshness;
mod generate;
mod trace;

pub use args::ModelArgs;

use super::ui::{Exit, Ui};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Study the codebase, and propose skills to write for it
    #[command(after_help = analyze::EXAMPLES)]
    Analyze(analyze::Args),
    /// Write and review the proposed skills with a model
    #[command(after_help = generate::EXAMPLES)]
    Generate(generate::Args),
    /// Fail if files that a skill draws on have changed or gone
    #[command(after_help = freshness::EXAMPLES)]
    Freshness(freshness::Args),
}

pub fn run(command: Command, ui: &Ui) -> anyhow::Result<Exit> {
    match command {
        Command::Analyze(args) => analyze::run(args, ui),
        Command::Generate(args) => generate::run(args, ui),
        Command::Freshness(args) => freshness::run(args, ui),
    }
}
