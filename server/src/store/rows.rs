//! Inserting many rows with few statements, as each statement costs a round trip.

use anyhow::Result;
use sqlx::{AnyConnection, AssertSqlSafe};

/// A few sizes of statement cover any number of rows, so that each is prepared only once.
const CHUNKS: [usize; 4] = [128, 32, 6, 1];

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
        // SQLite looks numbered places up one by one.
        let is_numbered = connection.backend_name() != "SQLite";
        let place = |at: usize| if is_numbered { format!("${}", at + 1) } else { "?".to_owned() };
        let mut rows = self.rows.into_iter();
        for size in CHUNKS {
            if rows.len() < size {
                continue;
            }
            let row = |row: usize| {
                Vec::from_iter((row * COLUMNS..(row + 1) * COLUMNS).map(place)).join(",")
            };
            let values = Vec::from_iter((0..size).map(row)).join("),(");
            let sql = format!("INSERT INTO {} VALUES ({values}) {}", self.into, self.tail);
            while rows.len() >= size {
                let mut query = sqlx::query(AssertSqlSafe(sql.as_str()));
                for cell in rows.by_ref().take(size).flatten() {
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
