//! The commands for packages and for the cache.

mod cache;

use super::ui::{Exit, Ui};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List or prune the cache of fetched sources
    #[command(alias = "kb-cache", after_help = cache::EXAMPLES)]
    Cache(cache::Args),
}

pub fn run(command: Command, ui: &Ui) -> anyhow::Result<Exit> {
    match command {
        Command::Cache(args) => cache::run(args, ui),
    }
}
