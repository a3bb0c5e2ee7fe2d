//! What the game did not understand, and teaching it.

use serde_json::{Value, json};

use crate::database::{Database, assert_replay_agrees};
use crate::process::{token, until};
use crate::venue::Venue;

on_both_databases!(an_operator_teaches_a_word_that_outlasts_a_release_and_a_restart);

async fn an_operator_teaches_a_word_that_outlasts_a_release_and_a_restart(database: Database) {
    let mut venue = Venue::open(&database, "");
    let ada = venue.join("Ada", "+447400123451");
    for text in ["go to the granary", "Go granery please", "mosey to the mill", "thanks"] {
        venue.text(ada.number, text);
    }
    venue.text(ada.number, "map");
    venue.awaits(&ada, "The map");
    let groups = |venue: &Venue| {
        let all = venue.operator.get("/statistics")["misunderstood"].take();
        Vec::from_iter(
            all.as_array().unwrap().iter().map(|it| json!([it["words"], it["times"], it["guess"]])),
        )
    };
    let mosey = json!(["mosey", 1, { "keyword": "go" }]);
    assert_eq!(groups(&venue), [json!(["granery", 2, null]), mosey.clone()]);

    let teach = |words: &str, means: Value| {
        venue.operator.post(
            "/orders",
            json!({ "id": token(), "deed": { "teach": { "words": words, "means": means } } }),
        )
    };
    let mill = json!({ "destination": "mill" });
    assert_eq!(teach("granary", mill.clone()).status, 200);
    assert_eq!(groups(&venue), [mosey]);
    for (words, means, why) in [
        ("the Granary", json!({ "destination": "green" }), "already mean something"),
        ("help", mill.clone(), "already mean something"),
        ("stop", mill.clone(), "stop or start texts"),
        ("ada", mill.clone(), "a player's name"),
        ("!!", mill.clone(), "no word"),
        (&"long ".repeat(9), mill.clone(), "at most 40"),
        ("zoo", json!({ "destination": "zoo" }), "no such place"),
        ("bye", json!({ "keyword": "leave_town" }), "no such place, thing, character or command"),
    ] {
        let refusal = teach(words, means).refusal();
        assert!(refusal.contains(why), "{words}: {refusal}");
    }
    assert_eq!(teach("mosey", json!({ "keyword": "go" })).status, 200);
    let revision = venue.admin.get("/draft?since=0")["revision"].take();
    venue.admin.ok("/releases", json!({ "id": token(), "revision": revision }));

    venue.server.terminate();
    let venue = Venue::reopen(&database, "");
    venue.text(ada.number, "mosey over to the grannary");
    venue.awaits(&ada, "You are at the mill");
    venue.operator.order(json!({ "unteach": { "words": "Granary" } }));
    assert_eq!(
        venue.operator.get("/words")["taught"],
        json!([{ "words": "mosey", "means": { "keyword": "go" } }])
    );
    assert_eq!(groups(&venue).len(), 1);
    assert_replay_agrees(&database.open().await.unwrap()).await;
}

#[test]
fn the_map_is_a_link_that_works_and_asking_alerts_nobody() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "public_url = 'https://town.example.org'");
    let ada = venue.join("Ada", "+447400123451");
    venue.text(ada.number, "what do I do?");
    venue.text(ada.number, "map");
    until("the map", || venue.received(&ada, "The map: https://town.example.org/map.svg").pop());
    assert_eq!(venue.server.browser().page("/map.svg").status, 200);
    assert_eq!(venue.needs("help"), Vec::<Value>::new());
}
