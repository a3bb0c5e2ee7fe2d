//! Backups on a timer, and taking the erased out of them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use figurines_core::protocol::traffic::Trouble;
use figurines_core::time::WallTime;
use jiff::civil::DateTime;
use jiff::tz::Offset;

use super::restoring;
use crate::db::{Db, copying};
use crate::engine::state;
use crate::features::privacy;
use crate::http::Services;
use crate::messaging::ledger::Ledger;
use crate::settings::Backups;

const LOOK_EVERY: Duration = Duration::from_secs(30);
const NAME: &str = "figurines-%Y%m%dT%H%M%SZ.backup";

/// Runs until the server stops.
pub async fn keep_backing_up(services: Services, data: PathBuf) {
    let Services { db, engine, notifier, settings, .. } = services;
    let settings = &settings.backups;
    let folder = data.join(&settings.folder);
    // How many erasures the backups are known to be rid of.
    let mut erased = 0;
    while !notifier.is_stopping() {
        let round = async {
            if settings.keep > 0 && engine.leads() {
                back_up_if_due(&db, settings, &folder, engine.now()).await?;
            }
            erase_from_all(&db, &folder, &mut erased).await
        };
        match round.await {
            Ok(()) => notifier.troubles().clear(Trouble::Backup),
            Err(error) => notifier.troubles().raise(
                Trouble::Backup,
                format!("A backup failed, and will be tried again: {error:#}."),
            ),
        }
        tokio::time::sleep(Duration::from(settings.every).min(LOOK_EVERY)).await;
    }
}

async fn erase_from_all(db: &Db, folder: &Path, erased: &mut usize) -> Result<()> {
    let ledger = Ledger::of(db).await?;
    // One that is made during a sweep has the rest of that sweep in it.
    let is_settled = !privacy::is_erasing(db).await?;
    let count = ledger.erased.len() + ledger.erased_before.len();
    if count != *erased && folder.is_dir() {
        for at in tidy(folder, usize::MAX)? {
            let erasing = restoring::erase_from(&file_of(folder, at)?, &ledger).await;
            erasing.context("someone who has been erased could not be taken out of one")?;
        }
    }
    *erased = if is_settled { count } else { 0 };
    Ok(())
}

async fn back_up_if_due(db: &Db, settings: &Backups, folder: &Path, now: WallTime) -> Result<()> {
    let unusable = || format!("cannot use {}", folder.display());
    let tidy = || tidy(folder, settings.keep as usize).with_context(unusable);
    let last = match tidy()?.into_iter().find(|&at| at <= now) {
        Some(last) => last,
        None => state::created_at(db).await?,
    };
    if now - last >= settings.every {
        copying::copy_to(db, &file_of(folder, now)?).await?;
        tidy()?;
    }
    Ok(())
}

/// Deletes the timer's unfinished backups, and all but its latest. Gives their times, latest first.
fn tidy(folder: &Path, keep: usize) -> Result<Vec<WallTime>> {
    std::fs::create_dir_all(folder)?;
    let mut finished = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.split_once(copying::UNFINISHED).is_some_and(|(name, _)| time_of(name).is_some()) {
            std::fs::remove_dir_all(entry.path())?;
        }
        finished.extend(time_of(&name).map(|at| (at, entry.path())));
    }
    finished.sort_by(|a, b| b.cmp(a));
    for (_, old) in finished.drain(keep.min(finished.len())..) {
        std::fs::remove_file(old)?;
    }
    Ok(finished.into_iter().map(|(at, _)| at).collect())
}

fn file_of(folder: &Path, at: WallTime) -> Result<PathBuf> {
    Ok(folder.join(at.timestamp().context("the clock is out of range")?.strftime(NAME).to_string()))
}

/// None for a name that the timer never gave.
fn time_of(name: &str) -> Option<WallTime> {
    Some(Offset::UTC.to_timestamp(DateTime::strptime(NAME, name).ok()?).ok()?.into())
}
