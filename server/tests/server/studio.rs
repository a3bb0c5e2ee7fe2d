//! The draft and its releases, through the API.

use serde_json::{Value, json};

use crate::database::{Database, assert_replay_agrees};
use crate::process::{Browser, token};
use crate::venue::Venue;

on_both_databases!(authors_share_a_draft_and_publish_it_during_play);

async fn authors_share_a_draft_and_publish_it_during_play(database: Database) {
    let venue = Venue::open(&database, "");
    let ada = venue.join("Ada", "+447400123451");
    let author = venue.server.invite(&venue.admin, "Ann", "author");
    let writers = [token(), token()];
    let save = |browser: &Browser, writer: usize, key: &str, value: Value, base: u64| {
        let item = if value.is_null() { value } else { json!({ "position": 9, "value": value }) };
        browser.ok("/draft", json!({ "writer": writers[writer], "edits": [{ "key": key, "item": item, "base": base }] }))[0].take()
    };
    let mill = |name: &str| json!({ "id": "mill", "name": name });
    assert_eq!(save(&author, 0, "destination.mill", mill("the old mill"), 1)["by"], "Ann");
    assert_eq!(
        save(&author, 0, "destination.mill", mill("the tide mill"), 1)["item"]["value"],
        mill("the tide mill")
    );
    assert_eq!(
        save(&venue.admin, 1, "destination.mill", mill("the new mill"), 1)["item"]["value"],
        mill("the tide mill")
    );
    assert_eq!(author.get("/draft?since=1")["items"].as_array().unwrap().len(), 1);

    let publish = || {
        author.post(
            "/releases",
            json!({ "id": token(), "revision": author.get("/draft?since=0")["revision"] }),
        )
    };
    assert!(
        author
            .post("/releases", json!({ "id": token(), "revision": 1 }))
            .refusal()
            .contains("has just changed the draft")
    );
    assert_eq!(publish().status, 200);
    venue.text(ada.number, "go mill");
    venue.awaits(&ada, "You are at the tide mill");
    save(&author, 0, "destination.mill", Value::Null, 3);
    assert!(publish().refusal().contains("The town has errors, such as event.noon"));
    save(&author, 0, "event.noon", Value::Null, 1);
    assert_eq!(author.get("/draft/impact")["objection"][1], "destination.mill");
    assert!(publish().refusal().contains("are at the destination `mill`"));
    assert_eq!(author.get("/releases").as_array().unwrap().len(), 2);

    // The command line puts the first release back.
    let folder = database.folder.path().join("out");
    assert!(
        crate::process::figurines()
            .args(["export", "--town", crate::database::TOWN])
            .arg(&folder)
            .status()
            .unwrap()
            .success()
    );
    let printed = database.command("import").arg(&folder).output().unwrap().stdout;
    assert!(String::from_utf8(printed).unwrap().contains("added    destination.mill"));
    assert_eq!((publish().status, author.get("/release?id=3")), (200, author.get("/release?id=1")));

    author.ok(
        "/underlay",
        json!({ "picture": { "name": "plan.svg", "base64": "PHN2Zz48c2NyaXB0Lz48L3N2Zz4=" } }),
    );
    assert!(
        author.page("/api/v1/underlay").headers["content-security-policy"]
            .to_str()
            .unwrap()
            .starts_with("sandbox; default-src 'none'")
    );
    assert!(
        author
            .post("/underlay", json!({ "picture": { "name": "plan.png", "base64": "PGh0bWw+" } }))
            .refusal()
            .starts_with("422 picture")
    );
    drop(venue);
    assert_replay_agrees(&database.open().await.unwrap()).await;
}
