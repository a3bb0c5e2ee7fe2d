//! Several servers on one PostgreSQL.

use std::time::Instant;

use figurines::db::Db;

use super::{awaits, join_both, text};
use crate::database::{Database, assert_replay_agrees};
use crate::process::{Server, log_of, outcome, until};

fn await_lead(server: &Server, after: &str) {
    let start = Instant::now();
    until("the lead", || server.metric("leader").filter(|&it| it == 1));
    println!("took over {:.1?} after {after}", start.elapsed());
}

#[tokio::test]
async fn another_server_takes_over_from_one_that_is_frozen_killed_or_stopped() {
    let Some(database) = Database::postgres().await else { return };
    let other = Database { url: database.url.clone(), ..Database::sqlite() };
    let first = Server::start(&database);
    let second = Server::start(&other);
    assert_eq!([first.metric("leader"), second.metric("leader")], [Some(1), Some(0)]);
    join_both(&second);
    assert!(text(&first, "Ada", "1", "say apples") && text(&second, "Ada", "1", "say apples"));
    awaits(&second, "Bo", "apples");

    assert!(text(&first, "Ada", "2", "say pears"));
    first.signal("STOP");
    assert!(text(&second, "Ada", "3", "say plums"));
    await_lead(&second, "SIGSTOP");
    awaits(&second, "Bo", "plums");
    first.signal("CONT");
    until("it to step down", || first.metric("leader").filter(|&it| it == 0));
    assert!(log_of(&database).contains("now follows") && text(&first, "Ada", "4", "say figs"));
    awaits(&first, "Bo", "figs");

    drop(second);
    await_lead(&first, "SIGKILL");
    let mut first = first;
    let third = Server::start(&other);
    assert!(first.terminate().success());
    await_lead(&third, "SIGTERM");
    assert_eq!(["apples", "pears", "plums", "figs"].map(|word| awaits(&third, "Bo", word)), [1; 4]);
    drop(third);
    assert_replay_agrees(&database.open().await.unwrap()).await;
}

#[tokio::test]
async fn a_frozen_transaction_times_out() {
    let Some(database) = Database::postgres().await else { return };
    let server = Server::start(&database);
    join_both(&server);
    let db = database.open().await.unwrap();
    let mut frozen = db.pool().begin().await.unwrap();
    sqlx::query("UPDATE run SET spent = spent").execute(&mut *frozen).await.unwrap();
    assert!(text(&server, "Ada", "1", "say thawed"));
    awaits(&server, "Bo", "thawed");
    assert!(frozen.commit().await.is_err());
}

#[tokio::test]
async fn a_folder_that_has_lost_its_database_starts_no_second_run() {
    let Some(database) = Database::postgres().await else { return };
    drop(Server::start(&database));
    let Some(empty) = Database::postgres().await else { return };
    let mut folder = database;
    for url in [None, empty.url.clone()] {
        folder.url = url;
        let (is_done, said) = outcome(
            folder.command("serve").args(["--listen", "127.0.0.1:0"]).env("FIGURINES_LOG", "json"),
        );
        let line: serde_json::Value = serde_json::from_str(&said).unwrap();
        assert!(!is_done && line["message"].to_string().contains("has served a run"), "{said}");
    }
    assert!(!folder.folder.path().join(Db::FILE).exists());
    assert!(!Db::is_on_postgres(&empty.url.unwrap()).await.unwrap());
}
