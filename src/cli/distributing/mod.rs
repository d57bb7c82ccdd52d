//! cache

use super::ui::{Exit, Ui};

#[derive(clap::Subcommand)]
pub enum Command {}

pub fn run(command: Command, _ui: &Ui) -> anyhow::Result<Exit> {
    match command {}
}
