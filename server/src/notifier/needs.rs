//! Putting something before the operators. It waits until one of them has seen to it.

use anyhow::Result;
use figurines_core::ids::PlayerId;
use figurines_core::protocol::console::Evidence;
use figurines_core::rules::Alert;
use figurines_core::time::WallTime;

use crate::db::{Tx, VERSION, body, sql};

/// All that one player needs of one kind is seen to together.
#[derive(Clone, Copy)]
pub struct Topic {
    pub kind: Alert,
    /// None for the whole game.
    pub player: Option<PlayerId>,
}

impl Topic {
    /// `id` orders the need within its topic. One that is raised again counts once.
    pub async fn raise(
        self,
        tx: &mut Tx,
        id: u64,
        at: WallTime,
        words: &str,
        evidence: &[Evidence],
    ) -> Result<()> {
        let insert = "INSERT INTO needs (kind, player, id, at, words, version, body)
            VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING";
        let body = body(&evidence)?;
        tx.run(sql!(insert, self.kind, self.player, id, at, words, VERSION, body)).await.map(drop)
    }
}
