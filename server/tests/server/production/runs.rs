//! A dress rehearsal, and one run after another.

use serde_json::{Value, json};

use super::{dated, set};
use crate::database::{Database, assert_replay_agrees, execute, strings};
use crate::process::{Reply, Server, outcome, token, until};
use crate::venue::{Venue, Visitor, form};

on_both_databases!(
    a_rehearsal_is_cleared_away_and_the_set_up_stays,
    the_next_run_keeps_only_keepsakes_and_stops
);

const ADA: &str = "+447400123451";
const BO: &str = "+447400123452";

fn change_over(venue: &Venue, to: Value) -> Reply {
    let from = venue.admin.get("/runs")["id"].clone();
    let reply = venue.admin.post("/runs", json!({ "from": from, "to": to }));
    if reply.status == 200 {
        until("the changeover", || (venue.admin.get("/runs")["id"] != from).then_some(()));
        assert_eq!(venue.admin.post("/runs", json!({ "from": from, "to": to })).status, 409);
    }
    reply
}

fn card_of(venue: &Venue, visitor: &Visitor) -> String {
    let card = venue.operator.page(&format!("/cards?player={}", visitor.player)).text;
    card[card.find("/play/enter/").unwrap()..].split('"').next().unwrap().to_owned()
}

/// Ada and Bo have talked, Bo has texted STOP, and the story is over.
fn play_to_the_end(venue: &Venue) -> (Visitor, Visitor) {
    let (ada, bo) = (venue.join("Ada", ADA), venue.join("Bo", BO));
    venue.text(BO, "say marzipan");
    venue.awaits(&ada, "marzipan");
    venue.text(ADA, "say hello Bo");
    venue.awaits(&bo, "hello");
    venue.text(BO, "stop");
    assert!(change_over(venue, json!({ "next": {} })).refusal().contains("not over"));
    venue.text(ADA, "report the weather");
    until("the report", || venue.needs("report").pop());
    venue.operator.order(json!("end"));
    assert!(change_over(venue, json!({ "next": {} })).refusal().contains("report is still open"));
    venue.operator.ok(
        "/needs/close",
        json!({ "id": token(), "kind": "report", "player": 1, "up_to": u32::MAX }),
    );
    until("the last texts", || (venue.server.metric("outbox") == Some(0)).then_some(()));
    (ada, bo)
}

async fn a_rehearsal_is_cleared_away_and_the_set_up_stays(database: Database) {
    let venue = dated(&database, "calendar.first_day = 2099-01-01");
    set(&venue.admin, &[("organiser", "Harbour Arts")]);
    let mut tuning = venue.operator.get("/tuning");
    tuning["limits"]["daily_texts"] = 77.into();
    venue.operator.order(json!({ "tune": tuning }));
    let real = venue.admin.get("/calendar")["days"].clone();
    change_over(&venue, json!({ "rehearsal": { "minutes": 20 } }));
    let ada = venue.join("Ada", ADA);
    let card = card_of(&venue, &ada);
    venue
        .operator
        .order(json!({ "teach": { "words": "windmill", "means": { "destination": "mill" } } }));
    assert!(venue.server.browser().page("/").text.contains("This is a rehearsal"));
    assert_eq!(venue.admin.get("/calendar")["days"], real);

    change_over(&venue, json!("real"));
    assert_eq!(venue.admin.get("/players")["total"], 0);
    assert_eq!(venue.admin.get("/calendar")["days"], real);
    assert_eq!(venue.admin.get("/settings")["organiser"]["value"], "Harbour Arts");
    assert!(venue.admin.get("/words").to_string().contains("windmill"));
    assert_eq!(venue.admin.get("/runs")["past"], json!([]));
    assert_eq!(venue.operator.get("/tuning"), tuning);

    change_over(&venue, json!({ "rehearsal": { "minutes": 20 } }));
    assert_eq!(venue.join("Bo", BO).player, ada.player);
    let finder = venue.server.browser();
    finder.page(&card);
    assert_eq!(
        finder.page("/api/v1/play/now").status,
        401,
        "an old card must open no new player's page"
    );
    until("the files to be wiped", || (!database.files().contains(ADA)).then_some(()));
    drop(venue);
    assert_replay_agrees(&database.open().await.unwrap()).await;
}

async fn the_next_run_keeps_only_keepsakes_and_stops(database: Database) {
    let venue = dated(&database, "");
    let days = || venue.admin.get("/calendar")["days"].as_array().unwrap().clone();
    let dark = json!({ "days": { "dark": { "day": days()[1]["day"] } } });
    venue.admin.ok("/calendar", json!({ "edit": dark, "revision": 0 }));
    assert_eq!(days().len(), 3);
    let (ada, _) = play_to_the_end(&venue);
    let card = card_of(&venue, &ada);
    let phone = venue.signed_in(&ada);
    let link = phone.ok("/play/share", json!({ "on": true }));
    let shared = &link.as_str().unwrap()[venue.server.url.len()..];
    let stranger = venue.server.browser();
    let before = stranger.page(shared).text;
    change_over(&venue, json!({ "next": {} }));

    assert_eq!(days().len(), 4);
    let article = |page: &str| page.split("article").nth(1).unwrap().to_owned();
    assert_eq!(article(&stranger.page(shared).text), article(&before));
    let own = stranger.page(&card).headers["location"].to_str().unwrap().to_owned();
    for page in [stranger.page(&own).text, phone.page("/play/keepsake").text] {
        assert!(page.contains("say hello Someone") && !page.contains("marzipan"), "{page}");
    }
    let past = venue.admin.get("/runs")["past"][0].clone();
    assert_eq!((&past["players"], &past["keepsakes"]), (&json!(2), &json!(2)));
    assert_eq!(venue.admin.page(&format!("/report/past?run={}", past["id"])).status, 200);
    let db = database.open().await.unwrap();
    assert_eq!(strings(&db, "SELECT id FROM contacts").await, [""; 0]);
    until("the files to be wiped", || (!database.files().contains(BO)).then_some(()));

    assert_eq!(venue.join("Ada", ADA).player, 1);
    let again = form(&token(), "Bo", BO);
    let progress = || venue.operator.ok("/sign-ups", again.clone());
    venue.text(BO, progress()["unproved"]["code"].as_str().unwrap());
    assert!(progress().get("stopped").is_some());
    venue.text(BO, "start");
    assert_eq!(progress(), "proved");

    let erase =
        |path: &str| stranger.request("POST", &format!("{path}?wish=erase"), &[], Some(b"")).status;
    assert_eq!(stranger.page(&card.replace("/play/enter", "/keepsake")).status, 404);
    assert_eq!([erase("/play/keepsake"), erase(&own)], [404, 200]);
    assert_eq!([shared, &own].map(|it| stranger.page(it).status), [404; 2]);

    drop(venue);
    execute(&db, "UPDATE past_runs SET kept_until = 1").await;
    let server = Server::again(&database, &super::in_the_afternoon(""));
    until("retention to end", || {
        (server.sign_in("Root").get("/runs")["past"][0]["keepsakes"] == 0).then_some(())
    });
}

#[test]
fn a_restore_brings_back_no_keepsake_or_player_that_has_been_erased_since() {
    let database = Database::sqlite();
    let venue = dated(&database, "");
    play_to_the_end(&venue);
    let back_up = |name: &str| {
        let file = database.folder.path().join(name);
        assert!(outcome(database.command("backup").arg(&file)).0);
        file
    };
    let of_first = back_up("first.backup");
    change_over(&venue, json!({ "next": {} }));
    let of_second = back_up("second.backup");
    let run = venue.admin.get("/runs")["past"][0]["id"].clone();
    venue.admin.ok("/runs/erase", json!({ "run": run, "player": 2 }));
    drop(venue);
    for file in [of_first, of_second] {
        assert!(String::from_utf8_lossy(&std::fs::read(&file).unwrap()).contains("say marzipan"));
        let restored = Database::sqlite();
        assert!(outcome(restored.command("restore").arg(file)).0);
        assert!(!restored.files().contains("say marzipan"));
    }
}

#[test]
fn another_town_can_be_staged_until_someone_joins() {
    let database = Database::sqlite();
    let mut server = Server::again(&database, "gateway.kind = 'simulator'\nregion = 'GB'");
    let admin = server.first_admin();
    let choose = |town| {
        admin.post("/set-up/town", json!({ "from": admin.get("/set-up")["release"], "town": town }))
    };
    let upload = |bytes: &[u8]| {
        use base64::prelude::{BASE64_STANDARD, Engine};
        json!({ "files": [{ "name": "town.toml", "base64": BASE64_STANDARD.encode(bytes) }] })
    };
    assert!(choose(upload(b"town = 3")).refusal().contains("town.toml:1"));
    assert_eq!(choose(json!({ "bundled": "../base" })).status, 404);
    assert_eq!(choose(json!({ "bundled": "starter" })).status, 200);
    assert_eq!(admin.get("/town")["name"], "Fell End");
    assert_eq!(choose(upload(&std::fs::read(crate::database::TOWN).unwrap())).status, 200);
    assert_eq!(admin.get("/set-up")["has_unpublished"], false);
    assert_eq!(admin.get("/releases").as_array().unwrap().len(), 3);
    let venue = Venue { operator: server.sign_in("Root"), admin: server.sign_in("Root"), server };
    venue.join("Ada", ADA);
    assert!(choose(json!({ "bundled": "starter" })).refusal().contains("People have joined"));
}

#[test]
fn a_schedule_that_opens_at_once_has_a_next_run_too() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "");
    play_to_the_end(&venue);
    assert_eq!(change_over(&venue, json!({ "next": { "first_day": 30_000 } })).status, 200);
    let progress = venue.operator.ok("/sign-ups", form(&token(), "Ada", ADA));
    venue.text(ADA, progress["unproved"]["code"].as_str().unwrap());
    assert!(
        change_over(&venue, json!({ "rehearsal": { "minutes": 20 } }))
            .refusal()
            .contains("sign-up is waiting")
    );
}
