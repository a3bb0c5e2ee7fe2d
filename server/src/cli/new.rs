//! `figurines new`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use figurines_core::tools::drawing::Roll;
use figurines_core::town::{self, SourceFile};
use serde_json::json;

use crate::towns;

#[derive(clap::Args)]
pub struct New {
    /// A folder that is empty, or not there yet
    dir: PathBuf,
    /// Draw its map from this number. The same number gives the same map
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
}

impl New {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let dir = self.dir.display();
        let is_empty = std::fs::create_dir_all(&self.dir)
            .and_then(|()| Ok(self.dir.read_dir()?.next().is_none()));
        let is_empty = is_empty.with_context(|| format!("cannot make {dir}"))?;
        ensure!(is_empty, "{dir} is not empty; name a new folder");
        let files = towns::embedded("starter");
        let drawn = self.seed.map(|seed| drawn(&files, seed)).transpose()?;
        for file in files {
            let path = self.dir.join(file.name.rsplit('/').next().unwrap_or_default());
            let map = drawn.clone().filter(|_| path.ends_with("map.toml"));
            towns::write(&path, map.map_or(file.bytes, String::into_bytes))?;
        }
        writeln!(out, "A small town is in {dir}. Read its town.toml first, then try:\n")?;
        for command in ["play", "check", "rehearse --players 40"] {
            writeln!(out, "  figurines {command} {:?}", self.dir)?;
        }
        Ok(())
    }
}

fn drawn(files: &[SourceFile], seed: u32) -> Result<String> {
    let map = towns::playable(town::load(files, &towns::BASES))?.town.laid_out_map();
    let map = toml::to_string(&json!({ "map": Roll::of(seed).draw(&map)? }))?;
    Ok(format!(
        "# The table, in millimetres from its top left corner. The studio can draw it again.\n\n{map}"
    ))
}
