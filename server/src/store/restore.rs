//! Opening a backup: to restore it, or to take someone out of it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use figurines_core::game::{Game, Input};
use figurines_core::time::WallTime;
use sqlx::Connection;

use super::backup::{copy_tables, workroom};
use super::{Batch, Fact, Holder, Ledger, Running, Step, Store, connect, sqlite_url};
use crate::clock;

const SQLITE_HEADER: &[u8; 16] = b"SQLite format 3\0";

/// What a restore could learn of the time since its backup.
#[derive(Debug)]
pub enum Restored {
    UpToDate {
        ledger: PathBuf,
    },
    /// No ledger was found that is sure to be whole, so sending waits for an admin.
    Held,
}

impl Store {
    /// Fills an empty database, whose data folder is `data`. The game is closed, and nothing that
    /// waited to be sent will be.
    pub async fn restore(&self, file: &Path, data: &Path) -> Result<Restored> {
        ensure!(
            !self.has_run().await?,
            "there is a run here already; restore into a new folder or database"
        );
        let folder = tempfile::tempdir()?;
        let copy = Self::copy_of(file, folder.path()).await?;
        copy.close_as_restored().await?;
        let own = std::path::absolute(data.join(Ledger::FILE))?;
        let restored = copy.catch_up(file, &own).await?;
        copy.sweep().await?;
        let mut transaction = self.begin().await?;
        copy_tables(&copy.columns().await?, &mut *copy.snapshot().await?, &mut transaction).await?;
        transaction.commit().await?;
        copy.close().await;
        if matches!(restored, Restored::UpToDate { .. }) {
            self.ledger().await?.write(&own)?;
        }
        Ok(restored)
    }

    /// Takes out of a backup all who are erased in `ledger`. The file is always whole.
    pub async fn erase_from_backup(file: &Path, ledger: &Ledger) -> Result<()> {
        let mut backup = connect(&sqlite_url(file, "mode=ro&immutable=1")?).await?;
        // One from before there were erasures to list has no such table.
        let done = sqlx::query_scalar("SELECT player FROM erasures WHERE body IS NULL");
        let done: Vec<i64> = done.fetch_all(&mut backup).await.unwrap_or_default();
        backup.close().await?;
        if ledger.erased.iter().all(|it| done.contains(&it.player.0.into())) {
            return Ok(());
        }
        let folder = workroom(file, file.metadata()?.len())?;
        let copy = Self::copy_of(file, folder.path()).await?;
        copy.apply_ledger(ledger).await?;
        copy.sweep().await?;
        copy.close().await;
        // A backup is one file, with no log beside it.
        let path = folder.path().join(Self::FILE);
        let mut finished = connect(&sqlite_url(&path, "mode=rw")?).await?;
        sqlx::query("PRAGMA journal_mode = DELETE").execute(&mut finished).await?;
        finished.close().await?;
        Ok(std::fs::rename(path, file)?)
    }

    /// Opening a backup migrates it, and the file itself must stay as it is.
    async fn copy_of(file: &Path, folder: &Path) -> Result<Self> {
        check_length(file)?;
        let path = folder.join(Self::FILE);
        crate::secrets::make_private(&path);
        let mut to = File::options().write(true).open(path)?;
        let mut from = File::open(file)?;
        tokio::task::spawn_blocking(move || std::io::copy(&mut from, &mut to)).await??;
        let copy = Self::in_folder(folder).await;
        let copy =
            copy.map_err(|it| anyhow!("{} cannot be read: {}", file.display(), it.root_cause()))?;
        let check =
            sqlx::query_scalar::<_, String>("PRAGMA quick_check").fetch_one(&copy.readers).await;
        ensure!(
            check.is_ok_and(|it| it == "ok"),
            "{} is damaged; try another backup",
            file.display()
        );
        ensure!(copy.has_run().await?, "{} holds no run", file.display());
        Ok(copy)
    }

    async fn close_as_restored(&self) -> Result<()> {
        let clock = clock::steady(self.alive_at().await?);
        self.play_alone(|game| {
            clock.set_ending(game.ends());
            (clock.now(), vec![Input::Restored])
        })
        .await?;
        for statement in [
            "UPDATE outbox SET status = 'expired', reason = 'the run was restored from a backup' WHERE status IN ('queued', 'sending')",
            "DELETE FROM facts WHERE name IN ('sending_troubles', 'suspension')",
        ] {
            sqlx::query(statement).execute(&self.writers).await?;
        }
        self.set_fact(Fact::RestoredAt, &clock.doubt().unwrap_or(clock.now())).await
    }

    /// Applies each of the run's ledgers that can be found, and holds sending unless one is whole.
    async fn catch_up(&self, file: &Path, own: &Path) -> Result<Restored> {
        let original: Option<PathBuf> = self.fact(Fact::LedgerPath).await?;
        let beside_backups = std::path::absolute(file)?.with_file_name("..").join(Ledger::FILE);
        let places = [Some(own), original.as_deref(), Some(&*beside_backups)];
        let (run, mut whole) = (self.created_at().await?, None);
        for path in places.into_iter().flatten() {
            let Some(ledger) = Ledger::read(path)?.filter(|it| it.run == run) else { continue };
            self.apply_ledger(&ledger).await?;
            if ledger.is_latest(path) {
                whole.get_or_insert(path.to_owned());
                // Failing that, it is on a disk that no server writes to.
                _ = Ledger { is_superseded: true, ..ledger }.write(path);
            }
        }
        let is_held = whole.is_none() || self.fact(Fact::SendingHeld).await?.unwrap_or(false);
        self.set_fact(Fact::SendingHeld, &is_held).await?;
        Ok(whole
            .filter(|_| !is_held)
            .map_or(Restored::Held, |ledger| Restored::UpToDate { ledger }))
    }

    /// Plays inputs with no engine running. `choose` gives them, and their time.
    pub(super) async fn play_alone(
        &self,
        choose: impl FnOnce(&Game) -> (WallTime, Vec<Input>),
    ) -> Result<()> {
        let Running { mut game, mut progress } = self.take_over(&Holder::default()).await?;
        let ((now, inputs), mut batch) = (choose(&game), Batch::default());
        for input in inputs {
            let outcome = game.step(now, &input);
            batch.steps.push(Step {
                key: None,
                at: game.now(),
                entry: input.into(),
                outcome,
                fault: None,
            });
        }
        batch.complete(&mut game);
        progress.last_input += batch.steps.len() as i64;
        progress.alive_at = progress.alive_at.max(game.now());
        self.commit(&batch, progress).await?;
        self.give_up(progress.fence).await
    }
}

/// SQLite's header gives the size of a page, and their number.
fn check_length(file: &Path) -> Result<()> {
    let mut backup = File::open(file).with_context(|| format!("cannot read {}", file.display()))?;
    let mut header = [0; 32];
    let is_sqlite = backup.read_exact(&mut header).is_ok() && header.starts_with(SQLITE_HEADER);
    ensure!(is_sqlite, "{} is not a file that `figurines backup` made", file.display());
    let number = |bytes: &[u8]| bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte));
    let (length, whole) =
        (backup.metadata()?.len(), number(&header[16..18]) * number(&header[28..]));
    ensure!(length >= whole, "{} is incomplete: it has {length} bytes of {whole}", file.display());
    Ok(())
}
