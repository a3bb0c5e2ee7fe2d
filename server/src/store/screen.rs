//! The lines of the spectator screen.

use anyhow::Result;
use figurines_core::api::screen::{Clearance, ScreenLine};
use figurines_core::api::{from_word, word_for};
use figurines_core::game::{GameEvent, Happening};
use sqlx::AnyConnection;

use super::rows::{Rows, row};
use super::{Act, Store, VERSION, player_column, read_body};

const KEPT: i64 = 2_000;
/// A line's id is made of its batch's last input and its place in that batch.
pub const MOST_A_BATCH: usize = 8;

/// Runs in the commit whose last input is `seq`.
pub(super) async fn write(
    connection: &mut AnyConnection,
    lines: &[(ScreenLine, Clearance)],
    events: &[&GameEvent],
    seq: i64,
) -> Result<()> {
    let mut rows = Rows::new("screen (id, player, clearance, version, body)", "");
    for ((line, clearance), id) in lines.iter().take(MOST_A_BATCH).zip(seq * MOST_A_BATCH as i64..)
    {
        rows.push(row![
            id,
            i64::from(line.player.0),
            word_for(clearance),
            VERSION,
            serde_json::to_string(line)?
        ]);
    }
    rows.insert(connection).await?;
    for event in events.iter().filter(|it| {
        matches!(it.what, Happening::Removed | Happening::MutedChanged { muted: true })
    }) {
        sqlx::query("DELETE FROM screen WHERE player = $1")
            .bind(player_column(event.player))
            .execute(&mut *connection)
            .await?;
    }
    Ok(())
}

impl Store {
    /// The latest that have one of these two clearances, newest first.
    pub async fn screen_lines(
        &self,
        with: [Clearance; 2],
        limit: i64,
    ) -> Result<Vec<(u64, ScreenLine, Clearance)>> {
        let query = sqlx::query_as(
            "SELECT id, clearance, version, body FROM screen WHERE clearance IN ($1, $2) ORDER BY id DESC LIMIT $3",
        );
        let rows: Vec<(i64, String, i64, String)> = query
            .bind(word_for(with[0]))
            .bind(word_for(with[1]))
            .bind(limit)
            .fetch_all(&self.readers)
            .await?;
        rows.into_iter()
            .map(|(id, clearance, version, body)| {
                Ok((id.try_into()?, read_body(version, &body)?, from_word(&clearance)?))
            })
            .collect()
    }

    pub async fn count_flagged_lines(&self) -> Result<u64> {
        let query = sqlx::query_scalar("SELECT COUNT(*) FROM screen WHERE clearance = $1");
        let count: i64 = query.bind(word_for(Clearance::Flagged)).fetch_one(&self.readers).await?;
        Ok(count.try_into()?)
    }

    pub async fn clear_line(&self, line: u64, clearance: Clearance, act: &Act) -> Result<()> {
        let mut transaction = self.begin().await?;
        let query = sqlx::query("UPDATE screen SET clearance = $1 WHERE id = $2");
        query
            .bind(word_for(clearance))
            .bind(i64::try_from(line).unwrap_or(0))
            .execute(&mut *transaction)
            .await?;
        act.write(&mut transaction).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn forget_old_lines(&self) -> Result<()> {
        let query = sqlx::query(
            "DELETE FROM screen WHERE id < (SELECT id FROM screen ORDER BY id DESC LIMIT 1 OFFSET $1)",
        );
        query.bind(KEPT).execute(&self.writers).await?;
        Ok(())
    }
}
