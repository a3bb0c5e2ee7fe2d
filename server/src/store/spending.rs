//! What today has cost so far, so that a restart does not begin the day afresh.

use std::collections::BTreeMap;

use anyhow::Result;
use figurines_core::ids::PlayerId;
use figurines_core::narrator::TextKind;
use sqlx::AnyConnection;

use super::rows::{Rows, row};
use super::{Store, Ticket, player_from};

/// In segments. Player 0 stands for the server's notes.
#[derive(Debug, Clone, Copy)]
pub struct Spent {
    pub player: PlayerId,
    pub segments: u64,
    /// Those that answered the player's own texts.
    pub replies: u64,
}

/// A day is known by how many are left, itself included.
pub(super) async fn add(
    connection: &mut AnyConnection,
    days_left: u64,
    attempts: &[Ticket],
    retractions: &[Ticket],
) -> Result<()> {
    let mut sums = BTreeMap::<PlayerId, (i64, i64)>::new();
    for (ticket, sign) in
        attempts.iter().map(|it| (it, 1)).chain(retractions.iter().map(|it| (it, -1)))
    {
        let (segments, replies) = sums.entry(ticket.player.unwrap_or_default()).or_default();
        let cost = sign * i64::from(ticket.segments);
        *segments += cost;
        *replies += if ticket.kind == TextKind::Reply { cost } else { 0 };
    }
    let mut rows = Rows::new(
        "spending (days_left, player, segments, replies)",
        "ON CONFLICT (days_left, player) DO UPDATE SET segments = spending.segments + excluded.segments, replies = spending.replies + excluded.replies",
    );
    for (player, (segments, replies)) in sums {
        rows.push(row![i64::try_from(days_left)?, i64::from(player.0), segments, replies]);
    }
    rows.insert(connection).await
}

impl Store {
    pub async fn spent_today(&self, days_left: u64) -> Result<Vec<Spent>> {
        let query =
            sqlx::query_as("SELECT player, segments, replies FROM spending WHERE days_left = $1");
        let rows: Vec<(i64, i64, i64)> =
            query.bind(i64::try_from(days_left)?).fetch_all(&self.readers).await?;
        // Yesterday's attempt may be retracted today.
        let counted = |segments: i64| segments.max(0).unsigned_abs();
        rows.into_iter()
            .map(|(player, segments, replies)| {
                Ok(Spent {
                    player: player_from(player)?,
                    segments: counted(segments),
                    replies: counted(replies),
                })
            })
            .collect()
    }
}
