//! Invitations, passwords and links.

use serde_json::json;

use crate::database::{Database, strings};
use crate::process::{PASSWORD, Server};

on_both_databases!(an_account_is_invited_reset_and_disabled);

async fn an_account_is_invited_reset_and_disabled(database: Database) {
    let mut server = Server::with(&database, "");
    let admin = server.first_admin();
    let command = |args: &[&str]| {
        String::from_utf8(database.command("accounts").args(args).output().unwrap().stdout).unwrap()
    };
    let link = command(&["invite", "Olive", "--role", "operator"]);
    let accept = |password: &str| {
        let token = link.trim().split_once('#').unwrap().1;
        server.browser().post(
            "/invitation/accept",
            json!({ "token": token, "name": "Olive", "password": password }),
        )
    };
    assert!(accept("short").refusal().starts_with("422 password A password has from 10"));
    let cookie = accept(PASSWORD).headers["set-cookie"].to_str().unwrap().to_owned();
    assert!(cookie.contains("HttpOnly") && cookie.contains("SameSite"), "{cookie}");
    assert_eq!(accept(PASSWORD).status, 404);

    let olive = server.browser();
    let sign_in =
        || olive.post("/session", json!({ "name": " OLIVE", "password": PASSWORD })).status;
    let is_in = || olive.page("/api/v1/today").status == 200;
    assert_eq!((sign_in(), is_in()), (200, true));
    assert!(command(&["disable", "olive"]).contains("disabled  Olive"));
    assert_eq!((is_in(), sign_in()), (false, 422));
    admin.ok("/accounts/disable", json!({ "account": 2, "disabled": false }));
    assert_eq!((sign_in(), is_in()), (200, true));
    admin.ok("/accounts/reset", json!({ "account": 2 }));
    assert_eq!((is_in(), sign_in()), (false, 422));
    assert!(
        admin
            .post("/accounts/disable", json!({ "account": 1, "disabled": true }))
            .refusal()
            .contains("only admin")
    );
    assert!(
        admin
            .post("/accounts", json!({ "name": "root", "role": "kiosk" }))
            .refusal()
            .starts_with("422 name")
    );

    let log = admin.get("/audit").to_string();
    assert!(
        ["invited Olive as operator", "disabled Olive", "reset Olive"]
            .iter()
            .all(|it| log.contains(it)),
        "{log}"
    );
    let store = database.open().await.unwrap();
    assert!(
        strings(&store, "SELECT password FROM accounts WHERE id = 1").await[0]
            .starts_with("$argon2id$")
    );

    // A kiosk keeps nothing of the admin who set it up, and its link can be withdrawn.
    let link = admin.ok("/accounts", json!({ "name": "Foyer", "role": "kiosk" }))["url"]
        .as_str()
        .unwrap()
        .replace(&server.url, "");
    assert_eq!(admin.page(&link).headers["location"], "/join");
    assert_eq!(admin.page("/api/v1/accounts").status, 403);
    command(&["disable", "Foyer"]);
    assert_eq!((admin.get("/session"), admin.page(&link).status), (json!([]), 404));
}

#[test]
fn guessing_is_slowed_alike_for_names_that_exist_and_names_that_do_not() {
    let database = Database::sqlite();
    let mut server = Server::with(&database, "");
    server.first_admin();
    let guesses = |name| {
        Vec::from_iter((0..6).map(|_| {
            server.browser().post("/session", json!({ "name": name, "password": "guess" })).status
        }))
    };
    assert_eq!([guesses("Root"), guesses("Nobody\0")], [[422, 422, 422, 422, 422, 429]; 2]);
}
