//! Bringing in the edits to a `--town` folder, beside those that authors make in the studio.

use std::path::Path;

use anyhow::{Context, Result};
use figurines_core::api::traffic::Trouble;
use figurines_core::ids::ReleaseId;
use figurines_core::studio::{Draft, Key};
use figurines_core::town::{self, Loaded, Town};
use serde::{Deserialize, Serialize};

use crate::engine::Engine;
use crate::host::Host;
use crate::store::{Fact, Store};
use crate::towns::{self, BASES};

const MOST_NAMED: usize = 8;

/// The folder as it was when it was last brought in.
#[derive(Serialize, Deserialize)]
struct Brought {
    digest: String,
    town: Town,
}

pub struct Given {
    digest: String,
    loaded: Loaded,
}

impl Given {
    pub fn read(path: &Path) -> Result<Self> {
        let files = towns::files(Some(path))?;
        let texts = Vec::from_iter(files.iter().map(|it| String::from_utf8_lossy(&it.bytes)));
        Ok(Self {
            digest: crate::secrets::digest(&texts.join("\0")),
            loaded: town::load(&files, &BASES),
        })
    }
}

/// Publishes what has changed in the folder, over the town that is being played. If the studio has
/// changed any of the same items, it publishes nothing, and says so.
pub async fn bring_in(
    host: &Host,
    engine: &mut Engine,
    Given { digest, loaded }: Given,
) -> Result<()> {
    let (store, last) = (host.store(), last_brought(host.store()).await?);
    // One that is as it was need not pass today's checks.
    if last.digest == digest || loaded.town.as_ref() == Some(&last.town) {
        return store.set_fact(Fact::TownFolder, &Brought { digest, ..last }).await;
    }
    let town = towns::playable(loaded)?.authored().clone();
    let (base, folder) = (Draft::of(&last.town), Draft::of(&town));
    let (mut played, (draft, revision)) =
        (Draft::of(engine.game().release().authored()), store.draft().await?);
    let (for_the_game, for_the_draft) =
        match (played.merging(&base, &folder), draft.merging(&base, &folder)) {
            (Ok(for_the_game), Ok(for_the_draft)) => (for_the_game, for_the_draft),
            (Err(items), _) | (_, Err(items)) => {
                host.vitals().raise(Trouble::Town, conflict(&items), host.now());
                return Ok(());
            }
        };
    for_the_game.into_iter().for_each(|change| drop(played.apply(change)));
    let release = towns::playable(played.load(&BASES))
        .context("the folder's edits do not go with the studio's")?;
    if release.authored() != engine.game().release().authored() {
        let published = engine.publish(release).await;
        published.context("the changed town was not published, and the run is as it was")?;
        tracing::info!("the changed town is now release {}", engine.game().release_id());
    }
    store.change_draft("The server", for_the_draft, revision).await?;
    store.set_fact(Fact::TownFolder, &Brought { digest, town }).await
}

/// A run that has never been given a folder began as its first release.
async fn last_brought(store: &Store) -> Result<Brought> {
    if let Some(brought) = store.fact(Fact::TownFolder).await? {
        return Ok(brought);
    }
    let release = match store.fact::<Option<String>>(Fact::GivenTown).await?.flatten() {
        Some(digest) => store.release_with(&digest).await?,
        None => None,
    };
    let town = store.release(release.unwrap_or(ReleaseId(1))).await?.authored().clone();
    Ok(Brought { digest: String::new(), town })
}

fn conflict(items: &[Key]) -> String {
    let named =
        Vec::from_iter(items.iter().take(MOST_NAMED).map(|it| format!("`{it}`"))).join(", ");
    let more = items.len().checked_sub(MOST_NAMED + 1).map(|it| format!(" and {} more", it + 1));
    format!(
        "The town's folder has been edited, but so has the studio's {named}{}. Nothing from the folder was published. Make them the same in both, and restart.",
        more.unwrap_or_default()
    )
}
