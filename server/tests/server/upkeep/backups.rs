//! Backups, restoring and replay.

use super::{awaits, join_both, text};
use crate::database::{Database, assert_replay_agrees, events, execute, strings};
use crate::process::{PASSWORD, Server, outcome, until};

on_both_databases!(
    a_backup_made_in_play_is_restored_closed_and_back_again,
    replay_says_where_the_store_differs
);

async fn a_backup_made_in_play_is_restored_closed_and_back_again(there: Database) {
    let (here, back) = (Database::sqlite(), Database::sqlite());
    let mut server = Server::start(&here);
    server.first_admin();
    join_both(&server);
    assert!(text(&server, "Ada", "1", "say καλημέρα"));
    awaits(&server, "Bo", "καλημέρα");
    let file = here.folder.path().join("one");
    assert!(outcome(here.command("backup").arg(&file)).0);
    assert!(outcome(here.command("backup").arg(&file)).1.contains("exists already"));
    drop(server);
    assert!(outcome(here.command("restore").arg(&file)).1.contains("there is a run here already"));
    assert!(
        outcome(there.command("restore").arg(here.folder.path().join("log")))
            .1
            .contains("is not a file that")
    );

    // As if the backup had caught a text on its way.
    execute(&here.open().await.unwrap(), "UPDATE outbox SET status = 'queued' WHERE id = 1").await;
    for (from, to) in [(&here, &there), (&there, &back)] {
        let file = from.folder.path().join("two");
        for (is_done, said) in
            [outcome(from.command("backup").arg(&file)), outcome(to.command("restore").arg(&file))]
        {
            assert!(is_done, "{said}");
        }
        let (before, after) = (from.open().await.unwrap(), to.open().await.unwrap());
        assert!(events(&after).await.starts_with(&events(&before).await));
        let texts = "SELECT body FROM outbox ORDER BY id";
        assert_eq!(strings(&before, texts).await, strings(&after, texts).await);
        assert_eq!(
            (after.load().await.unwrap().game.is_open(), after.count_queued().await.unwrap()),
            (false, 0)
        );
        assert_replay_agrees(&after).await;
    }
    let server = Server::start(&there);
    let admin = server.browser();
    admin.ok("/session", serde_json::json!({ "name": "Root", "password": PASSWORD }));
    admin.order("resume".into());
    assert!(text(&server, "Ada", "1", "say καλημέρα") && text(&server, "Ada", "2", "say again"));
    assert_eq!(["again", "καλημέρα"].map(|word| awaits(&server, "Bo", word)), [1, 1]);
}

async fn replay_says_where_the_store_differs(database: Database) {
    let server = Server::start(&database);
    join_both(&server);
    let moment = jiff::Timestamp::now().to_string();
    std::thread::sleep(std::time::Duration::from_millis(5));
    assert!(text(&server, "Ada", "1", "say apples"));
    awaits(&server, "Bo", "apples");
    let (agrees, said) = outcome(&mut database.command("replay"));
    assert!(agrees && said.contains("events and the state"), "{said}");
    drop(server);
    execute(
        &database.open().await.unwrap(),
        "UPDATE events SET body = REPLACE(body, 'apples', 'pears')",
    )
    .await;
    let (agrees, said) = outcome(&mut database.command("replay"));
    assert!(!agrees && said.contains("first at event"), "{said}");
    assert!(outcome(database.command("replay").args(["--until", &moment])).0);
}

#[test]
fn the_timer_keeps_the_latest_backups_and_touches_no_other_file() {
    let database = Database::sqlite();
    let folder = database.folder.path().join("backups");
    std::fs::create_dir(&folder).unwrap();
    for name in ["figurines-20000101T000000Z.backup", "figurines-mine.backup"] {
        std::fs::write(folder.join(name), "").unwrap();
    }
    let _server = Server::with(&database, "backups = { every = '1s', keep = 2 }");
    until("the oldest to go", || {
        (!folder.join("figurines-20000101T000000Z.backup").exists()).then_some(())
    });
    assert!(folder.join("figurines-mine.backup").exists());
    let newest = folder
        .read_dir()
        .unwrap()
        .map(|it| it.unwrap().path())
        .filter(|it| it.is_file() && !it.ends_with("figurines-mine.backup"))
        .max()
        .unwrap();
    assert!(outcome(Database::sqlite().command("restore").arg(newest)).0);
}
