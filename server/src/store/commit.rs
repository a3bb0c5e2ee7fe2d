//! The engine's one transaction: inputs done, records changed, events, and outgoing texts.

use anyhow::{Result, ensure};
use figurines_core::game::{Input, Outcome, Record};
use figurines_core::ids::ReleaseId;
use figurines_core::time::WallTime;
use figurines_core::town::Town;
use sqlx::AnyConnection;

use super::{Entry, InputKey, Progress, Store, VERSION, player_column};

/// One entry that has been played.
#[derive(Debug)]
pub struct Step {
    /// Its row in the inbox, unless the engine made it up itself.
    pub key: Option<InputKey>,
    pub at: WallTime,
    pub entry: Entry,
    pub outcome: Outcome,
    /// Why the input in the inbox was set aside, and `entry` played in its place.
    pub fault: Option<String>,
}

#[derive(Debug, Default)]
pub struct Batch {
    pub steps: Vec<Step>,
    pub records: Vec<Record>,
    /// The town that a step has published.
    pub town: Option<Town>,
}

#[derive(Debug, thiserror::Error)]
#[error("another server has taken over this run")]
pub struct Fenced;

impl Store {
    /// Stores all of a batch, or none of it. `progress` is how far the engine is with it.
    pub async fn commit(&self, batch: &Batch, progress: Progress) -> Result<()> {
        let mut transaction = self.begin().await?;
        let before = progress.last_input - batch.steps.len() as i64;
        let updated = sqlx::query(
            "UPDATE run SET release = $1, last_input = $2, alive_at = $3 WHERE fence = $4 AND last_input = $5",
        )
        .bind(i64::from(progress.release.0))
        .bind(progress.last_input)
        .bind(progress.alive_at.0)
        .bind(progress.fence)
        .bind(before)
        .execute(&mut *transaction)
        .await?;
        ensure!(updated.rows_affected() == 1, Fenced);
        if let Some(town) = &batch.town {
            write_release(&mut transaction, progress.release, town, progress.alive_at).await?;
        }
        for (step, seq) in batch.steps.iter().zip(before + 1..) {
            write_input(&mut transaction, step, seq).await?;
            write_outcome(&mut transaction, &step.outcome, seq).await?;
        }
        write_records(&mut transaction, &batch.records).await?;
        Ok(transaction.commit().await?)
    }
}

async fn write_input(connection: &mut AnyConnection, step: &Step, seq: i64) -> Result<()> {
    let Some(key) = &step.key else {
        sqlx::query(
            "INSERT INTO inputs (key, arrival, version, body, seq, played_at, fault, player)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
        )
        .bind(InputKey::step(seq).as_str())
        .bind(step.at.0.saturating_mul(1_000))
        .bind(VERSION)
        .bind(serde_json::to_string(&step.entry)?)
        .bind(seq)
        .bind(step.at.0)
        .bind(&step.fault)
        .bind(player_column(step.entry.player().or(step.outcome.registered())))
        .execute(connection)
        .await?;
        return Ok(());
    };
    let registered = player_column(step.outcome.registered());
    sqlx::query(
        "UPDATE inputs SET seq = $1, played_at = $2, rejection = $3, fault = $4, player = COALESCE($5, player)
         WHERE key = $6",
    )
    .bind(seq)
    .bind(step.at.0)
    .bind(step.outcome.rejection.as_ref().map(serde_json::to_string).transpose()?)
    .bind(&step.fault)
    .bind(registered)
    .bind(key.as_str())
    .execute(&mut *connection)
    .await?;
    if registered.is_some() {
        let tie = sqlx::query("UPDATE contacts SET player = $1 WHERE sign_up = $2");
        tie.bind(registered).bind(key.as_str()).execute(connection).await?;
    } else if matches!(step.entry, Entry::Input(Input::Register(_) | Input::SetAside(_))) {
        sqlx::query("DELETE FROM contacts WHERE sign_up = $1")
            .bind(key.as_str())
            .execute(connection)
            .await?;
    }
    Ok(())
}

async fn write_outcome(connection: &mut AnyConnection, outcome: &Outcome, seq: i64) -> Result<()> {
    for event in &outcome.events {
        sqlx::query(
            "INSERT INTO events (id, input, player, version, body) VALUES ($1, $2, $3, $4, $5)",
        )
        .bind(i64::try_from(event.id.0)?)
        .bind(seq)
        .bind(player_column(event.player))
        .bind(VERSION)
        .bind(serde_json::to_string(event)?)
        .execute(&mut *connection)
        .await?;
    }
    for text in &outcome.texts {
        sqlx::query("INSERT INTO outbox (id, player, version, body, status) VALUES ($1, $2, $3, $4, 'queued')")
            .bind(i64::try_from(text.id.0)?)
            .bind(i64::from(text.player.0))
            .bind(VERSION)
            .bind(serde_json::to_string(text)?)
            .execute(&mut *connection)
            .await?;
    }
    Ok(())
}

pub(super) async fn write_records(
    connection: &mut AnyConnection,
    records: &[Record],
) -> Result<()> {
    for record in records {
        let (kind, id) = (record.kind.name(), i64::try_from(record.id)?);
        let query = match &record.body {
            Some(body) => sqlx::query(
                "INSERT INTO records (kind, id, version, body) VALUES ($1, $2, $3, $4)
                 ON CONFLICT (kind, id) DO UPDATE SET version = excluded.version, body = excluded.body",
            )
            .bind(kind)
            .bind(id)
            .bind(i64::from(record.version))
            .bind(body),
            None => sqlx::query("DELETE FROM records WHERE kind = $1 AND id = $2").bind(kind).bind(id),
        };
        query.execute(&mut *connection).await?;
    }
    Ok(())
}

pub(super) async fn write_release(
    connection: &mut AnyConnection,
    id: ReleaseId,
    town: &Town,
    at: WallTime,
) -> Result<()> {
    sqlx::query("INSERT INTO releases (id, published_at, town) VALUES ($1, $2, $3)")
        .bind(i64::from(id.0))
        .bind(at.0)
        .bind(serde_json::to_string(town)?)
        .execute(connection)
        .await?;
    Ok(())
}
