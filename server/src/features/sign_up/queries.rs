//! A visitor's entry stays here, and out of the journal, until an operator approves it.

use anyhow::Result;
use figurines_core::ids::PlayerId;
use figurines_core::protocol::sign_up::Entry;
use figurines_core::time::{Span, WallTime};
use serde::{Deserialize, Serialize};

use crate::address::Address;
use crate::db::{Act, Db, VERSION, body, sql, words};
use crate::http::Failure;
use crate::messaging::ContactId;
use crate::messaging::contacts::{ContactRole, Medium};

/// How long a visitor has to text their code.
const TIME_TO_PROVE: Span = Span::hours(1);
const DECLINED_FOR: Span = Span::hours(7 * 24);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Unproved,
    Proved,
    Approved,
    AlreadyPlaying,
}

words!(Stage);

impl Stage {
    pub fn is_proved(self) -> bool {
        matches!(self, Self::Proved | Self::Approved)
    }
}

pub struct SavedSignUp {
    pub stage: Stage,
    pub code: String,
    pub entry: Entry,
    pub address: Address,
    pub player: Option<PlayerId>,
}

pub fn gone() -> Failure {
    Failure::not_found("This sign-up is no longer waiting.")
}

pub async fn find(db: &Db, id: &ContactId) -> Result<Option<SavedSignUp>> {
    let query = "SELECT stage, code, version, body, address, player
        FROM sign_ups JOIN contacts USING (id) WHERE id = $1";
    let Some(row) = db.first(sql!(query, id)).await? else { return Ok(None) };
    Ok(Some(SavedSignUp {
        stage: row.get("stage")?,
        code: row.get("code")?,
        entry: row.body()?,
        address: row.get("address")?,
        player: row.get("player")?,
    }))
}

pub async fn count(db: &Db, stage: Stage) -> Result<u64> {
    db.count(sql!("SELECT COUNT(*) FROM sign_ups WHERE stage = $1", stage)).await
}

/// Stores a sign-up, or changes one whose number has yet to be proved. That keeps its code.
pub async fn save(
    db: &Db,
    id: &ContactId,
    entry: &Entry,
    address: &Address,
    code: &str,
    now: WallTime,
) -> Result<()> {
    let contact =
        "INSERT INTO contacts (id, role, medium, address, is_proved) VALUES ($1, $2, $3, $4, 0)
         ON CONFLICT (id) DO UPDATE SET medium = excluded.medium, address = excluded.address
         WHERE contacts.is_proved = 0";
    let sign_up = "INSERT INTO sign_ups (id, at, stage, code, version, body) VALUES ($1, $2, $3, $4, $5, $6)
         ON CONFLICT (id) DO UPDATE
         SET at = excluded.at, stage = excluded.stage, version = excluded.version, body = excluded.body";
    let mut tx = db.begin().await?;
    if tx.run(sql!(contact, id, ContactRole::Visitor, Medium::of(address), address)).await? == 1 {
        tx.run(sql!("DELETE FROM declined WHERE id = $1", id)).await?;
        tx.run(sql!(sign_up, id, now, Stage::Unproved, code, VERSION, body(entry)?)).await?;
    }
    tx.commit().await
}

/// The game has the registration now. Only the record of a guardian's consent stays here.
pub async fn note_approval(db: &Db, id: &ContactId, guardian: String, act: &Act) -> Result<()> {
    let kept = body(&Entry { guardian, ..Entry::default() })?;
    let update =
        "UPDATE sign_ups SET stage = $1, version = $2, body = $3 WHERE id = $4 AND stage = $5";
    let mut tx = db.begin().await?;
    match tx.run(sql!(update, Stage::Approved, VERSION, kept, id, Stage::Proved)).await? {
        0 => Ok(()),
        _ => act.commit(tx).await,
    }
}

/// Forgets a sign-up, unless it is already on its way into the game.
pub async fn decline(db: &Db, id: &ContactId, act: &Act) -> Result<()> {
    let forget =
        "DELETE FROM contacts WHERE id = $1 AND role = $2 AND input IS NULL AND player IS NULL";
    let mut tx = db.begin().await?;
    if tx.run(sql!(forget, id, ContactRole::Visitor)).await? == 0 {
        return Ok(());
    }
    tx.run(sql!("DELETE FROM sign_ups WHERE id = $1", id)).await?;
    let note = "INSERT INTO declined (id, at) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET at = excluded.at";
    tx.run(sql!(note, id, act.line.at)).await?;
    act.commit(tx).await
}

pub async fn was_declined(db: &Db, id: &ContactId) -> Result<bool> {
    db.has(sql!("SELECT 1 FROM declined WHERE id = $1", id)).await
}

/// Forgets the sign-ups that have come to nothing.
pub async fn forget_abandoned(db: &Db, now: WallTime) -> Result<()> {
    const ABANDONED: &str = "FROM sign_ups WHERE stage IN ($1, $2) AND at < $3";
    let before = now - TIME_TO_PROVE;
    let mut tx = db.begin().await?;
    tx.run(sql!("DELETE FROM declined WHERE at < $1", now - DECLINED_FOR)).await?;
    for rows in [&format!("FROM contacts WHERE id IN (SELECT id {ABANDONED})"), ABANDONED] {
        tx.run(sql!(format!("DELETE {rows}"), Stage::Unproved, Stage::AlreadyPlaying, before))
            .await?;
    }
    tx.commit().await
}
