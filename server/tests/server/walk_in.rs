//! Joining by one tap or one text, and a run that a host leads.

use serde_json::{Value, json};

use crate::database::{Database, assert_replay_agrees, strings};
use crate::process::{Browser, Reply, Server, token, until};
use crate::venue::Venue;

on_both_databases!(a_tap_lets_one_player_in, a_text_lets_its_sender_in_and_the_month_is_not_kept);

const TOWN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/server/walk_in.toml");
const SETTINGS: &str = "region = 'GB'\ngateway.kind = 'simulator'";

fn open(database: &Database) -> Venue {
    Venue::of(Server::staging(database, SETTINGS, TOWN.as_ref()))
}

fn tap(browser: &Browser, form: &str) -> Reply {
    let headers = [("content-type", "application/x-www-form-urlencoded")];
    browser.request("POST", "/in", &headers, Some(form.as_bytes()))
}

fn stage(venue: &Venue) -> Value {
    venue.operator.get("/screen")["stage"].clone()
}

fn sizes(venue: &Venue) -> Value {
    stage(venue)["teams"].as_array().unwrap().iter().map(|it| it["size"].clone()).collect()
}

async fn a_tap_lets_one_player_in(database: Database) {
    let venue = open(&database);
    let phone = venue.server.browser();
    assert_eq!(phone.page("/play").headers["location"], "/in");
    assert!(phone.page("/in").text.contains("December"));
    for wrong in [format!("key={}&month=13", token()), "month=2".into()] {
        assert!(tap(&phone, &wrong).refusal().starts_with("422 month"));
    }

    // Both taps leave before the first is answered, so neither has a cookie.
    let form = format!("key={}&month=3", token());
    let twins = [phone, venue.server.browser()];
    std::thread::scope(|scope| {
        for phone in &twins {
            scope.spawn(|| assert_eq!(tap(phone, &form).headers["location"], "/play"));
        }
    });
    assert_eq!(tap(&twins[0], &format!("key={}&month=4", token())).status, 303);
    assert_eq!(twins[0].page("/in").headers["location"], "/play");
    assert_eq!(sizes(&venue), json!([0, 1]));
    assert_eq!(venue.needs("sign_up"), [(); 0].map(Value::from));

    venue.operator.order(json!("end"));
    assert!(
        tap(&venue.server.browser(), &format!("key={}", token())).refusal().contains("it is over")
    );
    drop(venue);
    assert_replay_agrees(&database.open().await.unwrap()).await;
}

async fn a_text_lets_its_sender_in_and_the_month_is_not_kept(database: Database) {
    let venue = open(&database);
    let first =
        json!({ "id": token(), "number": "+447400123451", "text": "I was born in Septemb" });
    // The gateway tries twice, and its sender, who has had no answer yet, once more.
    venue.admin.ok("/simulator", first.clone());
    venue.admin.ok("/simulator", first);
    for again in ["SEPTEMB", "I said born Septemb 1990!", "9", "3"] {
        venue.text("+447400123451", again);
    }
    venue.text("+447400123451", "report may be broken");
    assert_eq!(sizes(&venue), json!([0, 1]));
    venue.text("+447400123452", "11");
    venue.text("+447400123453", "hello?");
    assert_eq!(sizes(&venue), json!([1, 2]));
    for (number, text) in [("+447400123454", "STOP"), ("+33612345678", "May")] {
        venue.admin.post("/simulator", json!({ "id": token(), "number": number, "text": text }));
    }
    assert_eq!(stage(&venue)["players"], 3);
    let texts = || venue.operator.get("/player/texts?player=1").to_string();
    until("the answer", || texts().contains("You are tails.").then_some(()));

    until("the report", || venue.needs("report").pop());
    assert_eq!(texts().matches("\"in\"").count(), 1);

    drop(venue);
    let inputs = strings(&database.open().await.unwrap(), "SELECT body FROM inputs").await.concat();
    assert!(inputs.contains("tails"));
    assert!(
        !(inputs + &database.files()).to_lowercase().replace("september", "").contains("septemb")
    );
}

#[test]
fn a_host_starts_skips_and_pauses_and_a_restart_waits_for_them() {
    let database = Database::sqlite();
    let venue = open(&database);
    let skip =
        |venue: &Venue| venue.operator.post("/orders", json!({ "id": token(), "deed": "skip" }));
    assert_eq!(stage(&venue)["progress"], "waiting");
    assert!(skip(&venue).refusal().contains("only while it is running"));
    venue.operator.order(json!({ "open": {} }));
    assert_eq!(skip(&venue).status, 200);
    until("the question", || (stage(&venue)["question"]["words"] == "Turn over?").then_some(()));

    let latecomer = venue.server.browser();
    tap(&latecomer, &format!("key={}&month=2", token()));
    let answer =
        |letter| latecomer.ok("/play/deeds", json!({ "id": token(), "wish": { "text": letter } }));
    until("the welcome", || {
        latecomer.get("/play/story").to_string().contains("Welcome").then_some(())
    });
    answer("B");
    until("the move", || (sizes(&venue) == json!([0, 1])).then_some(()));
    assert!(!stage(&venue).to_string().contains("hush"));

    venue.operator.order(json!("pause"));
    let paused = stage(&venue);
    drop(venue);
    let venue = Venue::reopen(&database, "");
    let after = stage(&venue);
    assert_eq!((&after["progress"], &after["question"]), (&json!("paused"), &paused["question"]));
    venue.operator.order(json!("resume"));
    assert_eq!(skip(&venue).status, 200);
    assert!(skip(&venue).refusal().contains("nothing left to skip to"));
    venue.operator.order(json!("end"));
    assert_eq!(stage(&venue)["teams"][1]["meaning"], "hush-dread");
}

#[test]
fn nobody_walks_into_a_town_that_has_a_desk() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "");
    let phone = venue.server.browser();
    assert_eq!(phone.page("/in").headers["location"], "/join");
    assert!(tap(&phone, &format!("key={}", token())).refusal().contains("by signing up"));
    venue.text("+447400123451", "March");
    assert_eq!(venue.operator.page("/api/v1/player?player=1").status, 404);
}
