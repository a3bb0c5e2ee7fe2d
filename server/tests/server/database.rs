//! An empty database for one test.

use figurines::store::Store;
use figurines_core::game::GameEvent;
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

    pub async fn open(&self) -> anyhow::Result<Store> {
        match &self.url {
            Some(url) => Store::on_postgres(url).await,
            None => Store::in_folder(self.folder.path()).await,
        }
    }
}

pub async fn strings(store: &Store, query: &'static str) -> Vec<String> {
    sqlx::query_scalar(query).fetch_all(store.pool()).await.unwrap()
}

pub async fn execute(store: &Store, statement: &'static str) {
    sqlx::query(statement).execute(store.pool()).await.unwrap();
}

pub async fn events(store: &Store) -> Vec<GameEvent> {
    let bodies = strings(store, "SELECT body FROM events ORDER BY id").await;
    bodies.iter().filter_map(|body| serde_json::from_str(body).ok()).collect()
}

/// The journal must give the stored state and the stored events, no more and no fewer.
pub async fn assert_replay_agrees(store: &Store) {
    let mut replayed = Vec::new();
    let mut game = store.replay(|outcome| replayed.extend(outcome.events)).await.unwrap();
    assert!(
        game == store.load().await.unwrap().game,
        "replay gives another state: {:?}",
        game.take_changes()
    );
    assert_eq!(replayed, events(store).await);
}
