//! Who is texting, and how to stop them.

use serde_json::json;

use crate::database::Database;
use crate::process::{token, until};
use crate::venue::Venue;

on_both_databases!(a_doubtful_opt_out_gets_one_question);

const ADA: &str = "+447400123451";

#[test]
fn an_opt_out_in_anyones_words_stops_texts_and_play_does_not() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "");
    let ada = venue.join("Ada", ADA);
    for (text, stops) in [
        ("say stop", false),
        ("go to the bus stop", false),
        ("Stop.\n\nSent from my Pixel", true),
        ("please stop sending me texts", true),
        ("take me off your list", true),
        ("Stopp", true),
    ] {
        venue.text(ADA, text);
        assert_eq!(venue.has_stopped(&ada), stops, "{text}");
        venue.text(ADA, "start");
    }
}

async fn a_doubtful_opt_out_gets_one_question(database: Database) {
    let venue = Venue::open(&database, "");
    let ada = venue.join("Ada", ADA);
    let bo = venue.join("Bo", "+447400123452");
    let questions =
        || venue.notes().iter().filter(|it| it.contains("want these texts to stop")).count();
    for text in ["sorry, wrong number", "who's this?"] {
        venue.text(ADA, text);
    }
    until("the question", || (questions() > 0).then_some(()));
    assert_eq!((questions(), venue.has_stopped(&ada)), (1, false));
    assert_eq!(venue.needs("may_want_out").len(), 1);
    venue.text(ADA, "Yes!");
    assert!(venue.has_stopped(&ada));

    for text in ["leave me alone", "no", "yes", "go mill"] {
        venue.text(bo.number, text);
    }
    venue.awaits_as(&bo, "the mill", "delivered");
    assert!(venue.received(&ada, "COMMANDS").is_empty());
}

#[test]
fn the_form_the_first_text_and_the_card_say_who_is_texting_and_how_to_stop() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "organiser = 'Harbour Arts'");
    venue.join("Ada", ADA);
    let first = until("the first text", || venue.notes().pop());
    let form = venue.server.browser().get("/desk")["texts_from"].to_string();
    let card = venue.operator.page("/cards?player=1").text;
    for words in [&first, &form, &card] {
        assert!(
            ["Quickstep", "Harbour Arts", "Text STOP"].iter().all(|it| words.contains(it)),
            "{words}"
        );
    }
    assert_eq!(figurines_core::sms::segments(&first), 1, "{first}");
}

#[test]
fn someone_who_reads_on_the_web_is_answered_where_they_asked_for_help() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "");
    let ada = venue.join("Ada", ADA);
    venue.signed_in(&ada).ok("/play/deeds", json!({ "id": token(), "wish": { "channel": "web" } }));
    for (text, reply, status) in [
        ("help I am lost", "Staff will see", "delivered"),
        ("report", "report", "delivered"),
        ("go mill", "You are at the mill", "shown"),
    ] {
        venue.text(ADA, text);
        venue.awaits_as(&ada, reply, status);
    }
    venue.write(&ada, "We are coming.");
    venue.awaits_as(&ada, "We are coming.", "delivered");
}

#[test]
fn a_minor_hears_no_adult_outside_their_supervised_group() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "sign_up.minors = true");
    let join = |name, number, age: &str| {
        let mut form = crate::venue::form(&token(), name, number);
        form["entry"]["registration"]["age"] = age.into();
        form["entry"]["guardian"] = if age == "minor" { "Pat Lee" } else { "" }.into();
        venue.join_with(form, number)
    };
    let ada = join("Ada", ADA, "adult");
    let kit = join("Kit", "+447400123452", "minor");
    venue.text(ADA, "say apples");
    venue.text(ADA, "go mill");
    venue.awaits(&ada, "You are at the mill");
    for (player, name) in [(1, "Year 9"), (2, " year 9")] {
        venue.operator.order(json!({ "group": { "player": player, "name": name } }));
    }
    venue.operator.order(json!({ "move": { "player": 1, "to": "green" } }));
    venue.text(ADA, "say pears");
    venue.awaits(&kit, "pears");
    assert!(venue.received(&kit, "apples").is_empty());
}

#[test]
fn a_repeat_of_an_earlier_yes_answers_no_later_question() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "");
    let ada = venue.join("Ada", ADA);
    let yes = json!({ "id": token(), "number": ADA, "text": "yes" });
    venue.admin.ok("/simulator", yes.clone());
    venue.text(ADA, "leave me alone");
    venue.admin.ok("/simulator", yes);
    assert!(!venue.has_stopped(&ada));
}
