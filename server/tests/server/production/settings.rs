//! Each setting has one home.

use serde_json::json;

use super::set;
use crate::database::Database;
use crate::process::{Server, outcome, until};
use crate::venue::Venue;

on_both_databases!(what_is_set_in_the_console_counts_at_once_and_is_kept);

const TWILIO: [(&str, &str); 6] = [
    ("gateway.kind", "twilio"),
    ("public_url", "https://town.example.org"),
    ("gateway.from", "+447700900000"),
    ("gateway.base_url", "http://127.0.0.1:9"),
    ("gateway.account_sid", "AC1"),
    ("gateway.auth_token", "a-secret-of-ours"),
];

async fn what_is_set_in_the_console_counts_at_once_and_is_kept(database: Database) {
    let venue = Venue::open(&database, "venue = 'The Corn Hall'");
    let ada = venue.join("Ada", "+447400123451");
    assert_eq!(
        set(&venue.admin, &[("organiser", "Harbour Arts"), ("play.keep_numbers_days", "7")]).status,
        200
    );
    let notice = venue.server.browser().page("/privacy").text;
    assert!(notice.contains("run by Harbour Arts") && notice.contains("7 days after"), "{notice}");
    venue.text(ada.number, "go mill");
    venue.awaits(&ada, "You are at the mill");

    let refusal = |key, to| set(&venue.admin, &[(key, to)]).refusal();
    assert!(refusal("venue", "Elsewhere").starts_with("422 venue It is set in figurines.toml"));
    assert!(refusal("bill.budget", "3,000").starts_with("422 bill.budget Write a number"));
    assert!(refusal("play.keep_numbers_days", "9999").starts_with("422 play.keep_numbers_days"));
    assert!(refusal("time_zone", "Asia/Kathmandu").contains("time zone cannot change"));
    let stale = json!({ "changes": { "organiser": { "from": "", "to": "Another" } } });
    assert!(
        venue.admin.post("/settings", stale).refusal().contains("changed this to “Harbour Arts”")
    );

    drop(venue);
    let settings = Venue::reopen(&database, "").admin.get("/settings");
    assert_eq!(settings["organiser"], json!({ "value": "Harbour Arts", "lock": null }));
    let settings = Venue::reopen(&database, "organiser = 'The File'").admin.get("/settings");
    assert_eq!(settings["organiser"], json!({ "value": "The File", "lock": "file" }));
}

#[test]
fn a_secret_is_never_given_back_or_sent_to_a_new_address() {
    let database = Database::sqlite();
    let mut server = Server::with(&database, "");
    let admin = server.first_admin();
    assert_eq!(set(&admin, &TWILIO).status, 200);
    for path in ["/settings", "/audit", "/set-up/checklist", "/set-up/test-text"] {
        assert!(!admin.get(path).to_string().contains("a-secret-of-ours"), "{path}");
    }
    assert_eq!(admin.get("/settings")["gateway.auth_token"]["value"], "(hidden)");
    let elsewhere = [("gateway.base_url", "http://127.0.0.1:10")];
    assert!(set(&admin, &elsewhere).refusal().starts_with("422 gateway.auth_token"));

    drop(server);
    let mut command = database.command("serve");
    command.args(["--listen", "127.0.0.1:0"]).env("FIGURINES_GATEWAY_AUTH_TOKEN", "another");
    let server = Server::spawn(&database, "", command);
    let admin = server.sign_in("Root");
    assert_eq!(admin.get("/settings")["gateway.auth_token"]["lock"], "environment");
    assert!(set(&admin, &elsewhere).refusal().starts_with("422 gateway.base_url"));
}

#[test]
fn an_edit_to_the_file_of_a_running_server_is_an_alert() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "");
    std::fs::write(database.folder.path().join("figurines.toml"), "venue = 'New'").unwrap();
    venue.awaits_trouble("figurines.toml has been edited");
}

#[test]
fn the_notice_can_be_reworded_and_goes_on_following_the_settings() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "");
    let usual = venue.admin.get("/notice")["paragraphs"][0]["template"].clone();
    let reword = |to| {
        venue.admin.post(
            "/notice",
            json!({ "language": "en", "paragraph": "privacy_who", "from": usual, "to": to }),
        )
    };
    assert!(reword("By {organizer}").refusal().contains("There is no {organizer}"));
    assert_eq!(reword("<b>We</b> are {organiser}.").status, 200);
    assert_eq!(reword("Something else").status, 409);
    set(&venue.admin, &[("organiser", "Harbour Arts")]);
    assert!(venue.admin.page("/privacy").text.contains("&lt;b&gt;We&lt;/b&gt; are Harbour Arts."));
}

#[test]
fn texts_that_come_during_restarts_are_all_taken_and_played_once() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "");
    let ada = venue.join("Ada", "+447400123451");
    let bo = venue.join("Bo", "+447400123452");
    std::thread::scope(|scope| {
        scope.spawn(|| {
            (0..5).for_each(|it| {
                assert_eq!(set(&venue.admin, &[("venue", &it.to_string())]).status, 200);
            });
        });
        (0..20).for_each(|it| venue.text(ada.number, &format!("say word{it}x")));
    });
    venue.awaits(&bo, "word19x");
    assert!((0..20).all(|it| venue.received(&bo, &format!("word{it}x")).len() == 1));
}

#[tokio::test]
async fn every_server_takes_up_a_change_and_none_follows_another_version() {
    let Some(database) = Database::postgres().await else { return };
    let other = Database { url: database.url.clone(), ..Database::sqlite() };
    let venue = Venue::open(&database, "");
    let second = Server::again(&other, "region = 'GB'\ngateway.kind = 'simulator'");
    set(&second.sign_in("Root"), &[("organiser", "Harbour Arts")]);
    until("the first to follow", || {
        venue.admin.page("/privacy").text.contains("Harbour Arts").then_some(())
    });

    drop(second);
    until("the lead", || venue.server.metric("leader").filter(|&it| it == 1));
    let second = Server::again(&other, "");
    let db = database.open().await.unwrap();
    crate::database::execute(&db, "UPDATE checkpoint SET program = '0.0.1'").await;
    until("it to stop", || {
        crate::process::post(&second.url, "/healthz", &json!({})).is_none().then_some(())
    });
    drop(second);
    let (is_serving, said) = outcome(other.command("serve").args(["--listen", "127.0.0.1:0"]));
    assert!(!is_serving && said.contains("led by Figurines 0.0.1"), "{said}");
}
