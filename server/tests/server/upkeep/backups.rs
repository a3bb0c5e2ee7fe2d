//! Backups, restoring and replay.

use super::{awaits, join_both, text};
use crate::database::{Database, assert_replay_agrees, events, execute, strings};
use crate::process::{Server, outcome, until};
use figurines::features::privacy;

on_both_databases!(
    a_backup_made_in_play_is_restored_closed_and_back_again,
    replay_says_where_the_store_differs,
    replay_misses_no_loss,
    an_erasure_does_not_wait_for_a_backup,
);

async fn a_backup_made_in_play_is_restored_closed_and_back_again(there: Database) {
    let here = Database::sqlite();
    let back = Database::sqlite();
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
        let before = from.open().await.unwrap();
        let after = to.open().await.unwrap();
        assert!(events(&after).await.starts_with(&events(&before).await));
        let texts = "SELECT body FROM outbox ORDER BY id";
        assert_eq!(strings(&before, texts).await, strings(&after, texts).await);
        assert_eq!(
            (
                crate::database::stored_run(&after).await.is_open(),
                figurines::messaging::outbox::outgoing::count(&after).await.unwrap()
            ),
            (false, 0)
        );
        assert_replay_agrees(&after).await;
    }
    let server = Server::start(&there);
    let admin = server.sign_in("Root");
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

async fn replay_misses_no_loss(database: Database) {
    let server = Server::start(&database);
    join_both(&server);
    drop(server);
    let db = database.open().await.unwrap();
    // Each harm is found before those above it.
    for (harm, words) in [
        (
            "INSERT INTO events SELECT id + 999, input, player, 0, version, body FROM events",
            "events were stored",
        ),
        ("UPDATE outbox SET body = REPLACE(body, 'Welcome', 'Farewell')", "first at text 1,"),
        ("DELETE FROM inputs WHERE seq = 2", "the journal lacks input 2"),
        ("DELETE FROM inputs", "the journal lacks input 1"),
    ] {
        execute(&db, harm).await;
        let (agrees, said) = outcome(&mut database.command("replay"));
        assert!(!agrees && said.contains(words), "{said}");
    }
}

async fn an_erasure_does_not_wait_for_a_backup(database: Database) {
    let mut server = Server::start(&database);
    let admin = server.first_admin();
    join_both(&server);
    let db = database.open().await.unwrap();
    let mut reader = db.pool().begin().await.unwrap();
    if database.url.is_some() {
        let patience = "SET LOCAL idle_in_transaction_session_timeout = 0";
        sqlx::query(patience).execute(&mut *reader).await.unwrap();
    }
    sqlx::query("SELECT id FROM contacts").fetch_all(&mut *reader).await.unwrap();
    admin.order(serde_json::json!({ "erase": { "player": 1 } }));
    assert!(text(&server, "Bo", "1", "update"));
    assert_eq!(server.metric("erasure_pending"), Some(1));
    drop(server);
    // A rewrite that is cut short is still owed.
    _ = tokio::time::timeout(std::time::Duration::from_millis(200), privacy::sweep(&db)).await;
    assert!(privacy::is_erasing(&db).await.unwrap());
    reader.commit().await.unwrap();
    privacy::sweep(&db).await.unwrap();
    assert_eq!(Server::start(&database).metric("erasure_pending"), Some(0));
}

/// The database is made larger than the disk's free room by a hole in its file, which takes none.
#[cfg(target_os = "linux")]
#[test]
fn a_backup_that_lacks_room_is_not_begun() {
    use std::os::unix::fs::FileExt;

    const PAGE: u64 = 4_096;
    const PAGE_COUNT_AT: u64 = 28;
    let database = Database::sqlite();
    let mut server = Server::start(&database);
    join_both(&server);
    assert!(server.terminate().success());
    let folder = database.folder.path();
    let elsewhere = tempfile::tempdir().unwrap();
    let pages = (fs4::available_space(folder).unwrap() + (10 << 30)) / PAGE;
    let file = std::fs::File::options().write(true).open(folder.join("figurines.db")).unwrap();
    file.set_len(pages * PAGE).unwrap();
    file.write_all_at(&u32::try_from(pages).unwrap().to_be_bytes(), PAGE_COUNT_AT).unwrap();
    let (is_done, said) = outcome(database.command("backup").arg(elsewhere.path().join("copy")));
    assert!(!is_done && said.contains("MB free in"), "{said}");
    assert_eq!(elsewhere.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_damaged_backup_is_named_as_such() {
    let database = Database::sqlite();
    drop(Server::start(&database));
    let file = database.folder.path().join("copy");
    assert!(
        outcome(database.command("backup").arg(database.folder.path())).1.contains("is a folder")
    );
    assert!(outcome(database.command("backup").arg(&file)).0);
    let whole = std::fs::read(&file).unwrap();
    let blotted = [&whole[..whole.len() - 8_192], &[7; 8_192]].concat();
    for (bytes, words) in [
        (&whole[..40_000], "copy is incomplete"),
        (&whole[..whole.len() - 100], "copy is incomplete"),
        (&blotted[..], "copy is damaged"),
    ] {
        std::fs::write(&file, bytes).unwrap();
        let (is_done, said) = outcome(Database::sqlite().command("restore").arg(&file));
        assert!(!is_done && said.contains(words), "{said}");
    }
    let cut = Database::sqlite();
    std::fs::write(cut.folder.path().join("figurines.db"), &whole[..40_000]).unwrap();
    let said = outcome(&mut cut.command("serve")).1;
    assert!(said.contains("malformed") && said.lines().count() == 1, "{said}");
}

#[test]
fn an_unfinished_backup_is_deleted_and_does_not_count() {
    let database = Database::sqlite();
    let folder = database.folder.path().join("backups");
    let just_now =
        jiff::Timestamp::now().strftime("figurines-%Y%m%dT%H%M%SZ.backup.unfinished-x").to_string();
    std::fs::create_dir_all(folder.join(&just_now)).unwrap();
    std::fs::write(folder.join("figurines-20000101T000000Z.backup"), "").unwrap();
    let _server = Server::start(&database);
    let files = || folder.read_dir().unwrap().filter(|it| it.as_ref().unwrap().path().is_file());
    until("a new backup", || files().nth(1).map(drop));
    assert!(!folder.join(just_now).exists());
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
