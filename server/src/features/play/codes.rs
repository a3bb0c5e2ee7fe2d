//! The codes with which players sign in.

use anyhow::{Context, Result};
use figurines_core::ids::PlayerId;
use figurines_core::narrator::TextKind;
use figurines_core::time::{Span, WallTime};

use crate::db::{Db, sql};
use crate::messaging::notes;

const LASTS: Span = Span::minutes(10);
const MOST_TRIES: u32 = 5;
/// The wait before another code grows with each that goes unused, so a stranger can have only a
/// handful sent. After the last there are no more until the player signs in with their card.
const WAITS: [Span; 6] =
    [Span::minutes(1), Span::minutes(1), Span::minutes(10), Span::DAY, Span::DAY, Span::DAY];

/// Queues `text`, which holds `code`, unless the last one is too recent.
pub async fn send(db: &Db, player: PlayerId, code: &str, text: &str, now: WallTime) -> Result<()> {
    let mut tx = db.begin().await?;
    let lock = "INSERT INTO codes (player, code, sent_at, tries, unused) VALUES ($1, '', 0, 0, 0)
                ON CONFLICT (player) DO UPDATE SET tries = codes.tries RETURNING sent_at, unused";
    let last = tx.first(sql!(lock, player)).await?.context("a code has no row")?;
    let waited = now - last.get::<WallTime>("sent_at")?;
    if WAITS.get(last.get::<u32>("unused")? as usize).is_some_and(|&wait| waited >= wait)
        && let Some(contact) =
            tx.value(sql!("SELECT id FROM contacts WHERE player = $1", player)).await?
    {
        let renew = "UPDATE codes SET code = $1, sent_at = $2, tries = 0, unused = unused + 1 WHERE player = $3";
        tx.run(sql!(renew, code, now, player)).await?;
        notes::queue(&mut tx, &contact, TextKind::Reply, text, now).await?;
    }
    tx.commit().await
}

/// Every try counts, right or wrong, and a right one uses the code up. For that one it gives how
/// many wrong tries came before.
pub async fn try_one(db: &Db, player: PlayerId, code: &str, now: WallTime) -> Result<Option<u32>> {
    let count = "UPDATE codes SET tries = tries + CASE WHEN code = $1 THEN $2 ELSE 1 END
         WHERE player = $3 AND tries < $2 AND sent_at > $4 RETURNING CASE WHEN code = $1 THEN tries - $2 END";
    let mut tx = db.begin().await?;
    let slips = tx.value(sql!(count, code, MOST_TRIES, player, now - LASTS)).await?;
    tx.commit().await.map(|()| slips)
}

/// The player has signed in, so the codes before were wanted after all.
pub async fn forgive(db: &Db, player: PlayerId) -> Result<()> {
    db.run(sql!("UPDATE codes SET unused = 0 WHERE player = $1", player)).await.map(drop)
}
