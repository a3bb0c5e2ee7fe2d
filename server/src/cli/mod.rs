//! The command line.

mod accounts;
mod backup;
mod cards;
mod check;
mod demo;
mod doctor;
mod draft;
mod explain;
mod location;
mod new;
mod play;
mod rehearse;
mod replay;
mod serve;

use std::io::{Write, stdin, stdout};
use std::process::ExitCode;

use anyhow::Result;
use location::Location;

use crate::features::table;
use crate::towns;

const USUAL_ADDRESS: &str = "127.0.0.1:8080";

/// Stages a slow, shared story by text message, around a model town.
#[derive(clap::Parser)]
#[command(name = "figurines", version)]
pub enum Cli {
    /// Try the bundled town on a quick clock, with bots and simulated phones
    Demo(demo::Demo),
    /// Stage a run that is kept in a data folder
    Serve(serve::Serve),
    /// Check the settings, the database and the gateway, and print the webhook addresses
    Doctor(doctor::Doctor),
    /// Copy a run to one file, even during play
    Backup(backup::Backup),
    /// Fill a new data folder or database from a backup
    Restore(backup::Restore),
    /// Play a run's journal again, and say whether it gives what was stored
    Replay(replay::Replay),
    /// List, invite, reset and disable staff and displays
    Accounts(accounts::Accounts),
    /// Write a run's draft, or a town, as a TOML folder, a JSON or zip file, or a CSV sheet
    Export(draft::Export),
    /// Read a town or a sheet into a run's draft
    Import(draft::Import),
    /// Write a small, commented town to start from
    New(new::New),
    /// Find all that is wrong with a town
    Check(check::Check),
    /// Play the game on a town's cards many times, to see how long it lasts and whom it favours
    Cards(cards::Cards),
    /// Print the plan of a town's table, as an SVG at true scale
    Plan {
        /// A town's folder or JSON file [default: the bundled town]
        town: Option<std::path::PathBuf>,
    },
    /// Say how the game takes each line of standard input
    Explain(explain::Explain),
    /// Play in the terminal, or check a transcript
    Play(play::Play),
    /// Have bots play a whole run, and say how it went
    Rehearse(rehearse::Rehearse),
}

impl Cli {
    pub fn run(self) -> Result<ExitCode> {
        let success = |()| ExitCode::SUCCESS;
        match self {
            Self::Demo(demo) => as_a_server(demo.run()),
            Self::Serve(serve) => as_a_server(serve.run()),
            Self::Doctor(doctor) => as_a_server(doctor.run()),
            Self::Backup(backup) => as_a_server(backup.run()),
            Self::Restore(restore) => as_a_server(restore.run()),
            Self::Replay(replay) => as_a_server(replay.run()),
            Self::Accounts(accounts) => as_a_server(accounts.run()),
            Self::Export(export) => as_a_server(export.run()),
            Self::Import(import) => as_a_server(import.run()),
            Self::Rehearse(rehearse) => rehearse.run(&mut stdout()).map(success),
            Self::New(new) => new.run(&mut stdout()).map(success),
            Self::Plan { town } => {
                let plan = table::plan::svg(&*towns::release(town.as_deref())?);
                Ok(write!(stdout(), "{plan}").map(success)?)
            }
            Self::Check(check) => check.run(&mut stdout()),
            Self::Cards(cards) => cards.run(&mut stdout()).map(success),
            Self::Explain(explain) => explain.run(&mut stdin().lock(), &mut stdout()).map(success),
            Self::Play(play) => play.run(&mut stdin().lock(), &mut stdout()),
        }
    }
}

fn as_a_server(server: impl Future<Output = Result<()>>) -> Result<ExitCode> {
    let log = tracing_subscriber::fmt().with_writer(std::io::stderr);
    let log = log.with_target(false).log_internal_errors(false);
    let is_json = match std::env::var("FIGURINES_LOG").as_deref() {
        Ok("json") => true,
        Ok("text") | Err(_) => false,
        Ok(other) => anyhow::bail!("FIGURINES_LOG is `json` or `text`, not `{other}`"),
    };
    if is_json {
        log.json().flatten_event(true).init();
    } else {
        log.init();
    }
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    runtime.enable_all().max_blocking_threads(2 * crate::open_files::MOST_SENDS);
    match runtime.build()?.block_on(server) {
        Err(error) if is_json => {
            tracing::error!("{error:#}");
            Ok(ExitCode::FAILURE)
        }
        ended => ended.map(|()| ExitCode::SUCCESS),
    }
}
