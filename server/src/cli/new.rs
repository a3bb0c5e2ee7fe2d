//! `figurines new`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::towns;

#[derive(clap::Args)]
pub struct New {
    /// A folder that is empty, or not there yet
    dir: PathBuf,
}

impl New {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let dir = self.dir.display();
        let is_empty = std::fs::create_dir_all(&self.dir)
            .and_then(|()| Ok(self.dir.read_dir()?.next().is_none()));
        let is_empty = is_empty.with_context(|| format!("cannot make {dir}"))?;
        ensure!(is_empty, "{dir} is not empty; name a new folder");
        for file in towns::embedded("starter") {
            let path = self.dir.join(file.name.rsplit('/').next().unwrap_or_default());
            towns::write(&path, file.bytes)?;
        }
        writeln!(out, "A small town is in {dir}. Read its town.toml first, then try:\n")?;
        for command in ["play", "check", "rehearse --players 40"] {
            writeln!(out, "  figurines {command} {:?}", self.dir)?;
        }
        Ok(())
    }
}
