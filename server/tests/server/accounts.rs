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
    let db = database.open().await.unwrap();
    assert!(
        strings(&db, "SELECT password FROM accounts WHERE id = 1").await[0]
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

    // While it is off it serves nobody, and its link works again once it is on.
    let form = crate::venue::form(&crate::process::token(), "Ada", "");
    assert!(
        admin.post("/sign-ups", form.clone()).refusal().contains("kiosk has been switched off")
    );
    server.sign_in("Root").ok("/accounts/disable", json!({ "account": 3, "disabled": false }));
    assert_eq!((admin.page(&link).status, admin.post("/sign-ups", form).status), (303, 200));
}

#[test]
fn the_only_admin_changes_their_password_and_cannot_lock_themself_out() {
    let database = Database::sqlite();
    let mut server = Server::with(&database, "");
    let admin = server.first_admin();
    let elsewhere = server.sign_in("Root");
    assert!(
        admin.post("/accounts/reset", json!({ "account": 1 })).refusal().contains("only admin")
    );
    let change = |current, password| {
        admin.post("/session/password", json!({ "current": current, "password": password }))
    };
    assert!(change("a wrong guess", "four dry ponies").refusal().starts_with("422 current"));
    assert!(change(PASSWORD, "short").refusal().starts_with("422 password"));
    assert_eq!(change(PASSWORD, "four dry ponies").status, 200);
    assert_eq!([&admin, &elsewhere].map(|it| it.page("/api/v1/today").status), [200, 401]);
    let sign_in = |password| {
        elsewhere.post("/session", json!({ "name": "Root", "password": password })).status
    };
    assert_eq!([sign_in(PASSWORD), sign_in("four dry ponies")], [422, 200]);
}

#[test]
fn a_kiosk_signs_no_player_in() {
    let database = Database::sqlite();
    let venue = crate::venue::Venue::open(&database, "");
    let kiosk = venue.server.invite(&venue.admin, "Foyer", "kiosk");
    let ada = venue.join("Ada", "+447400123451");
    let card = venue.operator.page(&format!("/cards?player={}", ada.player)).text;
    kiosk.page(card[card.find("/play/enter/").unwrap()..].split('"').next().unwrap());
    assert_eq!(kiosk.page("/api/v1/play/now").status, 401);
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
