//! What staff have done. Each line is written in the transaction that does it.

use anyhow::Result;
use figurines_core::ids::PlayerId;
use figurines_core::protocol::Token;
use figurines_core::protocol::accounts::AuditLine;
use figurines_core::time::WallTime;

use super::{Db, Tx, sql};
use crate::secrets;

pub struct Act {
    /// A line with the same id is written once.
    pub id: Token,
    pub line: AuditLine,
}

impl Act {
    pub fn new(by: &str, did: impl Into<String>, at: WallTime) -> Result<Self> {
        let line = AuditLine { at, by: by.to_owned(), did: did.into(), player: None };
        Ok(Self { id: secrets::token()?, line })
    }

    pub fn to(mut self, player: impl Into<Option<PlayerId>>) -> Self {
        self.line.player = player.into();
        self
    }

    /// For a request that may be repeated.
    pub fn with_id(self, id: Token) -> Self {
        Self { id, ..self }
    }

    /// Says whether it is new.
    pub async fn write(&self, tx: &mut Tx) -> Result<bool> {
        let AuditLine { at, by, did, player } = &self.line;
        let insert = "INSERT INTO audit (key, at, actor, did, player) VALUES ($1, $2, $3, $4, $5)
            ON CONFLICT DO NOTHING";
        Ok(tx.run(sql!(insert, self.id.as_str(), at, by, did, player)).await? == 1)
    }

    /// Writes it as the last thing that a transaction does.
    pub async fn commit(&self, mut tx: Tx) -> Result<()> {
        self.write(&mut tx).await?;
        tx.commit().await
    }

    /// For an act that changes nothing else, such as an export.
    pub async fn note(&self, db: &Db) -> Result<()> {
        self.commit(db.begin().await?).await
    }
}

/// The latest first.
pub async fn lines(db: &Db, before: WallTime, limit: u32) -> Result<Vec<AuditLine>> {
    let query = "SELECT at, actor, did, player FROM audit WHERE at < $1 ORDER BY at DESC LIMIT $2";
    db.all(sql!(query, before, limit), |row| {
        Ok(AuditLine {
            at: row.get("at")?,
            by: row.get("actor")?,
            did: row.get("did")?,
            player: row.get("player")?,
        })
    })
    .await
}
