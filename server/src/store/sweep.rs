//! Sweeping the erased out of the histories. Readers do the looking, and each write is a short one.

use anyhow::Result;
use figurines_core::game::{Erasure, GameEvent, Input, StaffAction};
use figurines_core::narrator::OutgoingText;
use figurines_core::time::WallTime;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::AssertSqlSafe;

use super::rows::listed;
use super::{Entry, Store, read_body, scrubbing};

const ROWS_A_STEP: i64 = 500;

/// An erasure that has yet to be swept.
struct Owed {
    erasure: Erasure,
    /// After this the name was free, and may be someone else's.
    at: WallTime,
}

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Erased,
    Another,
    Nobody,
}

/// What one table's rows hold, and what becomes of each.
trait History: Serialize + DeserializeOwned + Clone + PartialEq {
    const TABLE: &str;
    const NUMBER: &str;
    const TIME: &str;

    fn goes(&self, owner: Owner) -> bool {
        owner == Owner::Erased
    }

    fn blank(&mut self, owed: &Owed, at: WallTime);
}

impl History for OutgoingText {
    const TABLE: &str = "outbox";
    const NUMBER: &str = "id";
    const TIME: &str = "at";

    fn blank(&mut self, owed: &Owed, at: WallTime) {
        if at <= owed.at {
            self.forget(&owed.erasure);
        }
    }
}

impl History for GameEvent {
    const TABLE: &str = "events";
    const NUMBER: &str = "id";
    // Its time is in its body.
    const TIME: &str = "CAST(0 AS BIGINT)";

    fn blank(&mut self, owed: &Owed, _: WallTime) {
        if self.wall <= owed.at {
            owed.erasure.blank_happening(&mut self.what);
        }
    }
}

impl History for Entry {
    const TABLE: &str = "inputs";
    const NUMBER: &str = "seq";
    const TIME: &str = "played_at";

    fn goes(&self, owner: Owner) -> bool {
        match self {
            // It stays, so that whoever gave the order learns that it is done.
            Self::Input(Input::Staff(StaffAction::Erase { .. })) => false,
            // One that was refused may have been theirs.
            Self::Input(Input::Register(_)) => owner != Owner::Another,
            _ => owner == Owner::Erased,
        }
    }

    fn blank(&mut self, owed: &Owed, at: WallTime) {
        // Word that a text has expired quotes that text, however long afterwards it comes.
        if let Self::Input(input) = self
            && (at <= owed.at || matches!(input, Input::TextExpired { .. }))
        {
            owed.erasure.blank_input(input);
        }
    }
}

impl Store {
    /// Whether an erasure has yet to reach the histories or the files.
    pub async fn is_erasing(&self) -> Result<bool> {
        let owed = self.count("SELECT COUNT(*) FROM erasures WHERE body IS NOT NULL").await?;
        Ok(owed > 0 || self.needs_scrubbing().await?)
    }

    /// Finishes every erasure. If it is cut short, the next call starts it again.
    pub async fn sweep(&self) -> Result<()> {
        loop {
            let owed = self.owed().await?;
            if owed.is_empty() {
                return self.scrub().await;
            }
            for Owed { erasure, .. } in &owed {
                self.blank_needs(erasure).await?;
                self.forget_misunderstood(erasure).await?;
            }
            self.sweep_history::<OutgoingText>(&owed).await?;
            self.sweep_history::<GameEvent>(&owed).await?;
            self.sweep_history::<Entry>(&owed).await?;
            let checkpoint = self.copy_records().await?;
            let players = listed(owed.iter().map(|it| it.erasure.player.0.into()));
            let mut transaction = self.begin().await?;
            // On PostgreSQL this waits for any commit that is erasing someone else.
            sqlx::query("UPDATE run SET id = id").execute(&mut *transaction).await?;
            let done = format!("UPDATE erasures SET body = NULL WHERE player IN ({players})");
            sqlx::query(AssertSqlSafe(done)).persistent(false).execute(&mut *transaction).await?;
            checkpoint.adopt(&mut transaction).await?;
            scrubbing::call_for(&mut transaction).await?;
            transaction.commit().await?;
        }
    }

    async fn owed(&self) -> Result<Vec<Owed>> {
        let query = sqlx::query_as("SELECT at, version, body FROM erasures WHERE body IS NOT NULL");
        let rows: Vec<(i64, i64, String)> = query.fetch_all(&self.readers).await?;
        rows.iter()
            .map(|(at, version, body)| {
                Ok(Owed { erasure: read_body(*version, body)?, at: WallTime(*at) })
            })
            .collect()
    }

    async fn sweep_history<Row: History>(&self, owed: &[Owed]) -> Result<()> {
        let (table, number, time) = (Row::TABLE, Row::NUMBER, Row::TIME);
        let last =
            format!("SELECT COALESCE(MAX({number}), 0) FROM {table} WHERE {number} IS NOT NULL");
        let last: i64 = sqlx::query_scalar(AssertSqlSafe(last)).fetch_one(&self.readers).await?;
        let page = format!(
            "SELECT {number}, player, {time}, version, body FROM {table} WHERE {number} > $1 AND {number} <= $2"
        );
        for after in (0..last).step_by(ROWS_A_STEP as usize) {
            let query = sqlx::query_as(AssertSqlSafe(&*page)).bind(after).bind(after + ROWS_A_STEP);
            let rows: Vec<(i64, Option<i64>, i64, i64, String)> =
                query.fetch_all(&self.readers).await?;
            let (mut deleted, mut changed) = (Vec::new(), Vec::new());
            for (id, player, at, version, body) in rows {
                // An input that was set aside may be one that cannot be read.
                let stored = read_body::<Row>(version, &body).ok();
                let is_erased =
                    |player| owed.iter().any(|it| player == i64::from(it.erasure.player.0));
                let owner = match player {
                    Some(player) if is_erased(player) => Owner::Erased,
                    Some(_) => Owner::Another,
                    None => Owner::Nobody,
                };
                if stored.as_ref().map_or(owner == Owner::Erased, |it| it.goes(owner)) {
                    deleted.push(id);
                } else if let Some(stored) = stored {
                    let mut blanked = stored.clone();
                    owed.iter().for_each(|it| blanked.blank(it, WallTime(at)));
                    if blanked != stored {
                        changed.push((id, serde_json::to_string(&blanked)?));
                    }
                }
            }
            self.rewrite::<Row>(deleted, changed).await?;
        }
        Ok(())
    }

    async fn rewrite<Row: History>(
        &self,
        deleted: Vec<i64>,
        changed: Vec<(i64, String)>,
    ) -> Result<()> {
        if deleted.is_empty() && changed.is_empty() {
            return Ok(());
        }
        let (table, number) = (Row::TABLE, Row::NUMBER);
        let mut transaction = self.begin().await?;
        for id in deleted {
            let statement = AssertSqlSafe(format!("DELETE FROM {table} WHERE {number} = $1"));
            sqlx::query(statement).bind(id).execute(&mut *transaction).await?;
        }
        for (id, body) in changed {
            let statement =
                AssertSqlSafe(format!("UPDATE {table} SET body = $1 WHERE {number} = $2"));
            sqlx::query(statement).bind(body).bind(id).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }
}
