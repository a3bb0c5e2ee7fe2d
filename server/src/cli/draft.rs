//! `figurines export` and `figurines import`. They work whether or not the server is running.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use figurines_core::town::draft::Draft;

use super::Location;
use crate::features::studio::{draft, files};
use crate::towns;

#[derive(clap::Args)]
pub struct Export {
    /// A new folder, or a file: town.json, town.zip, events.csv, descriptions.csv, dilemmas.csv or translations.csv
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
        let changes = files::import(&towns::files(Some(&self.from))?, &draft);
        let changes =
            changes.map_err(|faults| anyhow!("nothing was imported:\n{}", faults.join("\n")))?;
        for (key, item) in &changes {
            match (draft.get(key), item) {
                (None, _) => println!("added    {key}"),
                (_, None) => println!("removed  {key}"),
                (Some(old), Some(new)) if old.value != new.value => println!("changed  {key}"),
                _ => {}
            }
        }
        if changes.is_empty() {
            println!("The draft is like that already.");
        } else if !self.preview {
            let clashes = draft::change(&db, "The command line", changes, revision).await?;
            ensure!(
                clashes == 0,
                "{clashes} items were being edited just then, and were left as they are; import again"
            );
            println!("The draft has been changed. Publish it from the studio.");
        }
        db.close().await;
        Ok(())
    }
}
