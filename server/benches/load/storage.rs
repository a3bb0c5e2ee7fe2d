//! How large the database is at the end of a run.

use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use figurines::db::Db;

use crate::row;

pub fn measure() -> Result<()> {
    println!("\n| The bundled town's 24 days, by bots | |\n|---|---|");
    for players in ["1000", "10000"] {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
        let mut rehearse = Command::new(env!("CARGO_BIN_EXE_figurines"));
        rehearse.args(["rehearse", "--json", "--players", players, "--data"]).arg(folder.path());
        ensure!(rehearse.stdout(Stdio::null()).status()?.success(), "the rehearsal failed");
        let bytes = folder.path().join(Db::FILE).metadata()?.len();
        row(&format!("{players} players"), format!("{} MB", bytes / 1_000_000));
    }
    Ok(())
}
