//! The three facts that must outlive a restore: who has texted STOP, who has been erased, and what
//! has been spent. They are kept in a small file, with no name and no whole number in it.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use figurines_core::ids::PlayerId;
use figurines_core::protocol::runs::RunId;
use figurines_core::protocol::traffic::Trouble;
use figurines_core::time::WallTime;
use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;

use super::contacts::ContactId;
use super::outbox::spending;
use crate::db::{Db, Fact, Tx, VERSION, columns, sql};
use crate::engine::state;
use crate::notifier::Notifier;

/// Where the ledger is written, so that a backup can say.
pub const PATH: Fact<Option<PathBuf>> = Fact::named("ledger_path");

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    pub(crate) version: u32,
    /// When the run was made, which tells it from any other.
    pub run: WallTime,
    /// In segments.
    pub spent: u64,
    pub stops: Vec<Stop>,
    pub erased: Vec<Erased>,
    /// Of earlier runs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub erased_before: Vec<(RunId, PlayerId)>,
    /// The run has been restored somewhere else since, so this may not be all.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_superseded: bool,
    /// Which file it was written to. A copy is another, and may be out of date.
    #[serde(default)]
    pub(crate) file: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stop {
    pub(super) contact: ContactId,
    /// The number's last digits, as a contact's number can be corrected.
    pub(super) ending: String,
    pub(super) is_stopped: bool,
    pub(super) at: WallTime,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Erased {
    pub player: PlayerId,
    pub at: WallTime,
    /// A backup may have them as a sign-up that is not yet a player.
    pub contact: Option<ContactId>,
}

impl Ledger {
    pub const FILE: &str = "ledger.json";

    /// What the database knows.
    pub async fn of(db: &Db) -> Result<Self> {
        let stops =
            sql!("SELECT contact, ending, is_stopped, at FROM stops ORDER BY contact, ending");
        let stops =
            db.all(stops, |row| Ok(columns!(row, Stop { contact, ending, is_stopped, at })));
        let erased = sql!("SELECT player, at, contact FROM erasures ORDER BY player");
        let erased = db.all(erased, |row| Ok(columns!(row, Erased { player, at, contact })));
        let before =
            sql!("SELECT run, player FROM keepsakes WHERE body IS NULL ORDER BY run, player");
        let before = db.all(before, |row| Ok((row.get("run")?, row.get("player")?)));
        Ok(Self {
            version: VERSION,
            run: state::created_at(db).await?,
            spent: spending::total(db).await?,
            stops: stops.await?,
            erased: erased.await?,
            erased_before: before.await?,
            is_superseded: false,
            file: String::new(),
        })
    }

    /// None if there is no such file.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let read = || -> Result<Self> {
            let ledger: Self = serde_json::from_slice(&std::fs::read(path)?)?;
            crate::db::check_version(ledger.version).map(|()| ledger)
        };
        let ledger = path.is_file().then(read).transpose();
        ledger.with_context(|| format!("cannot read the ledger {}", path.display()))
    }

    /// Whether the file that it was read from has all that the run has come to know.
    pub fn is_latest(&self, path: &Path) -> bool {
        !self.is_superseded && path.metadata().is_ok_and(|it| identity(&it) == self.file)
    }

    /// The file is always whole.
    pub fn write(&self, path: &Path) -> Result<()> {
        let write = || -> Result<()> {
            let mut file = tempfile::NamedTempFile::new_in(path.with_file_name("."))?;
            let ledger = Self { file: identity(&file.as_file().metadata()?), ..self.clone() };
            file.write_all(&serde_json::to_vec(&ledger)?)?;
            file.as_file().sync_all()?;
            Ok(file.persist(path).map(drop)?)
        };
        write().with_context(|| format!("cannot write the ledger {}", path.display()))
    }
}

/// Moving a file keeps this, and copying it does not.
fn identity(file: &std::fs::Metadata) -> String {
    #[cfg(unix)]
    let inode = std::os::unix::fs::MetadataExt::ino(file);
    #[cfg(not(unix))]
    let inode = 0;
    let born = file.created().ok().and_then(|it| it.duration_since(std::time::UNIX_EPOCH).ok());
    format!("{inode}-{}", born.unwrap_or_default().as_nanos())
}

impl Stop {
    /// Says whether it counts. It does not if the number has said otherwise since.
    pub async fn apply(&self, tx: &mut Tx) -> Result<bool> {
        let Self { contact, ending, is_stopped, at } = self;
        let note = "INSERT INTO stops (contact, ending, is_stopped, at) VALUES ($1, $2, $3, $4)
             ON CONFLICT (contact, ending) DO UPDATE SET is_stopped = excluded.is_stopped, at = excluded.at
             WHERE stops.at <= excluded.at";
        let counts = tx.run(sql!(note, contact, ending, is_stopped, at)).await? == 1;
        if counts {
            let update = "UPDATE contacts SET is_stopped = $1, is_asked = 0
                WHERE id = $2 AND SUBSTR(address, LENGTH(address) - 2) = $3";
            tx.run(sql!(update, is_stopped, contact, ending)).await?;
        }
        Ok(counts)
    }
}

/// Keeps a running server's ledger on disk. The demo has none.
pub struct LedgerFile {
    db: Db,
    notifier: Notifier,
    kept: Mutex<Option<Kept>>,
}

struct Kept {
    path: PathBuf,
    written: Option<Ledger>,
}

impl LedgerFile {
    pub(super) fn new(db: Db, notifier: Notifier) -> Self {
        Self { db, notifier, kept: Mutex::default() }
    }

    pub async fn keep_in(&self, path: PathBuf) -> Result<()> {
        PATH.set(&self.db, &Some(path.clone())).await?;
        *self.kept.lock().await = Some(Kept { path, written: None });
        self.write().await;
        Ok(())
    }

    /// Brings the file up to date. A failure is an alert, and holds up nothing.
    pub async fn write(&self) {
        let Some(kept) = &mut *self.kept.lock().await else { return };
        let Ok(ledger) = Ledger::of(&self.db).await else { return };
        if kept.written.as_ref() == Some(&ledger) {
            return;
        }
        let path = kept.path.clone();
        let written =
            tokio::task::spawn_blocking(move || ledger.write(&path).map(|()| ledger)).await;
        match written.unwrap_or_else(|panic| Err(panic.into())) {
            Ok(ledger) => {
                kept.written = Some(ledger);
                self.notifier.troubles().clear(Trouble::Ledger);
            }
            Err(error) => {
                let words =
                    format!("A restore would miss the latest STOPs and erasures: {error:#}.");
                self.notifier.troubles().raise(Trouble::Ledger, words);
            }
        }
    }
}
