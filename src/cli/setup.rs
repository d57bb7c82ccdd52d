//! `skillctl completions` and `skillctl man`, from the same definitions as `--help`.

use std::path::PathBuf;

use clap_complete::Shell;
use serde::Serialize;

use super::page::Page;
use super::ui::{Exit, Present, Ui};
use crate::diagnostic::IoContext;

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  source <(skillctl completions bash)   In ~/.bashrc
  source <(skillctl completions zsh)    In ~/.zshrc, after compinit
  skillctl completions fish | source    In config.fish";

const MAN_EXAMPLES: &str = "\
Examples:
  skillctl man | man -l -                Read the main page
  skillctl man ~/.local/share/man/man1   Then `man skillctl-install`";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the completion script for a shell
    #[command(after_help = COMPLETIONS_EXAMPLES)]
    Completions {
        /// The shell
        shell: Shell,
    },
    /// Print the man page, or write one for each command
    #[command(after_help = MAN_EXAMPLES)]
    Man {
        /// The folder for the pages
        folder: Option<PathBuf>,
    },
}

#[derive(Serialize)]
struct Generated {
    text: String,
}

#[derive(Serialize)]
struct Written {
    folder: PathBuf,
}

pub fn run(command: Command, definitions: clap::Command, ui: &Ui) -> anyhow::Result<Exit> {
    let mut definitions = definitions.disable_help_subcommand(true);
    let mut text = Vec::new();
    match command {
        Command::Completions { shell } => {
            clap_complete::generate(shell, &mut definitions, "skillctl", &mut text)
        }
        Command::Man { folder: None } => clap_mangen::Man::new(definitions).render(&mut text)?,
        Command::Man { folder: Some(folder) } => {
            std::fs::create_dir_all(&folder)
                .and_then(|()| clap_mangen::generate_to(definitions, &folder))
                .cannot("write", &folder)?;
            return Ok(ui.show(&Written { folder }));
        }
    }
    Ok(ui.show(&Generated { text: String::from_utf8(text)? }))
}

impl Present for Generated {
    const IS_DATA: bool = true;

    fn write(&self, page: &mut Page) {
        page.block(&self.text);
    }
}

impl Present for Written {
    fn write(&self, page: &mut Page) {
        page.line(format!("Wrote the man pages to {}", self.folder.display()));
    }
}
