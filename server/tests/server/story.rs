//! What the town remembers: who may see it, and who may change it.

use serde_json::json;

use crate::database::{Database, TOWN, assert_replay_agrees, execute};
use crate::process::{Server, token, until};
use crate::venue::Venue;

on_both_databases!(operators_see_and_change_the_story, the_public_learns_only_what_is_told);

fn open(database: &Database) -> Venue {
    let town = database.folder.path().join("town.toml");
    let story = include_str!("story.toml").replace("format = 2", "");
    let toml = format!("format = 2\n{}{story}", std::fs::read_to_string(TOWN).unwrap());
    std::fs::write(&town, toml).unwrap();
    Venue::of(Server::staging(database, "region = 'GB'\ngateway.kind = 'simulator'", &town))
}

async fn operators_see_and_change_the_story(database: Database) {
    let venue = open(&database);
    let ada = venue.join("Ada", "+447400123451");
    let set = |level| {
        let deed = json!({ "set_quality": { "quality": "stones", "level": level } });
        venue.operator.post("/orders", json!({ "id": token(), "deed": deed }))
    };
    assert!(set(100).refusal().contains("0 to 99"));
    assert_eq!(set(50).status, 200);
    venue.awaits(&ada, "The dam is done.");
    assert_eq!(venue.operator.get("/story")["turning_points"], json!([["hush-dam", "held"]]));
    let audit = venue.admin.get("/audit").to_string();
    assert!(audit.contains("set the town's stones from 0 to 50") && !audit.contains("to 100"));

    let to = json!({ "destination": "green" });
    venue.operator.order(json!({ "write": { "to": to, "text": "Shoo.", "speaker": "miller" } }));
    venue.awaits(&ada, "Mrs Quern says \"Shoo.\"");
    venue.text(ada.number, "ask Mrs Quern about Tax");
    venue.awaits(&ada, "Not my line");
    let asked = json!([{ "character": "miller", "words": "tax", "times": 1 }]);
    assert_eq!(venue.admin.get("/unanswered"), asked);
    assert_eq!(venue.operator.get("/statistics")["misunderstood"], json!([]));
    drop(venue);
    assert_replay_agrees(&database.open().await.unwrap()).await;
}

async fn the_public_learns_only_what_is_told(database: Database) {
    let venue = open(&database);
    let ada = venue.join("Ada", "+447400123451");
    let bo = venue.join("Bo", "+447400123452");
    let [finder, other] = [&ada, &bo].map(|it| venue.signed_in(it));
    venue.awaits(&ada, "The pond.");
    venue.text(ada.number, "HUSHABY");
    venue.text(ada.number, "vote a");
    venue.awaits(&ada, "for the spade");
    venue.text(ada.number, "say fine morning");
    let screen = until("the speech", || {
        Some(venue.operator.get("/screen")).filter(|it| it.to_string().contains("fine morning"))
    });

    let bulletin = &screen["bulletin"];
    assert_eq!(bulletin["qualities"], json!([{ "label": "Stones in the dam", "value": "1" }]));
    assert_eq!(bulletin["vote"]["options"][0]["votes"], json!(null));
    let lines = screen["lines"].to_string().to_lowercase();
    assert!(!lines.contains("vote a") && !lines.contains("spade"), "{lines}");
    let own = finder.get("/play/now");
    assert_eq!(own["situation"]["qualities"], json!([{ "label": "Stones carried", "value": "1" }]));
    let pages = ["/", "/map.svg", "/api/v1/town", "/api/v1/phrases", "/api/v1/play/data.json"];
    let mut seen = Vec::from_iter(pages.map(|it| other.page(it).text));
    seen.extend([screen, own, other.get("/play/now")].map(|it| it.to_string()));
    assert_eq!(seen.iter().find(|it| it.to_lowercase().contains("hush")), None);

    venue.operator.order(json!("end"));
    venue.awaits(&ada, "A bill follows you home.");
    let bulletin = &venue.operator.get("/screen")["bulletin"];
    assert_eq!(bulletin["ending"], "Dry feet");
    assert_eq!(bulletin["vote"]["options"][0]["votes"], 1);
    let keepsake = finder.page("/play/keepsake").text;
    assert!(keepsake.contains("The dam held.") && keepsake.contains("You carried 1."));
}

#[tokio::test]
async fn a_draft_of_format_1_keeps_its_draw_and_its_conditions() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "");
    let items = [
        ("dilemma.lever", json!({ "id": "lever", "scopes": [{ "at": "mill" }] })),
        ("mission.fetch", json!({ "id": "fetch", "criterion": [{ "if": { "at": "mill" } }] })),
    ];
    let edits = items.map(
        |(key, value)| json!({ "key": key, "item": { "position": 9, "value": value }, "base": 0 }),
    );
    venue.admin.get("/draft?since=0");
    venue.admin.ok("/draft", json!({ "writer": token(), "edits": edits }));
    drop(venue);
    execute(&database.open().await.unwrap(), "UPDATE draft SET format = 1").await;

    let draft = Venue::reopen(&database, "").admin.get("/draft?since=0").to_string();
    assert!(
        draft.contains(r#""chance":"draw""#) && draft.contains(r#""if":"at(mill)""#),
        "{draft}"
    );
}
