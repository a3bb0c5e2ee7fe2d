//! Whatever has been replaced in the draft, and by whom.

use anyhow::Result;
use figurines_core::protocol::Token;
use figurines_core::protocol::studio::{GetHistory, GetReplaced, Replacement, Revised};
use figurines_core::time::Span;
use figurines_core::town::FORMAT;
use figurines_core::town::draft::{Item, Key, Patch};

use crate::clock::machine_time;
use crate::db::{Db, Rows, Tx, body, row, sql};
use crate::http::Answer;

/// A page saves several times a second, so what it types into one item within this is one replacement.
const TYPING: Span = Span::minutes(1);
/// With the marks that it puts on stale translations, a keystroke changes no more items than this.
const TYPED_AT_ONCE: usize = 4;
const A_PAGE: u32 = 40;
const KEYS_NAMED: u32 = 4;

/// Each item as it now is, with what it has replaced.
pub async fn note(tx: &mut Tx, page: &Token, replaced: Vec<(&Revised, Item)>) -> Result<()> {
    let now = machine_time();
    let is_typing = replaced.len() <= TYPED_AT_ONCE;
    let mut rows =
        Rows::new("replaced (revision, key, writer, author, at, format, was, became)", "");
    for (Revised { key, item, revision, by }, was) in replaced {
        let go_on = "UPDATE replaced SET became = $1 WHERE key = $2 AND writer = $3 AND at > $4 AND became = $5
            AND revision = (SELECT MAX(revision) FROM replaced WHERE key = $2)";
        let [was, became] = [body(&was)?, body(item)?];
        if !is_typing
            || item.is_none()
            || tx.run(sql!(go_on, became, key.0, page.as_str(), now - TYPING, was)).await? == 0
        {
            rows.push(row![revision, key.0, page.as_str(), by, now, FORMAT, was, became]);
        }
    }
    rows.insert(tx).await.map(drop)
}

pub async fn list(db: Db, GetHistory { key, before }: GetHistory) -> Answer<Vec<Replacement>> {
    let query = "SELECT revision, MIN(author) AS author, MIN(at) AS at, COUNT(*) AS count FROM replaced
        WHERE revision < $1 AND (key = $2 OR $2 = '') GROUP BY revision ORDER BY revision DESC LIMIT $3";
    let wanted = key.map(|it| it.0).unwrap_or_default();
    let query = sql!(query, before.unwrap_or(u64::MAX).min(i64::MAX as u64), wanted, A_PAGE);
    let revisions = db.all(query, |row| {
        let (revision, by, at, count) =
            (row.get("revision")?, row.get("author")?, row.get("at")?, row.get("count")?);
        Ok(Replacement { revision, by, at, count, keys: Vec::new() })
    });
    let mut revisions = revisions.await?;
    for it in &mut revisions {
        let keys = "SELECT key FROM replaced WHERE revision = $1 AND (key = $2 OR $2 = '') ORDER BY key LIMIT $3";
        it.keys = db
            .all(sql!(keys, it.revision, wanted, KEYS_NAMED), |row| Ok(Key(row.get("key")?)))
            .await?;
    }
    Ok(revisions)
}

pub async fn replaced(db: Db, GetReplaced { revision }: GetReplaced) -> Answer<Patch> {
    let mut patch = Patch::default();
    let query = sql!(
        "SELECT key, was, became FROM replaced WHERE revision = $1",
        revision.min(i64::MAX as u64)
    );
    let rows = db.all(query, |row| {
        for (draft, column) in [(&mut patch.before, "was"), (&mut patch.after, "became")] {
            draft.apply((Key(row.get("key")?), serde_json::from_str(&row.get::<String>(column)?)?));
        }
        Ok(())
    });
    rows.await?;
    Ok(patch)
}
