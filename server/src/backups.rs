//! Backups on a timer.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use figurines_core::api::traffic::Trouble;

use crate::host::Host;

const LOOK_EVERY: Duration = Duration::from_secs(60);
const PREFIX: &str = "figurines-";
const ENDING: &str = ".backup";

/// Runs until the host stops.
pub async fn keep_backing_up(host: Host, data: PathBuf) {
    let settings = &host.settings().backups;
    let (folder, every, mut has_failed) =
        (data.join(&settings.folder), Duration::from(settings.every), false);
    while settings.keep > 0 && host.leading().await.is_some() {
        // The folder changes with each backup, so a restart does not put the next one off.
        let age = std::fs::create_dir_all(&folder)
            .and_then(|()| folder.metadata()?.modified())
            .map(|it| it.elapsed().unwrap_or(every));
        if has_failed || !age.is_ok_and(|age| age < every) {
            let made = back_up(&host, &folder).await;
            has_failed = made.is_err();
            match made {
                Ok(()) => host.vitals().clear(Trouble::Backup),
                Err(error) => host.vitals().raise(
                    Trouble::Backup,
                    format!("A backup failed, and will be tried again: {error:#}."),
                    host.now(),
                ),
            }
        }
        tokio::time::sleep(every.min(LOOK_EVERY)).await;
    }
}

async fn back_up(host: &Host, folder: &Path) -> Result<()> {
    let stamp = host
        .now()
        .timestamp()
        .context("the clock is out of range")?
        .strftime("%Y%m%dT%H%M%SZ")
        .to_string();
    host.store().back_up(&folder.join(format!("{PREFIX}{stamp}{ENDING}"))).await?;
    let names = folder.read_dir()?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let mut ours = Vec::from_iter(names.filter(|it| {
        it.starts_with(PREFIX)
            && it.ends_with(ENDING)
            && it.len() == PREFIX.len() + stamp.len() + ENDING.len()
    }));
    ours.sort();
    for old in ours.iter().rev().skip(host.settings().backups.keep as usize) {
        std::fs::remove_file(folder.join(old))?;
    }
    Ok(())
}
