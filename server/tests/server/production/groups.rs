//! A class joins from its list.

use serde_json::{Value, json};

use crate::database::{Database, assert_replay_agrees, strings};
use crate::process::{token, until};
use crate::venue::{Venue, Visitor};

on_both_databases!(a_class_plays_with_no_numbers_keeps_to_itself_and_is_erased_as_one);

async fn a_class_plays_with_no_numbers_keeps_to_itself_and_is_erased_as_one(database: Database) {
    let venue = Venue::open(&database, "play.from_page = false");
    let ada = venue.join("Ada", "+447400123451");
    let list =
        json!({ "list": { "pasted": "Surname;First name\nQuarrington;Ines\nOyelaran;Tunde" } });
    let names = venue.operator.ok("/groups/list", list);
    let group = json!({ "title": "Year 8", "teacher": "Mx Thistlewood", "has_consent": true, "age": "adult", "keeps_to_itself": true, "names": names });
    let add = |id: &str, change: Value| {
        let mut group = group.clone();
        group.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
        venue.operator.post("/groups", json!({ "id": id, "group": group }))
    };
    assert!(
        add(&token(), json!({ "has_consent": false })).refusal().starts_with("422 has_consent")
    );
    assert!(add(&token(), json!({ "age": "minor" })).refusal().starts_with("422 age"));
    let id = token();
    assert_eq!([add(&id, json!({})).status, add(&id, json!({})).status], [200; 2]);
    assert!(add(&token(), json!({})).refusal().starts_with("422 title"));
    assert_eq!(venue.operator.get("/players")["total"], 3);
    let cards = venue.operator.page("/cards?group=year%208").text;
    assert!(
        cards.contains("For Ines Quarrington")
            && cards.contains("For Tunde Oyelaran")
            && !cards.contains("STOP")
    );

    let [ines, tunde] = [2, 3].map(|player| Visitor { key: String::new(), number: "", player });
    venue.awaits_as(&tunde, "Welcome", "shown");
    let page = venue.signed_in(&ines);
    let say = |words: &str| {
        page.ok("/play/deeds", json!({ "id": token(), "wish": { "text": format!("say {words}") } }))
    };
    say("apples");
    venue.awaits(&tunde, "apples");
    assert_eq!(venue.received(&ada, "apples"), [""; 0]);
    venue
        .operator
        .ok("/groups/keep", json!({ "id": token(), "group": "year 8", "to_itself": false }));
    assert_eq!(venue.operator.get("/groups")[0]["keeps_to_itself"], false);
    page.ok("/play/deeds", json!({ "id": token(), "wish": { "text": "find Ada" } }));
    venue.awaits(&ines, "Ada");
    let db = database.open().await.unwrap();
    assert!(!strings(&db, "SELECT body FROM inputs").await.concat().contains("Quarrington"));
    assert_replay_agrees(&db).await;

    venue.operator.ok("/groups/erase", json!({ "id": token(), "group": "year 8" }));
    assert_eq!(venue.operator.get("/groups"), json!([]));
    assert!(
        [2, 3]
            .iter()
            .all(|it| venue.operator.get(&format!("/player?player={it}"))["is_erased"] == true)
    );
    until("the files to be wiped", || {
        let files = database.files();
        ["Quarrington", "Thistlewood", "apples"].iter().all(|it| !files.contains(it)).then_some(())
    });
}
