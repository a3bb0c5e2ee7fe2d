//! The command line.

mod check;
mod demo;
mod explain;
mod new;
mod play;
mod rehearse;
mod serve;

use std::io::{stdin, stdout};
use std::process::ExitCode;

use anyhow::Result;

const USUAL_ADDRESS: &str = "127.0.0.1:8080";

/// Stages a slow, shared story by text message, around a model town.
#[derive(Debug, clap::Parser)]
#[command(name = "figurines", version)]
pub enum Cli {
    /// Try the bundled town on a quick clock, with bots and simulated phones
    Demo(demo::Demo),
    /// Stage a run that is kept in a data folder
    Serve(serve::Serve),
    /// Write a small, commented town to start from
    New(new::New),
    /// Find all that is wrong with a town
    Check(check::Check),
    /// Say how the game takes each line of standard input
    Explain(explain::Explain),
    /// Play in the terminal, or check a transcript
    Play(play::Play),
    /// Have bots play a whole run, and say how it went
    Rehearse(rehearse::Rehearse),
}

impl Cli {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Demo(demo) => as_a_server(demo.run()),
            Self::Serve(serve) => as_a_server(serve.run()),
            Self::Rehearse(rehearse) => rehearse.run(&mut stdout()).map(|()| ExitCode::SUCCESS),
            Self::New(new) => new.run(&mut stdout()).map(|()| ExitCode::SUCCESS),
            Self::Check(check) => check.run(&mut stdout()),
            Self::Explain(explain) => {
                explain.run(&mut stdin().lock(), &mut stdout()).map(|()| ExitCode::SUCCESS)
            }
            Self::Play(play) => play.run(&mut stdin().lock(), &mut stdout()),
        }
    }
}

fn as_a_server(server: impl Future<Output = Result<()>>) -> Result<ExitCode> {
    tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false).init();
    tokio::runtime::Runtime::new()?.block_on(server).map(|()| ExitCode::SUCCESS)
}
