//! Many rows with few statements, as each statement costs a round trip.

use anyhow::Result;

use super::{Cell, Db, Query, Tx};

/// A few sizes of statement cover any number of rows, so that each is prepared only once.
const CHUNKS: [usize; 7] = [64, 32, 16, 8, 4, 2, 1];

pub struct Rows<const COLUMNS: usize> {
    /// The table and its columns, and what follows the values.
    into: &'static str,
    tail: &'static str,
    rows: Vec<[Cell; COLUMNS]>,
}

/// A row of values that are each made a [`Cell`].
macro_rules! row {
    ($($value:expr),* $(,)?) => { [$($crate::db::ToCell::cell(&$value)),*] };
}
pub(crate) use row;

impl<const COLUMNS: usize> Rows<COLUMNS> {
    pub fn new(into: &'static str, tail: &'static str) -> Self {
        Self { into, tail, rows: Vec::new() }
    }

    pub fn push(&mut self, row: [Cell; COLUMNS]) {
        self.rows.push(row);
    }

    /// Gives how many it had.
    pub async fn insert(self, tx: &mut Tx) -> Result<u64> {
        let count = self.rows.len() as u64;
        insert(tx, self.into, self.tail, COLUMNS, self.rows.into_flattened()).await.map(|()| count)
    }
}

/// `cells` holds one row after another.
pub(super) async fn insert(
    tx: &mut Tx,
    into: &str,
    tail: &str,
    columns: usize,
    cells: Vec<Cell>,
) -> Result<()> {
    let is_sqlite = tx.0.backend_name() == "SQLite";
    let mut cells = cells.into_iter();
    for size in CHUNKS {
        if cells.len() < size * columns {
            continue;
        }
        let values = Vec::from_iter((0..size).map(|row| places(is_sqlite, row * columns, columns)));
        let sql = format!("INSERT INTO {into} VALUES ({}) {tail}", values.join("),("));
        while cells.len() >= size * columns {
            tx.run(Query::new(sql.clone(), cells.by_ref().take(size * columns).collect())).await?;
        }
    }
    Ok(())
}

impl Db {
    /// The places for this many values, for `IN (…)`.
    pub fn places(&self, count: usize) -> String {
        places(self.is_sqlite, 0, count)
    }
}

/// The places for `count` values, after those for `before` others.
fn places(is_sqlite: bool, before: usize, count: usize) -> String {
    match is_sqlite {
        // SQLite looks numbered places up one by one.
        true => vec!["?"; count].join(","),
        false => Vec::from_iter((1..=count).map(|nth| format!("${}", before + nth))).join(","),
    }
}

/// Numbers for `IN (…)`. With none, it matches no row.
pub fn listed(numbers: impl IntoIterator<Item = impl Into<i128>>) -> String {
    let numbers = Vec::from_iter(numbers.into_iter().map(|it| it.into().to_string()));
    if numbers.is_empty() { "NULL".to_owned() } else { numbers.join(",") }
}
