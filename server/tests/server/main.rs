//! All of the integration tests, as one binary so that they link once.

#![allow(clippy::unwrap_used)]

/// Runs each `async fn(Database)` on SQLite and on PostgreSQL.
macro_rules! on_both_databases {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use crate::database::Database;

            #[tokio::test]
            async fn on_sqlite() {
                super::$test(Database::sqlite()).await;
            }

            #[tokio::test]
            async fn on_postgres() {
                if let Some(database) = Database::postgres().await {
                    super::$test(database).await;
                }
            }
        }
    )*};
}

mod access;
mod accounts;
mod board;
mod command_line;
mod consent;
mod console;
mod crash;
mod database;
mod door;
mod engine;
mod erasure;
mod gateways;
mod layers;
mod live;
mod manual;
mod money;
mod numbers;
mod pictures;
mod play;
mod process;
mod production;
mod push;
mod routes;
mod settings;
mod sheets;
mod sign_up;
mod story;
mod studio;
mod town_files;
mod town_folder;
mod two_authors;
mod upkeep;
mod uploads;
mod venue;
mod walk_in;
mod words;
