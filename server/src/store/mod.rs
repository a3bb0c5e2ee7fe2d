//! Storage, in SQLite or PostgreSQL. One set of queries serves both.

mod accounts;
mod audit;
mod backup;
mod codes;
mod commit;
mod contacts;
mod draft;
mod erasure;
mod facts;
mod history;
mod inbox;
mod journal;
mod lease;
mod ledger;
mod log;
mod needs;
mod opt_outs;
mod outbox;
mod passes;
mod proposals;
mod restore;
mod rows;
mod run;
mod screen;
mod scrubbing;
mod sign_ups;
mod spending;
mod sweep;
mod traffic;
mod volumes;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
pub use audit::Act;
pub use commit::{Batch, Fenced, Step};
pub use contacts::Owner;
pub use facts::Fact;
use figurines_core::game::STATE_VERSION;
use figurines_core::ids::PlayerId;
pub use inbox::{Arrival, InputKey, OpenInbox, Pending, PlayerText, Verdict};
pub use journal::{Entry, Played};
pub use lease::Holder;
pub use ledger::Ledger;
pub use needs::{Claimant, Taken, Topic};
pub use opt_outs::Asking;
pub use outbox::{Fate, Letter, REQUEUED, Reference, Setback, Settlement, Ticket};
pub use passes::{PassKind, Session};
pub use restore::Restored;
pub use run::{Progress, Running};
use serde::de::DeserializeOwned;
pub use sign_ups::{Proof, SignUpStage, StoredSignUp};
pub use spending::Spent;
use sqlx::any::{AnyConnectOptions, AnyPoolOptions};
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::{
    Any, AnyConnection, AnyPool, AssertSqlSafe, ConnectOptions, Connection, Executor, SqlSafeStr,
    Transaction,
};

/// In order. One that has been released never changes.
const MIGRATIONS: [(&str, Scope, &str); 3] = [
    ("initial", Scope::Both, include_str!("../../migrations/0001_initial.sql")),
    ("consent and holds", Scope::Both, include_str!("../../migrations/0002_consent_and_holds.sql")),
    ("no samples", Scope::Postgres, include_str!("../../migrations/0003_no_samples.postgres.sql")),
];

#[derive(PartialEq)]
enum Scope {
    Both,
    Postgres,
}

const SQLITE_PRAGMAS: &str = "PRAGMA busy_timeout = 10000; PRAGMA journal_mode = WAL; \
                              PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA cache_size = -500;";
/// These keep a batch's pages in memory, and leave the log to `fold_log` unless it grows long.
const SQLITE_WRITER_PRAGMAS: &str =
    "PRAGMA cache_size = -4000; PRAGMA wal_autocheckpoint = 10000; PRAGMA temp_store = MEMORY";
/// A server that freezes in a transaction must not keep the others out, and any longer wait for a
/// lock must raise an alert.
const POSTGRES_SETTINGS: &str =
    "SET idle_in_transaction_session_timeout = 5000; SET lock_timeout = 10000";
const NO_POSTGRES: &str = "cannot open the PostgreSQL database";
const READERS: u32 = 4;
const CONNECT_WITHIN: Duration = Duration::from_secs(10);

#[derive(Debug, Clone)]
pub struct Store {
    writers: AnyPool,
    readers: AnyPool,
    /// These read whole tables, so their statements are not reported as slow.
    snapshots: AnyPool,
    is_sqlite: bool,
}

impl Store {
    pub const FILE: &str = "figurines.db";

    /// Opens the SQLite database in a data folder, and makes it if need be.
    pub async fn in_folder(folder: &Path) -> Result<Self> {
        let path = folder.join(Self::FILE);
        crate::secrets::make_private(&path);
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

    /// For reading what no method here covers.
    pub fn pool(&self) -> &AnyPool {
        &self.readers
    }

    /// Whether other servers may be using the same run.
    pub fn is_shared(&self) -> bool {
        !self.is_sqlite
    }

    /// The size of the database.
    async fn bytes(&self) -> Result<u64> {
        self.count(match self.is_sqlite {
            true => "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
            false => "SELECT pg_database_size(current_database())",
        })
        .await
    }

    /// For reading several tables as they stood at one moment.
    async fn snapshot(&self) -> Result<Transaction<'static, Any>> {
        let begin = match self.is_sqlite {
            true => "BEGIN",
            // It locks nothing, so it may take its time.
            false => {
                "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL idle_in_transaction_session_timeout = 600000"
            }
        };
        Ok(self.snapshots.begin_with(begin).await?)
    }

    async fn begin(&self) -> Result<Transaction<'static, Any>> {
        // In SQLite, a transaction that reads before it writes would fail under contention.
        Ok(self
            .writers
            .begin_with(if self.is_sqlite { "BEGIN IMMEDIATE" } else { "BEGIN" })
            .await?)
    }
}

fn sqlite_url(path: &Path, options: &str) -> Result<String> {
    let path = path.to_str().context("the data folder's name must be Unicode")?;
    let path = percent_encoding::utf8_percent_encode(path, percent_encoding::NON_ALPHANUMERIC);
    Ok(format!("sqlite:{path}?{options}"))
}

async fn connect(url: &str) -> Result<AnyConnection> {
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

async fn migrate(pool: &AnyPool, is_sqlite: bool) -> Result<()> {
    let migrations = MIGRATIONS.into_iter().zip(1..);
    let migrations = migrations.filter(|((_, scope, _), _)| !is_sqlite || *scope == Scope::Both);
    let migrations = migrations.map(|((name, _, sql), version)| {
        // Under this name SQLite's 64-bit key is the row's own, and needs no index beside it.
        let key = if is_sqlite { "INTEGER PRIMARY KEY" } else { "BIGINT PRIMARY KEY" };
        let sql = AssertSqlSafe(sql.replace("BIGINT PRIMARY KEY", key)).into_sql_str();
        Migration::new(version, name.into(), MigrationType::Simple, sql, false)
    });
    match Migrator::with_migrations(migrations.collect()).run(pool).await {
        Err(MigrateError::VersionMissing(version)) => {
            bail!(
                "this data was stored by a newer Figurines (database version {version}); upgrade to open it"
            )
        }
        result => Ok(result?),
    }
}

const VERSION: i64 = STATE_VERSION as i64;

/// Reads a row's `body`.
fn read_body<T: DeserializeOwned>(version: i64, body: &str) -> Result<T> {
    check_version(version)?;
    Ok(serde_json::from_str(body)?)
}

fn check_version(version: i64) -> Result<()> {
    ensure!(
        version <= VERSION,
        "this data was stored by a newer Figurines (state version {version}); upgrade to open it"
    );
    Ok(())
}

fn player_column(player: Option<PlayerId>) -> Option<i64> {
    player.map(|player| player.0.into())
}

fn player_from(column: i64) -> Result<PlayerId> {
    Ok(PlayerId(column.try_into()?))
}

/// PostgreSQL refuses a NUL in any text. JSON bodies have theirs escaped.
fn plain(text: &str) -> String {
    text.replace('\0', "")
}
