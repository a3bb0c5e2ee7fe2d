//! `figurines serve`.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::host::{Host, system_clock};
use crate::settings::Settings;
use crate::store::Store;
use crate::{serving, towns};

#[derive(Debug, clap::Args)]
pub struct Serve {
    /// The folder of figurines.toml and the database. It is made if need be
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// A town's folder or JSON file. A run that has begun goes over to it [default: the run's own,
    /// or for a new run the bundled one]
    #[arg(long, value_name = "PATH")]
    town: Option<PathBuf>,
    #[arg(long, value_name = "ADDR", default_value = super::USUAL_ADDRESS)]
    listen: String,
    /// Keep the run in PostgreSQL, in place of SQLite in the data folder
    #[arg(long, value_name = "URL", env = "FIGURINES_DATABASE_URL", hide_env_values = true)]
    database_url: Option<String>,
}

impl Serve {
    pub async fn run(self) -> Result<()> {
        let _lock = serving::lock(&self.data)?;
        let settings = Settings::in_folder(&self.data)?;
        let given = self.town.as_deref().map(|path| towns::release(Some(path))).transpose()?;
        let listener = serving::listen(&self.listen).await?;
        let store = match &self.database_url {
            Some(url) => Store::on_postgres(url).await?,
            None => Store::in_folder(&self.data).await?,
        };
        let clock = system_clock();
        if !store.has_run().await? {
            let release = given.clone().map_or_else(|| towns::release(None), Ok)?;
            store.create_run(&mut settings.new_game(release, clock())?).await?;
        }
        let (host, mut engine) = Host::take_over(store, clock).await?;
        if !settings.agree_with(engine.game()) {
            tracing::warn!(
                "the run keeps the dates and hours that it began with, though the settings now differ"
            );
        }
        if let Some(release) =
            given.filter(|given| given.authored() != engine.game().release().authored())
        {
            engine
                .publish(release)
                .await
                .context("the changed town was not published, and the run is as it was")?;
            tracing::info!("the changed town is now release {}", engine.game().release_id());
        }
        println!(
            "{} is at {}/",
            &*engine.game().release().town.about.name,
            serving::link(&listener)?
        );
        serving::run(host, engine, &settings.gateway, listener).await
    }
}
