//! The codes with which players sign in.

use anyhow::Result;
use figurines_core::ids::PlayerId;
use figurines_core::time::{Span, WallTime};

use super::{Store, outbox};

const LASTS: Span = Span::minutes(10);
const MOST_TRIES: i64 = 5;
/// The wait before another code grows with each that goes unused, so a stranger can have only a
/// handful sent. After the last there are no more until the player signs in with their card.
const WAITS: [Span; 6] =
    [Span::minutes(1), Span::minutes(1), Span::minutes(10), Span::DAY, Span::DAY, Span::DAY];

impl Store {
    /// Queues `text`, which holds `code`, unless the last one is too recent.
    pub async fn send_code(
        &self,
        player: PlayerId,
        code: &str,
        text: &str,
        now: WallTime,
    ) -> Result<()> {
        let (player, mut transaction) = (i64::from(player.0), self.begin().await?);
        let (sent_at, unused): (i64, i64) = sqlx::query_as(
            "INSERT INTO codes (player, code, sent_at, tries, unused) VALUES ($1, '', 0, 0, 0)
             ON CONFLICT (player) DO UPDATE SET tries = codes.tries RETURNING sent_at, unused",
        )
        .bind(player)
        .fetch_one(&mut *transaction)
        .await?;
        if WAITS.get(unused as usize).is_some_and(|&wait| now - WallTime(sent_at) >= wait) {
            let query = sqlx::query(
                "UPDATE codes SET code = $1, sent_at = $2, tries = 0, unused = unused + 1 WHERE player = $3",
            );
            query.bind(code).bind(now.0).bind(player).execute(&mut *transaction).await?;
            let owner: String = sqlx::query_scalar("SELECT owner FROM contacts WHERE player = $1")
                .bind(player)
                .fetch_one(&mut *transaction)
                .await?;
            outbox::note(
                &mut transaction,
                &owner,
                figurines_core::narrator::TextKind::Reply,
                text,
                now,
            )
            .await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Every try counts, right or wrong, and a right one uses the code up. For that one it gives
    /// how many wrong tries came before.
    pub async fn try_code(
        &self,
        player: PlayerId,
        code: &str,
        now: WallTime,
    ) -> Result<Option<u32>> {
        let query = sqlx::query_as(
            "UPDATE codes SET tries = tries + CASE WHEN code = $1 THEN $2 ELSE 1 END
             WHERE player = $3 AND tries < $2 AND sent_at > $4 RETURNING code, tries",
        );
        let sent: Vec<(String, i64)> = query
            .bind(code)
            .bind(MOST_TRIES)
            .bind(i64::from(player.0))
            .bind((now - LASTS).0)
            .fetch_all(&self.writers)
            .await?;
        let right = sent.into_iter().find(|(sent, _)| sent == code);
        Ok(right.map(|(_, tries)| u32::try_from(tries - MOST_TRIES)).transpose()?)
    }

    /// The player has signed in, so the codes before were wanted after all.
    pub async fn forgive_codes(&self, player: PlayerId) -> Result<()> {
        Ok(sqlx::query("UPDATE codes SET unused = 0 WHERE player = $1")
            .bind(i64::from(player.0))
            .execute(&self.writers)
            .await
            .map(drop)?)
    }
}
