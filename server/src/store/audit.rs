//! What staff have done. Each line is written in the transaction that does it.

use anyhow::Result;
use figurines_core::api::Token;
use figurines_core::api::accounts::AuditLine;
use figurines_core::ids::PlayerId;
use figurines_core::time::WallTime;
use sqlx::AnyConnection;

use super::{Store, player_column, player_from};
use crate::secrets;

const LINES_A_PAGE: i64 = 50;

#[derive(Debug)]
pub struct Act {
    /// A line with the same id is written once.
    pub id: Token,
    pub line: AuditLine,
}

impl Act {
    pub fn new(by: &str, did: impl Into<String>, at: WallTime) -> Result<Self> {
        Ok(Self {
            id: secrets::token()?,
            line: AuditLine { at, by: by.to_owned(), did: did.into(), player: None },
        })
    }

    pub fn to(mut self, player: impl Into<Option<PlayerId>>) -> Self {
        self.line.player = player.into();
        self
    }

    /// Says whether it is new.
    pub(super) async fn write(&self, connection: &mut AnyConnection) -> Result<bool> {
        let written = sqlx::query("INSERT INTO audit (key, at, actor, did, player) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING")
            .bind(self.id.as_str())
            .bind(self.line.at.0)
            .bind(&self.line.by)
            .bind(&self.line.did)
            .bind(player_column(self.line.player))
            .execute(connection)
            .await?;
        Ok(written.rows_affected() == 1)
    }
}

impl Store {
    /// For an act that changes nothing else, such as an export.
    pub async fn note(&self, act: &Act) -> Result<()> {
        act.write(&mut *self.writers.acquire().await?).await.map(drop)
    }

    pub async fn audit(&self, before: Option<WallTime>) -> Result<Vec<AuditLine>> {
        let rows: Vec<(i64, String, String, Option<i64>)> = sqlx::query_as(
            "SELECT at, actor, did, player FROM audit WHERE at < $1 ORDER BY at DESC LIMIT $2",
        )
        .bind(before.map_or(i64::MAX, |at| at.0))
        .bind(LINES_A_PAGE)
        .fetch_all(&self.readers)
        .await?;
        let line = |(at, by, did, player): (_, _, _, Option<i64>)| {
            Ok(AuditLine {
                at: WallTime(at),
                by,
                did,
                player: player.map(player_from).transpose()?,
            })
        };
        rows.into_iter().map(line).collect()
    }
}
