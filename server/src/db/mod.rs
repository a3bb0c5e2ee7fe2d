//! Storage, in SQLite or PostgreSQL. One set of queries serves both. It holds no rule and no
//! wording: each query is with the code that has a use for it.

pub mod audit;
mod columns;
mod connections;
pub mod copying;
mod facts;
mod log;
mod migrations;
mod query;
mod rows;
pub mod scrubbing;

pub use audit::Act;
pub use columns::{Cell, FromCell, Row, ToCell, VERSION, body, check_version, read_body};
pub(crate) use columns::{columns, words};
pub use connections::{Db, Tx};
pub use facts::{Fact, SECRET};
pub use query::Query;
pub(crate) use query::sql;
pub(crate) use rows::row;
pub use rows::{Rows, listed};
