//! An empty database for one test.

use figurines::db::Db;
use figurines::engine::{Stored, journal, state};
use figurines_core::rules::GameEvent;
use figurines_core::run::Run;
use sqlx::{AnyConnection, AssertSqlSafe, Connection};
use tempfile::TempDir;

pub const TOWN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/server/town.toml");

pub struct Database {
    pub folder: TempDir,
    /// For PostgreSQL.
    pub url: Option<String>,
}

impl Database {
    pub fn sqlite() -> Self {
        Self {
            folder: tempfile::Builder::new().prefix("a folder? #%").tempdir().unwrap(),
            url: None,
        }
    }

    /// `./x test` starts a server, and names it in `FIGURINES_TEST_POSTGRES`.
    pub async fn postgres() -> Option<Self> {
        let Ok(server) = std::env::var("FIGURINES_TEST_POSTGRES") else {
            eprintln!("skipped: there is no PostgreSQL; run ./x test");
            return None;
        };
        sqlx::any::install_default_drivers();
        let name = format!("test_{:x}", getrandom::u64().unwrap());
        let mut connection = AnyConnection::connect(&server).await.unwrap();
        sqlx::raw_sql(AssertSqlSafe(format!("CREATE DATABASE {name}")))
            .execute(&mut connection)
            .await
            .unwrap();
        Some(Self {
            url: Some(server.replace("/postgres?", &format!("/{name}?"))),
            ..Self::sqlite()
        })
    }

    /// The program, told where this run is kept.
    pub fn command(&self, name: &str) -> std::process::Command {
        let mut command = crate::process::figurines();
        command.args([name, "--data"]).arg(self.folder.path());
        command.args(self.url.iter().flat_map(|url| ["--database-url", url]));
        command
    }

    /// All that is in the data folder's files, as text to search.
    pub fn files(&self) -> String {
        let paths = self.folder.path().read_dir().unwrap().map(|it| it.unwrap().path());
        let bytes = paths.filter(|it| it.is_file()).flat_map(|it| std::fs::read(it).unwrap());
        String::from_utf8_lossy(&Vec::from_iter(bytes)).into_owned()
    }

    pub async fn open(&self) -> anyhow::Result<Db> {
        match &self.url {
            Some(url) => Db::on_postgres(url).await,
            None => Db::in_folder(self.folder.path()).await,
        }
    }
}

pub async fn strings(db: &Db, query: &'static str) -> Vec<String> {
    sqlx::query_scalar(query).fetch_all(db.pool()).await.unwrap()
}

pub async fn execute(db: &Db, statement: &'static str) {
    sqlx::query(statement).execute(db.pool()).await.unwrap();
}

pub async fn events(db: &Db) -> Vec<GameEvent> {
    let bodies = strings(db, "SELECT body FROM events ORDER BY id").await;
    bodies.iter().filter_map(|body| serde_json::from_str(body).ok()).collect()
}

pub async fn stored_run(db: &Db) -> Run {
    state::load(db).await.unwrap().run
}

/// The run as the journal gives it from the checkpoint on, and the events of each step.
pub async fn replay(db: &Db) -> (Run, Vec<Vec<GameEvent>>) {
    let Stored { mut run, progress } = state::load_checkpoint(db).await.unwrap();
    let mut steps = Vec::new();
    loop {
        let page = journal::page(db, progress.last_input + steps.len() as i64).await.unwrap();
        if page.is_empty() {
            return (run, steps);
        }
        steps.extend(page.iter().map(|it| it.entry.play(&mut run, it.at, Run::step).events));
    }
}

/// The journal must give the stored state and the stored events, no more and no fewer.
pub async fn assert_replay_agrees(db: &Db) {
    let (mut run, steps) = replay(db).await;
    assert!(run == stored_run(db).await, "replay gives another state: {:?}", run.take_changes());
    assert_eq!(steps.concat(), events(db).await);
}
