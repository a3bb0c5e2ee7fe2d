//! Against a local server that keeps Twilio's documented contract.

use std::sync::{Arc, Mutex};

use serde_json::json;

use super::rig::{
    PUBLIC_URL, Rig, TOKEN, accepted, join, post, refusal, report, settings, text, twilio,
};
use super::{ADA, BO};
use crate::database::Database;
use crate::process::{Server, log_of, token, until};
use crate::venue::{Venue, form};

#[test]
fn the_signature_vectors_are_taken_and_nothing_else_is() {
    let database = Database::sqlite();
    let rig = Rig::new(&database);
    let body = "To=%2B15005550100&From=%2B15005550123&Body=Vote+Zo%C3%AB+%F0%9F%90%BA+&FromCity=&MessageSid=SM01";
    let status = |more: &str, headers: &[(&str, &str)]| {
        rig.venue
            .server
            .browser()
            .request(
                "POST",
                "/sms/twilio?town=a%20b",
                headers,
                Some(format!("{body}{more}").as_bytes()),
            )
            .status
    };
    let signed = |signature| ("x-twilio-signature", signature);
    let sha256 = ("x-twilio-webhooks-signature-settings", "key=SK1,algorithm=HMAC_SHA256");
    assert_eq!(status("", &[signed("aSd6QgJzg1G1mz1nsKVi0sMzJQU=")]), 200);
    assert_eq!(status("", &[signed("dhFzOE1MAyi723ZQWUM3PtnKh4I=")]), 200);
    assert_eq!(status("&X=b&X=a&X=b", &[signed("G6kI5U7p4y3F+geWVkgP+53QzyI=")]), 200);
    assert_eq!(status("", &[signed("jXumY6xcBJs0lEf/61E/N4mFB/RPUtO5BW13V0avJEM="), sha256]), 200);
    assert_eq!(status("&X=a", &[signed("aSd6QgJzg1G1mz1nsKVi0sMzJQU=")]), 403);
    assert_eq!(status("", &[signed("")]), 403);
    assert_eq!(status("", &[]), 403);
    assert_eq!(rig.venue.server.metric("webhooks_refused_total"), Some(3));
    rig.venue.awaits_trouble("signature");
}

#[test]
fn a_stranger_is_answered_once() {
    let database = Database::sqlite();
    let rig = Rig::new(&database);
    ["a", "b", "c"].iter().for_each(|id| rig.text(id, BO, "hello"));
    until("the reply", || rig.sent("sign up at the desk").pop());
    assert_eq!(rig.venue.notes().len(), 1);
}

on_both_databases!(
    stop_silences_until_start,
    reports_settle_a_text_and_never_move_it_back,
    a_passing_failure_that_is_reported_later_is_retried
);

async fn stop_silences_until_start(database: Database) {
    let rig = Rig::new(&database);
    let ada = rig.join();
    let venue = &rig.venue;
    rig.text("a", ADA, "say stop that");
    rig.write(&ada, "one", &[]);
    venue.awaits_as(&ada, "one", "sent");
    // This one is queued behind a busy gateway when STOP comes.
    rig.write(&ada, "second", &vec![refusal(429, 20429); 1_000]);
    until("a try", || rig.sent("second").pop());
    rig.text("b", ADA, " Stop\n");
    assert_eq!(venue.awaits_as(&ada, "second", "expired")["reason"], "they have texted STOP");
    rig.answers.lock().unwrap().clear();
    rig.text("c", ADA, "start");
    rig.text("b", ADA, " Stop\n");
    rig.write(&ada, "third", &[]);
    venue.awaits_as(&ada, "third", "sent");
    rig.write(&ada, "fourth", &[refusal(400, 21610)]);
    rig.write(&ada, "fifth", &[]);
    venue.awaits_as(&ada, "fifth", "expired");
    assert!(rig.sent("fifth").is_empty());
    assert_eq!(venue.operator.get("/player?player=1")["has_stopped"], true);
    venue.operator.ok("/player/number", json!({ "player": 1, "number": BO }));
    rig.write(&ada, "sixth", &[]);
    venue.awaits_as(&ada, "sixth", "sent");
}

async fn reports_settle_a_text_and_never_move_it_back(database: Database) {
    let rig = Rig::new(&database);
    let ada = rig.join();
    let venue = &rig.venue;
    let url = &rig.venue.server.url;
    let welcome = rig.sent("Welcome").remove(0);
    assert_eq!([&*welcome["To"], &welcome["From"]], [ADA, "+15005550100"]);
    assert!(["delivered", "sent", "queued"].iter().all(|status| report(url, &welcome, status, "")));
    assert_eq!(venue.awaits(&ada, "Welcome")["delivery"], "delivered");

    rig.write(&ada, "in doubt", &[(500, String::new())]);
    assert!(report(url, &until("a try", || rig.sent("in doubt").pop()), "sent", ""));
    rig.write(&ada, "never reported", &[(500, String::new())]);
    venue.awaits_as(&ada, "never reported", "sent");
    rig.write(&ada, "hopeless", &vec![(500, String::new()); 2]);
    assert_eq!(
        venue.awaits_as(&ada, "hopeless", "sent")["reason"],
        "the gateway never confirmed it"
    );
    rig.write(&ada, "landline", &[refusal(400, 21614)]);
    assert_eq!(
        venue.awaits_as(&ada, "landline", "failed")["reason"],
        "not a mobile number (Twilio 21614)"
    );
    assert_eq!(
        ["in doubt", "never reported", "hopeless", "landline"].map(|words| rig.sent(words).len()),
        [1, 2, 2, 1]
    );
    assert_eq!(venue.needs("failed_delivery").len(), 1);
    assert!(!log_of(&database).contains(&ADA[4..]));
}

async fn a_passing_failure_that_is_reported_later_is_retried(database: Database) {
    let rig = Rig::new(&database);
    let ada = rig.join();
    let venue = &rig.venue;
    let url = &rig.venue.server.url;
    let nth_try = |words, nth| until("a try", || rig.sent(words).into_iter().nth(nth));

    rig.write(&ada, "lucky", &[]);
    assert!(report(url, &nth_try("lucky", 0), "failed", "30001"));
    let second = nth_try("lucky", 1);
    venue.awaits_as(&ada, "lucky", "sent");
    // What is said late, or again, of the first try has no bearing on the second.
    assert!(report(url, &nth_try("lucky", 0), "failed", "30001"));
    assert!(report(url, &nth_try("lucky", 0), "undelivered", "30005"));
    assert_eq!(venue.awaits(&ada, "lucky")["delivery"], "sent");
    assert!(report(url, &second, "delivered", ""));
    assert_eq!(venue.awaits(&ada, "lucky")["delivery"], "delivered");
    assert!(venue.needs("failed_delivery").is_empty());

    let cases = [("crowded", "30001", 6), ("switched off", "30003", 2), ("blocked", "30007", 1)];
    for (words, code, tries) in cases {
        rig.write(&ada, words, &[]);
        assert!((0..tries).all(|nth| report(url, &nth_try(words, nth), "undelivered", code)));
        let reason = venue.awaits_as(&ada, words, "failed")["reason"].to_string();
        assert!(reason.contains(code), "{reason}");
    }
    assert_eq!(cases.map(|(words, ..)| rig.sent(words).len()), cases.map(|(.., tries)| tries));
    assert_eq!(rig.sent("lucky").len(), 2);
    assert_eq!(venue.needs("failed_delivery")[0]["count"], 3);
}

#[test]
fn a_retry_waits_its_time_and_outlives_the_server() {
    let database = Database::sqlite();
    let Rig { venue, sent, mock, .. } = Rig::new(&database);
    let ada = join(&venue, "Ada", ADA);
    venue.awaits_as(&ada, "Welcome", "sent");
    drop(venue);
    let tries = || {
        Vec::from_iter(
            sent.lock().unwrap().iter().filter(|it| it["Body"].contains("Welcome")).cloned(),
        )
    };

    let patient = Server::with(&database, &settings(&mock).replace("20ms", "1h"));
    assert!(report(&patient.url, &tries()[0], "undelivered", "30003"));
    std::thread::sleep(std::time::Duration::from_millis(500));
    assert_eq!((tries().len(), patient.metric("outbox")), (1, Some(1)));
    drop(patient);
    let _server = Server::with(&database, &settings(&mock));
    until("the retry", || (tries().len() == 2).then_some(()));
}

#[tokio::test]
async fn a_frozen_leader_wakes_and_sends_nothing_more() {
    let Some(database) = Database::postgres().await else { return };
    let line = Arc::new(Mutex::new(()));
    let parcels = Arc::<Mutex<Vec<_>>>::default();
    let shared = (line.clone(), parcels.clone());
    // While the test holds the line, the leader's first parcel gets no answer and the rest queue.
    let its_gateway = twilio(move |form| {
        if form["Body"].contains("parcel") {
            shared.1.lock().unwrap().push(form["Body"].clone());
            drop(shared.0.lock());
        }
        accepted()
    });
    let patient = settings(&its_gateway).replace("timeout = '2s'", "timeout = '30s'");
    let mut venue = Venue::open(&database, &patient);
    let ada = join(&venue, "Ada", ADA);
    venue.awaits_as(&ada, "Welcome", "sent");
    let sent = Arc::<Mutex<Vec<_>>>::default();
    let taken = sent.clone();
    let other_gateway = twilio(move |form| {
        taken.lock().unwrap().push(form["Body"].clone());
        accepted()
    });
    let other = Database { url: database.url.clone(), ..Database::sqlite() };
    let _follower = Server::with(&other, &settings(&other_gateway));

    let held = line.lock().unwrap();
    for text in ["parcel 1", "parcel 2", "parcel 3"] {
        venue.operator.order(json!({ "write": { "to": { "player": ada.player }, "text": text } }));
    }
    until("the first try", || parcels.lock().unwrap().first().cloned());
    venue.server.signal("STOP");
    drop(held);
    let has_sent = |words| sent.lock().unwrap().iter().filter(|it| it.contains(words)).count();
    until("the other to send the rest", || (has_sent("parcel 3") > 0).then_some(()));
    venue.server.signal("CONT");
    until("it to step down", || venue.server.metric("leader").filter(|&it| it == 0));
    assert!(venue.server.terminate().success());
    assert_eq!(parcels.lock().unwrap().len(), 1);
    assert_eq!(["parcel 2", "parcel 3"].map(has_sent), [1, 1]);
}

#[test]
fn bad_credentials_alert_staff_and_texts_wait() {
    let database = Database::sqlite();
    let rig = Rig::new(&database);
    let ada = rig.join();
    rig.write(&ada, "patient", &vec![refusal(401, 20003); 1_000]);
    until("the alert", || {
        rig.venue.troubles().contains("refuses the `account_sid` and `auth_token`").then_some(())
    });
    assert_eq!(rig.venue.operator.get("/today")["queued"], 1);
    rig.answers.lock().unwrap().clear();
    rig.venue.awaits_as(&ada, "patient", "sent");
    until("the alert to go", || (rig.venue.troubles() == "[]").then_some(()));
}

#[test]
fn a_carrier_that_will_not_take_the_number_alerts_staff() {
    let database = Database::sqlite();
    let rig = Rig::new(&database);
    rig.join();
    assert!(report(&rig.venue.server.url, &rig.sent("Welcome")[0], "undelivered", "30034"));
    assert!(rig.venue.troubles().contains("has not been verified or registered"));
}

#[test]
fn the_fewest_settings_make_a_real_run() {
    let database = Database::sqlite();
    let mock = twilio(|_| accepted());
    let fewest = format!(
        "public_url = '{PUBLIC_URL}'\nregion = 'GB'\ntime_zone = 'Europe/London'\n[gateway]\nkind = 'twilio'\n\
         account_sid = 'AC1'\nauth_token = '{TOKEN}'\nfrom = '+447700900000'\nbase_url = '{}'",
        mock.url
    );
    let venue = Venue::of(Server::with(&database, &fewest));
    venue.awaits_as(&join(&venue, "Ada", ADA), "Welcome", "sent");
}

#[test]
fn a_messaging_service_sends_and_its_own_opt_outs_are_honoured() {
    let database = Database::sqlite();
    let rig = Rig::with(&database, "messaging_service_sid = 'MG1'");
    let ada = rig.join();
    assert_eq!(rig.sent("Welcome")[0]["MessagingServiceSid"], "MG1");
    for (words, kind, stops) in [("ARRET", "STOP", true), ("REPRENDRE", "START", false)] {
        let fields = [("Body", words), ("From", ADA), ("MessageSid", words), ("OptOutType", kind)];
        assert!(post(&rig.venue.server.url, "/sms/twilio", &fields));
        assert_eq!(rig.venue.has_stopped(&ada), stops);
    }
}

#[test]
fn a_number_that_the_carrier_blocks_is_told_what_to_text_at_the_desk() {
    let database = Database::sqlite();
    let rig = Rig::new(&database);
    let key = token();
    let venue = &rig.venue;
    let visitor = rig.venue.server.browser();
    rig.answers.lock().unwrap().push_back(refusal(400, 21610));
    let progress = visitor.ok("/sign-ups", form(&key, "Ada", ADA));
    assert!(text(&venue.server.url, "a", ADA, progress["unproved"]["code"].as_str().unwrap()));
    let progress = || visitor.ok("/sign-ups/progress", json!({ "key": key }));
    assert_eq!(until("the news", || progress().get("stopped").cloned())["to"], "+15005550100");
    let id = venue.needs("sign_up")[0]["sign_up"].as_str().unwrap().to_owned();
    assert_eq!(venue.operator.get(&format!("/sign-ups?id={id}"))["has_stopped"], true);
    rig.text("b", ADA, "START");
    assert_eq!(progress(), "proved");
}
