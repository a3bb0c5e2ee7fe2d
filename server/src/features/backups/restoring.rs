//! Opening a backup: to restore it, or to take someone out of it.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use figurines_core::rules::Game;
use figurines_core::run::Input;
use tempfile::TempDir;

use crate::db::Db;
use crate::db::copying::{self, WorkingCopy};
use crate::engine::state;
use crate::features::privacy;
use crate::messaging::incoming::RESTORED_AT;
use crate::messaging::ledger::{self, Ledger};
use crate::messaging::outbox::{holds, updates};

/// What a restore could learn of the time since its backup.
pub enum Restored {
    UpToDate {
        ledger: PathBuf,
    },
    /// No ledger was found that is sure to be whole, so sending waits for an admin.
    Held,
}

/// Fills an empty database, whose data folder is `data`. The game is closed, and nothing that waited
/// to be sent will be.
pub async fn restore(db: &Db, file: &Path, data: &Path) -> Result<Restored> {
    ensure!(
        !state::exists(db).await?,
        "there is a run here already; restore into a new folder or database"
    );
    let copy = open(file, tempfile::tempdir()?).await?;
    close_as_restored(&copy.db).await?;
    let own = std::path::absolute(data.join(Ledger::FILE))?;
    let restored = catch_up(&copy.db, file, &own).await?;
    privacy::sweep(&copy.db).await?;
    copy.pour_into(db).await?;
    if matches!(restored, Restored::UpToDate { .. }) {
        Ledger::of(db).await?.write(&own)?;
    }
    Ok(restored)
}

/// Takes out of a backup all who are erased in `ledger`. The file is always whole.
pub async fn erase_from(file: &Path, ledger: &Ledger) -> Result<()> {
    // One from before there were erasures to list has no such table.
    let done = copying::peek(file, "SELECT player FROM erasures WHERE body IS NULL")
        .await
        .unwrap_or_default();
    let keepsakes = copying::peek(file, "SELECT player FROM keepsakes WHERE body IS NULL").await;
    if ledger.erased.iter().all(|it| done.contains(&it.player.0.into()))
        && keepsakes.unwrap_or_default().len() >= ledger.erased_before.len()
    {
        return Ok(());
    }
    let copy = open(file, copying::folder_beside(file, file.metadata()?.len())?).await?;
    privacy::apply_ledger(&copy.db, ledger).await?;
    privacy::sweep(&copy.db).await?;
    copy.save_as(file).await
}

async fn open(file: &Path, folder: TempDir) -> Result<WorkingCopy> {
    let copy = WorkingCopy::of(file, folder).await?;
    ensure!(state::exists(&copy.db).await?, "{} holds no run", file.display());
    Ok(copy)
}

async fn close_as_restored(db: &Db) -> Result<()> {
    let clock = crate::clock::steady(state::alive_at(db).await?);
    let close = |game: &Game| {
        clock.set_ending(game.ends());
        (clock.now(), vec![Input::Restored])
    };
    crate::engine::play_alone(db, &[], close).await?;
    updates::expire_all(db, "the run was restored from a backup").await?;
    holds::forget_troubles(db).await?;
    RESTORED_AT.set(db, &Some(clock.doubt().unwrap_or(clock.now()))).await
}

/// Applies each of the run's ledgers that can be found, and holds sending unless one is whole.
async fn catch_up(db: &Db, file: &Path, own: &Path) -> Result<Restored> {
    let original = ledger::PATH.get(db).await?;
    let beside_backups = std::path::absolute(file)?.with_file_name("..").join(Ledger::FILE);
    let run = state::created_at(db).await?;
    let mut whole = None;
    for path in [Some(own), original.as_deref(), Some(&*beside_backups)].into_iter().flatten() {
        let Some(mut ledger) = Ledger::read(path)? else { continue };
        privacy::apply_ledger(db, &ledger).await?;
        if ledger.run == run && ledger.is_latest(path) {
            whole.get_or_insert(path.to_owned());
            ledger.is_superseded = true;
            // Failing that, it is on a disk that no server writes to.
            _ = ledger.write(path);
        }
    }
    match whole {
        Some(ledger) if !holds::HELD.get(db).await? => Ok(Restored::UpToDate { ledger }),
        _ => holds::HELD.set(db, &true).await.map(|()| Restored::Held),
    }
}
