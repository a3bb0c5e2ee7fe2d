//! `figurines export` and `figurines import`. They work whether or not the server is running.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use figurines_core::tools::studio::{Difference, Merged};
use figurines_core::town::draft::{Conflict, Draft, Key};
use serde_json::Value;

use super::Location;
use crate::features::studio::{draft, files};
use crate::towns;

const LONGEST_SHOWN: usize = 200;

#[derive(clap::Args)]
pub struct Export {
    /// A new folder, or a file: town.json, town.zip, or as .xlsx or .csv events, descriptions, dilemmas,
    /// translations, or for one language translations-fr
    to: PathBuf,
    /// The data folder of the run whose draft is wanted
    #[arg(long, value_name = "DIR", conflicts_with = "town")]
    data: Option<PathBuf>,
    #[arg(long, value_name = "URL", env = "FIGURINES_DATABASE_URL", hide_env_values = true)]
    database_url: Option<String>,
    /// A town's folder or JSON file [default: the bundled town]
    #[arg(long, value_name = "PATH")]
    town: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Import {
    /// A town's folder, JSON file or zip file, or a sheet as CSV or xlsx
    from: PathBuf,
    #[command(flatten)]
    location: Location,
    /// Say what would change, and change nothing
    #[arg(long)]
    preview: bool,
}

impl Export {
    pub async fn run(self) -> Result<()> {
        let draft = match self.data {
            Some(data) => {
                let db = Location { data, database_url: self.database_url }.open_run().await?;
                draft::whole(&db).await?.0
            }
            None => Draft::of(towns::release(self.town.as_deref())?.authored()),
        };
        let to = &self.to;
        let cannot_write = || format!("cannot write {}", to.display());
        if to.extension().is_some() {
            let bytes =
                files::export(&draft, &to.file_name().unwrap_or_default().to_string_lossy())?;
            return towns::write(to, bytes);
        }
        std::fs::create_dir_all(to).with_context(cannot_write)?;
        let is_empty = to.read_dir()?.next().is_none();
        ensure!(is_empty, "{} is not empty; name a new folder", to.display());
        for file in files::toml_files(&draft)? {
            std::fs::write(to.join(file.name), file.bytes).with_context(cannot_write)?;
        }
        Ok(())
    }
}

impl Import {
    pub async fn run(self) -> Result<()> {
        let db = self.location.open_run().await?;
        let (draft, revision) = draft::whole(&db).await?;
        let imported = files::import(&towns::files(Some(&self.from))?, &draft);
        let Merged { draft: changed, conflicts } =
            imported.map_err(|faults| anyhow!("nothing was imported:\n{}", faults.join("\n")))?;
        for key in draft.differences(&changed) {
            match (draft.get(&key), changed.get(&key)) {
                (None, _) => println!("added    {key}"),
                (_, None) => println!("removed  {key}"),
                _ => println!("changed  {key}{}", fields(&draft, &changed, &key)),
            }
        }
        for Conflict { key, ours } in &conflicts {
            println!("clashes  {key}{}", fields(&ours.before, &ours.after, key));
        }
        if !conflicts.is_empty() {
            println!(
                "What clashes has changed in the draft too, and stays as it is there. Import in the studio to choose."
            );
        }
        let changes = draft.changes_to(&changed);
        if changes.is_empty() {
            println!(
                "{}",
                if conflicts.is_empty() {
                    "The draft is like that already."
                } else {
                    "Nothing else differs."
                }
            );
        } else if !self.preview {
            let is_made = draft::change(&db, "The command line", changes, revision).await?;
            ensure!(
                is_made,
                "the draft was being edited just then, so nothing was imported; import again"
            );
            println!("The draft has been changed. Publish it from the studio.");
        }
        db.close().await;
        Ok(())
    }
}

/// A line for each field that differs.
fn fields(before: &Draft, after: &Draft, key: &Key) -> String {
    let short = |value: &Value| match value.to_string() {
        _ if value.is_null() => "nothing".to_owned(),
        long if long.chars().count() > LONGEST_SHOWN => {
            long.chars().take(LONGEST_SHOWN).chain(['…']).collect()
        }
        short => short,
    };
    let lines =
        before.fields_changed_in(after, key).into_iter().map(|Difference { steps, old, new }| {
            let name = if steps.is_empty() { String::new() } else { steps.join(".") + ": " };
            format!("\n           {name}{} -> {}", short(&old), short(&new))
        });
    lines.collect()
}
