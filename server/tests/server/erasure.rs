//! Erasure does what its dialog says.

use serde_json::json;

use crate::database::{Database, execute, replay, stored_run, strings};
use crate::process::{outcome, token, until};
use crate::venue::Venue;

on_both_databases!(an_erased_player_leaves_only_the_words_of_an_open_report);

const EVERYTHING: &str = "SELECT key || body FROM inputs UNION ALL SELECT body FROM events UNION ALL SELECT body FROM outbox
    UNION ALL SELECT body FROM records UNION ALL SELECT body FROM checkpoint_records UNION ALL SELECT COALESCE(address, '') FROM contacts
    UNION ALL SELECT body FROM notes UNION ALL SELECT body FROM sign_ups UNION ALL SELECT words || body FROM needs UNION ALL SELECT text FROM misunderstood";
const SAMPLES: &str =
    "SELECT CONCAT(most_common_vals, histogram_bounds) FROM pg_stats WHERE schemaname = 'public'";

fn traces(text: &str) -> Vec<&'static str> {
    let text = text.to_lowercase();
    let all = ["uillon", "7400123451", "marmalade", "gooseberry", "rhubarb"];
    all.into_iter().filter(|it| text.contains(it)).collect()
}

async fn an_erased_player_leaves_only_the_words_of_an_open_report(database: Database) {
    let venue = Venue::open(&database, "backups.keep = 0");
    let ada = venue.join("Quillon", "+447400123451");
    let bo = venue.join("Bo", "+447400123452");
    for text in ["say marmalade", "help gooseberry", "rhubarb"] {
        venue.text(ada.number, text);
    }
    venue.awaits(&bo, "Quillon says \"marmalade\"");
    venue.write(&bo, "Be kind to Quillon.");
    for text in ["say hello QUILLON", "find quillon", "quillon who", "report Quillon is rude"] {
        venue.text(bo.number, text);
    }
    until("the report", || venue.needs("report").pop());
    let db = database.open().await.unwrap();
    if database.url.is_some() {
        // PostgreSQL does this by itself, in time.
        execute(&db, "ANALYZE").await;
    }
    venue.operator.order(json!({ "erase": { "player": 1 } }));
    venue.awaits(&bo, "[...] says \"[...]\"");
    assert_eq!(venue.server.browser().page(&format!("/card/{}", ada.key)).status, 404);

    let left = async || {
        until("the sweep", || venue.server.metric("erasure_pending").filter(|&it| it == 0));
        let mut found = strings(&db, EVERYTHING).await.concat() + &database.files();
        if database.url.is_some() {
            found += &strings(&db, SAMPLES).await.concat();
        }
        for table in ["players", "events", "texts"] {
            found += &venue.admin.page(&format!("/api/v1/export/{table}.csv?identified=true")).text;
        }
        traces(&found)
    };
    assert_eq!(left().await, ["marmalade"]);
    let item = venue.operator.get("/needs?kind=report&player=2")["items"][0].clone();
    assert_eq!(
        (&item["words"], &item["evidence"][0]["words"]),
        (&json!("[...] is rude"), &json!("marmalade"))
    );
    venue.operator.ok(
        "/needs/close",
        json!({ "id": token(), "kind": "report", "player": 2, "up_to": item["id"] }),
    );
    assert_eq!(left().await, [""; 0]);
    venue.join("Quillon", "+447400123451");
    drop(venue);
    assert!(replay(&db).await.0 == stored_run(&db).await);
}

#[tokio::test]
async fn the_timers_backups_are_rid_of_the_erased_and_still_restore() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "backups = { every = '1s', keep = 100 }");
    let ada = venue.join("Quillon", "+447400123451");
    let bo = venue.join("Bo", "+447400123452");
    venue.text(ada.number, "say marmalade");
    venue.awaits(&bo, "marmalade");
    let has_traces = |path: &std::path::PathBuf| {
        std::fs::read(path).is_ok_and(|it| !traces(&String::from_utf8_lossy(&it)).is_empty())
    };
    let soiled = || {
        let files = database.folder.path().join("backups").read_dir().unwrap();
        files.map(|it| it.unwrap().path()).find(has_traces)
    };
    let backup = until("a backup with them in it", soiled);
    venue.operator.order(json!({ "erase": { "player": 1 } }));
    until("the backups to be rid of them", || soiled().is_none().then_some(()));
    drop(venue);
    let restored = Database::sqlite();
    let (is_done, said) = outcome(restored.command("restore").arg(backup));
    assert!(is_done, "{said}");
    assert!(!restored.files().contains("uillon"));
    assert!(outcome(&mut restored.command("replay")).0);
}

#[tokio::test]
async fn nothing_made_of_a_strangers_number_outlasts_it() {
    let stored = async || {
        let database = Database::sqlite();
        let venue = Venue::open(&database, "");
        venue.text("+447400123459", "hello");
        until("the reply", || venue.notes().pop());
        let db = database.open().await.unwrap();
        let keys = strings(&db, "SELECT contact FROM notes").await;
        figurines::messaging::notes::forget_strangers(
            &db,
            figurines_core::time::WallTime(i64::MAX),
        )
        .await
        .unwrap();
        assert_eq!(
            strings(&db, EVERYTHING)
                .await
                .iter()
                .find(|it| it.contains("desk") || it.contains("123459")),
            None
        );
        keys
    };
    // A hash of the number would be the same in each run.
    assert_ne!(stored().await, stored().await);
}
