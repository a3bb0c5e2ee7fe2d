//! `figurines export` and `figurines import`. They work whether or not the server is running.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use figurines_core::studio::Draft;

use super::Place;
use crate::{exchange, towns};

#[derive(Debug, clap::Args)]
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

#[derive(Debug, clap::Args)]
pub struct Import {
    /// A town's folder, JSON file or zip file, or a sheet as CSV or xlsx
    from: PathBuf,
    #[command(flatten)]
    place: Place,
    /// Say what would change, and change nothing
    #[arg(long)]
    preview: bool,
}

impl Export {
    pub async fn run(self) -> Result<()> {
        let draft = match self.data {
            Some(data) => {
                Place { data, database_url: self.database_url }.open_run().await?.draft().await?.0
            }
            None => Draft::of(towns::release(self.town.as_deref())?.authored()),
        };
        let (to, cannot_write) = (&self.to, || format!("cannot write {}", self.to.display()));
        if to.extension().is_some() {
            let bytes =
                exchange::export(&draft, &to.file_name().unwrap_or_default().to_string_lossy())?;
            return std::fs::write(to, bytes).with_context(cannot_write);
        }
        std::fs::create_dir_all(to).with_context(cannot_write)?;
        ensure!(
            to.read_dir()?.next().is_none(),
            "{} is not empty; name a new folder",
            to.display()
        );
        exchange::toml_files(&draft)?
            .into_iter()
            .try_for_each(|file| std::fs::write(to.join(file.name), file.bytes))
            .with_context(cannot_write)
    }
}

impl Import {
    pub async fn run(self) -> Result<()> {
        let store = self.place.open_run().await?;
        let (draft, revision) = store.draft().await?;
        let changes = exchange::import(&towns::files(Some(&self.from))?, &draft);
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
            let clashes = store.change_draft("The command line", changes, revision).await?;
            ensure!(
                clashes == 0,
                "{clashes} items were being edited just then, and were left as they are; import again"
            );
            println!("The draft has been changed. Publish it from the studio.");
        }
        store.close().await;
        Ok(())
    }
}
