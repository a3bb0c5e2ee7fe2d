//! Copying a database, table by table. A copy is an SQLite file, whichever database it came from.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use futures_util::TryStreamExt;
use sqlx::Connection;
use tempfile::TempDir;

use super::connections::{connect, sqlite_url};
use super::{Cell, Db, Row, rows, sql};
use crate::secrets;

/// A copy is made in a folder that is named by its file and this.
pub const UNFINISHED: &str = ".unfinished-";
const ROWS_AT_A_TIME: usize = 512;
/// What a copy leaves free on its disk, for play.
const SPARE_BYTES: u64 = 50 << 20;
const SQLITE_HEADER: &[u8; 16] = b"SQLite format 3\0";

struct Column {
    table: String,
    name: String,
    /// As SQLite has it.
    kind: String,
}

/// An SQLite database that goes when this does, unless it is saved.
pub struct WorkingCopy {
    pub db: Db,
    folder: TempDir,
}

impl WorkingCopy {
    /// Opening a file migrates it, and the file itself must stay as it is.
    pub async fn of(file: &Path, folder: TempDir) -> Result<Self> {
        check_length(file)?;
        let path = folder.path().join(Db::FILE);
        secrets::make_private(&path);
        let mut to = File::options().write(true).open(path)?;
        let mut from = File::open(file)?;
        tokio::task::spawn_blocking(move || std::io::copy(&mut from, &mut to)).await??;
        let db = Db::in_folder(folder.path()).await;
        let db =
            db.map_err(|it| anyhow!("{} cannot be read: {}", file.display(), it.root_cause()))?;
        let check = db.value::<String>(sql!("PRAGMA quick_check")).await;
        let is_sound = check.is_ok_and(|it| it.as_deref() == Some("ok"));
        ensure!(is_sound, "{} is damaged; try another backup", file.display());
        Ok(Self { db, folder })
    }

    /// Fills an empty database.
    pub async fn pour_into(self, db: &Db) -> Result<()> {
        copy_tables(&columns(&self.db).await?, &self.db, db).await?;
        self.db.close().await;
        Ok(())
    }

    /// As one file, with no log beside it. It appears whole or not at all.
    pub async fn save_as(self, file: &Path) -> Result<()> {
        self.db.close().await;
        let path = self.folder.path().join(Db::FILE);
        let mut finished = connect(&sqlite_url(&path, "mode=rw")?).await?;
        sqlx::query("PRAGMA journal_mode = DELETE").execute(&mut finished).await?;
        finished.close().await?;
        Ok(std::fs::rename(path, file)?)
    }
}

/// Writes the database as it stands at one moment, while others go on using it.
pub async fn copy_to(db: &Db, file: &Path) -> Result<()> {
    let size = db.count(sql!(match db.is_sqlite {
        true => "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
        false => "SELECT pg_database_size(current_database())",
    }));
    let folder = folder_beside(file, size.await?)?;
    let copy = WorkingCopy { db: Db::in_folder(folder.path()).await?, folder };
    let columns = columns(&copy.db).await?;
    copy.db.readers.close().await;
    // A log would take as much room again, and an unfinished copy is thrown away.
    copy.db.run(sql!("PRAGMA journal_mode = OFF")).await?;
    copy_tables(&columns, db, &copy.db).await?;
    copy.save_as(file).await
}

/// The first column of a query on a copy, which is neither changed nor migrated.
pub async fn peek(file: &Path, query: &'static str) -> Result<Vec<i64>> {
    let mut copy = connect(&sqlite_url(file, "mode=ro&immutable=1")?).await?;
    let numbers = sqlx::query_scalar(query).fetch_all(&mut copy).await;
    copy.close().await?;
    Ok(numbers?)
}

/// A folder in which a database of this size can be made ready to take the name of `file`.
pub fn folder_beside(file: &Path, bytes: u64) -> Result<TempDir> {
    let name = file.file_name().with_context(|| format!("{} is no file's name", file.display()))?;
    let beside = std::path::absolute(file)?.with_file_name("");
    let folder = tempfile::Builder::new()
        .prefix(&format!("{}{UNFINISHED}", name.display()))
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

/// Of an SQLite database, by table.
async fn columns(db: &Db) -> Result<Vec<Column>> {
    let query = sql!(
        "SELECT tables.name AS parent, columns.name, columns.type
         FROM sqlite_master tables, pragma_table_info(tables.name) columns
         WHERE tables.type = 'table'
         AND tables.name NOT IN ('_sqlx_migrations', 'sqlite_stat1', 'sqlite_stat4') ORDER BY 1, columns.cid"
    );
    let is_plain = |name: &str| name.bytes().all(|it| it.is_ascii_lowercase() || it == b'_');
    db.all(query, |row| {
        let column =
            Column { table: row.get("parent")?, name: row.get("name")?, kind: row.get("type")? };
        let is_ours = is_plain(&column.table) && is_plain(&column.name);
        ensure!(is_ours, "it has tables that Figurines never made");
        Ok(column)
    })
    .await
}

async fn copy_tables(columns: &[Column], from: &Db, to: &Db) -> Result<()> {
    let mut to = to.begin().await?;
    let mut from = from.snapshot().await?;
    let cell = |row: &Row, column: &Column| match &*column.kind {
        "TEXT" => row.get(&column.name).map(Cell::Text),
        "BLOB" => row.get(&column.name).map(Cell::Bytes),
        _ => row.get(&column.name).map(Cell::Number),
    };
    for columns in columns.chunk_by(|a, b| a.table == b.table) {
        let table = &columns[0].table;
        let names = Vec::from_iter(columns.iter().map(|it| &*it.name)).join(", ");
        let mut pages = from.pages(sql!(format!("SELECT {names} FROM {table}")), ROWS_AT_A_TIME);
        while let Some(page) = pages.try_next().await? {
            let cells = page.iter().flat_map(|row| columns.iter().map(move |it| cell(row, it)));
            let cells = cells.collect::<Result<_>>()?;
            rows::insert(&mut to, &format!("{table} ({names})"), "", columns.len(), cells).await?;
        }
    }
    drop(from);
    to.commit().await
}

/// SQLite's header gives the size of a page, and their number.
fn check_length(file: &Path) -> Result<()> {
    let mut backup = File::open(file).with_context(|| format!("cannot read {}", file.display()))?;
    let mut header = [0; 32];
    let is_sqlite = backup.read_exact(&mut header).is_ok() && header.starts_with(SQLITE_HEADER);
    ensure!(is_sqlite, "{} is not a file that `figurines backup` made", file.display());
    let number = |bytes: &[u8]| bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte));
    let length = backup.metadata()?.len();
    let whole = number(&header[16..18]) * number(&header[28..]);
    ensure!(length >= whole, "{} is incomplete: it has {length} bytes of {whole}", file.display());
    Ok(())
}
