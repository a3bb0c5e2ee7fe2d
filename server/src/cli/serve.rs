//! `figurines serve`.

use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::{Context, Result};
use figurines_core::protocol::accounts::Sending;
use figurines_core::protocol::word_for;

use crate::engine::{ServerId, state};
use crate::features::accounts::Manager;
use crate::features::{backups, privacy, studio};
use crate::http::Services;
use crate::messaging::ledger::Ledger;
use crate::{app, towns};

#[derive(clap::Args)]
pub struct Serve {
    #[command(flatten)]
    location: super::Location,
    /// A town's folder or JSON file. A run that has begun takes in what has changed there [default: the run's own,
    /// or for a new run the bundled one]
    #[arg(long, value_name = "PATH")]
    town: Option<PathBuf>,
    #[arg(long, value_name = "ADDR", default_value = super::USUAL_ADDRESS)]
    listen: String,
    /// Store texts and play none. It is the benchmark's baseline
    #[arg(long, hide = true)]
    store_only: bool,
}

impl Serve {
    pub async fn run(self) -> Result<()> {
        let _lock = app::lock(&self.location.data)?;
        let settings = self.location.settings().await?;
        let folder = self.town.as_deref().map(studio::Folder::read).transpose()?;
        let listener = app::listen(&self.listen).await?;
        let db = match self.location.own_run().await? {
            Some(db) => db,
            None => self.location.open().await?,
        };
        if !state::exists(&db).await? {
            let release = towns::release(self.town.as_deref())?;
            state::create(&db, &mut settings.new_run(release, crate::clock::machine_time())?)
                .await?;
        }
        // The database may have been put back to an earlier day by other means than a restore.
        let ledger = std::path::absolute(self.location.data.join(Ledger::FILE))?;
        if let Some(ledger) =
            Ledger::read(&ledger).context("put a copy in its place, or delete it")?
        {
            privacy::apply_ledger(&db, &ledger).await?;
        }
        let clock = crate::clock::steady(state::alive_at(&db).await?);
        let (services, mut engine) =
            app::start(db, settings, clock, ServerId::of(&self.location.data)?).await?;
        services.messaging.ledger().keep_in(ledger).await?;
        self.log_how_it_stands(&services);
        if let Some(folder) = folder.filter(|_| services.engine.leads()) {
            studio::bring_in(&services.db, &services.notifier, &mut engine, folder).await?;
        }
        greet(&services, &app::link(&listener)?).await?;
        if self.store_only {
            let notifier = services.notifier.clone();
            let idle = async move {
                notifier.stopped().await;
                Ok(())
            };
            return app::serve(services, idle, listener).await;
        }
        tokio::spawn(backups::keep_backing_up(services.clone(), self.location.data));
        app::serve(services, engine.run(), listener).await
    }

    fn log_how_it_stands(&self, Services { engine, settings, .. }: &Services) {
        let outline = engine.outline();
        match settings.describe_calendar(&outline.release, &outline.calendar) {
            Ok(words) => tracing::info!("the run is {words}"),
            Err(why) => tracing::warn!("{why}"),
        }
        tracing::info!("it is kept in {}", self.location);
        match settings.sending() {
            Sending::Real => {
                tracing::info!("the gateway is `{}`", word_for(settings.gateway_kind()));
            }
            Sending::Simulated => {
                tracing::warn!("the gateway is `simulator`, so no text reaches a phone");
            }
            Sending::Off => tracing::warn!(
                "there is no gateway to send by, so no text reaches a phone; everyone plays from their page"
            ),
        }
    }
}

async fn greet(Services { db, engine, settings, .. }: &Services, link: &str) -> Result<()> {
    let town = engine.release().town.about.name.to_string();
    let mut greeting = match settings.public_url() {
        Some(site) => format!("{town} is at {site}/, by way of {link}/\n"),
        None => format!("{town} is at {link}/\n"),
    };
    if let Some(first) =
        (Manager { db, name: "The server", now: engine.now() }).first_invitation().await?
    {
        let site = settings.public_url().unwrap_or(link);
        greeting += &format!(
            "Choose the first admin's password with this link, which works once: {site}{}\n",
            first.path
        );
    }
    Ok(write!(stdout(), "{greeting}")?)
}
