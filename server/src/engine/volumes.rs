//! Finding one player's rows in a history.
//!
//! In an index ordered by player, each row of a batch falls on a page of its own, and writing
//! those pages is most of what a commit costs. So a history's index is cut into volumes of
//! consecutive rows. A commit writes to the few pages of the last, and a reader looks in each.

/// As the indexes in the migrations have it.
const ROWS_A_VOLUME: u32 = 16_384;

#[derive(Debug, Clone, Copy)]
pub enum History {
    Journal,
    Events,
    Outbox,
}

impl History {
    /// Its table, and the column that numbers the rows.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Journal => ("inputs", "seq"),
            Self::Events => ("events", "id"),
            Self::Outbox => ("outbox", "id"),
        }
    }

    /// A condition for the rows of the player `$1`, in the form that its index serves.
    pub fn of_player(self) -> String {
        let (table, number) = self.names();
        format!(
            "player = $1 AND {number} IS NOT NULL AND {number} / {ROWS_A_VOLUME} IN (
                 WITH RECURSIVE volumes (volume) AS (
                     SELECT MAX({number}) / {ROWS_A_VOLUME} FROM {table} WHERE {number} IS NOT NULL
                     UNION ALL SELECT volume - 1 FROM volumes WHERE volume > 0
                 ) SELECT volume FROM volumes
             )"
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::db::Db;

    #[tokio::test]
    async fn each_condition_is_served_by_its_index() {
        let folder = tempfile::tempdir().unwrap();
        let db = Db::in_folder(folder.path()).await.unwrap();
        for (rows, history, index) in [
            ("inputs WHERE", History::Journal, "inputs_by_player"),
            ("events WHERE is_milestone = 1 AND", History::Events, "milestones"),
            ("outbox WHERE", History::Outbox, "outbox_by_player"),
        ] {
            let sql = format!("EXPLAIN QUERY PLAN SELECT body FROM {rows} {}", history.of_player());
            let plan: Vec<(i64, i64, i64, String)> = sqlx::query_as(sqlx::AssertSqlSafe(sql))
                .bind(1)
                .fetch_all(db.pool())
                .await
                .unwrap();
            let search = format!("USING INDEX {index} (<expr>=? AND player=?)");
            assert!(plan.iter().any(|step| step.3.contains(&search)), "{plan:?}");
        }
    }
}
