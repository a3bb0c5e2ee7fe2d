//! A gateway that does all that it should not, and a server that is killed as it does.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::sync::{Arc, Mutex, RwLock};
use std::thread;
use std::time::Duration;

use figurines_core::dice::Dice;
use figurines_core::rules::Cause;

use super::rig::{self as twilio, Form, accepted, refusal};
use crate::database::{Database, assert_replay_agrees, events, strings};
use crate::process::{Server, until};
use crate::venue::Venue;

const PLAYERS: u32 = 40;
const TEXTS_EACH: u32 = 250;
const KILLS: u32 = 10;

struct Carrier {
    dice: Dice,
    /// The texts that have gone to each number, in order.
    taken: BTreeMap<String, Vec<i64>>,
    reports: Vec<(Form, &'static str)>,
    reported_delivered: BTreeSet<i64>,
}

fn id_of(form: &Form) -> i64 {
    form["StatusCallback"].split(['=', '_']).nth(1).unwrap().parse().unwrap()
}

fn answer(carrier: &Mutex<Carrier>, form: Form) -> (u16, String) {
    let mut carrier = carrier.lock().unwrap();
    let roll = carrier.dice.below(1_000);
    let story = carrier.dice.below(10);
    match roll {
        0..20 => return refusal(429, 20429),
        20..25 => return refusal(400, 21614),
        25..28 => return (500, String::new()),
        _ => carrier.taken.entry(form["To"].clone()).or_default().push(id_of(&form)),
    }
    let statuses: &[_] = match story {
        0 => &["sent", "delivered", "delivered", "queued"],
        1 => &["undelivered"],
        2..4 => &["delivered"],
        _ => &[],
    };
    carrier.reports.extend(statuses.iter().map(|&status| (form.clone(), status)));
    drop(carrier);
    match roll {
        28..32 => (500, String::new()),
        32..36 => {
            thread::sleep(Duration::from_secs(3));
            accepted()
        }
        _ => accepted(),
    }
}

fn insist(url: &RwLock<String>, request: impl Fn(&str) -> bool) {
    until("the server to come back", || {
        let url = url.read().unwrap().clone();
        request(&url).then_some(())
    });
}

#[tokio::test]
async fn ten_thousand_texts_are_each_played_once_and_every_reply_is_settled() {
    let carrier = Arc::new(Mutex::new(Carrier {
        dice: Dice::new(9),
        taken: BTreeMap::new(),
        reports: Vec::new(),
        reported_delivered: BTreeSet::new(),
    }));
    let database = Database::sqlite();
    let shared = carrier.clone();
    let mock = twilio::twilio(move |form| answer(&shared, form));
    let venue = Venue::open(&database, &twilio::settings(&mock));
    let visitors = Vec::from_iter((0..PLAYERS).map(|nth| {
        let name = format!(
            "K{}{}a",
            char::from(b'a' + (nth / 8) as u8),
            char::from(b'l' + (nth % 8) as u8)
        );
        twilio::join(&venue, &name, format!("+4474001234{nth:02}").leak())
    }));
    let url = RwLock::new(venue.server.url.clone());
    let acknowledged = AtomicU32::new(0);
    let is_over = AtomicBool::new(false);
    let mut server = venue.server;
    let mut dice = Dice::new(10);
    thread::scope(|scope| {
        for visitor in &visitors {
            scope.spawn(|| {
                for nth in 0..TEXTS_EACH {
                    let words =
                        if nth % 3 == 0 { format!("say number {nth}") } else { "update".into() };
                    for _repeat in 0..=u32::from(nth % 20 == 0) {
                        insist(&url, |url| {
                            twilio::text(url, &nth.to_string(), visitor.number, &words)
                        });
                    }
                    acknowledged.fetch_add(1, SeqCst);
                    thread::sleep(Duration::from_millis(60));
                }
            });
        }
        for _ in 0..4 {
            scope.spawn(|| {
                while !is_over.load(SeqCst) {
                    let mut held = carrier.lock().unwrap();
                    let Carrier { dice, reports, reported_delivered, .. } = &mut *held;
                    let next = (!reports.is_empty())
                        .then(|| reports.swap_remove(dice.below(reports.len() as u32) as usize));
                    reported_delivered.extend(
                        next.iter().filter(|it| it.1 == "delivered").map(|it| id_of(&it.0)),
                    );
                    drop(held);
                    match next {
                        Some((form, status)) => {
                            insist(&url, |url| twilio::report(url, &form, status, "30005"));
                        }
                        None => thread::sleep(Duration::from_millis(20)),
                    }
                }
            });
        }
        let _over = SetOnDrop(&is_over);
        for kill in 0..KILLS {
            let due =
                PLAYERS * TEXTS_EACH / KILLS * kill + dice.below(PLAYERS * TEXTS_EACH / KILLS);
            until("more texts", || (acknowledged.load(SeqCst) >= due).then_some(()));
            drop(server);
            server = Server::with(&database, &twilio::settings(&mock));
            *url.write().unwrap() = server.url.clone();
        }
        until("the last text", || {
            (acknowledged.load(SeqCst) == PLAYERS * TEXTS_EACH).then_some(())
        });
        let backlog = || server.metric("inbox").unwrap() + server.metric("outbox").unwrap();
        while let before @ 1.. = {
            thread::sleep(Duration::from_secs(1));
            backlog()
        } {
            until("the backlog to shrink", || (backlog() < before).then_some(()));
        }
        until("the reports", || carrier.lock().unwrap().reports.is_empty().then_some(()));
        server
    });

    let db = database.open().await.unwrap();
    let mut effects = BTreeMap::new();
    for event in events(&db).await {
        if let Cause::Text(player) = event.cause {
            *effects.entry(player).or_insert(0) += 1;
        }
    }
    assert_eq!(Vec::from_iter(effects.into_values()), [TEXTS_EACH; PLAYERS as usize]);
    assert_replay_agrees(&db).await;
    let rows = strings(
        &db,
        "SELECT id || ' ' || status || (CASE WHEN reason IS NULL THEN '' ELSE '!' END) FROM outbox",
    )
    .await;
    let statuses = BTreeMap::from_iter(
        rows.iter()
            .map(|row| row.split_once(' ').unwrap())
            .map(|(id, status)| (id.parse::<i64>().unwrap(), status)),
    );
    let carrier = carrier.lock().unwrap();
    let taken = BTreeSet::from_iter(carrier.taken.values().flatten());
    for (id, &status) in &statuses {
        assert!(
            ["delivered", "sent", "sent!", "expired", "failed!"].contains(&status),
            "{id} is {status}"
        );
        assert_eq!(
            status == "delivered",
            carrier.reported_delivered.contains(id),
            "{id} is {status}"
        );
        assert!(status != "sent" || taken.contains(id), "{id} never left");
    }
    for ids in carrier.taken.values() {
        assert!(
            ids.is_sorted() && ids.chunk_by(PartialEq::eq).all(|copies| copies.len() <= 2),
            "{ids:?}"
        );
    }
    let copies = carrier.taken.values().flatten().count() - taken.len();
    println!("{} texts out, and {copies} second copies", statuses.len());
    assert!(statuses.len() >= 10_000, "only {} went out", statuses.len());
}

/// Lets the other threads end, even if the test fails.
struct SetOnDrop<'a>(&'a AtomicBool);

impl Drop for SetOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, SeqCst);
    }
}
