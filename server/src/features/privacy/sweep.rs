//! Sweeping the erased out of the histories. Readers do the looking, and each write is a short one.

use std::time::Duration;

use anyhow::Result;
use figurines_core::ids::{EventId, PlayerId};
use figurines_core::narrator::OutgoingText;
use figurines_core::protocol::console::Evidence;
use figurines_core::rules::{Alert, Erasure, GameEvent, StaffAction};
use figurines_core::run::Input;
use figurines_core::time::WallTime;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::time::{sleep, timeout};

use crate::db::{Db, Query, Row, VERSION, body, listed, scrubbing, sql};
use crate::engine::{EngineHandle, JournalEntry, checkpoint};
use crate::messaging::Messaging;
use crate::notifier::Notifier;

const UNSWEPT: &str = "SELECT 1 FROM erasures WHERE body IS NOT NULL";
const ROWS_A_STEP: u64 = 500;
/// Any server may erase someone, or close a report that quoted them.
const LOOK_EVERY: Duration = Duration::from_millis(500);
const WAIT_FOR_A_SWEEP: Duration = Duration::from_secs(3);
const PERSONAL_TABLES: [&str; 17] = [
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

/// Runs until the server stops.
pub async fn keep_sweeping(db: &Db, engine: &EngineHandle, notifier: &Notifier) {
    while engine.leading().await.is_some() {
        // If the database is away, the engine says so.
        if is_erasing(db).await.unwrap_or(false) {
            match sweep(db).await {
                Ok(()) => notifier.announce([]),
                Err(error) => tracing::error!(
                    "an erasure could not be finished, and will be tried again: {error:#}"
                ),
            }
            // A scrub that has been put off reads the whole file each time.
            sleep(3 * LOOK_EVERY).await;
        }
        sleep(LOOK_EVERY).await;
    }
}

/// An erasure that has yet to be swept.
struct PendingErasure {
    erasure: Erasure,
    /// After this the name was free, and may be someone else's.
    at: WallTime,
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
        sweep_history::<OutgoingText>(db, &pending).await?;
        sweep_history::<GameEvent>(db, &pending).await?;
        sweep_history::<JournalEntry>(db, &pending).await?;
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

#[derive(Clone, Copy, PartialEq)]
enum Whose {
    Erased,
    Another,
    Nobody,
}

/// What one table's rows hold, and what becomes of each.
trait Sweepable: Serialize + DeserializeOwned + Clone + PartialEq {
    const TABLE: &str;
    const NUMBER: &str;
    const TIME: &str;

    fn goes(&self, whose: Whose) -> bool {
        whose == Whose::Erased
    }

    fn blank(&mut self, pending: &PendingErasure, at: WallTime);
}

impl Sweepable for OutgoingText {
    const TABLE: &str = "outbox";
    const NUMBER: &str = "id";
    const TIME: &str = "at";

    fn blank(&mut self, pending: &PendingErasure, at: WallTime) {
        if at <= pending.at {
            self.forget(&pending.erasure);
        }
    }
}

impl Sweepable for GameEvent {
    const TABLE: &str = "events";
    const NUMBER: &str = "id";
    // Its time is in its body.
    const TIME: &str = "CAST(0 AS BIGINT)";

    fn blank(&mut self, pending: &PendingErasure, _: WallTime) {
        if self.wall <= pending.at {
            pending.erasure.blank_happening(&mut self.what);
        }
    }
}

impl Sweepable for JournalEntry {
    const TABLE: &str = "inputs";
    const NUMBER: &str = "seq";
    const TIME: &str = "played_at";

    fn goes(&self, whose: Whose) -> bool {
        match self.input() {
            // It stays, so that whoever gave the order learns that it is done.
            Some(Input::Staff(StaffAction::Erase { .. })) => false,
            // It is a whole group's, and the town made up all that is in it.
            Some(Input::Staff(StaffAction::Admit(_))) => false,
            // One that was refused may have been theirs.
            Some(Input::Register(_)) => whose != Whose::Another,
            _ => whose == Whose::Erased,
        }
    }

    fn blank(&mut self, pending: &PendingErasure, at: WallTime) {
        // Word that a text has expired quotes that text, however long afterwards it comes.
        if let Self::Input(input) = self
            && (at <= pending.at || matches!(input, Input::TextExpired { .. }))
        {
            input.forget(&pending.erasure);
        }
    }
}

async fn sweep_history<H: Sweepable>(db: &Db, pending: &[PendingErasure]) -> Result<()> {
    let last = db
        .count(sql!(format!("SELECT MAX({0}) FROM {1} WHERE {0} IS NOT NULL", H::NUMBER, H::TABLE)))
        .await?;
    let page = format!(
        "SELECT {0} AS number, player, {1} AS at, version, body FROM {2} WHERE {0} > $1 AND {0} <= $2",
        H::NUMBER,
        H::TIME,
        H::TABLE
    );
    for after in (0..last).step_by(ROWS_A_STEP as usize) {
        let page = sql!(page.clone(), after, after + ROWS_A_STEP);
        let changes = db.all(page, |row| change::<H>(row, pending)).await?;
        if changes.iter().any(Option::is_some) {
            let mut tx = db.begin().await?;
            for change in changes.into_iter().flatten() {
                tx.run(change).await?;
            }
            tx.commit().await?;
        }
    }
    Ok(())
}

/// The statement that deletes or blanks a row, if it needs either.
fn change<H: Sweepable>(row: &Row, pending: &[PendingErasure]) -> Result<Option<Query>> {
    let number: u64 = row.get("number")?;
    let whose = match row.get::<Option<PlayerId>>("player")? {
        Some(player) if pending.iter().any(|it| it.erasure.player == player) => Whose::Erased,
        Some(_) => Whose::Another,
        None => Whose::Nobody,
    };
    // An input that was set aside may be one that cannot be read.
    let stored = row.body::<H>().ok();
    if stored.as_ref().map_or(whose == Whose::Erased, |it| it.goes(whose)) {
        let delete = format!("DELETE FROM {} WHERE {} = $1", H::TABLE, H::NUMBER);
        return Ok(Some(sql!(delete, number)));
    }
    let Some(stored) = stored else { return Ok(None) };
    let at = row.get("at")?;
    let mut blanked = stored.clone();
    pending.iter().for_each(|it| blanked.blank(it, at));
    let update =
        || format!("UPDATE {} SET version = $1, body = $2 WHERE {} = $3", H::TABLE, H::NUMBER);
    (blanked != stored).then(|| Ok(sql!(update(), VERSION, body(&blanked)?, number))).transpose()
}
