//! Storage that fails, and comes back.

use std::process::Command;

use sqlx::{AnyConnection, AssertSqlSafe, Connection};

use super::{awaits, join_both, text};
use crate::database::{Database, TOWN, assert_replay_agrees};
use crate::process::{Server, log_of, until};

on_both_databases!(sigterm_loses_nothing);

/// Storage has just been broken.
fn expect_alert(server: &Server, database: &Database) {
    assert!(!text(server, "Ada", "2", "say during"));
    until("the alert", || server.metric("trouble{kind=\"database\"}"));
    assert_eq!(server.browser().page("/readyz").status, 503);
    assert!(log_of(database).contains("Nothing can be stored"));
}

/// Storage has just been mended.
async fn expect_recovery(server: Server, database: &Database) {
    until("the gateway's retry", || text(&server, "Ada", "2", "say during").then_some(()));
    assert_eq!(["during", "before"].map(|word| awaits(&server, "Bo", word)), [1, 1]);
    until("readiness", || (server.browser().page("/readyz").status == 200).then_some(()));
    drop(server);
    assert_replay_agrees(&database.open().await.unwrap()).await;
}

/// A limit on the size of files refuses writes as a full disk does, and needs no privilege.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_full_disk_is_reported_and_play_resumes_by_itself() {
    let database = Database::sqlite();
    let mut command = Command::new("sh");
    command
        .args(["-c", "trap '' XFSZ; exec \"$0\" \"$@\"", env!("CARGO_BIN_EXE_figurines")])
        .args(database.command("serve").get_args());
    command.args(["--listen", "127.0.0.1:0", "--town", TOWN]).env("FIGURINES_LOG", "json");
    let mut server = Server::spawn(&database, "demo = true", command);
    let admin = server.first_admin();
    let limit = |bytes: &str| {
        assert!(
            Command::new("prlimit")
                .args(["--pid", &server.id(), &format!("--fsize={bytes}:")])
                .status()
                .unwrap()
                .success()
        );
    };
    join_both(&server);
    assert!(text(&server, "Ada", "1", "say before"));
    limit("65536");
    expect_alert(&server, &database);
    assert_eq!(admin.get("/today")["troubles"][0][0], "database");
    limit("unlimited");
    expect_recovery(server, &database).await;
    let log = log_of(&database);
    assert!(
        log.lines()
            .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap())
            .any(|line| line["trouble"] == "Database")
    );
}

#[tokio::test]
async fn a_database_that_goes_away_is_reported_and_play_resumes_by_itself() {
    let Some(database) = Database::postgres().await else { return };
    let server = Server::start(&database);
    join_both(&server);
    assert!(text(&server, "Ada", "1", "say before"));
    let name = database
        .url
        .as_ref()
        .unwrap()
        .split(['/', '?'])
        .find(|it| it.starts_with("test_"))
        .unwrap();
    let mut keeper =
        AnyConnection::connect(&std::env::var("FIGURINES_TEST_POSTGRES").unwrap()).await.unwrap();
    let mut run = async |sql: String| {
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut keeper).await.unwrap();
    };
    run(format!("ALTER DATABASE {name} ALLOW_CONNECTIONS false")).await;
    run(format!(
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'"
    ))
    .await;
    expect_alert(&server, &database);
    let home = server.browser().page("/");
    assert!(home.status == 200 && home.text.contains("Quickstep"), "{}", home.text);
    run(format!("ALTER DATABASE {name} ALLOW_CONNECTIONS true")).await;
    expect_recovery(server, &database).await;
}

async fn sigterm_loses_nothing(database: Database) {
    let mut server = Server::start(&database);
    join_both(&server);
    assert!(text(&server, "Ada", "1", "say goodbye") && server.terminate().success());
    assert_eq!(awaits(&Server::start(&database), "Bo", "goodbye"), 1);
    assert!(!log_of(&database).contains("ERROR"), "{}", log_of(&database));
}
