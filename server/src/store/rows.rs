//! Inserting many rows with few statements, as each statement costs a round trip.

use anyhow::Result;
use sqlx::{AnyConnection, AssertSqlSafe};

/// A few sizes of statement cover any number of rows, so that each is prepared only once.
const CHUNKS: [usize; 7] = [64, 32, 16, 8, 4, 2, 1];

pub enum Cell {
    Number(Option<i64>),
    Text(Option<String>),
}

pub struct Rows<const COLUMNS: usize> {
    /// The table and its columns, and what follows the values.
    into: &'static str,
    tail: &'static str,
    rows: Vec<[Cell; COLUMNS]>,
}

impl<const COLUMNS: usize> Rows<COLUMNS> {
    pub fn new(into: &'static str, tail: &'static str) -> Self {
        Self { into, tail, rows: Vec::new() }
    }

    pub fn push(&mut self, row: [Cell; COLUMNS]) {
        self.rows.push(row);
    }

    pub async fn insert(self, connection: &mut AnyConnection) -> Result<()> {
        insert(connection, self.into, self.tail, COLUMNS, self.rows.into_flattened()).await
    }
}

/// `cells` holds one row after another.
pub async fn insert(
    connection: &mut AnyConnection,
    into: &str,
    tail: &str,
    columns: usize,
    cells: Vec<Cell>,
) -> Result<()> {
    let mut cells = cells.into_iter();
    for size in CHUNKS {
        if cells.len() < size * columns {
            continue;
        }
        let values =
            Vec::from_iter((0..size).map(|row| places(connection, row * columns, columns)))
                .join("),(");
        let sql = format!("INSERT INTO {into} VALUES ({values}) {tail}");
        while cells.len() >= size * columns {
            let mut query = sqlx::query(AssertSqlSafe(sql.as_str()));
            for cell in cells.by_ref().take(size * columns) {
                query = match cell {
                    Cell::Number(number) => query.bind(number),
                    Cell::Text(text) => query.bind(text),
                };
            }
            query.execute(&mut *connection).await?;
        }
    }
    Ok(())
}

/// The places for `count` values, after those for `before` others.
pub fn places(connection: &AnyConnection, before: usize, count: usize) -> String {
    // SQLite looks numbered places up one by one.
    match connection.backend_name() {
        "SQLite" => vec!["?"; count].join(","),
        _ => Vec::from_iter((1..=count).map(|nth| format!("${}", before + nth))).join(","),
    }
}

/// For `IN (…)`.
pub fn listed(ids: impl IntoIterator<Item = i64>) -> String {
    Vec::from_iter(ids.into_iter().map(|id| id.to_string())).join(",")
}

impl From<i64> for Cell {
    fn from(number: i64) -> Self {
        Self::Number(Some(number))
    }
}

impl From<Option<i64>> for Cell {
    fn from(number: Option<i64>) -> Self {
        Self::Number(number)
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(Some(text))
    }
}

impl From<Option<String>> for Cell {
    fn from(text: Option<String>) -> Self {
        Self::Text(text)
    }
}

/// A row of values that are each made a [`Cell`].
macro_rules! row {
    ($($value:expr),* $(,)?) => { [$($crate::store::rows::Cell::from($value)),*] };
}
pub(super) use row;
