//! The three facts that must outlive a restore: who has texted STOP, who has been erased, and what
//! has been spent. They are kept in a small file, with no name and no whole number in it.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use figurines_core::game::{Game, Input, StaffAction};
use figurines_core::ids::PlayerId;
use figurines_core::time::WallTime;
use serde::{Deserialize, Serialize};
use sqlx::AnyConnection;

use super::{Store, VERSION, check_version, erasure, player_from, scrubbing};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    pub(super) version: i64,
    /// When the run was made, which tells it from any other.
    pub(super) run: WallTime,
    /// In segments.
    pub spent: u64,
    pub stops: Vec<Stop>,
    pub erased: Vec<Erased>,
    /// The run has been restored somewhere else since, so this may not be all.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_superseded: bool,
    /// Which file it was written to. A copy is another, and may be out of date.
    #[serde(default)]
    pub(super) file: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stop {
    pub(super) contact: String,
    pub(super) ending: String,
    pub is_stopped: bool,
    pub(super) at: WallTime,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Erased {
    pub(super) player: PlayerId,
    at: WallTime,
    contact: Option<String>,
}

impl Ledger {
    pub const FILE: &str = "ledger.json";

    /// None if there is no such file.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let read = || -> Result<Self> {
            let ledger: Self = serde_json::from_slice(&std::fs::read(path)?)?;
            check_version(ledger.version).map(|()| ledger)
        };
        let ledger = path.is_file().then(read).transpose();
        ledger.with_context(|| format!("cannot read the ledger {}", path.display()))
    }

    /// Whether the file that it was read from has all that the run has come to know.
    pub(super) fn is_latest(&self, path: &Path) -> bool {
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
    pub(super) async fn apply(&self, connection: &mut AnyConnection) -> Result<bool> {
        let noted = sqlx::query(
            "INSERT INTO stops (contact, ending, is_stopped, at) VALUES ($1, $2, $3, $4)
             ON CONFLICT (contact, ending) DO UPDATE SET is_stopped = excluded.is_stopped, at = excluded.at
             WHERE stops.at <= excluded.at",
        );
        let noted = noted.bind(&self.contact).bind(&self.ending).bind(i64::from(self.is_stopped));
        let counts = noted.bind(self.at.0).execute(&mut *connection).await?.rows_affected() == 1;
        if counts {
            sqlx::query("UPDATE contacts SET is_stopped = $1, is_asked = 0 WHERE owner = $2 AND SUBSTR(address, LENGTH(address) - 2) = $3")
                .bind(i64::from(self.is_stopped))
                .bind(&self.contact)
                .bind(&self.ending)
                .execute(connection)
                .await?;
        }
        Ok(counts)
    }
}

impl Erased {
    /// A restored run gives out players' numbers again.
    fn is_still_in(&self, game: &Game) -> bool {
        game.player(self.player).is_some_and(|it| !it.is_erased && it.attendance.joined <= self.at)
    }
}

impl Store {
    pub async fn ledger(&self) -> Result<Ledger> {
        let query = sqlx::query_as(
            "SELECT contact, ending, is_stopped, at FROM stops ORDER BY contact, ending",
        );
        let stops: Vec<(String, String, i64, i64)> = query.fetch_all(&self.readers).await?;
        let stops = stops.into_iter().map(|(contact, ending, is_stopped, at)| Stop {
            contact,
            ending,
            is_stopped: is_stopped == 1,
            at: WallTime(at),
        });
        let query = sqlx::query_as("SELECT player, at, contact FROM erasures ORDER BY player");
        let erased: Vec<(i64, i64, Option<String>)> = query.fetch_all(&self.readers).await?;
        let erased = erased.into_iter().map(|(player, at, contact)| {
            Ok(Erased { player: player_from(player)?, at: WallTime(at), contact })
        });
        Ok(Ledger {
            version: VERSION,
            run: self.created_at().await?,
            spent: self.spent().await?,
            stops: stops.collect(),
            erased: erased.collect::<Result<_>>()?,
            is_superseded: false,
            file: String::new(),
        })
    }

    /// Takes in all that `ledger` knows and the database does not. Another run's is passed over.
    pub async fn apply_ledger(&self, ledger: &Ledger) -> Result<()> {
        let known = self.ledger().await?;
        if known.run != ledger.run {
            return Ok(());
        }
        let erased = Vec::from_iter(ledger.erased.iter().filter(|it| {
            !known.erased.iter().any(|known| known.player == it.player && known.at >= it.at)
        }));
        if !erased.is_empty() {
            self.play_alone(|game| {
                let present = erased.iter().filter(|it| it.is_still_in(game));
                let orders =
                    present.map(|it| Input::Staff(StaffAction::Erase { player: it.player }));
                (game.now(), orders.collect())
            })
            .await?;
        }
        let mut transaction = self.begin().await?;
        for Erased { player, at, contact } in erased {
            if let Some(contact) = contact {
                erasure::forget_contact(&mut transaction, contact).await?;
            }
            sqlx::query(
                "INSERT INTO erasures (player, at, contact, version) VALUES ($1, $2, $3, $4)
                 ON CONFLICT (player) DO UPDATE SET at = excluded.at, contact = excluded.contact WHERE erasures.at < excluded.at",
            )
            .bind(i64::from(player.0))
            .bind(at.0)
            .bind(contact)
            .bind(VERSION)
            .execute(&mut *transaction)
            .await?;
            scrubbing::call_for(&mut transaction).await?;
        }
        for stop in ledger.stops.iter().filter(|it| !known.stops.contains(it)) {
            stop.apply(&mut transaction).await?;
        }
        let spent = sqlx::query("UPDATE run SET spent = $1 WHERE spent < $1");
        spent.bind(i64::try_from(ledger.spent)?).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }
}
