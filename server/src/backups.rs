//! Backups on a timer.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use figurines_core::api::traffic::Trouble;
use figurines_core::time::WallTime;
use jiff::civil::DateTime;
use jiff::tz::Offset;

use crate::host::Host;
use crate::store::Store;

const LOOK_EVERY: Duration = Duration::from_secs(60);
const NAME: &str = "figurines-%Y%m%dT%H%M%SZ.backup";

/// Runs until the host stops.
pub async fn keep_backing_up(host: Host, data: PathBuf) {
    let settings = &host.settings().backups;
    let folder = data.join(&settings.folder);
    while settings.keep > 0 && host.leading().await.is_some() {
        match back_up_if_due(&host, &folder).await {
            Ok(()) => host.vitals().clear(Trouble::Backup),
            Err(error) => host.vitals().raise(
                Trouble::Backup,
                format!("A backup failed, and will be tried again: {error:#}."),
                host.now(),
            ),
        }
        tokio::time::sleep(Duration::from(settings.every).min(LOOK_EVERY)).await;
    }
}

async fn back_up_if_due(host: &Host, folder: &Path) -> Result<()> {
    let (settings, now) = (&host.settings().backups, host.now());
    let tidy = || {
        tidy(folder, settings.keep as usize)
            .with_context(|| format!("cannot use {}", folder.display()))
    };
    let last = match tidy()?.into_iter().find(|&at| at <= now) {
        Some(last) => last,
        None => host.store().created_at().await?,
    };
    if now - last >= settings.every {
        let name = now.timestamp().context("the clock is out of range")?.strftime(NAME);
        host.store().back_up(&folder.join(name.to_string())).await?;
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
        if name.split_once(Store::UNFINISHED).is_some_and(|(name, _)| time_of(name).is_some()) {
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

/// None for a name that the timer never gave.
fn time_of(name: &str) -> Option<WallTime> {
    Some(Offset::UTC.to_timestamp(DateTime::strptime(NAME, name).ok()?).ok()?.into())
}
