//! Copying a run, table by table. A backup is an SQLite file, whichever database it came from.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use figurines_core::game::Input;
use figurines_core::time::WallTime;
use futures_util::TryStreamExt;
use sqlx::{AnyConnection, AssertSqlSafe, Row};

use super::rows::{self, Cell};
use super::{Batch, Holder, Step, Store};

const ROWS_AT_A_TIME: usize = 512;
const SQLITE_HEADER: &[u8; 16] = b"SQLite format 3\0";
/// What a backup leaves free on its disk, for play.
const SPARE_BYTES: u64 = 50 << 20;

impl Store {
    /// A backup is made in a folder that is named by its file and this.
    pub const UNFINISHED: &str = ".unfinished-";

    /// Writes the run as it stands at one moment, while play goes on. The file appears whole or not at all.
    pub async fn back_up(&self, file: &Path) -> Result<()> {
        let is_folder = file.is_dir() || file.to_string_lossy().ends_with(std::path::is_separator);
        let name = file.file_name().filter(|_| !is_folder);
        let name = name.with_context(|| format!("{} is a folder; name a file", file.display()))?;
        ensure!(!file.exists(), "{} exists already; give another name", file.display());
        let beside = std::path::absolute(file)?.with_file_name("");
        let folder = tempfile::Builder::new()
            .prefix(&format!("{}{}", name.display(), Self::UNFINISHED))
            .tempdir_in(&beside)
            .with_context(|| format!("cannot write in {}", beside.display()))?;
        // Some file systems do not say.
        let free = fs4::available_space(&beside).unwrap_or(u64::MAX);
        let needed = self.bytes().await? + SPARE_BYTES;
        ensure!(
            free >= needed,
            "a backup needs {} MB free in {}, which has {}",
            needed >> 20,
            beside.display(),
            free >> 20
        );
        let copy = Self::in_folder(folder.path()).await?;
        let tables = copy.columns().await?;
        copy.readers.close().await;
        // A log would take as much room again, and an unfinished copy is thrown away.
        sqlx::raw_sql("PRAGMA journal_mode = OFF").execute(&copy.writers).await?;
        let mut transaction = copy.begin().await?;
        copy_tables(&tables, &mut *self.snapshot().await?, &mut transaction).await?;
        transaction.commit().await?;
        copy.close().await;
        Ok(std::fs::rename(folder.path().join(Self::FILE), file)?)
    }

    /// Fills an empty database. The game is closed, and nothing that waited to be sent will be.
    pub async fn restore(&self, file: &Path, now: WallTime) -> Result<()> {
        ensure!(
            !self.has_run().await?,
            "there is a run here already; restore into a new folder or database"
        );
        check_length(file)?;
        // Opening migrates it, and the backup itself must stay as it is.
        let folder = tempfile::tempdir()?;
        std::io::copy(&mut File::open(file)?, &mut File::create(folder.path().join(Self::FILE))?)?;
        let copy = Self::in_folder(folder.path()).await;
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
        copy.close_as_restored(now).await?;
        let mut transaction = self.begin().await?;
        copy_tables(&copy.columns().await?, &mut *copy.snapshot().await?, &mut transaction).await?;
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

    /// The tables of an SQLite database.
    async fn columns(&self) -> Result<Vec<Column>> {
        let query = sqlx::query_as(
            "SELECT tables.name, columns.name, columns.type FROM sqlite_master tables, pragma_table_info(tables.name) columns
             WHERE tables.type = 'table' AND tables.name NOT IN ('_sqlx_migrations', 'sqlite_stat1', 'sqlite_stat4') ORDER BY 1, columns.cid",
        );
        let columns: Vec<Column> = query.fetch_all(&self.readers).await?;
        let is_plain = |name: &str| name.bytes().all(|it| it.is_ascii_lowercase() || it == b'_');
        ensure!(
            columns.iter().all(|it| is_plain(&it.0) && is_plain(&it.1)),
            "it has tables that Figurines never made"
        );
        Ok(columns)
    }
}

/// Its table, its name and its type.
type Column = (String, String, String);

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

async fn copy_tables(
    columns: &[Column],
    from: &mut AnyConnection,
    to: &mut AnyConnection,
) -> Result<()> {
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
