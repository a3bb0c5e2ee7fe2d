//! `figurines check`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use figurines_core::protocol::figures::counted;
use figurines_core::town::{Loaded, Problem};
use serde_json::{Value, json};

use crate::towns;

#[derive(clap::Args)]
pub struct Check {
    /// A town's folder or JSON file [default: the bundled town]
    town: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self, out: &mut dyn Write) -> Result<ExitCode> {
        let path = self.town.as_deref();
        let loaded = towns::load(path).unwrap_or_else(|error| {
            let file = path.map(|path| path.display().to_string()).unwrap_or_default();
            Problem::unreadable(file, format!("{error:#}")).into()
        });
        if self.json {
            let destinations = loaded.town.iter().flat_map(|town| &town.destinations);
            let named = destinations.map(|it| json!({ "id": it.id.as_str(), "name": &*it.name }));
            let report = json!({
                "problems": loaded.problems,
                "counts": loaded.town.as_ref().map(|town| town.counts()).unwrap_or_default(),
                "destinations": Value::from_iter(named),
            });
            writeln!(out, "{report}")?;
        } else {
            print(&loaded, out)?;
            let is_one_file = path.is_some_and(|it| it.extension().is_some_and(|it| it == "toml"));
            if loaded.release.is_none() && is_one_file {
                let advice = "Only this one file was read. If the town has more, name its folder.";
                writeln!(out, "{advice}")?;
            }
        }
        Ok(if loaded.release.is_some() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn print(Loaded { town, problems, .. }: &Loaded, out: &mut dyn Write) -> Result<()> {
    for problem in problems {
        writeln!(out, "{problem}")?;
    }
    if let Some(town) = town
        && let Value::Object(counts) = serde_json::to_value(town.counts())?
    {
        let counts =
            counts.iter().map(|(what, count)| format!("{} {count}", what.replace('_', " ")));
        writeln!(out, "{}: {}", &*town.about.name, counts.collect::<Vec<_>>().join(", "))?;
    }
    let errors = problems.iter().filter(|problem| problem.is_error()).count() as u64;
    let warnings = problems.len() as u64 - errors;
    match problems[..] {
        [] => writeln!(out, "No problems.")?,
        _ => writeln!(out, "{}, {}.", counted(errors, "error"), counted(warnings, "warning"))?,
    }
    Ok(())
}
