//! What an erasure does to each row of the journal, the events and the outbox, fresh or packed.

use anyhow::Result;
use figurines_core::ids::PlayerId;
use figurines_core::narrator::OutgoingText;
use figurines_core::rules::{Erasure, GameEvent, StaffAction};
use figurines_core::run::Input;
use figurines_core::time::WallTime;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::db::{Db, Query, Row, VERSION, body, sql};
use crate::engine::JournalEntry;
use crate::engine::archive::{self, Filed, Happened, Played, Written};

const ROWS_A_STEP: u64 = 500;

/// An erasure that has yet to be swept.
pub(super) struct PendingErasure {
    pub erasure: Erasure,
    /// After this the name was free, and may be someone else's.
    pub at: WallTime,
}

pub(super) async fn sweep(db: &Db, pending: &[PendingErasure]) -> Result<()> {
    sweep_history::<OutgoingText>(db, pending).await?;
    sweep_history::<GameEvent>(db, pending).await?;
    sweep_history::<JournalEntry>(db, pending).await
}

#[derive(Clone, Copy, PartialEq)]
enum Whose {
    Erased,
    Another,
    Nobody,
}

impl Whose {
    fn of(player: Option<PlayerId>, pending: &[PendingErasure]) -> Self {
        match player {
            Some(player) if pending.iter().any(|it| it.erasure.player == player) => Self::Erased,
            Some(_) => Self::Another,
            None => Self::Nobody,
        }
    }
}

/// What one table's rows hold, and what becomes of each.
trait Sweepable: Serialize + DeserializeOwned + Clone + PartialEq {
    const TABLE: &str;
    const NUMBER: &str;
    const TIME: &str;
    /// The same, once it is packed.
    type Packed: Filed;

    fn within(row: &mut Self::Packed) -> &mut Self;

    fn goes(&self, whose: Whose) -> bool {
        whose == Whose::Erased
    }

    fn blank(&mut self, pending: &PendingErasure, at: WallTime);
}

impl Sweepable for OutgoingText {
    const TABLE: &str = "outbox";
    const NUMBER: &str = "id";
    const TIME: &str = "at";
    type Packed = Written;

    fn within(row: &mut Written) -> &mut Self {
        &mut row.text
    }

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
    type Packed = Happened;

    fn within(row: &mut Happened) -> &mut Self {
        &mut row.event
    }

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
    type Packed = Played;

    fn within(row: &mut Played) -> &mut Self {
        &mut row.entry
    }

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
    let keep = |row: &mut H::Packed| {
        let (whose, at) = (Whose::of(row.player(), pending), row.at());
        pending.iter().for_each(|it| H::within(row).blank(it, at));
        !H::within(row).goes(whose)
    };
    archive::rewrite(db, keep).await?;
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
    let whose = Whose::of(row.get("player")?, pending);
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
