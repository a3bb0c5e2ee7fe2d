//! The `figurines` program.

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use clap::Parser;
use figurines::cli::Cli;

/// Under load, a quarter of the time goes to the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // In milliseconds. Left to itself, it keeps some 20 MB that is no longer in use; with none, a busy
    // server gives pages back to the system only to ask for them again.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 50);
    Cli::parse().run().unwrap_or_else(|error| {
        // A reader such as `head` may stop early, and that is no fault.
        if error.downcast_ref::<io::Error>().is_some_and(|it| it.kind() == ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        eprintln!("figurines: {error:#}");
        ExitCode::FAILURE
    })
}
