//! The draft, which authors edit together. It starts as the release that is being played.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, ensure};
use figurines_core::protocol::studio::{Edit, Revised, Save};
use figurines_core::town::draft::{Change, Draft, Item, Key};
use figurines_core::town::{FORMAT, Town, upgrade_item};

use super::history;
use crate::db::{Db, Fact, Row, Rows, Tx, body, row, sql};
use crate::engine::state;
use crate::secrets;

/// The last that was given out. With 0, there is no draft yet.
const REVISION: Fact<u64> = Fact::named("revision");
const MOST_READ_SINGLY: usize = 100;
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
pub async fn save(db: &Db, author: &str, save: Save) -> Result<Vec<Revised>> {
    start(db).await?;
    write(db, author, save).await
}

/// Makes changes that were worked out from the draft at `base`. If another author's edit is in their
/// way it makes none, and says so.
pub async fn change(db: &Db, author: &str, changes: Vec<Change>, base: u64) -> Result<bool> {
    let wanted = BTreeMap::from_iter(changes.iter().cloned());
    let saved = write(db, author, saving(changes, base)?).await?;
    Ok(saved.iter().map(|it| &it.item).eq(wanted.values()))
}

/// Puts another town in the draft's place, as an edit that open studios take in.
pub async fn start_again(tx: &mut Tx, town: &Town) -> Result<()> {
    let old = tx.all(sql!(format!("SELECT {COLUMNS} FROM draft")), revised).await?;
    let old = Draft::from_iter(old.into_iter().filter_map(|it| Some((it.key, it.item?))));
    write_in(tx, "The server", saving(old.changes_to(&Draft::of(town)), i64::MAX as u64)?)
        .await
        .map(drop)
}

fn saving(changes: Vec<Change>, base: u64) -> Result<Save> {
    let edits = changes.into_iter().map(|(key, item)| Edit { key, item, base }).collect();
    Ok(Save { writer: secrets::token()?, edits, together: true })
}

async fn start(db: &Db) -> Result<()> {
    if REVISION.get(db).await? == 0 {
        let played = db.value(sql!("SELECT release FROM run")).await?.context("there is no run")?;
        let release = state::release(db, played).await?.context("the run's release is missing")?;
        change(db, "", Draft::default().changes_to(&Draft::of(release.authored())), 0).await?;
    }
    Ok(())
}

async fn write(db: &Db, author: &str, save: Save) -> Result<Vec<Revised>> {
    let mut tx = db.begin().await?;
    let saved = write_in(&mut tx, author, save).await?;
    tx.commit().await.map(|()| saved)
}

async fn write_in(
    tx: &mut Tx,
    author: &str,
    Save { writer, edits, together }: Save,
) -> Result<Vec<Revised>> {
    let next = |last: &mut u64| {
        *last += 1;
        *last
    };
    let revision = REVISION.change(tx, next).await?;
    let oldest = edits.iter().map(|it| it.base).min().unwrap_or(0).min(revision);
    let edits = BTreeMap::from_iter(edits.into_iter().map(|it| (it.key.clone(), it)));
    let mut stored = stored(tx, &edits).await?;
    let unseen =
        "SELECT key, revision, CASE WHEN item = 'null' THEN 1 ELSE 0 END AS is_removed FROM draft
        WHERE revision > $1 AND writer <> $2";
    let unseen = tx.all(sql!(unseen, oldest, writer.as_str()), |row| {
        Ok((Key(row.get("key")?), (row.get::<u64>("revision")?, row.get::<bool>("is_removed")?)))
    });
    let unseen = HashMap::<_, _>::from_iter(unseen.await?);
    // A name that was once in use is free for a new item.
    let is_overtaken = |edit: &Edit| {
        unseen
            .get(&edit.key)
            .is_some_and(|&(at, is_removed)| at > edit.base && (edit.base > 0 || !is_removed))
    };
    // Either of these may bear on an item that it has not touched.
    let is_far_reaching = |key: &Key, is_removed: bool| is_removed || key.kind() == "renamed";
    let is_refused = together
        && !unseen.is_empty()
        && (edits
            .values()
            .any(|it| is_overtaken(it) || is_far_reaching(&it.key, it.item.is_none()))
            || unseen.iter().any(|(key, it)| is_far_reaching(key, it.1)));

    let mut rows = Rows::new(
        "draft (key, revision, writer, author, format, item)",
        "ON CONFLICT (key) DO UPDATE SET revision = excluded.revision, writer = excluded.writer,
         author = excluded.author, format = excluded.format, item = excluded.item",
    );
    let mut outcomes = Vec::new();
    for edit in edits.into_values() {
        let unwritten =
            || Revised { key: edit.key.clone(), item: None, revision: 0, by: String::new() };
        let old = stored.remove(&edit.key).unwrap_or_else(unwritten);
        if is_refused || is_overtaken(&edit) {
            outcomes.push((old, None));
            continue;
        }
        let Edit { key, item, .. } = edit;
        rows.push(row![key.0, revision, writer.as_str(), author, FORMAT, body(&item)?]);
        let replaced =
            old.item.filter(|old| item.as_ref().is_none_or(|new| new.value != old.value));
        outcomes.push((Revised { key, item, revision, by: author.to_owned() }, replaced));
    }
    rows.insert(tx).await?;
    let replaced = outcomes.iter_mut().filter_map(|(now, was)| Some((&*now, was.take()?)));
    history::note(tx, &writer, replaced.collect()).await?;
    Ok(outcomes.into_iter().map(|it| it.0).collect())
}

/// The rows that some edits are for.
async fn stored(tx: &mut Tx, edits: &BTreeMap<Key, Edit>) -> Result<HashMap<Key, Revised>> {
    let select = format!("SELECT {COLUMNS} FROM draft");
    let mut rows = Vec::new();
    if edits.len() > MOST_READ_SINGLY {
        rows = tx.all(sql!(select), revised).await?;
    } else {
        for key in edits.keys() {
            rows.extend(tx.all(sql!(format!("{select} WHERE key = $1"), key.0), revised).await?);
        }
    }
    Ok(rows.into_iter().map(|it| (it.key.clone(), it)).collect())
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
