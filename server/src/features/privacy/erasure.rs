//! What goes at once.

use anyhow::Result;
use figurines_core::ids::PlayerId;
use figurines_core::protocol::runs::RunId;
use figurines_core::rules::{Alert, Erasure};
use figurines_core::time::{Phase, Span, WallTime};

use crate::db::{Db, Tx, VERSION, body, scrubbing, sql};
use crate::engine::{Commit, EngineHandle};
use crate::messaging::contacts::Medium;
use crate::messaging::{ContactId, contacts, old_stops};

/// It comes after every other feature's, whose rows it may delete.
pub async fn on_commit(tx: &mut Tx, commit: &Commit<'_>) -> Result<()> {
    for step in commit.steps {
        if let Some(erasure) = &step.outcome.erasure {
            erase(tx, erasure, step.at).await?;
        }
    }
    Ok(())
}

async fn erase(tx: &mut Tx, erasure: &Erasure, at: WallTime) -> Result<()> {
    let player = erasure.player;
    let contact: Option<ContactId> =
        tx.value(sql!("SELECT id FROM contacts WHERE player = $1", player)).await?;
    let note = "INSERT INTO erasures (player, at, contact, version, body) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (player) DO UPDATE
         SET at = excluded.at, contact = excluded.contact, version = excluded.version, body = excluded.body";
    tx.run(sql!(note, player, at, contact, VERSION, body(erasure)?)).await?;
    if let Some(contact) = contact {
        contacts::forget(tx, &contact).await?;
    }
    // A report stays: erasing oneself must not destroy the evidence of what was done.
    tx.run(sql!("DELETE FROM needs WHERE player = $1 AND kind <> $2", player, Alert::Report))
        .await?;
    for rows in [
        "codes WHERE",
        "passes WHERE",
        "subscriptions WHERE",
        "members WHERE",
        "inputs WHERE seq IS NULL AND",
    ] {
        tx.run(sql!(format!("DELETE FROM {rows} player = $1"), player)).await?;
    }
    tx.run(sql!("DELETE FROM parties WHERE id NOT IN (SELECT party FROM members)")).await?;
    // Any line of the screen may name them, and the journal is about to have gaps.
    tx.run(sql!("DELETE FROM screen")).await?;
    tx.run(sql!("DELETE FROM checkpoint")).await.map(drop)
}

/// One player's of a past run, or everyone's. Gives how many there were.
pub async fn erase_keepsakes(tx: &mut Tx, run: RunId, player: Option<PlayerId>) -> Result<u64> {
    const THEIRS: &str = "WHERE run = $1 AND player = COALESCE($2, player)";
    tx.run(sql!(format!("DELETE FROM keepsake_passes {THEIRS}"), run, player)).await?;
    let erase = format!("UPDATE keepsakes SET body = NULL {THEIRS} AND body IS NOT NULL");
    let erased = tx.run(sql!(erase, run, player)).await?;
    if erased > 0 {
        scrubbing::call_for(tx).await?;
    }
    Ok(erased)
}

/// So many days after the run, forgets every number, subscription and real name. Players' cards
/// still open their stories.
pub async fn purge_numbers_if_due(db: &Db, engine: &EngineHandle, days: u32) -> Result<()> {
    let kept_for = Span::DAY.share(days, 1);
    match engine.ask(|game| game.phase()).await? {
        Phase::Ended { since } if engine.now() - since >= kept_for => purge_numbers(db).await,
        _ => Ok(()),
    }
}

pub async fn purge_numbers(db: &Db) -> Result<()> {
    let mut tx = db.begin().await?;
    old_stops::remember(&mut tx).await?;
    let names = tx.run(sql!("UPDATE members SET name = '' WHERE name <> ''")).await?
        + tx.run(sql!("UPDATE parties SET teacher = '' WHERE teacher <> ''")).await?;
    let purge = "UPDATE contacts SET address = NULL WHERE medium = $1 AND address IS NOT NULL";
    let numbers = tx.run(sql!(purge, Medium::Phone)).await?;
    let browsers = tx.run(sql!("DELETE FROM subscriptions")).await?;
    if names + numbers + browsers + tx.run(sql!("DELETE FROM sign_ups")).await? > 0 {
        scrubbing::call_for(&mut tx).await?;
    }
    tx.commit().await
}
