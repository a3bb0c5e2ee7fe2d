//! From the form to the table.

use serde_json::json;

use crate::database::{Database, strings};
use crate::process::token;
use crate::venue::{Venue, form};

on_both_databases!(a_number_is_proved_and_then_an_operator_approves);

async fn a_number_is_proved_and_then_an_operator_approves(database: Database) {
    let venue = Venue::open(&database, "");
    let visitor = venue.server.browser();
    let key = token();
    let progress = |key: &str| visitor.ok("/sign-ups/progress", json!({ "key": key }));
    // The first try has a typo, and the stranger whose number that is never sends the code.
    visitor.ok("/sign-ups", form(&key, "Ada", "07400 123465"));
    let code = visitor.ok("/sign-ups", form(&key, "Ada", "07400 123456"))["unproved"]["code"]
        .as_str()
        .unwrap()
        .to_owned();
    venue.text("07400 123465", &code);
    venue.text("07400 123456", "00000");
    assert!(venue.needs("sign_up").is_empty());
    venue.text("+44 (0)7400 123456", &format!("Code: {code}."));
    assert_eq!(progress(&key), "proved");

    let id = venue.needs("sign_up")[0]["sign_up"].as_str().unwrap().to_owned();
    assert_eq!(venue.operator.get(&format!("/sign-ups?id={id}"))["number_ends"], "456");
    let approve = |nickname| {
        venue.operator.post("/sign-ups/approve", json!({ "id": id, "registration": { "nickname": nickname, "description": "a beekeeper" } }))
    };
    assert!(approve("!").refusal().starts_with("422 nickname"));
    let placed = json!({ "player": 1, "nickname": "Ada B", "at": "green" });
    assert_eq!(
        [approve("Ada B").json(), approve("Ada B").json(), progress(&key)["approved"].clone()],
        [(); 3].map(|()| placed.clone())
    );
    assert!(visitor.page(&format!("/card/{key}")).text.contains("No. 1, a beekeeper"));

    // Another spelling of the number is the same player, which only its owner gets to learn.
    let again = token();
    let code =
        visitor.ok("/sign-ups", form(&again, "Bo", "00447400123456"))["unproved"]["code"].clone();
    venue.text("07400123456", code.as_str().unwrap());
    assert_eq!(progress(&again), "already_playing");

    let declined = token();
    let code =
        visitor.ok("/sign-ups", form(&declined, "Cy", "07400 123457"))["unproved"]["code"].clone();
    venue.text("07400 123457", code.as_str().unwrap());
    venue.operator.ok("/sign-ups/decline", json!({ "id": venue.needs("sign_up")[0]["sign_up"] }));
    assert_eq!(progress(&declined), "declined");
    let db = database.open().await.unwrap();
    assert!(strings(&db, "SELECT body FROM inputs WHERE rejection IS NOT NULL").await.is_empty());
    figurines::features::sign_up::forget_abandoned(&db, figurines_core::time::WallTime(i64::MAX))
        .await
        .unwrap();
    figurines::messaging::notes::forget_strangers(&db, figurines_core::time::WallTime(i64::MAX))
        .await
        .unwrap();
    assert_eq!(strings(&db, "SELECT address FROM contacts").await, ["+447400123456"]);
}

#[test]
fn a_wrong_field_is_named_and_a_taken_name_gets_another() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "sign_up.minors = true");
    venue.join("Zoë", "07400 123456");
    let visitor = venue.server.browser();
    let refusal = |pointer: &str, value: serde_json::Value| {
        let mut form = form(&token(), "Bo", "07400 123457");
        form["entry"]["registration"]["age"] = "adult".into();
        *form.pointer_mut(pointer).unwrap() = value;
        visitor.post("/sign-ups", form).refusal()
    };
    assert!(refusal("/number", "07400".into()).starts_with("422 number"));
    assert!(refusal("/entry/registration/nickname", "ZOE".into()).starts_with("422 nickname"));
    assert!(refusal("/entry/registration/consent/play", false.into()).starts_with("422 consent"));
    assert!(refusal("/entry/registration/age", "minor".into()).starts_with("422 guardian"));
    let preview = |nickname| {
        visitor.ok(
            "/desk/preview",
            json!({ "registration": { "nickname": nickname, "description": "You are a vet." } }),
        )
    };
    assert_eq!(preview("zoe")["names"][0], "zoe 2");
    assert!(preview("Bo")["text"].as_str().unwrap().starts_with("You meet Bo, a vet."));
}
