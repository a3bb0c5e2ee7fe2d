//! `figurines serve`.

use std::path::PathBuf;

use anyhow::{Context, Result};

use figurines_core::api::word_for;
use figurines_core::studio::Draft;

use crate::accounts::Manager;
use crate::host::Host;
use crate::store::{Fact, Holder};
use crate::{serving, towns};

#[derive(Debug, clap::Args)]
pub struct Serve {
    #[command(flatten)]
    place: super::Place,
    /// A town's folder or JSON file. A run that has begun goes over to it [default: the run's own,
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
        let given = self.town.as_deref().map(|path| towns::release(Some(path))).transpose()?;
        let listener = serving::listen(&self.listen).await?;
        let store = match self.place.own_run().await? {
            Some(store) => store,
            None => self.place.open().await?,
        };
        let clock = crate::clock::steady(store.alive_at().await?);
        if !store.has_run().await? {
            let release = given.clone().map_or_else(|| towns::release(None), Ok)?;
            store.create_run(&mut settings.new_game(release, clock())?).await?;
        }
        let holder = Holder::of(&self.place.data)?;
        let (host, mut engine) = Host::join(store, settings, clock, &holder).await?;
        // A town that was given at the last start too must not undo what the studio has published since.
        let digest = given
            .as_ref()
            .map(|it| serde_json::to_string(it.authored()))
            .transpose()?
            .map(|it| crate::secrets::digest(&it));
        let is_new = host.leads()
            && digest.is_some()
            && digest != host.store().fact(Fact::GivenTown).await?;
        match host.settings().describe_calendar(engine.game()) {
            Ok(words) => tracing::info!("the run is {words}"),
            Err(why) => tracing::warn!("{why}"),
        }
        tracing::info!("it is kept in {}", self.place);
        tracing::info!("the gateway is `{}`", word_for(host.settings().gateway.kind));
        if let Some(release) =
            given.filter(|given| is_new && given.authored() != engine.game().release().authored())
        {
            let (before, after) =
                (Draft::of(engine.game().release().authored()), Draft::of(release.authored()));
            // The draft follows, except where authors have unpublished work.
            let (draft, revision) = host.store().draft().await?;
            let mut changes = before.changes_to(&after);
            changes.retain(|(key, _)| draft.value(key) == before.value(key));
            engine
                .publish(release)
                .await
                .context("the changed town was not published, and the run is as it was")?;
            host.store().change_draft("The server", changes, revision).await?;
            tracing::info!("the changed town is now release {}", engine.game().release_id());
        }
        if is_new {
            host.store().set_fact(Fact::GivenTown, &digest).await?;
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
