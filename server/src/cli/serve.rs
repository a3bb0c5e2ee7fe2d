//! `figurines serve`.

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use figurines_core::protocol::accounts::Sending;
use figurines_core::protocol::settings::Key;
use figurines_core::protocol::word_for;

use crate::app::{Ending, Installation, Server};
use crate::db::Db;
use crate::engine::state;
use crate::features::accounts::Manager;
use crate::features::calendar::{BASIS, Basis};
use crate::features::{backups, privacy, set_up, settings, studio};
use crate::http::Services;
use crate::messaging::ledger::Ledger;
use crate::settings::Settings;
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
    /// Serve HTTPS for this domain too, with a certificate that the server gets and renews
    #[arg(long, value_name = "NAME")]
    domain: Option<String>,
    /// Store texts and play none. It is the benchmark's baseline
    #[arg(long, hide = true)]
    store_only: bool,
}

impl Serve {
    pub async fn run(self) -> Result<()> {
        let _lock = app::lock(&self.location.data)?;
        let is_empty = !self.location.data.join(Settings::FILE).exists();
        let mut sources = self.location.sources().await?;
        sources.has_town_folder = self.town.is_some();
        self.domain.iter().for_each(|domain| sources.fix_by_flag(Key::Domain, domain));
        let folder = self.town.as_deref().map(studio::Folder::read).transpose()?;
        let listener = app::listen(&self.listen).await?;
        let link = app::link(&listener)?;
        let db = match self.location.own_run().await? {
            Some(db) => db,
            None => self.make_run(sources.clone().settings()?, is_empty).await?,
        };
        if let Some(domain) =
            &settings::load(&db, &sources).await?.https.domain.filter(|_| self.domain.is_some())
        {
            settings::remember_flag(&db, Key::Domain, domain).await?;
        }
        // The database may have been put back to an earlier day by other means than a restore.
        let ledger = std::path::absolute(self.location.data.join(Ledger::FILE))?;
        if let Some(ledger) =
            Ledger::read(&ledger).context("put a copy in its place, or delete it")?
        {
            privacy::apply_ledger(&db, &ledger).await?;
        }
        let clock = crate::clock::steady(state::alive_at(&db).await?);
        let installation =
            Installation { db: db.clone(), sources, clock, folder: self.location.data.clone() };
        let (mut services, mut engine) = installation.take_up().await?;
        self.log_how_it_stands(&services);
        if let Some(folder) = folder.filter(|_| services.engine.leads()) {
            studio::bring_in(&services.db, &services.notifier, &mut engine, folder).await?;
        }
        let mut server = Server::on(listener)?;
        server.secure(&services.settings).await;
        greet(&services, &link).await?;
        loop {
            let backups = backups::keep_backing_up(services.clone(), self.location.data.clone());
            let notifier = services.notifier.clone();
            let ending = match self.store_only {
                true => {
                    server
                        .serve(
                            services,
                            async move {
                                let _: () = notifier.stopped().await;
                                Ok(())
                            },
                            async {},
                        )
                        .await?
                }
                false => server.serve(services, engine.run(), backups).await?,
            };
            if ending == Ending::Stop {
                db.close().await;
                return Ok(());
            }
            (services, engine) = loop {
                match installation.take_up().await {
                    Err(error) if error.is::<sqlx::Error>() && !server.is_told_to_stop() => {
                        tracing::error!("the run cannot be taken up again yet: {error:#}");
                        tokio::time::sleep(Duration::from_secs(1)).await;
                    }
                    taken => break taken?,
                }
            };
            server.secure(&services.settings).await;
        }
    }

    async fn make_run(&self, settings: Settings, is_empty: bool) -> Result<Db> {
        let release = towns::release(self.town.as_deref())?;
        let planned = Some(settings.planned(&release, None)?);
        let mut run = settings.new_run(release, crate::clock::machine_time())?;
        let db = self.location.open().await?;
        BASIS.set(&db, &Basis { planned, set_aside: None }).await?;
        set_up::IS_UNFINISHED.set(&db, &is_empty).await?;
        state::create(&db, &mut run).await.map(|_| db)
    }

    fn log_how_it_stands(&self, Services { engine, settings, .. }: &Services) {
        tracing::info!("the run is {}", Settings::describe(&engine.outline().calendar));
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
