//! Real phones. Every gateway here listens on loopback.

mod android;
mod faults;
mod kannel;
mod mock;
mod twilio;

use serde_json::json;

use crate::database::Database;
use crate::process::{token, until};
use crate::venue::Venue;

const ADA: &str = "+447400123451";
const BO: &str = "+447400123452";

#[test]
fn at_the_limit_of_the_budget_only_help_and_staff_get_through() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "bill = { price = 1, budget = 5 }");
    let ada = venue.join("Ada", ADA);
    until("the limit", || {
        venue.text(ADA, "update");
        venue.troubles().contains("The budget is spent").then_some(())
    });
    venue.text(ADA, "go mill");
    assert_eq!(venue.awaits_as(&ada, "the mill", "expired")["reason"], "the budget is spent");
    let bill = &venue.admin.get("/traffic")["bill"];
    assert_eq!((&bill["spent"], &bill["budget"]), (&json!(3), &json!(5)));
    venue.text(ADA, "commands");
    venue.awaits_as(&ada, "Text GO place", "delivered");
    venue.operator.order(json!("end"));
    let last = || {
        venue
            .received(&ada, "")
            .pop()
            .filter(|it| !it["text"].as_str().unwrap().contains("Text GO"))
    };
    until("the ending", || last().filter(|it| it["delivery"] == "delivered"));
}

#[test]
fn a_file_of_timed_texts_is_played_whole_or_not_at_all() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "");
    let (ada, bo) = (venue.join("Ada", ADA), venue.join("Bo", BO));
    let play = |script: &str| {
        venue.admin.post("/traffic/script", json!({ "id": token(), "script": script }))
    };
    assert!(play("0s 1 say no\n\nsoon 1 hello").refusal().starts_with("422 script Line 3 is not"));
    assert_eq!(play("0s 1 say no\n0s 9 hello").refusal(), "422 script There is no player 9.");
    assert_eq!(play("\u{feff}# A scene\r\n0s\t2  say καλημέρα\r\n\r\n500ms 2 go mill\r").json(), 2);
    venue.awaits(&ada, "καλημέρα");
    venue.awaits(&bo, "the mill");
    assert!(!venue.admin.get("/traffic").to_string().contains("say no"));
}

#[test]
fn texts_for_the_web_or_for_another_country_cost_nothing() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "play.channel = 'web'");
    venue.awaits_as(&venue.join("Ada", ADA), "Welcome", "shown");
    assert_eq!(venue.server.metric("segments_spent"), Some(0));

    let database = Database::sqlite();
    let venue = Venue::open(&database, "gateway.countries = ['ie', 'UK']");
    let form = crate::venue::form(&token(), "Bo", "+33612345678");
    assert!(venue.operator.post("/sign-ups", form).refusal().starts_with("422 number"));
    venue.text("+33612345678", "hello");
    venue.awaits_as(&venue.join("Ada", ADA), "Welcome", "delivered");
    assert!(venue.notes().is_empty());
}
