//! The calendar can change, from the console, the file or the studio.

use serde_json::{Value, json};

use super::{dated, in_the_afternoon};
use crate::database::{Database, assert_replay_agrees, execute};
use crate::process::{Reply, Server, token, until};
use crate::venue::{Venue, form};

on_both_databases!(days_to_come_can_change_during_play);

fn edit(venue: &Venue, edit: Value) -> Reply {
    let preview = venue.operator.post("/calendar/preview", json!({ "edit": edit }));
    if preview.status != 200 {
        return preview;
    }
    let done = venue
        .operator
        .post("/calendar", json!({ "edit": edit, "revision": preview.json()["revision"] }));
    assert_eq!(
        dates_in(&preview.json()["after"]),
        dates(venue),
        "the preview must be what comes about"
    );
    done
}

fn dates_in(days: &Value) -> Vec<i64> {
    days.as_array().unwrap().iter().map(|it| it["day"].as_i64().unwrap()).collect()
}

fn dates(venue: &Venue) -> Vec<i64> {
    dates_in(&venue.operator.get("/calendar")["days"])
}

fn pattern(venue: &Venue, key: &str, value: impl Into<Value>) -> Value {
    let mut pattern = venue.operator.get("/calendar")["pattern"].clone();
    pattern[key] = value.into();
    json!({ "pattern": pattern })
}

fn is_open(venue: &Venue) -> bool {
    venue.operator.get("/today")["glance"]["phase"].get("open").is_some()
}

fn reopen(database: &Database, settings: &str) -> Venue {
    let server = Server::again(database, &in_the_afternoon(settings));
    Venue { admin: server.sign_in("Root"), operator: server.sign_in("Olive"), server }
}

async fn days_to_come_can_change_during_play(database: Database) {
    let venue = dated(&database, "");
    let ada = venue.join("Ada", "+447400123451");
    let today = dates(&venue)[0];
    let from_today = || Vec::from_iter(dates(&venue).iter().map(|it| it - today));
    edit(&venue, json!({ "days_and_end": { "dark": { "day": today + 1 } } }));
    assert_eq!(from_today(), [0, 2, 3, 4]);
    edit(&venue, json!({ "days": { "dark": { "day": today + 3 } } }));
    assert_eq!(from_today(), [0, 2, 4]);
    edit(&venue, json!({ "days": { "usual": { "day": today + 3 } } }));
    assert_eq!(from_today(), [0, 2, 3, 4]);
    edit(&venue, json!({ "days": { "dark": { "day": today + 3 } } }));
    edit(&venue, pattern(&venue, "days", 5));
    assert_eq!(from_today(), [0, 2, 4, 5, 6]);
    edit(
        &venue,
        json!({ "days": { "hours": { "day": today + 2, "opens": "10:00", "closes": "12:00" } } }),
    );
    let short = venue.operator.get("/calendar")["days"][1]["sessions"][0].clone();
    assert_eq!(short["closes"].as_i64().unwrap() - short["opens"].as_i64().unwrap(), 7_200_000);
    assert!(
        edit(&venue, pattern(&venue, "first_day", today + 7))
            .refusal()
            .contains("its first day cannot move")
    );
    assert!(
        edit(&venue, json!({ "days": { "dark": { "day": today - 1 } } }))
            .refusal()
            .contains("past")
    );
    let stale = json!({ "edit": "as_set", "revision": 0 });
    assert_eq!(venue.operator.post("/calendar", stale).status, 409);

    edit(&venue, json!({ "days": { "close_until": { "day": today + 4, "time": "09:00" } } }));
    assert!(!is_open(&venue) && from_today() == [0, 4, 5, 6]);
    venue.text(ada.number, "go mill");
    venue.awaits(&ada, "09:00");
    venue.operator.order(json!({ "open": {} }));
    edit(
        &venue,
        json!({ "days": { "hours": { "day": today + 5, "opens": "10:00", "closes": "12:00" } } }),
    );
    assert!(is_open(&venue), "staff have opened it by hand");
    edit(&venue, json!({ "days": "reopen" }));
    assert_eq!(from_today(), [0, 2, 4, 5, 6]);
    until("it to open", || is_open(&venue).then_some(()));
    venue.text(ada.number, "go mill");
    venue.awaits(&ada, "You are at the mill");
    drop(venue);
    assert_replay_agrees(&database.open().await.unwrap()).await;
}

#[test]
fn the_opening_moves_and_those_who_have_signed_up_stay() {
    let database = Database::sqlite();
    let venue = dated(&database, "");
    let today = dates(&venue)[0];
    assert!(is_open(&venue));
    edit(&venue, pattern(&venue, "first_day", today + 7));
    assert!(!is_open(&venue));
    let form = form(&token(), "Ada", "+447400123451");
    let progress = venue.operator.ok("/sign-ups", form.clone());
    venue.text("+447400123451", progress["unproved"]["code"].as_str().unwrap());
    let approval = json!({ "id": venue.needs("sign_up")[0]["sign_up"], "registration": form["entry"]["registration"] });
    venue.operator.ok("/sign-ups/approve", approval);

    edit(&venue, pattern(&venue, "first_day", today + 14));
    assert_eq!(dates(&venue)[0], today + 14);
    edit(&venue, pattern(&venue, "first_day", today));
    until("her welcome", || {
        venue.operator.get("/player/texts?player=1").to_string().contains("Welcome").then_some(())
    });
}

#[tokio::test]
async fn a_key_in_the_file_is_applied_or_refused_with_the_reason() {
    let database = Database::sqlite();
    dated(&database, "").join("Ada", "+447400123451");
    let venue = reopen(&database, "calendar.days = 6");
    assert_eq!((dates(&venue).len(), venue.troubles()), (6, "[]".into()));
    assert!(
        edit(&venue, pattern(&venue, "days", 7)).refusal().contains("`calendar.days` is locked")
    );
    drop(venue);
    for (key, why) in [
        ("calendar.first_day = 2099-01-01", "first day cannot move"),
        ("seed = 5", "`seed` cannot change"),
    ] {
        let venue = reopen(&database, key);
        assert!(venue.troubles().contains(why) && dates(&venue).len() == 6, "{}", venue.troubles());
    }

    // An earlier version kept no basis, and ignored such a key.
    execute(&database.open().await.unwrap(), "DELETE FROM facts WHERE name = 'calendar_basis'")
        .await;
    let venue = reopen(&database, "calendar.days = 2");
    assert!(venue.troubles().contains("earlier version") && dates(&venue).len() == 6);
    edit(&venue, json!("as_set"));
    assert_eq!((dates(&venue).len(), venue.troubles()), (2, "[]".into()));
}

#[test]
fn dates_that_the_studio_publishes_count() {
    let database = Database::sqlite();
    let venue = dated(&database, "");
    venue.join("Ada", "+447400123451");
    let publish = |field: &str, value: Value| {
        let draft = venue.admin.get("/draft?since=0");
        let mut it = draft["items"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["key"] == "schedule.quick")
            .unwrap()
            .clone();
        it["item"]["value"][field] = value;
        let edits = json!([{ "key": it["key"], "item": it["item"], "base": it["revision"] }]);
        let revision =
            venue.admin.ok("/draft", json!({ "writer": token(), "edits": edits }))[0]["revision"]
                .clone();
        (
            venue.admin.get("/draft/impact"),
            venue.admin.post("/releases", json!({ "id": token(), "revision": revision })),
        )
    };
    let (impact, published) = publish("days", 9.into());
    assert!(
        impact["schedule"].to_string().contains("open on 9 days") && published.status == 200,
        "{impact}"
    );
    until("the calendar to follow", || (dates(&venue).len() == 9).then_some(()));
    let (impact, published) = publish("first_day", "2099-01-01".into());
    assert!(impact["objection"].to_string().contains("cannot move") && published.status == 409);
}
