//! A gateway that is slow, busy or at fault. Texts are neither lost nor doubled, and others go on.

use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::json;
use sqlx::Row;

use super::rig::{
    Account, FROM, Rig, accepted, join, refusal, report, settings, twilio, twilio_of,
};
use super::{ADA, BO};
use crate::database::Database;
use crate::process::until;
use crate::venue::{Venue, Visitor};

const ACCOUNT_FAULTS: [u32; 7] = [63038, 10001, 20403, 30002, 21659, 21660, 30022];

#[test]
fn a_send_that_times_out_is_repeated_only_if_the_gateway_never_had_it() {
    let account = Arc::<Mutex<Account>>::default();
    let tries = Arc::<Mutex<Vec<String>>>::default();
    let shared = (account.clone(), tries.clone());
    let mock = twilio_of(account, move |form| {
        let words = &form["Body"];
        let mut tries = shared.1.lock().unwrap();
        let is_first = !tries.contains(words);
        tries.push(words.clone());
        drop(tries);
        if !(words.contains("dropped") && is_first) {
            shared.0.lock().unwrap().list("SM1", FROM, &form["To"], words);
        }
        if words.contains("slow") || (words.contains("dropped") && is_first) {
            std::thread::sleep(Duration::from_secs(3));
        }
        accepted()
    });
    let database = Database::sqlite();
    let venue = Venue::open(&database, &settings(&mock));
    let ada = join(&venue, "Ada", ADA);
    let bo = join(&venue, "Bo", BO);
    let cases = [(&ada, "slow"), (&bo, "dropped")];
    cases.iter().for_each(|(visitor, words)| venue.write(visitor, words));
    let sent = cases.map(|(visitor, words)| {
        assert!(venue.awaits_as(visitor, words, "sent")["reason"].is_null());
        tries.lock().unwrap().iter().filter(|it| it.contains(words)).count()
    });
    assert_eq!(sent, [1, 2]);
}

#[test]
fn one_recipient_who_is_refused_holds_up_nobody_else() {
    let mock = twilio(|form| match form["Body"].contains("code") {
        true => refusal(400, 21606),
        false => accepted(),
    });
    let database = Database::sqlite();
    let venue = Venue::open(&database, &settings(&mock));
    let _ = join(&venue, "Ada", ADA);
    let bo = join(&venue, "Bo", BO);
    venue.server.browser().ok("/play/code", json!({ "number": ADA }));
    venue.awaits_trouble("21606");
    venue.write(&bo, "carry on");
    venue.awaits_as(&bo, "carry on", "sent");
    until("the code to be given up", || venue.server.metric("outbox").filter(|&it| it == 0));
}

#[test]
fn a_fault_of_the_account_holds_the_queue_and_alerts_staff() {
    let database = Database::sqlite();
    let rig = Rig::new(&database);
    let ada = rig.join();
    let venue = &rig.venue;
    for code in ACCOUNT_FAULTS {
        let words = format!("refused with {code}");
        rig.write(&ada, &words, &vec![refusal(400, code); 1_000]);
        venue.awaits_trouble(&format!("Twilio {code}"));
        rig.answers.lock().unwrap().clear();
        venue.awaits_as(&ada, &words, "sent");
    }
}

#[test]
fn a_fault_of_the_account_that_is_reported_later_loses_no_text() {
    let database = Database::sqlite();
    let Rig { venue, sent, mock, .. } = Rig::new(&database);
    let ada = join(&venue, "Ada", ADA);
    venue.awaits_as(&ada, "Welcome", "sent");
    drop(venue);
    let tries = |words| {
        Vec::from_iter(sent.lock().unwrap().iter().filter(|it| it["Body"].contains(words)).cloned())
    };

    let venue = Venue::reopen(&database, &settings(&mock).replace("20ms", "1h"));
    assert!(report(&venue.server.url, &tries("Welcome")[0], "failed", "30002"));
    venue.awaits_trouble("30002");
    venue.write(&ada, "behind it");
    std::thread::sleep(Duration::from_millis(700));
    assert_eq!(["Welcome", "behind it"].map(|it| tries(it).len()), [1, 0]);
    drop(venue);

    let venue = Venue::reopen(&database, &settings(&mock));
    venue.awaits_as(&ada, "behind it", "sent");
    assert_eq!(tries("Welcome").len(), 2);
    until("the alert to go", || (!venue.troubles().contains("30002")).then_some(()));
}

#[test]
fn one_text_that_always_fails_as_if_for_the_account_is_given_up() {
    let database = Database::sqlite();
    let rig = Rig::new(&database);
    let ada = rig.join();
    let bo = join(&rig.venue, "Bo", BO);
    let venue = &rig.venue;
    venue.write(&ada, "cursed");
    let mut tries = 0;
    while venue.awaits(&ada, "cursed")["delivery"] != "failed" {
        let sent = until("a try", || rig.sent("cursed").into_iter().nth(tries));
        assert!(tries < 10 && report(&venue.server.url, &sent, "undelivered", "30034"));
        tries += 1;
        let words = format!("meanwhile {tries}");
        venue.write(&bo, &words);
        venue.awaits_as(&bo, &words, "sent");
        until("the alert to go", || (!venue.troubles().contains("30034")).then_some(()));
    }
}

#[test]
fn a_code_that_is_not_known_alerts_staff_and_loses_no_text() {
    let database = Database::sqlite();
    let rig = Rig::new(&database);
    let ada = rig.join();
    rig.write(&ada, "patient", &vec![refusal(400, 39999); 3]);
    rig.venue.awaits_trouble("39999");
    rig.venue.awaits_as(&ada, "patient", "sent");
}

fn join_many(venue: &Venue, players: u8) -> Vec<Visitor> {
    Vec::from_iter((0..players).map(|nth| {
        let name = format!("K{}{}a", char::from(b'a' + nth / 8), char::from(b'l' + nth % 8));
        join(venue, &name, format!("+4474001234{nth:02}").leak())
    }))
}

#[test]
fn a_slow_gateway_is_given_a_text_for_everyone_at_once() {
    const PLAYERS: u32 = 48;
    let waiting = Arc::new(AtomicU32::new(0));
    let counted = waiting.clone();
    // It answers none of the broadcast until it has all of it.
    let mock = twilio(move |form| {
        if form["Body"].contains("to all") {
            counted.fetch_add(1, SeqCst);
            until("the rest", || (counted.load(SeqCst) >= PLAYERS).then_some(()));
        }
        accepted()
    });
    let database = Database::sqlite();
    let venue =
        Venue::open(&database, &settings(&mock).replace("timeout = '2s'", "timeout = '2m'"));
    join_many(&venue, PLAYERS as u8);
    venue.operator.order(json!({ "write": { "to": "everyone", "text": "to all" } }));
    until("all to be in flight", || (waiting.load(SeqCst) == PLAYERS).then_some(()));
}

/// The sender asks this twice a second, however long the queue is.
#[tokio::test]
async fn looking_for_retries_does_not_read_the_queue() {
    let database = Database::sqlite();
    let db = database.open().await.unwrap();
    let explain = sqlx::AssertSqlSafe(format!(
        "EXPLAIN QUERY PLAN {}",
        figurines::messaging::outbox::outgoing::REQUEUED
    ));
    let plan = sqlx::query(explain).bind(1).fetch_all(db.pool()).await.unwrap();
    let steps = Vec::from_iter(plan.iter().map(|it| it.get::<String, _>(3)));
    assert!(matches!(&steps[..], [only] if only.contains("INDEX requeued")), "{steps:?}");
}

#[test]
fn a_short_spell_of_429s_earns_no_long_pause() {
    let spell = Arc::<Mutex<Option<std::time::Instant>>>::default();
    let began = spell.clone();
    let mock = twilio(move |form| {
        let is_busy = form["Body"].contains("to all")
            && began.lock().unwrap().get_or_insert_with(std::time::Instant::now).elapsed()
                < Duration::from_millis(300);
        if is_busy { refusal(429, 20429) } else { accepted() }
    });
    let database = Database::sqlite();
    // A long pause would leave the texts stale.
    let venue = Venue::open(&database, &format!("{}\nstale_after = '20s'", settings(&mock)));
    let visitors = join_many(&venue, 32);
    venue.operator.order(json!({ "write": { "to": "everyone", "text": "to all" } }));
    for visitor in &visitors {
        venue.awaits_as(visitor, "to all", "sent");
    }
}
