//! What operators do during play.

use figurines::messaging::channels::{OutgoingId, Reference};
use figurines::messaging::outbox::outgoing;
use figurines::messaging::outbox::updates::{self, FinalStatus};
use serde_json::json;

use crate::database::{Database, assert_replay_agrees, strings};
use crate::process::{log_of, token, until};
use crate::venue::{Venue, form};

on_both_databases!(
    one_operator_answers_a_request_once,
    a_day_is_run_from_the_console,
    hostile_words_stay_text_and_exports_hide_who_is_who,
);

const NUMBERS: [&str; 3] = ["+447400123451", "+447400123452", "+447400123453"];

async fn one_operator_answers_a_request_once(database: Database) {
    let venue = Venue::open(&database, "");
    let ada = venue.join("Ada", NUMBERS[0]);
    venue.text(ada.number, "help I am lost");
    assert_eq!(until("the request", || venue.needs("help").pop())["words"], "I am lost");
    let topic = json!({ "kind": "help", "player": 1, "insist": false });
    venue.admin.ok("/needs/claim", topic.clone());
    assert_eq!(
        venue.operator.post("/needs/claim", topic).refusal(),
        "409 - Root is seeing to this."
    );
    assert_eq!(venue.needs("help")[0]["taken_by"], "Root");

    let up_to = venue.admin.get("/needs?kind=help&player=1")["items"][0]["id"].clone();
    let reply = || json!({ "id": token(), "kind": "help", "player": 1, "up_to": up_to, "reply": "Try the mill." });
    assert_eq!(venue.operator.post("/needs/close", reply()).status, 409);
    let repeated = reply();
    assert_eq!(
        [(); 2].map(|()| venue.admin.post("/needs/close", repeated.clone()).status),
        [200; 2]
    );
    assert!(venue.operator.post("/needs/close", reply()).refusal().contains("already seen to"));
    venue.text(ada.number, "go mill");
    let arrival = venue.awaits(&ada, "You set off");
    assert_eq!(venue.received(&ada, "Try the mill.").len(), 1);
    let why = venue.operator.get(&format!("/why?text={}", arrival["id"].as_str().unwrap()));
    assert_eq!(why[0]["because"], "Ada texted “go mill”.");

    // The most urgent come first, whenever they came.
    venue.operator.ok("/duty", json!({ "number": NUMBERS[2] }));
    for text in ["say oh fuck", "xyzzy", "xyzzy", "xyzzy", "report this", "report that"] {
        venue.text(ada.number, text);
    }
    until("the reports", || venue.needs("report").pop().filter(|it| it["count"] == 2));
    let db = database.open().await.unwrap();
    let id = OutgoingId::Text(figurines_core::ids::TextId(1));
    let at = outgoing::read(&db, vec![id]).await.unwrap()[0].at;
    crate::database::execute(&db, "UPDATE outbox SET status = 'sent' WHERE id = 1").await;
    updates::report(
        &db,
        Reference { id, at, round: 0 },
        FinalStatus::Failed("a landline".into()),
        at,
    )
    .await
    .unwrap();
    let today = venue.operator.get("/today");
    let kinds = Vec::from_iter(
        today["needs"].as_array().unwrap().iter().map(|it| it["kind"].as_str().unwrap()),
    );
    assert_eq!(
        (kinds, &today["duty"]),
        (vec!["report", "not_understood", "failed_delivery", "flagged"], &json!("453"))
    );
    assert_eq!(
        strings(
            &db,
            "SELECT role FROM notes JOIN contacts ON contacts.id = contact WHERE kind <> 'reply'"
        )
        .await,
        ["duty"]
    );
    venue.operator.ok("/proposals", json!({ "text": "xyzzy" }));
    assert_eq!(
        venue.operator.get("/statistics")["misunderstood"],
        json!([{ "words": "xyzzy", "text": "xyzzy", "alike": ["xyzzy"], "times": 3, "guess": null, "is_proposed": true }])
    );
    assert_eq!(venue.admin.get("/proposals")[0]["by"], "Olive");
    venue.admin.ok("/proposals/dismiss", json!({ "text": "xyzzy" }));
    assert_eq!(venue.admin.get("/proposals"), json!([]));
}

async fn a_day_is_run_from_the_console(database: Database) {
    let venue = Venue::open(&database, "");
    let ada = venue.join("Ada", NUMBERS[0]);
    let bo = venue.join("Bo", NUMBERS[1]);
    let operator = &venue.operator;
    operator.order(json!({ "move": { "player": 2, "to": "mill" } }));
    assert_eq!(
        operator.ok("/estimate", json!({ "to": { "destination": "mill" }, "text": "a…" }))["recipients"],
        1
    );
    operator
        .order(json!({ "write": { "to": { "destination": "mill" }, "text": "Mind the wheel." } }));
    venue.text(bo.number, "rest");
    venue.awaits(&bo, "You rest");
    let broadcast = json!({ "id": token(), "deed": { "write": { "to": "everyone", "text": "We shut at six." } } });
    operator.ok("/orders", broadcast.clone());
    operator.ok("/orders", broadcast);
    operator.order(json!({ "set_health": { "player": 1, "health": 15 } }));
    let counts = || {
        [(&ada, "wheel"), (&bo, "wheel"), (&ada, "at six"), (&bo, "at six")]
            .map(|(who, words)| venue.received(who, words).len())
    };
    assert_eq!(counts(), [0, 1, 1, 0]);
    venue.text(bo.number, "update");
    venue.awaits(&bo, "We shut at six.");

    let mut tuning = operator.get("/tuning");
    tuning["delays"]["quiet"] = "soon".into();
    assert!(
        operator
            .post("/orders", json!({ "id": token(), "deed": { "tune": tuning } }))
            .refusal()
            .starts_with("422 delays.quiet")
    );
    tuning["delays"]["quiet"] = "2h".into();
    operator.order(json!({ "tune": tuning }));
    assert_eq!(operator.get("/tuning"), tuning);

    operator.ok("/characters", json!({ "id": token(), "registration": { "nickname": "Mayor", "description": "in a chain" } }));
    operator.order(json!({ "play": { "player": 3, "text": "say Order!" } }));
    venue.awaits(&ada, "Mayor says \"Order!\"");
    assert_eq!(
        operator
            .post(
                "/orders",
                json!({ "id": token(), "deed": { "play": { "player": 1, "text": "drop" } } })
            )
            .status,
        409
    );
    assert_eq!(operator.get("/players?search=may")["players"][0]["id"], 3);
    assert!(
        operator
            .post("/player/number", json!({ "player": 1, "number": bo.number }))
            .refusal()
            .starts_with("422 number")
    );
    operator.ok("/player/number", json!({ "player": 1, "number": "07400 123459" }));
    assert_eq!(operator.get("/player?player=1")["number_ends"], "459");
    assert_eq!(venue.admin.ok("/player/number/reveal", json!({ "player": 1 })), "+447400123459");

    // Each step sends as many texts as it said that it would.
    operator.order(json!("pause"));
    operator.order(json!("resume"));
    for (step, deed) in
        [("close", json!("close")), ("open", json!({ "open": {} })), ("end", json!("end"))]
    {
        let sent = || {
            operator.get("/statistics")["days"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it["texts_out"].as_u64().unwrap())
                .sum::<u64>()
        };
        let before = sent();
        let reach = operator.ok("/orders/try", json!({ "deed": deed }));
        let foretold: u64 =
            ["to_phones", "to_pages", "stopped"].iter().map(|it| reach[it].as_u64().unwrap()).sum();
        operator.order(deed);
        until(step, || (sent() == before + foretold).then_some(()));
        assert_eq!(foretold, 3);
    }
    assert!(operator.page("/report").text.contains("<b>2</b>signed up"));
    drop(venue);
    assert_replay_agrees(&database.open().await.unwrap()).await;
}

async fn hostile_words_stay_text_and_exports_hide_who_is_who(database: Database) {
    let venue = Venue::open(&database, "");
    let mut hostile = form(&token(), "=<b>{you}\0", NUMBERS[0]);
    hostile["entry"]["registration"]["description"] = "@<script>x</script>\0{>help}".into();
    let ada = venue.join_with(hostile, NUMBERS[0]);
    let mut shy = form(&token(), "Shy Violet", NUMBERS[1]);
    shy["entry"]["registration"]["consent"]["research"] = false.into();
    let bo = venue.join_with(shy, NUMBERS[1]);
    for text in
        ["say <i>{player}</i>\0 shy violet", "=SUM(1)\0", "help \0+1", "say ring 07400 123451"]
    {
        venue.text(ada.number, text);
    }
    venue.awaits(&bo, "=<b>{you} says \"<i>{player}</i> shy violet\"");
    venue.text(bo.number, "say in confidence");
    // Exports show each text's status, so two are alike only once the last has been delivered.
    venue.awaits_as(&ada, "in confidence", "delivered");
    let card = venue.operator.page("/cards?player=1").text;
    assert!(
        card.contains("@&lt;script&gt;x&lt;/script&gt;{&gt;help}") && !card.contains("<b>"),
        "{card}"
    );

    let export = |query: &str| {
        ["players", "events", "texts"]
            .map(|it| venue.admin.page(&format!("/api/v1/export/{it}.csv{query}")).text)
            .concat()
    };
    let veiled = export("");
    let whole = export("?identified=true");
    for secret in ["123451", "Violet", "confidence", "<script>"] {
        assert!(
            !veiled.to_lowercase().contains(&secret.to_lowercase()) && whole.contains(secret),
            "{secret}"
        );
    }
    assert!(veiled.contains("say [...]") && veiled == export(""), "{veiled}");
    let rows =
        csv::ReaderBuilder::new().flexible(true).from_reader(whole.as_bytes()).into_records();
    assert!(rows.flatten().all(|row| {
        row.iter().all(|cell| !cell.starts_with(['=', '+', '-', '@']) && !cell.contains('\0'))
    }));
    let seen = [
        venue.operator.get("/today"),
        venue.operator.get("/player?player=2"),
        venue.admin.get("/audit"),
    ];
    assert!(!format!("{seen:?}{}", log_of(&database)).contains("12345"));
    assert!(!log_of(&database).contains("ERROR"));
}

#[test]
fn nothing_more_is_forecast_after_an_early_ending() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "");
    venue.join("Ada", "+447400123451");
    let to_come = || {
        let bill = &venue.admin.get("/traffic")["bill"];
        bill["forecast"].as_u64().unwrap() - bill["spent"].as_u64().unwrap()
    };
    until("a forecast", || (to_come() > 0).then_some(()));
    venue.operator.order(json!("end"));
    assert_eq!(to_come(), 0);
}

#[test]
fn a_pseudonymous_export_gives_nobody_away() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "");
    let visitors = Vec::from_iter(
        ["Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]
            .iter()
            .enumerate()
            .map(|(nth, name)| venue.join(name, format!("+44740012345{nth}").leak())),
    );
    let ada = &visitors[0];
    let bo = &visitors[1];
    venue.text(ada.number, "say Bo, this is Marguerite Green");
    venue.awaits(bo, "Marguerite");
    venue
        .operator
        .order(json!({ "write": { "to": "everyone", "text": "Happy birthday to the mill" } }));
    venue.awaits(bo, "birthday");
    venue.operator.order(json!("end"));
    venue.text(ada.number, "the green is where you can find me");
    until("the feedback", || venue.needs("feedback").pop());

    let export = |table: &str, query: &str| {
        venue.admin.page(&format!("/api/v1/export/{table}.csv{query}")).text
    };
    let veiled = export("texts", "");
    let whole = export("texts", "?identified=true");
    for secret in ["Marguerite", "Green", "birthday", "can find me"] {
        assert!(whole.contains(secret) && !veiled.contains(secret), "{secret} in {veiled}");
    }
    assert!(veiled.contains("say [...] p"), "{veiled}");
    // Neither the order of the rows nor their times tell who joined first.
    for (table, player, time) in [("players", 0, 5), ("texts", 0, 2), ("events", 3, 1)] {
        let text = export(table, "");
        let rows =
            Vec::from_iter(csv::Reader::from_reader(text.as_bytes()).into_records().flatten());
        let rows = Vec::from_iter(rows.iter().filter(|it| table != "texts" || &it[1] == "out"));
        assert!(
            rows.len() >= 8 && rows.iter().all(|it| it[time].len() == "2027-03-01".len()),
            "{text}"
        );
        let hour = |row: &csv::StringRecord| {
            if table == "players" { String::new() } else { row[time + 1].to_owned() }
        };
        assert!(
            rows.chunk_by(|a, b| hour(a) == hour(b))
                .all(|it| it.is_sorted_by_key(|it| &it[player])),
            "{text}"
        );
    }
}

#[test]
fn a_closing_time_that_has_passed_is_refused() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, &crate::venue::in_the_afternoon());
    let close_at = |time| {
        venue
            .operator
            .post("/orders", json!({ "id": token(), "deed": { "open": { "until": time } } }))
    };
    assert!(close_at("11:00").refusal().starts_with("422 until 11:00 has passed"));
    assert_eq!(close_at("17:00").status, 200);
}
