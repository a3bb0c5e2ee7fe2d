//! The engine's one transaction: inputs done, records changed, events, and outgoing texts.

use anyhow::{Result, ensure};
use figurines_core::narrator::OutgoingText;
use figurines_core::protocol::Delivery;
use figurines_core::rules::{Game, GameEvent};
use figurines_core::run::{Outcome, Run};
use figurines_core::sms;
use figurines_core::time::WallTime;
use futures_util::future::BoxFuture;

use super::{InputKey, JournalEntry, Progress, state};
use crate::db::{Db, Rows, Tx, VERSION, body, row, sql};

/// Each commit renews the lease for this long.
const LEASE_MILLIS: u32 = 5_000;

/// One entry that has been played.
pub struct Step {
    /// Its row in the inbox, unless the engine made it up itself.
    pub key: Option<InputKey>,
    pub at: WallTime,
    pub entry: JournalEntry,
    pub outcome: Outcome,
    /// Why the input in the inbox was set aside, and `entry` played in its place.
    pub fault: Option<String>,
}

impl Step {
    /// One that did not come through the inbox.
    pub fn own(at: WallTime, entry: impl Into<JournalEntry>, outcome: Outcome) -> Self {
        Self { key: None, at, entry: entry.into(), outcome, fault: None }
    }
}

pub struct Batch {
    pub steps: Vec<Step>,
    /// Bots played it, so its texts have nowhere to go and count as delivered.
    pub is_rehearsed: bool,
}

/// What a feature writes in the engine's own transaction, after the engine's rows. So it is stored
/// with its cause, or not at all.
pub type Hook = for<'a> fn(&'a mut Tx, &'a Commit<'a>) -> BoxFuture<'a, Result<()>>;

pub struct Commit<'a> {
    /// As the steps have left it.
    pub game: &'a Game,
    pub steps: &'a [Step],
    pub last_input: i64,
}

impl Commit<'_> {
    pub fn events(&self) -> Vec<&GameEvent> {
        self.steps.iter().flat_map(|step| &step.outcome.events).collect()
    }
}

#[derive(Debug, thiserror::Error)]
#[error("another server has taken over this run")]
pub struct Fenced;

/// Stores all of a batch or none of it, and moves `progress` on. Gives the number of its rows.
pub async fn commit(
    db: &Db,
    run: &mut Run,
    progress: &mut Progress,
    batch: &Batch,
    hooks: &[Hook],
) -> Result<u64> {
    let before = progress.last_input;
    progress.last_input += batch.steps.len() as i64;
    // Made first, as webhooks wait for as long as the transaction is open.
    let records = if batch.steps.is_empty() { Vec::new() } else { run.take_changes() };
    let inputs = input_rows(&batch.steps, before)?;
    let events = event_rows(&batch.steps, before)?;
    let texts = text_rows(run, batch)?;
    let all_texts = batch.steps.iter().flat_map(|step| &step.outcome.texts);
    let sent = all_texts.filter(|it| batch.is_rehearsed && run.goes_by_text(it));
    let spent: u32 = sent.map(|it| sms::segments(it.prose.as_str())).sum();
    let renewal = format!(
        "UPDATE run SET release = $1, last_input = $2, alive_at = $3, spent = spent + $4, lease = {}
         WHERE fence = $5 AND last_input = $6",
        lease_from_now(db, 1),
    );

    let mut tx = db.begin().await?;
    let Progress { fence, last_input, alive_at } = *progress;
    let renewal = sql!(renewal, run.release_id(), last_input, alive_at, spent, fence, before);
    ensure!(tx.run(renewal).await? == 1, Fenced);
    for step in &batch.steps {
        if let JournalEntry::Publish(town) = &step.entry
            && let Some(published) = step.outcome.events.last()
        {
            state::write_release(&mut tx, published.release, town, step.at).await?;
        }
    }
    let rows = inputs.insert(&mut tx).await?
        + events.insert(&mut tx).await?
        + texts.insert(&mut tx).await?
        + state::write_records(&mut tx, records).await?;
    let commit = Commit { game: run, steps: &batch.steps, last_input };
    for hook in hooks {
        hook(&mut tx, &commit).await?;
    }
    tx.commit().await.map(|()| rows)
}

/// SQL for the moment that is so many leases from now, on the database's clock.
pub(super) fn lease_from_now(db: &Db, leases: u32) -> String {
    const NOW: &str = "CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT)";
    if db.is_shared() { format!("{NOW} + {}", leases * LEASE_MILLIS) } else { "0".into() }
}

/// What came through the inbox has its row already, and keeps its body.
fn input_rows(steps: &[Step], before: i64) -> Result<Rows<12>> {
    let mut inputs = Rows::new(
        "inputs (key, delivery, arrival, player, version, body, seq, played_at, played_game, \
         rejection_version, rejection, fault)",
        "ON CONFLICT (key) DO UPDATE SET player = COALESCE(excluded.player, inputs.player), seq = excluded.seq,
         played_at = excluded.played_at, played_game = excluded.played_game,
         rejection_version = excluded.rejection_version, rejection = excluded.rejection, fault = excluded.fault",
    );
    for (Step { key, at, entry, outcome, fault }, seq) in steps.iter().zip(before + 1..) {
        let key = key.clone().unwrap_or_else(|| InputKey::step(seq, entry));
        inputs.push(row![
            key.as_str(),
            key.delivery,
            at.0.saturating_mul(1_000),
            entry.player().or_else(|| outcome.registered()),
            VERSION,
            body(entry)?,
            seq,
            at,
            outcome.events.last().map(|event| event.game),
            outcome.rejection.as_ref().map(|_| VERSION),
            outcome.rejection.as_ref().map(body).transpose()?,
            fault,
        ]);
    }
    Ok(inputs)
}

fn event_rows(steps: &[Step], before: i64) -> Result<Rows<6>> {
    let mut events = Rows::new("events (id, input, player, is_milestone, version, body)", "");
    for (step, seq) in steps.iter().zip(before + 1..) {
        for event in &step.outcome.events {
            let is_milestone = event.what.is_milestone();
            events.push(row![event.id, seq, event.player, is_milestone, VERSION, body(event)?]);
        }
    }
    Ok(events)
}

fn text_rows(run: &Run, batch: &Batch) -> Result<Rows<9>> {
    let mut texts =
        Rows::new("outbox (id, player, kind, segments, version, body, at, status, by_web)", "");
    for text in batch.steps.iter().flat_map(|step| &step.outcome.texts) {
        let segments = sms::segments(text.prose.as_str());
        let OutgoingText { id, player, kind, wall, .. } = text;
        let by_web = !run.goes_by_text(text);
        let status = match (batch.is_rehearsed, by_web) {
            (false, _) => Delivery::Queued,
            (true, true) => Delivery::Shown,
            (true, false) => Delivery::Delivered,
        };
        texts.push(row![id, player, kind, segments, VERSION, body(text)?, wall, status, by_web]);
    }
    Ok(texts)
}
