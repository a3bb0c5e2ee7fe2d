//! A machine whose clock is wrong.

use std::path::PathBuf;

use serde_json::json;

use super::{awaits, join_both, text};
use crate::database::{Database, TOWN, assert_replay_agrees, execute, stored_run};
use crate::process::{Browser, Server, until};

/// libfaketime moves the wall clock under a server, and leaves the monotonic one alone.
struct FalseClock {
    library: std::ffi::OsString,
    file: PathBuf,
}

impl FalseClock {
    fn of(database: &Database) -> Option<Self> {
        let Some(library) = std::env::var_os("FIGURINES_TEST_FAKETIME") else {
            eprintln!("skipped: there is no libfaketime; run ./x test");
            return None;
        };
        Some(Self { library, file: database.folder.path().join("clock") })
    }

    fn set(&self, offset: &str) {
        let draft = self.file.with_extension("next");
        std::fs::write(&draft, offset).unwrap();
        std::fs::rename(&draft, &self.file).unwrap();
    }

    fn serve(&self, database: &Database, offset: &str) -> Server {
        self.set(offset);
        let mut command = database.command("serve");
        command.args(["--listen", "127.0.0.1:0", "--town", TOWN]);
        command.env("LD_PRELOAD", &self.library).env("FAKETIME_TIMESTAMP_FILE", &self.file);
        command.env("FAKETIME_NO_CACHE", "1").env("FAKETIME_DONT_FAKE_MONOTONIC", "1");
        Server::spawn(database, "demo = true", command)
    }
}

#[track_caller]
fn awaits_today(admin: &Browser, pointer: &str, words: &str) {
    until(words, || {
        admin.get("/today").pointer(pointer)?.to_string().contains(words).then_some(())
    });
}

#[tokio::test]
async fn a_clock_that_has_jumped_back_is_reported_and_play_goes_on() {
    let database = Database::sqlite();
    join_both(&Server::start(&database));
    execute(&database.open().await.unwrap(), "UPDATE run SET alive_at = alive_at + 3600000").await;
    let server = Server::start(&database);
    assert!(text(&server, "Ada", "1", "go mill"));
    awaits(&server, "Ada", "You are at the mill");
    until("the alert", || server.metric("trouble{kind=\"clock\"}"));
}

#[tokio::test]
async fn a_clock_that_jumps_in_play_is_reported_and_loses_nothing() {
    let database = Database::sqlite();
    let Some(clock) = FalseClock::of(&database) else { return };
    let mut server = clock.serve(&database, "+0");
    let admin = server.first_admin();
    join_both(&server);
    clock.set("+400d");
    awaits_today(&admin, "/troubles", "The town is paused");
    for (offset, alert, word) in
        [("-1h", "behind the game's", "past"), ("+20m", "or its clock leapt", "nudged")]
    {
        clock.set(offset);
        awaits_today(&admin, "/troubles", alert);
        assert!(text(&server, "Ada", word, &format!("say {word}")));
        assert_eq!(awaits(&server, "Bo", word), 1);
    }
    drop(server);
    let db = database.open().await.unwrap();
    assert_replay_agrees(&db).await;
    assert!(stored_run(&db).await.is_open());
}

#[tokio::test]
async fn a_wrong_clock_at_the_start_ends_nothing_unless_an_admin_says_so() {
    let database = Database::sqlite();
    let Some(clock) = FalseClock::of(&database) else { return };
    let mut server = clock.serve(&database, "+0");
    server.first_admin();
    join_both(&server);
    drop(server);
    let has_ended = async || stored_run(&database.open().await.unwrap()).await.has_ended();

    let server = clock.serve(&database, "+400d");
    awaits_today(&server.sign_in("Root"), "/jump/ends_the_story", "true");
    drop(server);
    assert!(!has_ended().await);
    let server = clock.serve(&database, "+0");
    assert!(text(&server, "Ada", "1", "say still here"));
    awaits(&server, "Bo", "still here");
    drop(server);

    let server = clock.serve(&database, "+400d");
    let admin = server.sign_in("Root");
    assert_eq!(admin.post("/clock", json!({ "time": 0 })).status, 409);
    admin.ok("/clock", json!({ "time": admin.get("/today")["jump"]["to"] }));
    awaits_today(&server.sign_in("Root"), "/glance/phase", "ended");
    drop(server);
    assert!(has_ended().await);
    assert_replay_agrees(&database.open().await.unwrap()).await;
}
