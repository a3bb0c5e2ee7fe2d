//! The draft, which authors edit together. It starts as the release that is being played.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, ensure};
use figurines_core::protocol::Token;
use figurines_core::protocol::studio::{Edit, Revised};
use figurines_core::town::draft::{Change, Draft, Item, Key};
use figurines_core::town::{FORMAT, Town, upgrade_item};

use crate::db::{Db, Fact, Row, Rows, Tx, body, row, sql};
use crate::engine::state;
use crate::secrets;

/// The last that was given out. With 0, there is no draft yet.
const REVISION: Fact<u64> = Fact::named("revision");
const COLUMNS: &str = "key, revision, author, format, item";

/// The items that have changed since a revision.
pub async fn since(db: &Db, revision: u64) -> Result<Vec<Revised>> {
    start(db).await?;
    db.all(sql!(format!("SELECT {COLUMNS} FROM draft WHERE revision > $1"), revision), revised)
        .await
}

/// With its revision.
pub async fn whole(db: &Db) -> Result<(Draft, u64)> {
    let items = since(db, 0).await?;
    let revision = items.iter().map(|it| it.revision).max().unwrap_or(0);
    Ok((items.into_iter().filter_map(|it| Some((it.key, it.item?))).collect(), revision))
}

/// Gives each item as it now is. That is as it was edited, unless another page came between.
pub async fn save(db: &Db, page: &Token, author: &str, edits: Vec<Edit>) -> Result<Vec<Revised>> {
    start(db).await?;
    write(db, page, author, edits).await
}

/// Makes changes that were worked out from the draft at `base`, and says how many another author's
/// edit got in the way of.
pub async fn change(db: &Db, author: &str, changes: Vec<Change>, base: u64) -> Result<usize> {
    let edits = changes.into_iter().map(|(key, item)| Edit { key, item, base }).collect();
    let saved = write(db, &secrets::token()?, author, edits).await?;
    Ok(saved.iter().filter(|it| it.by != author).count())
}

/// Puts another town in the draft's place, as an edit that open studios take in.
pub async fn start_again(tx: &mut Tx, town: &Town) -> Result<()> {
    let old = tx.all(sql!(format!("SELECT {COLUMNS} FROM draft")), revised).await?;
    let old = Draft::from_iter(old.into_iter().filter_map(|it| Some((it.key, it.item?))));
    let changes = old.changes_to(&Draft::of(town)).into_iter();
    let edits = changes.map(|(key, item)| Edit { key, item, base: u64::MAX }).collect();
    write_in(tx, &secrets::token()?, "The server", edits).await.map(drop)
}

async fn start(db: &Db) -> Result<()> {
    if REVISION.get(db).await? == 0 {
        let played = db.value(sql!("SELECT release FROM run")).await?.context("there is no run")?;
        let release = state::release(db, played).await?.context("the run's release is missing")?;
        change(db, "", Draft::default().changes_to(&Draft::of(release.authored())), 0).await?;
    }
    Ok(())
}

async fn write(db: &Db, page: &Token, author: &str, edits: Vec<Edit>) -> Result<Vec<Revised>> {
    let mut tx = db.begin().await?;
    let saved = write_in(&mut tx, page, author, edits).await?;
    tx.commit().await.map(|()| saved)
}

async fn write_in(
    tx: &mut Tx,
    page: &Token,
    author: &str,
    edits: Vec<Edit>,
) -> Result<Vec<Revised>> {
    let next = |last: &mut u64| {
        *last += 1;
        *last
    };
    let revision = REVISION.change(tx, next).await?;
    let oldest = edits.iter().map(|it| it.base).min().unwrap_or(0);
    let query = format!("SELECT {COLUMNS} FROM draft WHERE revision > $1 AND writer <> $2");
    let edits = BTreeMap::from_iter(edits.into_iter().map(|it| (it.key.clone(), it)));
    let others = tx.all(sql!(query, oldest, page.as_str()), |row| {
        edits.contains_key(&Key(row.get("key")?)).then(|| revised(row)).transpose()
    });
    let others = others.await?.into_iter().flatten();
    let mut others = HashMap::<_, _>::from_iter(others.map(|it| (it.key.clone(), it)));
    let mut rows = Rows::new(
        "draft (key, revision, writer, author, format, item)",
        "ON CONFLICT (key) DO UPDATE SET revision = excluded.revision, writer = excluded.writer,
         author = excluded.author, format = excluded.format, item = excluded.item",
    );
    let mut saved = Vec::new();
    for Edit { key, item, base } in edits.into_values() {
        // A name that was once in use is free for a new item.
        match others.remove(&key).filter(|it| it.revision > base && (base > 0 || it.item.is_some()))
        {
            Some(theirs) => saved.push(theirs),
            None => {
                rows.push(row![key.0, revision, page.as_str(), author, FORMAT, body(&item)?]);
                saved.push(Revised { key, item, revision, by: author.to_owned() });
            }
        }
    }
    rows.insert(tx).await.map(|_| saved)
}

fn revised(row: &Row) -> Result<Revised> {
    let format: u32 = row.get("format")?;
    ensure!(
        format <= FORMAT,
        "the draft was stored by a newer Figurines (town format {format}); upgrade to open it"
    );
    let mut item: Option<Item> = serde_json::from_str(&row.get::<String>("item")?)?;
    let key = Key(row.get("key")?);
    if let Some(item) = item.as_mut().filter(|_| format < 2) {
        upgrade_item(&key, &mut item.value);
    }
    Ok(Revised { key, item, revision: row.get("revision")?, by: row.get("author")? })
}
