//! Bringing a database's tables up to date.

use anyhow::{Result, bail};
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::{AnyPool, AssertSqlSafe, SqlSafeStr};

/// In order. One that has been released never changes.
const MIGRATIONS: [(&str, Scope, &str); 11] = [
    ("initial", Scope::Both, include_str!("../../migrations/0001_initial.sql")),
    ("consent and holds", Scope::Both, include_str!("../../migrations/0002_consent_and_holds.sql")),
    ("no samples", Scope::Postgres, include_str!("../../migrations/0003_no_samples.postgres.sql")),
    ("typed rows", Scope::Both, include_str!("../../migrations/0004_typed_rows.sql")),
    ("no samples", Scope::Postgres, include_str!("../../migrations/0005_no_samples.postgres.sql")),
    ("unanswered", Scope::Both, include_str!("../../migrations/0006_unanswered.sql")),
    ("runs and groups", Scope::Both, include_str!("../../migrations/0007_runs_and_groups.sql")),
    ("no samples", Scope::Postgres, include_str!("../../migrations/0008_no_samples.postgres.sql")),
    ("the web", Scope::Both, include_str!("../../migrations/0009_the_web.sql")),
    ("no samples", Scope::Postgres, include_str!("../../migrations/0010_no_samples.postgres.sql")),
    ("replaced", Scope::Both, include_str!("../../migrations/0011_replaced.sql")),
];

#[derive(PartialEq)]
enum Scope {
    Both,
    Postgres,
}

pub async fn migrate(pool: &AnyPool, is_sqlite: bool) -> Result<()> {
    let migrations = MIGRATIONS.into_iter().zip(1..);
    let migrations = migrations.filter(|((_, scope, _), _)| !is_sqlite || *scope == Scope::Both);
    let migrations = migrations.map(|((name, _, sql), version)| {
        // Under this name SQLite's 64-bit key is the row's own, and needs no index beside it.
        let key = if is_sqlite { "INTEGER PRIMARY KEY" } else { "BIGINT PRIMARY KEY" };
        let bytes = if is_sqlite { "BLOB" } else { "BYTEA" };
        let sql = AssertSqlSafe(sql.replace("BIGINT PRIMARY KEY", key).replace("BYTEA", bytes))
            .into_sql_str();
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
