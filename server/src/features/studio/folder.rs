//! Bringing in the edits to a `--town` folder, beside those that authors make in the studio.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use figurines_core::ids::ReleaseId;
use figurines_core::protocol::traffic::Trouble;
use figurines_core::tools::studio::merge;
use figurines_core::town::draft::{Draft, Key};
use figurines_core::town::{self, Loaded, Town};
use serde::{Deserialize, Serialize};

use super::draft;
use crate::db::{Db, Fact, sql};
use crate::engine::{Engine, state};
use crate::notifier::Notifier;
use crate::towns::BASES;
use crate::{secrets, towns};

const MOST_NAMED: usize = 8;
const BROUGHT: Fact<Option<Brought>> = Fact::named("town_folder");
/// Data of version 1 has only this: a digest of the release that the folder last gave.
const GIVEN_TOWN: Fact<Option<String>> = Fact::named("given_town");

/// The folder as it was when it was last brought in.
#[derive(Serialize, Deserialize)]
struct Brought {
    digest: String,
    town: Town,
}

/// The folder as it is.
pub struct Folder {
    digest: String,
    loaded: Loaded,
}

impl Folder {
    pub fn read(path: &Path) -> Result<Self> {
        let files = towns::files(Some(path))?;
        let texts = Vec::from_iter(files.iter().map(|it| String::from_utf8_lossy(&it.bytes)));
        Ok(Self { digest: secrets::digest(&texts.join("\0")), loaded: town::load(&files, &BASES) })
    }
}

/// Publishes what has changed in the folder, over the town that is being played. If the studio has
/// changed any of the same fields, it publishes nothing, and says so.
pub async fn bring_in(
    db: &Db,
    notifier: &Notifier,
    engine: &mut Engine,
    Folder { digest, loaded }: Folder,
) -> Result<()> {
    let last = last_brought(db).await?;
    // One that is as it was need not pass today's checks.
    if last.digest == digest || loaded.town.as_ref() == Some(&last.town) {
        return BROUGHT.set(db, &Some(Brought { digest, ..last })).await;
    }
    let town = towns::playable(loaded)?.authored().clone();
    let base = Draft::of(&last.town);
    let folder = Draft::of(&town);
    let playing = engine.handle().release();
    let (draft, revision) = draft::whole(db).await?;
    let [played, edited] =
        [&Draft::of(playing.authored()), &draft].map(|own| merge(&base, &folder, own));
    let items =
        BTreeSet::from_iter(played.conflicts.into_iter().chain(edited.conflicts).map(|it| it.key));
    if !items.is_empty() {
        notifier.troubles().raise(Trouble::Town, conflict(&Vec::from_iter(items)));
        return Ok(());
    }
    let played = played.draft;
    let for_the_draft = draft.with_consequences(draft.changes_to(&edited.draft));
    let release = towns::playable(played.load(&BASES))
        .context("the folder's edits do not go with the studio's")?;
    if release.authored() != playing.authored() {
        // Nobody is asked first here, as they are in the studio.
        let losses = engine.game().qualities_changed_by(&release);
        if !losses.is_empty() {
            notifier.troubles().raise(Trouble::Town, lossy(&losses));
            return draft::change(db, "The server", for_the_draft, revision).await.map(drop);
        }
        let published = engine.publish(release).await;
        published.context("the changed town was not published, and the run is as it was")?;
        tracing::info!("the changed town is now release {}", engine.handle().outline().release_id);
    }
    draft::change(db, "The server", for_the_draft, revision).await?;
    BROUGHT.set(db, &Some(Brought { digest, town })).await
}

fn lossy(losses: &[String]) -> String {
    format!(
        "The town's folder has been edited, and would change what the story remembers. {} Its edits \
         are in the studio's draft, and can be published from there.",
        losses[..losses.len().min(MOST_NAMED)].join(" ")
    )
}

/// A run that has never been given a folder began as its first release.
async fn last_brought(db: &Db) -> Result<Brought> {
    if let Some(brought) = BROUGHT.get(db).await? {
        return Ok(brought);
    }
    let given = GIVEN_TOWN.get(db).await?;
    let releases = db.all(sql!("SELECT id, town FROM releases"), |row| {
        (given == Some(secrets::digest(&row.get::<String>("town")?)))
            .then(|| row.get("id"))
            .transpose()
    });
    let id = releases.await?.into_iter().flatten().next().unwrap_or(ReleaseId(1));
    let release = state::release(db, id).await?.context("the run has no first release")?;
    Ok(Brought { digest: String::new(), town: release.authored().clone() })
}

fn conflict(items: &[Key]) -> String {
    let named =
        Vec::from_iter(items.iter().take(MOST_NAMED).map(|it| format!("`{it}`"))).join(", ");
    let more = items.len().checked_sub(MOST_NAMED + 1).map(|it| format!(" and {} more", it + 1));
    format!(
        "The town's folder has been edited, but so has the studio's {named}{}. Nothing from the \
         folder was published. Make them the same in both, and restart.",
        more.unwrap_or_default()
    )
}
