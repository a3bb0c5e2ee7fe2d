//! Copying a run, table by table. A backup is an SQLite file, whichever database it came from.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use futures_util::TryStreamExt;
use sqlx::{AnyConnection, AssertSqlSafe, Row};
use tempfile::TempDir;

use super::Store;
use super::rows::{self, Cell};

const ROWS_AT_A_TIME: usize = 512;
/// What a backup leaves free on its disk, for play.
const SPARE_BYTES: u64 = 50 << 20;

impl Store {
    /// A backup is made in a folder that is named by its file and this.
    pub const UNFINISHED: &str = ".unfinished-";

    /// Writes the run as it stands at one moment, while play goes on. The file appears whole or not at all.
    pub async fn back_up(&self, file: &Path) -> Result<()> {
        let is_folder = file.is_dir() || file.to_string_lossy().ends_with(std::path::is_separator);
        ensure!(!is_folder, "{} is a folder; name a file", file.display());
        ensure!(!file.exists(), "{} exists already; give another name", file.display());
        let folder = workroom(file, self.bytes().await?)?;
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

    /// The tables of an SQLite database.
    pub(super) async fn columns(&self) -> Result<Vec<Column>> {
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

/// A folder beside `file`, in which a database of this size can be made ready to take its name.
pub(super) fn workroom(file: &Path, bytes: u64) -> Result<TempDir> {
    let name = file.file_name().with_context(|| format!("{} is no file's name", file.display()))?;
    let beside = std::path::absolute(file)?.with_file_name("");
    let folder = tempfile::Builder::new()
        .prefix(&format!("{}{}", name.display(), Store::UNFINISHED))
        .tempdir_in(&beside)
        .with_context(|| format!("cannot write in {}", beside.display()))?;
    // Some file systems do not say.
    let free = fs4::available_space(&beside).unwrap_or(u64::MAX);
    let needed = bytes + SPARE_BYTES;
    ensure!(
        free >= needed,
        "a backup needs {} MB free in {}, which has {}",
        needed >> 20,
        beside.display(),
        free >> 20
    );
    Ok(folder)
}

/// Its table, its name and its type.
pub(super) type Column = (String, String, String);

pub(super) async fn copy_tables(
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
