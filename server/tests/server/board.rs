//! The table and the spectator screen, as the server keeps them.

use serde_json::{Value, json};

use crate::database::Database;
use crate::process::{PASSWORD, Server, token, until};
use crate::venue::{Venue, form};

on_both_databases!(
    an_update_is_frozen_shared_and_outlives_the_server,
    the_screen_shows_only_what_is_fit_for_a_room
);

async fn an_update_is_frozen_shared_and_outlives_the_server(database: Database) {
    let venue = Venue::open(&database, "");
    let _ = [("Ada", "+447400123451"), ("Bo", "+447400123452"), ("Cy", "+447400123453")]
        .map(|(name, number)| venue.join(name, number));
    venue.operator.ok("/board/spotlight", json!({ "on": { "newcomer": 3 } }));
    let start = json!({ "command": { "start": {} } });
    venue.operator.ok("/board/commands", start.clone());
    venue.operator.order(json!({ "move": { "player": 1, "to": "mill" } }));
    venue.admin.ok("/board/commands", start.clone());
    venue.admin.ok(
        "/board/commands",
        json!({ "command": { "mark": { "update": 1, "player": 1, "done": true } } }),
    );
    let before = venue.operator.get("/board/control");
    assert_eq!(
        [&before["batch"]["total"], &before["batch"]["done"], &before["standing"]],
        [2, 1, 2]
    );
    assert_eq!(
        (&before["batch"]["moves"][0]["to"], &before["lit"][0]["figurine"]["name"]),
        (&json!("green"), &json!("Cy"))
    );
    drop(venue);

    let server = Server::with(&database, "");
    let operator = server.browser();
    operator.ok("/session", json!({ "name": "Olive", "password": PASSWORD }));
    assert_eq!(operator.get("/board/control"), before);
    operator.ok("/board/commands", json!({ "command": { "finish": { "update": 1 } } }));
    assert_eq!(operator.get("/board/control")["waiting"], 2);
    let late = json!({ "command": { "mark_batch": { "update": 1, "batch": 0, "done": true } } });
    assert!(operator.post("/board/commands", late).refusal().contains("has been finished"));
    assert!(
        operator
            .post("/board/look", json!({ "look": { "batch_size": 0 } }))
            .refusal()
            .starts_with("422 batch_size")
    );
    assert!(operator.page("/plan.svg").text.contains("width=\"2000mm\""));
}

async fn the_screen_shows_only_what_is_fit_for_a_room(database: Database) {
    let venue = Venue::open(&database, "");
    let ada = venue.join("Ada", "+447400123451");
    let mut shy = form(&token(), "Violet May", "+447400123452");
    shy["entry"]["registration"]["consent"]["screen"] = false.into();
    let violet = venue.join_with(shy, "+447400123452");
    venue.text(violet.number, "say in confidence");
    let private = [
        "help I am sad",
        "report him",
        "say ring 07400 123451",
        "say a@example.org",
        "my flat is by the park",
        "find violet may",
        "say is this Violet May's hat",
        "block violet may",
    ];
    for text in ["say oh fuck", "say come to 12 Acacia Road", "say I live on Larch Avenue"]
        .into_iter()
        .chain(private)
        .chain(["say good morning"])
    {
        venue.text(ada.number, text);
    }
    let screen = venue.server.invite(&venue.admin, "Foyer", "spectator");
    let texts = || {
        Vec::from_iter(
            screen.get("/screen")["lines"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it[1]["text"].as_str().unwrap().to_lowercase()),
        )
        .join("\n")
    };
    let shown = until("the greeting", || Some(texts()).filter(|it| it.contains("good morning")));
    for word in [
        "violet",
        "confidence",
        "fuck",
        "acacia",
        "larch",
        "passed on",
        "understood",
        "sad",
        "report",
        "07400",
        "example",
        "flat",
        "staff",
    ] {
        assert!(!shown.contains(word), "{word}: {shown}");
    }
    assert_eq!(venue.operator.get("/today")["flagged_lines"], 3);
    let line = |words: &str| {
        let lines = venue.operator.get("/screen/lines")["lines"].take();
        lines
            .as_array()
            .unwrap()
            .iter()
            .find(|it: &&Value| it[1]["text"].as_str().unwrap().contains(words))
            .unwrap()[0]
            .clone()
    };
    venue.operator.ok("/screen/lines", json!({ "line": line("good morning"), "show": false }));
    assert!(!texts().contains("good morning"));
    venue.operator.ok("/screen/lines", json!({ "line": line("Acacia"), "show": true }));
    venue.operator.ok("/screen/approval", json!({ "everything": true }));
    assert_eq!(texts(), "say come to 12 acacia road");
    figurines::features::screen::forget_old_lines(&database.open().await.unwrap()).await.unwrap();
    venue.operator.order(json!({ "mute": { "player": 1, "muted": true } }));
    assert_eq!(texts(), "");
}
