//! How much is on its way, in both directions.

use anyhow::Result;
use figurines_core::api::traffic::Passage;
use figurines_core::api::{Direction, Line, from_word};
use figurines_core::time::WallTime;

use super::{Store, history, outbox, player_from};

impl Store {
    pub(super) async fn count(&self, query: &'static str) -> Result<u64> {
        Ok(sqlx::query_scalar::<_, i64>(query).fetch_one(&self.readers).await?.unsigned_abs())
    }

    pub async fn count_queued(&self) -> Result<u64> {
        self.count("SELECT COUNT(*) FROM outbox WHERE status IN ('queued', 'sending')").await
    }

    pub async fn count_pending(&self) -> Result<u64> {
        self.count("SELECT COUNT(*) FROM inputs WHERE seq IS NULL").await
    }

    /// In segments.
    pub async fn spent(&self) -> Result<u64> {
        self.count("SELECT spent FROM run").await
    }

    /// The latest texts, newest first.
    pub async fn traffic(&self, limit: usize) -> Result<Vec<Passage>> {
        let (mut passages, most) = (Vec::new(), i64::try_from(limit)?);
        let query = sqlx::query_as(
            "SELECT key, version, body, played_game FROM inputs WHERE seq IS NOT NULL AND key LIKE 'text:%' ORDER BY seq DESC LIMIT $1",
        );
        for row in query.bind(most).fetch_all(&self.readers).await? {
            passages.extend(
                history::line_in(row)?.map(|(player, line)| Passage { player: Some(player), line }),
            );
        }
        for query in [
            "SELECT id, player, version, body, at, status, reason FROM outbox WHERE id > 0 ORDER BY id DESC LIMIT $1",
            "SELECT id, player, version, body, at, status, reason FROM outbox WHERE id < 0 ORDER BY at DESC LIMIT $1",
        ] {
            type Row = (i64, Option<i64>, i64, String, i64, String, Option<String>);
            let rows: Vec<Row> = sqlx::query_as(query).bind(most).fetch_all(&self.readers).await?;
            for (id, player, version, body, at, status, reason) in rows {
                let ((text, _), delivery) =
                    (outbox::read_text(id, version, &body)?, Some(from_word(&status)?));
                let line = Line {
                    id: id.to_string(),
                    direction: Direction::Out,
                    at: WallTime(at),
                    game: None,
                    text,
                    delivery,
                    reason,
                    more: None,
                };
                passages.push(Passage { player: player.map(player_from).transpose()?, line });
            }
        }
        passages.sort_by_key(|it| std::cmp::Reverse((it.line.at, it.line.direction)));
        passages.truncate(limit);
        Ok(passages)
    }
}
