//! What goes at once.

use anyhow::Result;
use figurines_core::rules::{Alert, Erasure};
use figurines_core::time::{Phase, Span, WallTime};

use crate::db::{Db, Tx, VERSION, body, scrubbing, sql};
use crate::engine::{Commit, EngineHandle};
use crate::messaging::contacts::Medium;
use crate::messaging::{ContactId, contacts};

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
    for rows in ["codes WHERE", "passes WHERE", "inputs WHERE seq IS NULL AND"] {
        tx.run(sql!(format!("DELETE FROM {rows} player = $1"), player)).await?;
    }
    // Any line of the screen may name them, and the journal is about to have gaps.
    tx.run(sql!("DELETE FROM screen")).await?;
    tx.run(sql!("DELETE FROM checkpoint")).await.map(drop)
}

/// So many days after the run, forgets every number and the guardians' names. Players' cards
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
    let purge = "UPDATE contacts SET address = NULL WHERE medium = $1 AND address IS NOT NULL";
    let numbers = tx.run(sql!(purge, Medium::Phone)).await?;
    if numbers + tx.run(sql!("DELETE FROM sign_ups")).await? > 0 {
        scrubbing::call_for(&mut tx).await?;
    }
    tx.commit().await
}
