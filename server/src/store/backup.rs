//! Copying a run, table by table. A backup is an SQLite file, whichever database it came from.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use figurines_core::game::Input;
use figurines_core::time::WallTime;
use futures_util::TryStreamExt;
use sqlx::{AnyConnection, AssertSqlSafe, Row};

use super::rows::{self, Cell};
use super::{Batch, Holder, Step, Store};

const ROWS_AT_A_TIME: usize = 512;
const SQLITE_HEADER: &[u8; 16] = b"SQLite format 3\0";

impl Store {
    /// Writes the run as it stands at one moment, while play goes on. The file appears whole or not at all.
    pub async fn back_up(&self, file: &Path) -> Result<()> {
        ensure!(!file.exists(), "{} exists already; give another name", file.display());
        let beside = std::path::absolute(file)?.with_file_name("");
        let folder = tempfile::tempdir_in(&beside)
            .with_context(|| format!("cannot write in {}", beside.display()))?;
        let copy = Self::in_folder(folder.path()).await?;
        let mut transaction = copy.begin().await?;
        copy_tables(&copy, &mut *self.snapshot().await?, &mut transaction).await?;
        transaction.commit().await?;
        sqlx::raw_sql("PRAGMA wal_checkpoint(TRUNCATE)").execute(&copy.writers).await?;
        copy.close().await;
        Ok(std::fs::rename(folder.path().join(Self::FILE), file)?)
    }

    /// Fills an empty database. The game is closed, and nothing that waited to be sent will be.
    pub async fn restore(&self, file: &Path, now: WallTime) -> Result<()> {
        ensure!(
            !self.has_run().await?,
            "there is a run here already; restore into a new folder or database"
        );
        let (folder, mut header) = (tempfile::tempdir()?, [0; 16]);
        let mut backup =
            std::fs::File::open(file).with_context(|| format!("cannot read {}", file.display()))?;
        let is_sqlite =
            std::io::Read::read_exact(&mut backup, &mut header).is_ok() && &header == SQLITE_HEADER;
        ensure!(is_sqlite, "{} is not a file that `figurines backup` made", file.display());
        // Opening migrates it, and the backup itself must stay as it is.
        std::io::copy(
            &mut std::fs::File::open(file)?,
            &mut std::fs::File::create(folder.path().join(Self::FILE))?,
        )?;
        let copy = Self::in_folder(folder.path()).await.context("the backup cannot be read")?;
        ensure!(copy.has_run().await?, "{} holds no run", file.display());
        copy.close_as_restored(now).await?;
        let mut transaction = self.begin().await?;
        copy_tables(&copy, &mut *copy.snapshot().await?, &mut transaction).await?;
        transaction.commit().await?;
        copy.close().await;
        Ok(())
    }

    async fn close_as_restored(&self, now: WallTime) -> Result<()> {
        let super::Running { mut game, mut progress } = self.take_over(&Holder::default()).await?;
        let (outcome, at) = (game.step(now, &Input::Restored), game.now());
        let mut batch = Batch {
            steps: vec![Step {
                key: None,
                at,
                entry: Input::Restored.into(),
                outcome,
                fault: None,
            }],
            ..Batch::default()
        };
        batch.complete(&mut game);
        (progress.last_input, progress.alive_at) = (progress.last_input + 1, at);
        self.commit(&batch, progress).await?;
        for statement in [
            "UPDATE outbox SET status = 'expired', reason = 'the run was restored from a backup' WHERE status IN ('queued', 'sending')",
            "DELETE FROM facts WHERE name = 'sending_troubles'",
        ] {
            sqlx::query(statement).execute(&self.writers).await?;
        }
        Ok(())
    }
}

/// `sqlite` is either side, and says what the tables are.
async fn copy_tables(
    sqlite: &Store,
    from: &mut AnyConnection,
    to: &mut AnyConnection,
) -> Result<()> {
    let query = sqlx::query_as(
        "SELECT tables.name, columns.name, columns.type FROM sqlite_master tables, pragma_table_info(tables.name) columns
         WHERE tables.type = 'table' AND tables.name NOT IN ('_sqlx_migrations', 'sqlite_stat1', 'sqlite_stat4') ORDER BY 1, columns.cid",
    );
    let columns: Vec<(String, String, String)> = query.fetch_all(&sqlite.readers).await?;
    let is_plain = |name: &str| name.bytes().all(|it| it.is_ascii_lowercase() || it == b'_');
    ensure!(
        columns.iter().all(|it| is_plain(&it.0) && is_plain(&it.1)),
        "it has tables that Figurines never made"
    );
    for columns in columns.chunk_by(|a, b| a.0 == b.0) {
        let (table, names) =
            (&columns[0].0, Vec::from_iter(columns.iter().map(|it| &*it.1)).join(", "));
        let mut pages = sqlx::query(AssertSqlSafe(format!("SELECT {names} FROM {table}")))
            .fetch(&mut *from)
            .try_chunks(ROWS_AT_A_TIME);
        while let Some(page) = pages.try_next().await.map_err(|error| error.1)? {
            let cells = page.iter().flat_map(|row| {
                columns.iter().enumerate().map(move |(at, (.., kind))| match &**kind {
                    "TEXT" => row.try_get(at).map(Cell::Text),
                    _ => row.try_get(at).map(Cell::Number),
                })
            });
            let cells = cells.collect::<Result<Vec<Cell>, _>>()?;
            rows::insert(to, &format!("{table} ({names})"), "", columns.len(), cells).await?;
        }
    }
    Ok(())
}
