//! The engine's one transaction: inputs done, records changed, events, and outgoing texts.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Result, ensure};
use figurines_core::api::screen::{Clearance, ScreenLine};
use figurines_core::api::{Delivery, word_for};
use figurines_core::game::{Game, Input, Outcome, Record};
use figurines_core::ids::{PlayerId, ReleaseId};
use figurines_core::time::WallTime;
use figurines_core::town::Town;
use sqlx::AnyConnection;

use super::rows::{Rows, listed, row};
use super::{Entry, InputKey, Progress, Store, VERSION, erasure, needs, player_column, screen};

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
    /// Bots played it, so its texts have nowhere to go and count as delivered.
    pub is_rehearsed: bool,
    /// For the spectator screen, oldest first.
    pub screen: Vec<(ScreenLine, Clearance)>,
}

impl Batch {
    pub fn erases(&self) -> bool {
        self.steps.iter().any(|step| step.outcome.erasure.is_some())
    }

    /// Adds the records that its steps have changed, and their last few lines for the screen.
    pub fn complete(&mut self, game: &mut Game) {
        self.records = game.take_changes();
        let lines = self.steps.iter().rev().filter_map(|step| match &step.entry {
            Entry::Input(input) => {
                // The screen can do without a line, and the batch must not be lost for one.
                catch_unwind(AssertUnwindSafe(|| ScreenLine::of(game, input, &step.outcome))).ok()
            }
            Entry::Publish(_) => None,
        });
        // What is sent to many at once is shown once.
        let mut seen = std::collections::HashSet::new();
        self.screen = lines
            .flatten()
            .take(4 * screen::MOST_A_BATCH)
            .filter(|(it, _)| seen.insert(it.text.clone()))
            .take(screen::MOST_A_BATCH)
            .collect();
        self.screen.reverse();
    }
}

#[derive(Debug, thiserror::Error)]
#[error("another server has taken over this run")]
pub struct Fenced;

impl Store {
    /// Stores all of a batch, or none of it. `progress` is how far the engine is with it.
    pub async fn commit(&self, batch: &Batch, progress: Progress) -> Result<()> {
        let before = progress.last_input - batch.steps.len() as i64;
        // Made first, as webhooks wait for as long as the transaction is open.
        let (inputs, (events, texts)) =
            (input_rows(&batch.steps, before)?, outcome_rows(batch, before)?);
        let mut transaction = self.begin().await?;
        let updated = sqlx::query(sqlx::AssertSqlSafe(format!(
            "UPDATE run SET release = $1, last_input = $2, alive_at = $3, lease = {} WHERE fence = $4 AND last_input = $5",
            self.lease_from_now(1),
        )))
        .bind(i64::from(progress.release.0))
        .bind(progress.last_input)
        .bind(progress.alive_at.0)
        .bind(progress.fence)
        .bind(before)
        .execute(&mut *transaction)
        .await?;
        ensure!(updated.rows_affected() == 1, Fenced);
        for step in &batch.steps {
            if let (Entry::Publish(town), Some(published)) =
                (&step.entry, step.outcome.events.last())
            {
                write_release(&mut transaction, published.release, town, step.at).await?;
            }
        }
        if batch.is_rehearsed {
            let texts = batch.steps.iter().flat_map(|step| &step.outcome.texts);
            let segments: i64 =
                texts.map(|it| i64::from(figurines_core::sms::segments(it.prose.as_str()))).sum();
            sqlx::query("UPDATE run SET spent = spent + $1")
                .bind(segments)
                .execute(&mut *transaction)
                .await?;
        }
        tie_to_players(&mut transaction, &batch.steps).await?;
        inputs.insert(&mut transaction).await?;
        events.insert(&mut transaction).await?;
        texts.insert(&mut transaction).await?;
        write_records(&mut transaction, &batch.records).await?;
        let events = Vec::from_iter(batch.steps.iter().flat_map(|step| &step.outcome.events));
        needs::note(&mut transaction, &events).await?;
        screen::write(&mut transaction, &batch.screen, &events, progress.last_input).await?;
        for Step { outcome, at, .. } in &batch.steps {
            if let Some(erased) = &outcome.erasure {
                erasure::erase(&mut transaction, erased, *at).await?;
            }
        }
        Ok(transaction.commit().await?)
    }
}

/// For a registration, the player that it made, if it made one.
fn registered(entry: &Entry, outcome: &Outcome) -> Option<Option<PlayerId>> {
    matches!(entry, Entry::Input(Input::Register(_))).then(|| outcome.registered())
}

async fn tie_to_players(connection: &mut AnyConnection, steps: &[Step]) -> Result<()> {
    for Step { key, entry, outcome, fault, .. } in steps {
        let registered = registered(entry, outcome);
        if let Some(key) = key.as_ref().filter(|_| registered.is_some() || fault.is_some()) {
            // A registration that failed leaves its contact free for another try.
            let player = player_column(registered.flatten());
            sqlx::query("UPDATE contacts SET player = $1, input = $2 WHERE input = $3")
                .bind(player)
                .bind(player.map(|_| key.as_str()))
                .bind(key.as_str())
                .execute(&mut *connection)
                .await?;
            let query =
                sqlx::query("UPDATE inputs SET player = COALESCE($1, player) WHERE key = $2");
            query.bind(player).bind(key.as_str()).execute(&mut *connection).await?;
        }
    }
    Ok(())
}

/// What came through the inbox has its row already, and keeps its body.
fn input_rows(steps: &[Step], before: i64) -> Result<Rows<10>> {
    let mut inputs = Rows::new(
        "inputs (key, arrival, player, version, body, seq, played_at, played_game, rejection, fault)",
        "ON CONFLICT (key) DO UPDATE SET seq = excluded.seq, played_at = excluded.played_at,
         played_game = excluded.played_game, rejection = excluded.rejection, fault = excluded.fault",
    );
    for (Step { key, at, entry, outcome, fault }, seq) in steps.iter().zip(before + 1..) {
        inputs.push(row![
            key.clone().unwrap_or_else(|| InputKey::step(seq, entry)).0,
            at.0.saturating_mul(1_000),
            player_column(entry.player().or(registered(entry, outcome).flatten())),
            VERSION,
            serde_json::to_string(entry)?,
            seq,
            at.0,
            outcome.events.last().map(|event| event.game.0),
            outcome.rejection.as_ref().map(serde_json::to_string).transpose()?,
            fault.clone(),
        ]);
    }
    Ok(inputs)
}

/// For the events, and for the outbox.
fn outcome_rows(batch: &Batch, before: i64) -> Result<(Rows<6>, Rows<8>)> {
    let mut events = Rows::new("events (id, input, player, is_milestone, version, body)", "");
    let mut texts = Rows::new("outbox (id, player, kind, segments, version, body, at, status)", "");
    let status = word_for(if batch.is_rehearsed { Delivery::Delivered } else { Delivery::Queued });
    for (Step { outcome, .. }, seq) in batch.steps.iter().zip(before + 1..) {
        for event in &outcome.events {
            let (id, body) = (i64::try_from(event.id.0)?, serde_json::to_string(event)?);
            events.push(row![
                id,
                seq,
                player_column(event.player),
                i64::from(event.what.is_milestone()),
                VERSION,
                body
            ]);
        }
        for text in &outcome.texts {
            let (id, body) = (i64::try_from(text.id.0)?, serde_json::to_string(text)?);
            texts.push(row![
                id,
                i64::from(text.player.0),
                word_for(text.kind),
                i64::from(figurines_core::sms::segments(text.prose.as_str())),
                VERSION,
                body,
                text.wall.0,
                status.clone()
            ]);
        }
    }
    Ok((events, texts))
}

pub(super) async fn write_records(
    connection: &mut AnyConnection,
    records: &[Record],
) -> Result<()> {
    let mut changed = Rows::new(
        "records (kind, id, version, body)",
        "ON CONFLICT (kind, id) DO UPDATE SET version = excluded.version, body = excluded.body",
    );
    let mut removed = BTreeMap::<_, Vec<_>>::new();
    for record in records {
        let (kind, id) = (record.kind.name(), i64::try_from(record.id)?);
        match &record.body {
            Some(body) => {
                changed.push(row![kind.to_owned(), id, i64::from(record.version), body.clone()]);
            }
            None => removed.entry(kind).or_default().push(id),
        }
    }
    for (kind, ids) in removed {
        let sql = format!("DELETE FROM records WHERE kind = $1 AND id IN ({})", listed(ids));
        sqlx::query(sqlx::AssertSqlSafe(sql))
            .persistent(false)
            .bind(kind)
            .execute(&mut *connection)
            .await?;
    }
    changed.insert(connection).await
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
