//! A town that is edited both in its `--town` folder and in the studio.

use serde_json::{Value, json};

use crate::database::{Database, TOWN, assert_replay_agrees, execute, stored_run};
use crate::process::{Browser, Server, token};

on_both_databases!(neither_the_folder_nor_the_studio_overwrites_the_other);

fn rename(author: &Browser, id: &str, name: &str) {
    let key = format!("destination.{id}");
    let draft = author.get("/draft?since=0");
    let mut edit =
        draft["items"].as_array().unwrap().iter().find(|it| it["key"] == *key).unwrap().clone();
    edit["item"]["value"]["name"] = name.into();
    author.ok("/draft", json!({ "writer": token(), "edits": [{ "key": key, "item": edit["item"], "base": edit["revision"] }] }));
}

async fn neither_the_folder_nor_the_studio_overwrites_the_other(database: Database) {
    let folder = tempfile::tempdir().unwrap();
    let original = std::fs::read_to_string(TOWN).unwrap();
    let serve = |town: &str| {
        std::fs::write(folder.path().join("town.toml"), town).unwrap();
        Server::staging(&database, "", folder.path())
    };
    let has = |value: Value, words: [&str; 4]| words.map(|it| value.to_string().contains(it));
    let words = ["the tide mill", "the common", "A gong.", "the flour mill"];
    let played = |admin: &Browser| {
        has(admin.get(&format!("/release?id={}", admin.get("/releases")[0][0])), words)
    };
    let drafted = |admin: &Browser| has(admin.get("/draft?since=0"), words);

    // The studio publishes one edit, and keeps another in its draft.
    let mut server = serve(&original);
    let admin = server.first_admin();
    rename(&admin, "mill", "the tide mill");
    admin.ok(
        "/releases",
        json!({ "id": token(), "revision": admin.get("/draft?since=0")["revision"] }),
    );
    rename(&admin, "green", "the common");
    drop(server);

    let edited = original.replace("A bell.", "A gong.");
    let server = serve(&edited);
    let admin = server.sign_in("Root");
    assert_eq!(
        [played(&admin), drafted(&admin)],
        [[true, false, true, false], [true, true, true, false]]
    );
    drop(server);

    let server = serve(&edited.replace("the mill", "the flour mill"));
    let admin = server.sign_in("Root");
    assert!(
        admin.get("/today")["troubles"]
            .to_string()
            .contains("so has the studio's `destination.mill`")
    );
    assert_eq!(
        [played(&admin), drafted(&admin)],
        [[true, false, true, false], [true, true, true, false]]
    );
    drop(server);

    let server = serve(&edited.replace("the mill", "the tide mill"));
    assert!(!server.sign_in("Root").get("/today")["troubles"].to_string().contains("folder"));
    drop(server);
    assert_replay_agrees(&database.open().await.unwrap()).await;
}

#[tokio::test]
async fn a_stored_town_that_todays_checks_would_refuse_still_opens() {
    let database = Database::sqlite();
    drop(Server::start(&database));
    let db = database.open().await.unwrap();
    let vast = "UPDATE releases SET town = json_set(town, '$.map.size', json('[30000, 30000]'))";
    execute(&db, vast).await;
    let server = Server::again(&database, "demo = true");
    assert_eq!(server.browser().page("/healthz").status, 200);
    let stored = stored_run(&db).await.release().authored().clone();
    let today = figurines_core::town::load_json(
        &serde_json::to_value(stored).unwrap(),
        &figurines::towns::BASES,
    );
    assert!(today.release.is_none());
}
