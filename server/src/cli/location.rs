//! Where a run is kept.

use anyhow::{Context, Result, ensure};

use crate::db::Db;
use crate::engine::{ServerId, ensure_same_version_at, state};
use crate::settings::{Settings, Sources};

#[derive(clap::Args)]
pub struct Location {
    /// The folder of figurines.toml and the database
    #[arg(long, value_name = "DIR")]
    pub data: std::path::PathBuf,
    /// The run is in PostgreSQL, in place of SQLite in the data folder
    #[arg(long, value_name = "URL", env = "FIGURINES_DATABASE_URL", hide_env_values = true)]
    pub database_url: Option<String>,
}

impl Location {
    pub async fn open(&self) -> Result<Db> {
        match &self.database_url {
            Some(url) => Db::on_postgres(url).await,
            None => Db::in_folder(&self.data).await,
        }
    }

    async fn run_if_any(&self) -> Result<Option<Db>> {
        let exists = match &self.database_url {
            Some(url) => Db::is_on_postgres(url).await?,
            None => self.data.join(Db::FILE).exists(),
        };
        if !exists {
            return Ok(None);
        } else if let Some(url) = &self.database_url {
            ensure_same_version_at(url, &ServerId::kept_in(&self.data).unwrap_or_default()).await?;
        }
        let db = self.open().await?;
        Ok(state::exists(&db).await?.then_some(db))
    }

    /// For commands that have no use for an empty database.
    pub async fn open_run(&self) -> Result<Db> {
        let missing = || format!("there is no run in {self}; start one with `figurines serve`");
        self.own_run().await?.with_context(missing)
    }

    /// None only for a folder that has never served one. Any other has lost sight of its database,
    /// and a second run must not take the first one's texts.
    pub async fn own_run(&self) -> Result<Option<Db>> {
        let run = self.run_if_any().await?;
        let mark = self.data.join(ServerId::FILE);
        ensure!(
            run.is_some() || !mark.exists(),
            "this data folder has served a run, but there is none in {self}. Check --database-url \
             and FIGURINES_DATABASE_URL, or to begin a new run delete {}",
            mark.display()
        );
        Ok(run)
    }

    /// A run is never given the defaults in place of its own, as its texts would go nowhere.
    pub async fn sources(&self) -> Result<Sources> {
        let file = self.data.join(Settings::FILE);
        ensure!(
            file.exists() || self.run_if_any().await?.is_none(),
            "there is a run here, but no {}; copy the run's own there, or if it set nothing make an empty one",
            file.display()
        );
        Sources::in_folder(&self.data)
    }
}

/// It never shows the URL, which may hold a password.
impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.database_url {
            Some(_) => f.write_str("the PostgreSQL database"),
            None => self.data.join(Db::FILE).display().fmt(f),
        }
    }
}
