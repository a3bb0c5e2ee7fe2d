//! A statement with its values, and running it.

use std::borrow::Cow;
use std::future::ready;

use anyhow::Result;
use futures_util::{Stream, TryStreamExt};
use sqlx::any::AnyArguments;
use sqlx::{Any, AssertSqlSafe};

use super::{Cell, Db, FromCell, Row, Tx};

/// What anyone typed goes in as a value, and never into the SQL.
pub struct Query {
    sql: Cow<'static, str>,
    cells: Vec<Cell>,
    is_reused: bool,
}

/// `sql!("SELECT name FROM accounts WHERE id = $1", id)`
macro_rules! sql {
    ($sql:expr $(, $value:expr)* $(,)?) => {
        $crate::db::Query::new($sql, vec![$($crate::db::ToCell::cell(&$value)),*])
    };
}
pub(crate) use sql;

impl Query {
    pub fn new(sql: impl Into<Cow<'static, str>>, cells: Vec<Cell>) -> Self {
        Self { sql: sql.into(), cells, is_reused: true }
    }

    /// For SQL that differs each time, and would push useful statements out of the cache.
    pub fn once(self) -> Self {
        Self { is_reused: false, ..self }
    }

    pub(super) fn build<'a>(self) -> sqlx::query::Query<'a, Any, AnyArguments> {
        let query = sqlx::query(AssertSqlSafe(&*self.sql)).persistent(self.is_reused);
        self.cells.into_iter().fold(query, |query, cell| match cell {
            Cell::Number(number) => query.bind(number),
            Cell::Text(text) => query.bind(text),
            Cell::Bytes(bytes) => query.bind(bytes),
        })
    }
}

/// The ways to read, which are the same within a transaction and without.
macro_rules! reads {
    ($this:ty) => {
        pub async fn all<T: Send>(
            self: $this,
            query: Query,
            mut read: impl FnMut(&Row) -> Result<T> + Send,
        ) -> Result<Vec<T>> {
            self.fetch(query).and_then(|row| ready(read(&row))).try_collect().await
        }

        pub async fn first(self: $this, query: Query) -> Result<Option<Row>> {
            self.fetch(query).try_fold(None, |first, row| ready(Ok(first.or(Some(row))))).await
        }

        /// The first column of the first row. None without a row, or for a NULL.
        pub async fn value<T: FromCell>(self: $this, query: Query) -> Result<Option<T>> {
            self.first(query).await?.map_or(Ok(None), |row| T::read(&row, 0))
        }

        pub async fn count(self: $this, query: Query) -> Result<u64> {
            Ok(self.value(query).await?.unwrap_or(0))
        }

        pub async fn has(self: $this, query: Query) -> Result<bool> {
            Ok(self.first(query).await?.is_some())
        }
    };
}

impl Db {
    reads!(&Self);

    /// Writes, and gives the number of rows that changed.
    pub async fn run(&self, query: Query) -> Result<u64> {
        Ok(query.build().execute(&self.writers).await?.rows_affected())
    }

    fn fetch(&self, query: Query) -> impl Stream<Item = Result<Row>> {
        query.build().fetch(&self.readers).map_ok(Row).err_into()
    }
}

impl Tx {
    reads!(&mut Self);

    /// Writes, and gives the number of rows that changed.
    pub async fn run(&mut self, query: Query) -> Result<u64> {
        Ok(query.build().execute(&mut *self.0).await?.rows_affected())
    }

    /// For more rows than should be in memory at once.
    pub fn pages(&mut self, query: Query, rows: usize) -> impl Stream<Item = Result<Vec<Row>>> {
        self.fetch(query).try_chunks(rows).map_err(|error| error.1)
    }

    fn fetch(&mut self, query: Query) -> impl Stream<Item = Result<Row>> {
        query.build().fetch(&mut *self.0).map_ok(Row).err_into()
    }
}
