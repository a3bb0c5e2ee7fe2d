//! Opening a database, and its transactions.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use sqlx::any::{AnyConnectOptions, AnyPoolOptions};
use sqlx::{Any, AnyConnection, AnyPool, ConnectOptions, Connection, Executor, Transaction};

use super::migrations::migrate;
use super::{FromCell, Query, Row};
use crate::secrets;

const SQLITE_PRAGMAS: &str = "PRAGMA busy_timeout = 10000; PRAGMA journal_mode = WAL; \
                              PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA cache_size = -500;";
/// These keep a batch's pages in memory, and leave the log to `fold_log` unless it grows long.
const SQLITE_WRITER_PRAGMAS: &str =
    "PRAGMA cache_size = -4000; PRAGMA wal_autocheckpoint = 10000; PRAGMA temp_store = MEMORY";
/// A server that freezes in a transaction must not keep the others out, and any longer wait for a
/// lock must raise an alert.
const POSTGRES_SETTINGS: &str =
    "SET idle_in_transaction_session_timeout = 5000; SET lock_timeout = 10000";
/// It locks nothing, so it may take its time.
const POSTGRES_SNAPSHOT: &str = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; \
                                 SET LOCAL idle_in_transaction_session_timeout = 600000";
const NO_POSTGRES: &str = "cannot open the PostgreSQL database";
const READERS: u32 = 4;
const CONNECT_WITHIN: Duration = Duration::from_secs(10);

#[derive(Debug, Clone)]
pub struct Db {
    pub(super) writers: AnyPool,
    pub(super) readers: AnyPool,
    /// These read whole tables, so their statements are not reported as slow.
    pub(super) snapshots: AnyPool,
    pub(super) is_sqlite: bool,
}

/// A transaction. Unless it is committed, it does nothing.
pub struct Tx(pub(super) Transaction<'static, Any>);

impl Tx {
    pub async fn commit(self) -> Result<()> {
        Ok(self.0.commit().await?)
    }
}

impl Db {
    pub const FILE: &str = "figurines.db";

    /// Opens the SQLite database in a data folder, and makes it if need be.
    pub async fn in_folder(folder: &Path) -> Result<Self> {
        let path = folder.join(Self::FILE);
        secrets::make_private(&path);
        let opened = Self::open(&sqlite_url(&path, "mode=rwc")?, true).await;
        opened.with_context(|| format!("cannot open {}", path.display()))
    }

    pub async fn on_postgres(url: &str) -> Result<Self> {
        check_postgres_url(url)?;
        // The URL may hold a password, so errors do not repeat it.
        Self::open(url, false).await.context(NO_POSTGRES)
    }

    /// Whether a database has Figurines' tables. Unlike opening it, this makes none.
    pub async fn is_on_postgres(url: &str) -> Result<bool> {
        check_postgres_url(url)?;
        let mut connection = connect(url).await.context(NO_POSTGRES)?;
        let query = sqlx::query("SELECT 1 WHERE to_regclass('run') IS NOT NULL");
        let found = query.fetch_optional(&mut connection).await?;
        connection.close().await?;
        Ok(found.is_some())
    }

    /// One value from a database that has Figurines' tables. It migrates none of them.
    pub async fn peek_on_postgres(url: &str, query: Query) -> Result<Option<String>> {
        let mut connection = connect(url).await.context(NO_POSTGRES)?;
        let row = query.build().fetch_optional(&mut connection).await?;
        connection.close().await?;
        row.map_or(Ok(None), |row| String::read(&Row(row), 0))
    }

    async fn open(url: &str, is_sqlite: bool) -> Result<Self> {
        sqlx::any::install_default_drivers();
        if is_sqlite {
            // A pool would try a damaged file again and again, and then blame the time.
            let mut connection = connect(url).await?;
            connection.execute(SQLITE_PRAGMAS).await?;
            connection.close().await?;
        }
        let pool = |connections, statements: &'static [&'static str]| {
            let options =
                AnyPoolOptions::new().max_connections(connections).acquire_timeout(CONNECT_WITHIN);
            options.test_before_acquire(!is_sqlite).after_connect(move |connection, _| {
                Box::pin(async move {
                    for &statement in statements {
                        connection.execute(statement).await?;
                    }
                    Ok(())
                })
            })
        };
        let writers = match is_sqlite {
            // SQLite has one writer at a time, and its writers are fairest when they queue here.
            true => pool(1, &[SQLITE_PRAGMAS, SQLITE_WRITER_PRAGMAS]),
            false => pool(READERS, &[POSTGRES_SETTINGS]),
        };
        let writers = writers.connect(url).await?;
        migrate(&writers, is_sqlite).await?;
        let readers =
            pool(READERS, if is_sqlite { &[SQLITE_PRAGMAS] } else { &[POSTGRES_SETTINGS] });
        let unreported = url.parse::<AnyConnectOptions>()?.disable_statement_logging();
        Ok(Self {
            writers,
            snapshots: readers.clone().connect_lazy_with(unreported),
            readers: readers.connect(url).await?,
            is_sqlite,
        })
    }

    /// Waits for all connections to finish, which leaves SQLite's log folded into its one file.
    pub async fn close(&self) {
        self.snapshots.close().await;
        self.readers.close().await;
        self.writers.close().await;
    }

    /// For tests, which look behind the scenes.
    pub fn pool(&self) -> &AnyPool {
        &self.readers
    }

    /// Whether other servers may be using the same run.
    pub fn is_shared(&self) -> bool {
        !self.is_sqlite
    }

    /// Waits for its turn to write. On SQLite, nothing else is written until it ends.
    pub async fn begin(&self) -> Result<Tx> {
        // In SQLite, a transaction that reads before it writes would fail under contention.
        let begin = if self.is_sqlite { "BEGIN IMMEDIATE" } else { "BEGIN" };
        Ok(Tx(self.writers.begin_with(begin).await?))
    }

    /// For reading several tables as they stood at one moment.
    pub async fn snapshot(&self) -> Result<Tx> {
        let begin = if self.is_sqlite { "BEGIN" } else { POSTGRES_SNAPSHOT };
        Ok(Tx(self.snapshots.begin_with(begin).await?))
    }
}

pub(super) fn sqlite_url(path: &Path, options: &str) -> Result<String> {
    let path = path.to_str().context("the data folder's name must be Unicode")?;
    let path = utf8_percent_encode(path, NON_ALPHANUMERIC);
    Ok(format!("sqlite:{path}?{options}"))
}

pub(super) async fn connect(url: &str) -> Result<AnyConnection> {
    sqlx::any::install_default_drivers();
    let connected = tokio::time::timeout(CONNECT_WITHIN, AnyConnection::connect(url)).await;
    Ok(connected.context("it does not answer")??)
}

fn check_postgres_url(url: &str) -> Result<()> {
    ensure!(
        url.starts_with("postgres://") || url.starts_with("postgresql://"),
        "a database URL starts with postgres://; for SQLite, leave it out"
    );
    Ok(())
}
