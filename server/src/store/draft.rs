//! The draft, which authors edit together.

use std::collections::HashMap;

use anyhow::Result;
use figurines_core::api::studio::{Edit, Revised};
use figurines_core::ids::ReleaseId;
use figurines_core::studio::{Change, Draft, Key};
use figurines_core::time::WallTime;

use super::rows::{Rows, row};
use super::{Fact, Store, facts};

type ItemRow = (String, i64, String, String);

fn revised((key, revision, by, item): ItemRow) -> Result<Revised> {
    Ok(Revised {
        key: Key(key),
        item: serde_json::from_str(&item)?,
        revision: revision.try_into()?,
        by,
    })
}

impl Store {
    /// The draft starts as the release that is being played.
    pub async fn draft_since(&self, revision: u64) -> Result<Vec<Revised>> {
        if self.fact::<u64>(Fact::Revision).await?.is_none() {
            let release: i64 =
                sqlx::query_scalar("SELECT release FROM run").fetch_one(&self.readers).await?;
            let first = Draft::default().changes_to(&Draft::of(
                self.release(ReleaseId(release.try_into()?)).await?.authored(),
            ));
            self.save_draft(
                None,
                "",
                first.into_iter().map(|(key, item)| Edit { key, item, base: 0 }).collect(),
            )
            .await?;
        }
        let query =
            sqlx::query_as("SELECT key, revision, author, item FROM draft WHERE revision > $1");
        query
            .bind(i64::try_from(revision).unwrap_or(i64::MAX))
            .fetch_all(&self.readers)
            .await?
            .into_iter()
            .map(revised)
            .collect()
    }

    /// The whole draft, and its revision.
    pub async fn draft(&self) -> Result<(Draft, u64)> {
        let items = self.draft_since(0).await?;
        let revision = items.iter().map(|it| it.revision).max().unwrap_or(0);
        Ok((items.into_iter().filter_map(|it| Some((it.key, it.item?))).collect(), revision))
    }

    /// Gives each item as it now is. That is as it was edited, unless another writer came between.
    pub async fn save_draft(
        &self,
        writer: Option<&str>,
        author: &str,
        edits: Vec<Edit>,
    ) -> Result<Vec<Revised>> {
        let mut transaction = self.begin().await?;
        let revision = facts::lock::<u64>(&mut transaction, Fact::Revision).await? + 1;
        let oldest =
            i64::try_from(edits.iter().map(|it| it.base).min().unwrap_or(0)).unwrap_or(i64::MAX);
        let query = sqlx::query_as(
            "SELECT key, revision, author, item FROM draft WHERE revision > $1 AND writer <> $2",
        );
        let others: Vec<ItemRow> =
            query.bind(oldest).bind(writer.unwrap_or("none")).fetch_all(&mut *transaction).await?;
        let mut others: HashMap<String, ItemRow> =
            others.into_iter().map(|row| (row.0.clone(), row)).collect();
        let mut rows = Rows::new(
            "draft (key, revision, writer, author, item)",
            "ON CONFLICT (key) DO UPDATE SET revision = excluded.revision, writer = excluded.writer, author = excluded.author, item = excluded.item",
        );
        let mut saved = Vec::new();
        for (key, Edit { item, base, .. }) in
            std::collections::BTreeMap::from_iter(edits.into_iter().map(|it| (it.key.clone(), it)))
        {
            let theirs = others.remove(&key.0).map(revised).transpose()?;
            // A name that was once in use is free for a new item.
            saved.push(
                match theirs.filter(|it| it.revision > base && (base > 0 || it.item.is_some())) {
                    Some(theirs) => theirs,
                    None => {
                        let (writer, json) =
                            (writer.unwrap_or_default().to_owned(), serde_json::to_string(&item)?);
                        rows.push(row![
                            key.0.clone(),
                            i64::try_from(revision)?,
                            writer,
                            author.to_owned(),
                            json
                        ]);
                        Revised { key, item, revision, by: author.to_owned() }
                    }
                },
            );
        }
        rows.insert(&mut transaction).await?;
        facts::write(&mut transaction, Fact::Revision, &revision).await?;
        transaction.commit().await?;
        Ok(saved)
    }

    /// Makes changes that were worked out from the draft at `base`, and says how many another
    /// author's edit got in the way of.
    pub async fn change_draft(
        &self,
        author: &str,
        changes: Vec<Change>,
        base: u64,
    ) -> Result<usize> {
        let edits = changes.into_iter().map(|(key, item)| Edit { key, item, base }).collect();
        Ok(self.save_draft(None, author, edits).await?.iter().filter(|it| it.by != author).count())
    }

    pub async fn releases(&self) -> Result<Vec<(ReleaseId, WallTime)>> {
        let rows: Vec<(i64, i64)> =
            sqlx::query_as("SELECT id, published_at FROM releases ORDER BY id DESC")
                .fetch_all(&self.readers)
                .await?;
        rows.into_iter().map(|(id, at)| Ok((ReleaseId(id.try_into()?), WallTime(at)))).collect()
    }
}
