//! Sweeping the erased out of the histories. Readers do the looking, and each write is a short one.

use std::time::Duration;

use anyhow::Result;
use figurines_core::ids::{EventId, PlayerId};
use figurines_core::protocol::console::Evidence;
use figurines_core::rules::{Alert, Erasure};
use tokio::time::{Instant, sleep, timeout};

use super::histories;
use super::histories::PendingErasure;
use crate::db::{Db, Row, VERSION, body, listed, scrubbing, sql};
use crate::engine::archive;
use crate::engine::{EngineHandle, checkpoint};
use crate::messaging::Messaging;
use crate::messaging::incoming::caught_up_to;
use crate::notifier::Notifier;

const UNSWEPT: &str = "SELECT 1 FROM erasures WHERE body IS NOT NULL";
/// Any server may erase someone, or close a report that quoted them.
const LOOK_EVERY: Duration = Duration::from_millis(500);
const PACK_EVERY: Duration = Duration::from_mins(10);
const WAIT_FOR_A_SWEEP: Duration = Duration::from_secs(3);
const PERSONAL_TABLES: [&str; 18] = [
    "packs",
    "subscriptions",
    "parties",
    "members",
    "keepsakes",
    "contacts",
    "sign_ups",
    "needs",
    "misunderstood",
    "proposals",
    "screen",
    "erasures",
    "inputs",
    "events",
    "outbox",
    "notes",
    "records",
    "checkpoint_records",
];

/// Whether an erasure has yet to reach the histories or the files.
pub async fn is_erasing(db: &Db) -> Result<bool> {
    Ok(db.has(sql!(UNSWEPT)).await? || scrubbing::is_due(db).await?)
}

/// Those that have reached the histories.
pub async fn count_erasures(db: &Db) -> Result<u32> {
    Ok(db.value(sql!("SELECT COUNT(*) FROM erasures WHERE body IS NULL")).await?.unwrap_or(0))
}

/// Puts an erasure in the ledger, and waits a while for it to be finished, as in a small run it soon is.
pub async fn see_erased(db: &Db, messaging: &Messaging) -> Result<()> {
    messaging.ledger().write().await;
    let finished = async {
        while is_erasing(db).await? {
            sleep(Duration::from_millis(50)).await;
        }
        Ok(())
    };
    timeout(WAIT_FOR_A_SWEEP, finished).await.unwrap_or(Ok(()))
}

/// Runs until the server stops. It packs the histories too, which must not be done during a sweep.
pub async fn keep_sweeping(db: &Db, engine: &EngineHandle, notifier: &Notifier) {
    let mut next_packing = Instant::now();
    while let Some(fence) = engine.leading().await {
        // If the database is away, the engine says so.
        if is_erasing(db).await.unwrap_or(false) {
            match sweep(db).await {
                Ok(()) => {
                    notifier.announce([]);
                    tokio::spawn(notifier.pages().clone().refresh_all());
                }
                Err(error) => tracing::error!(
                    "an erasure could not be finished, and will be tried again: {error:#}"
                ),
            }
            // A scrub that has been put off reads the whole file each time.
            sleep(3 * LOOK_EVERY).await;
        } else if next_packing <= Instant::now() {
            let packed = async {
                let players = engine.ask(|game| game.players().count() as u64).await?;
                // A text that is packed would be taken for a new one.
                archive::pack_what_is_old(db, fence, players, caught_up_to(db, engine.now()).await?)
                    .await
            };
            let packed = packed
                .await
                .inspect_err(|error| tracing::warn!("old history could not be packed: {error:#}"));
            if !matches!(packed, Ok(true)) {
                next_packing = Instant::now() + PACK_EVERY;
            }
        }
        sleep(LOOK_EVERY).await;
    }
}

/// Finishes every erasure. If it is cut short, the next call starts it again.
pub async fn sweep(db: &Db) -> Result<()> {
    loop {
        let query = sql!("SELECT at, version, body FROM erasures WHERE body IS NOT NULL");
        let read = |row: &Row| Ok(PendingErasure { erasure: row.body()?, at: row.get("at")? });
        let pending = db.all(query, read).await?;
        if pending.is_empty() {
            return scrubbing::scrub(db, &PERSONAL_TABLES).await;
        }
        for PendingErasure { erasure, .. } in &pending {
            blank_needs(db, erasure).await?;
            forget_misunderstood(db, erasure).await?;
        }
        histories::sweep(db, &pending).await?;
        let checkpoint = checkpoint::copy_records(db).await?;
        let players = listed(pending.iter().map(|it| it.erasure.player.0));
        let mut tx = db.begin().await?;
        // On PostgreSQL this waits for any commit that is erasing someone else.
        tx.run(sql!("UPDATE run SET id = id")).await?;
        tx.run(sql!(format!("UPDATE erasures SET body = NULL WHERE player IN ({players})")).once())
            .await?;
        if !tx.has(sql!(UNSWEPT)).await? {
            checkpoint.adopt(&mut tx).await?;
        }
        scrubbing::call_for(&mut tx).await?;
        tx.commit().await?;
    }
}

/// Blanks a name in what waits for staff.
async fn blank_needs(db: &Db, erasure: &Erasure) -> Result<()> {
    let updates = db.all(sql!("SELECT kind, player, id, words, version, body FROM needs"), |row| {
        let mut words: String = row.get("words")?;
        let mut evidence: Vec<Evidence> = row.body()?;
        let all = evidence.iter_mut().map(|it| &mut it.words).chain([&mut words]);
        if all.filter(|it| erasure.is_named_in(it)).map(|it| erasure.blank_name(it)).count() == 0 {
            return Ok(None);
        }
        Ok(Some(sql!(
            "UPDATE needs SET words = $1, version = $2, body = $3
             WHERE kind = $4 AND player IS NOT DISTINCT FROM $5 AND id = $6",
            words,
            VERSION,
            body(&evidence)?,
            row.get::<Alert>("kind")?,
            row.get::<Option<PlayerId>>("player")?,
            row.get::<u64>("id")?
        )))
    });
    for update in updates.await?.into_iter().flatten() {
        db.run(update).await?;
    }
    Ok(())
}

/// Forgets the texts that someone sent in vain, and those that name them.
async fn forget_misunderstood(db: &Db, erasure: &Erasure) -> Result<()> {
    let theirs = db.all(sql!("SELECT event, player, text FROM misunderstood"), |row| {
        let is_theirs = row.get::<PlayerId>("player")? == erasure.player
            || erasure.is_named_in(&row.get::<String>("text")?);
        is_theirs.then(|| row.get::<EventId>("event")).transpose()
    });
    for event in theirs.await?.into_iter().flatten() {
        let proposals =
            "DELETE FROM proposals WHERE text IN (SELECT text FROM misunderstood WHERE event = $1)";
        db.run(sql!(proposals, event)).await?;
        db.run(sql!("DELETE FROM misunderstood WHERE event = $1", event)).await?;
    }
    Ok(())
}
