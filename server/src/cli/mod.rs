//! The command line.

mod check;
mod explain;
mod play;

use std::io::{stdin, stdout};
use std::process::ExitCode;

use anyhow::Result;

/// Stages a slow, shared story by text message, around a model town.
#[derive(Debug, clap::Parser)]
#[command(name = "figurines", version)]
pub enum Cli {
    /// Find all that is wrong with a town
    Check(check::Check),
    /// Say how the game takes each line of standard input
    Explain(explain::Explain),
    /// Play in the terminal, or check a transcript
    Play(play::Play),
}

impl Cli {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Check(check) => check.run(&mut stdout()),
            Self::Explain(explain) => {
                explain.run(&mut stdin().lock(), &mut stdout()).map(|()| ExitCode::SUCCESS)
            }
            Self::Play(play) => play.run(&mut stdin().lock(), &mut stdout()),
        }
    }
}
