//! Texts that Twilio had for us while nobody answered.

use super::ADA;
use super::rig::{FROM, Rig, settings, text};
use crate::database::Database;
use crate::venue::Venue;

on_both_databases!(texts_from_an_outage_are_played_once_each_and_in_order);

async fn texts_from_an_outage_are_played_once_each_and_in_order(database: Database) {
    let rig = Rig::new(&database);
    let ada = rig.join();
    rig.text("SM0", ADA, "say 0");
    let Rig { venue, account, mock, .. } = rig;
    drop(venue);
    let list =
        |nth: u32, words: &str| account.lock().unwrap().list(&format!("SM{nth}"), ADA, FROM, words);
    (0..5).for_each(|nth| list(nth, &format!("say {nth}")));

    let venue = Venue::reopen(&database, &settings(&mock));
    // A new text comes at once, and so does a late retry of an old one.
    assert!(
        text(&venue.server.url, "SM5", ADA, "say 5")
            && text(&venue.server.url, "SM4", ADA, "say 4")
    );
    drop(venue);
    list(5, "say 5");
    list(6, "STOP");

    let venue = Venue::reopen(&database, &settings(&mock));
    crate::process::until("the STOP", || venue.has_stopped(&ada).then_some(()));
    let story = venue.operator.get("/player/texts?player=1");
    let texts = story.as_array().unwrap().iter().filter(|it| it["direction"] == "in");
    assert_eq!(
        Vec::from_iter(texts.map(|it| &it["text"])),
        ["say 0", "say 1", "say 2", "say 3", "say 4", "say 5"]
    );
}

#[test]
fn a_text_whose_webhook_never_came_is_found_while_the_server_runs() {
    let database = Database::sqlite();
    let rig = Rig::new(&database);
    let ada = rig.join();
    rig.account.lock().unwrap().list("SM1", ADA, FROM, "go mill");
    rig.venue.awaits(&ada, "You are at the mill");
}

#[test]
fn a_text_lost_on_the_way_is_played_before_the_next_that_gets_through() {
    let database = Database::sqlite();
    let rig = Rig::new(&database);
    rig.join();
    rig.account.lock().unwrap().list("SM1", ADA, FROM, "say first");
    std::thread::sleep(std::time::Duration::from_secs(2));
    rig.text("SM2", ADA, "say second");
    let typed = crate::process::until("both", || {
        let story = rig.venue.operator.get("/player/texts?player=1");
        let texts = story.as_array().unwrap().iter().filter(|it| it["direction"] == "in");
        Some(Vec::from_iter(texts.map(|it| it["text"].clone()))).filter(|it| it.len() == 2)
    });
    assert_eq!(typed, ["say first", "say second"]);
}

#[test]
fn a_stop_that_only_the_webhook_names_counts_though_the_list_had_it_first() {
    let database = Database::sqlite();
    let rig = Rig::new(&database);
    let ada = rig.join();
    rig.account.lock().unwrap().list("SM1", ADA, FROM, "genug");
    std::thread::sleep(std::time::Duration::from_secs(2));
    let fields = [("Body", "genug"), ("From", ADA), ("MessageSid", "SM1"), ("OptOutType", "STOP")];
    assert!(super::rig::post(&rig.venue.server.url, "/sms/twilio", &fields));
    assert!(rig.venue.has_stopped(&ada));
}
