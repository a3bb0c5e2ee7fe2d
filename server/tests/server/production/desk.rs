//! Several operators at once, and what the console tells them.

use serde_json::{Value, json};

use crate::database::Database;
use crate::process::{Server, token, until};
use crate::venue::{Venue, form};

on_both_databases!(every_need_can_be_reached, a_line_that_is_let_through_goes_on_the_screen);

const ADA: &str = "+447400123451";
const BO: &str = "+447400123452";

fn join_many(venue: &Venue, count: u32) -> Vec<crate::venue::Visitor> {
    (0..count)
        .map(|it| venue.join(&format!("P{it}"), format!("+4474001235{it:02}").leak()))
        .collect()
}

#[test]
fn an_order_is_refused_if_things_are_not_as_it_expects() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "");
    venue.join("Ada", ADA);
    let order = |id: &str, deed: &Value, expects: &Value| {
        venue.operator.post("/orders", json!({ "id": id, "deed": deed, "expects": expects }))
    };
    let tuning = venue.operator.get("/tuning");
    let mut slower = tuning.clone();
    slower["delays"]["reply"][1] = "1s".into();
    for (deed, expects) in [
        (json!({ "mute": { "player": 1, "muted": true } }), json!({ "muted": false })),
        (json!({ "group": { "player": 1, "name": "a" } }), json!({ "group": null })),
        (json!({ "tune": slower }), json!({ "tuning": tuning })),
        (json!("pause"), json!({ "day": "open" })),
    ] {
        let id = token();
        assert_eq!(
            [&id, &id, &token()].map(|id| order(id, &deed, &expects).status),
            [200, 200, 409],
            "{deed}"
        );
    }
    slower["delays"]["reply"][0] = "2s".into();
    assert!(
        order(&token(), &json!({ "tune": slower }), &Value::Null)
            .refusal()
            .starts_with("422 delays.reply.0")
    );
}

#[test]
fn the_second_operator_is_told_and_can_rename_and_an_erasure_finds_the_old_name() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "");
    let bo = venue.join("Bo", BO);
    let form = form(&token(), "Adelheid", ADA);
    venue.text(
        ADA,
        venue.operator.ok("/sign-ups", form.clone())["unproved"]["code"].as_str().unwrap(),
    );
    let mut approval = json!({ "id": venue.needs("sign_up")[0]["sign_up"], "registration": form["entry"]["registration"] });
    assert_eq!(
        venue.operator.ok("/sign-ups/approve", approval.clone()),
        venue.admin.ok("/sign-ups/approve", approval.clone())
    );
    approval["registration"]["nickname"] = "Heidi".into();
    assert!(
        venue
            .admin
            .post("/sign-ups/approve", approval.clone())
            .refusal()
            .contains("as Adelheid, No. 2")
    );
    assert_eq!(venue.admin.post("/sign-ups/decline", json!({ "id": approval["id"] })).status, 409);

    venue.text(BO, "say hello Adelheid");
    let rename = |name| {
        let deed = json!({ "rename": { "player": 2, "nickname": name, "description": "a pilot" } });
        venue.admin.post("/orders", json!({ "id": token(), "deed": deed }))
    };
    assert!(rename("BO").refusal().starts_with("422 nickname"));
    assert_eq!(rename("Heidi").status, 200);
    venue.text(BO, "find Heidi");
    venue.awaits(&bo, "Heidi");
    venue.operator.order(json!({ "erase": { "player": 2 } }));
    until("the files to be wiped", || (!database.files().contains("Adelheid")).then_some(()));
}

async fn every_need_can_be_reached(database: Database) {
    let venue = Venue::open(&database, "");
    join_many(&venue, 7).iter().for_each(|it| venue.text(it.number, "report this"));
    until("the reports", || {
        (venue.operator.get("/today")["unlisted"] == json!([["report", 2]])).then_some(())
    });
    let all = venue.operator.get("/needs/all?kind=report");
    assert_eq!((all["needs"].as_array().unwrap().len(), &all["total"]), (7, &json!(7)));
}

#[test]
fn what_is_announced_is_what_is_sent() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "");
    let visitors = join_many(&venue, 4);
    venue.text(visitors[0].number, "stop");
    venue
        .signed_in(&visitors[1])
        .ok("/play/deeds", json!({ "id": token(), "wish": { "channel": "web" } }));
    let spent = || {
        until("the outbox to empty", || (venue.server.metric("outbox") == Some(0)).then_some(()));
        venue.server.metric("segments_spent").unwrap()
    };
    let write = json!({ "to": "everyone", "text": "The doors close at ten." });
    let estimate = venue.operator.ok("/estimate", write.clone());
    assert_eq!(
        estimate["reach"],
        json!({ "to_phones": 2, "segments": 2, "to_pages": 1, "stopped": 1 })
    );
    for deed in [json!({ "write": write }), json!("close"), json!({ "open": {} }), json!("end")] {
        let expected = spent()
            + venue.operator.ok("/orders/try", json!({ "deed": deed }))["segments"]
                .as_u64()
                .unwrap();
        venue.operator.order(deed.clone());
        until("its texts", || (spent() >= expected).then_some(()));
        assert_eq!(spent(), expected, "{deed}");
    }
    let to_nobody = json!({ "id": token(), "deed": { "write": { "to": { "destination": "mill" }, "text": "Hello" } } });
    assert!(venue.operator.post("/orders", to_nobody).refusal().contains("Nobody is there"));
}

#[test]
fn each_reads_a_broadcast_and_a_dead_link_in_their_own_language() {
    let database = Database::sqlite();
    let settings = super::in_the_afternoon("calendar = { opens = '10:00', closes = '20:00' }");
    let starter = concat!(env!("CARGO_MANIFEST_DIR"), "/../content/starter");
    let venue = Venue::of(Server::staging(&database, &settings, starter.as_ref()));
    let ada = venue.join("Ada", ADA);
    let mut german = form(&token(), "Bo", BO);
    german["entry"]["registration"]["language"] = "de".into();
    venue.text(
        BO,
        venue.operator.ok("/sign-ups", german.clone())["unproved"]["code"].as_str().unwrap(),
    );
    let approval = json!({ "id": venue.needs("sign_up")[0]["sign_up"], "registration": german["entry"]["registration"] });
    venue.operator.ok("/sign-ups/approve", approval);
    let texts = || venue.operator.get("/player/texts?player=2").to_string();
    until("his welcome", || (texts() != "[]").then_some(()));
    venue.operator.order(json!({ "write": { "to": "everyone", "text": "We shut at ten.", "translations": { "de": "Um zehn ist Schluss." } } }));
    venue.awaits(&ada, "We shut at ten.");
    until("the translation", || texts().contains("Um zehn").then_some(()));

    let follow = |path, language| {
        venue.server.browser().request(
            "GET",
            path,
            &[("accept", "text/html"), ("accept-language", language)],
            None,
        )
    };
    let page = follow("/keepsake/cut-short", "de-AT");
    assert!(page.status == 404 && page.text.contains("<h1>Hier ist nichts"), "{}", page.text);
    assert!(follow("/cards", "en").text.contains("href=\"/sign-in\""));
    assert!(venue.admin.page("/nowhere").json()["message"].is_string());
}

async fn a_line_that_is_let_through_goes_on_the_screen(database: Database) {
    let venue = Venue::open(&database, "");
    let (ada, bo) = (venue.join("Ada", ADA), venue.join("Bo", BO));
    venue.text(ada.number, "say oh shit");
    let held = until("a held line", || {
        let lines = venue.operator.get("/screen/lines")["lines"].clone();
        lines.as_array().unwrap().iter().find(|it| it[2] == "flagged").cloned()
    });
    for nth in 0..45 {
        venue.text(ada.number, &format!("say line {nth}."));
        venue.awaits(&bo, &format!("line {nth}."));
    }
    let is_shown = || {
        venue.operator.get("/screen")["lines"].as_array().unwrap().iter().any(|it| it[0] == held[0])
    };
    assert!(!is_shown());
    venue.operator.ok("/screen/lines", json!({ "line": held[0], "show": true }));
    assert!(is_shown());
    let listed = venue.admin.get(&format!("/screen/lines?up_to={}", held[0]));
    assert!(
        listed["lines"][0][2] == "approved" && listed["newer"].as_u64() >= Some(45),
        "{listed}"
    );
}
