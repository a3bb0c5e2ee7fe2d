//! `figurines check`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use figurines_core::protocol::figures::counted;
use figurines_core::town::{Counts, Problem};
use serde::Serialize;

use crate::towns;

#[derive(clap::Args)]
pub struct Check {
    /// A town's folder or JSON file [default: the bundled town]
    town: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    problems: &'a [Problem],
    counts: Counts,
    destinations: Vec<Named<'a>>,
}

#[derive(Serialize)]
struct Named<'a> {
    id: &'a str,
    name: &'a str,
}

impl Check {
    pub fn run(self, out: &mut dyn Write) -> Result<ExitCode> {
        let path = self.town.as_deref();
        let loaded = towns::load(path).unwrap_or_else(|error| {
            let file = path.map(|path| path.display().to_string()).unwrap_or_default();
            Problem::unreadable(file, format!("{error:#}")).into()
        });
        let destinations = loaded.town.iter().flat_map(|town| &town.destinations);
        let report = Report {
            problems: &loaded.problems,
            counts: loaded.town.as_ref().map(|town| town.counts()).unwrap_or_default(),
            destinations: destinations
                .map(|it| Named { id: it.id.as_str(), name: &it.name })
                .collect(),
        };
        if self.json {
            writeln!(out, "{}", serde_json::to_string(&report)?)?;
        } else {
            report.print(loaded.town.as_ref().map(|town| &*town.about.name), out)?;
            let is_one_file = path.is_some_and(|it| it.extension().is_some_and(|it| it == "toml"));
            if loaded.release.is_none() && is_one_file {
                let advice = "Only this one file was read. If the town has more, name its folder.";
                writeln!(out, "{advice}")?;
            }
        }
        Ok(if loaded.release.is_some() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

impl Report<'_> {
    fn print(&self, town: Option<&str>, out: &mut dyn Write) -> Result<()> {
        for problem in self.problems {
            writeln!(out, "{problem}")?;
        }
        if let (Some(town), serde_json::Value::Object(counts)) =
            (town, serde_json::to_value(&self.counts)?)
        {
            let counts =
                counts.iter().map(|(what, count)| format!("{} {count}", what.replace('_', " ")));
            writeln!(out, "{town}: {}", counts.collect::<Vec<_>>().join(", "))?;
        }
        let errors = self.problems.iter().filter(|problem| problem.is_error()).count() as u64;
        let warnings = self.problems.len() as u64 - errors;
        match self.problems {
            [] => writeln!(out, "No problems.")?,
            _ => writeln!(out, "{}, {}.", counted(errors, "error"), counted(warnings, "warning"))?,
        }
        Ok(())
    }
}
