//! The commands that show skills and find them.

mod index;

use super::ui::{Exit, Ui};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write a search index of the skills in some folders
    #[command(after_help = index::EXAMPLES)]
    Index(index::Args),
}

pub fn run(command: Command, ui: &Ui) -> anyhow::Result<Exit> {
    match command {
        Command::Index(args) => index::run(args, ui),
    }
}
