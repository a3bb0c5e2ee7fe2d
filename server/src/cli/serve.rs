//! `figurines serve`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use figurines_core::api::accounts::Sending;
use figurines_core::api::word_for;

use crate::accounts::Manager;
use crate::host::Host;
use crate::store::{Holder, Ledger};
use crate::town_folder::{self, Given};
use crate::{serving, towns};

#[derive(Debug, clap::Args)]
pub struct Serve {
    #[command(flatten)]
    place: super::Place,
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
        let _lock = serving::lock(&self.place.data)?;
        let settings = self.place.settings().await?;
        let given = self.town.as_deref().map(Given::read).transpose()?;
        let listener = serving::listen(&self.listen).await?;
        let store = match self.place.own_run().await? {
            Some(store) => store,
            None => self.place.open().await?,
        };
        if !store.has_run().await? {
            let release = towns::release(self.town.as_deref())?;
            store
                .create_run(&mut settings.new_game(release, crate::clock::machine_time())?)
                .await?;
        }
        // The database may have been put back to an earlier day by other means than a restore.
        let ledger = std::path::absolute(self.place.data.join(Ledger::FILE))?;
        if let Some(ledger) =
            Ledger::read(&ledger).context("put a copy in its place, or delete it")?
        {
            store.apply_ledger(&ledger).await?;
        }
        let (holder, clock) =
            (Holder::of(&self.place.data)?, crate::clock::steady(store.alive_at().await?));
        let (host, mut engine) = Host::join(store, settings, clock, &holder).await?;
        host.keep_ledger_in(ledger).await?;
        match host.settings().describe_calendar(engine.game()) {
            Ok(words) => tracing::info!("the run is {words}"),
            Err(why) => tracing::warn!("{why}"),
        }
        tracing::info!("it is kept in {}", self.place);
        match host.settings().sending() {
            Sending::Real => {
                tracing::info!("the gateway is `{}`", word_for(host.settings().gateway_kind()));
            }
            Sending::Simulated => {
                tracing::warn!("the gateway is `simulator`, so no text reaches a phone");
            }
            Sending::Off => tracing::warn!(
                "there is no gateway to send by, so no text reaches a phone; everyone plays from their page"
            ),
        }
        if let Some(given) = given.filter(|_| host.leads()) {
            town_folder::bring_in(&host, &mut engine, given).await?;
        }
        let link = serving::link(&listener)?;
        let first = Manager { store: host.store(), name: "The server", now: host.now() }
            .first_link()
            .await?;
        let town = &*engine.game().release().town.about.name;
        let mut greeting = match host.settings().public_url() {
            Some(site) => format!("{town} is at {site}/, by way of {link}/\n"),
            None => format!("{town} is at {link}/\n"),
        };
        if let Some(path) = first {
            let site = host.settings().public_url().unwrap_or(&link);
            greeting += &format!(
                "Choose the first admin's password with this link, which works once: {site}{path}\n"
            );
        }
        std::io::Write::write_all(&mut std::io::stdout(), greeting.as_bytes())?;
        if self.store_only {
            let idle = host.clone();
            return serving::run(
                host,
                async move {
                    idle.stopped().await;
                    Ok(())
                },
                listener,
            )
            .await;
        }
        tokio::spawn(crate::backups::keep_backing_up(host.clone(), self.place.data));
        serving::run(host, engine.run_in_turn(holder), listener).await
    }
}
