//! SIGKILL in mid-play.

use std::collections::BTreeMap;
use std::sync::RwLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use figurines_core::dice::Dice;
use figurines_core::ids::PlayerId;
use figurines_core::protocol;
use figurines_core::rules::{Arrival, Cause, Happening, Refusal, TimerKind};
use serde_json::json;

use crate::database::{Database, assert_replay_agrees, events, strings};
use crate::process::{Server, joining, log_of, phone_of, post};

on_both_databases!(every_acknowledged_text_has_one_effect_and_every_timer_fires_once);

const NAMES: [&str; 4] = ["Ada", "Bo", "Cy", "Di"];
const KILLS: u32 = 10;
const MOST_TEXTS: u32 = 2_000;

/// Texts as a gateway does, repeating each until it is acknowledged. Gives how many were.
fn text_away(name: &str, url: &RwLock<String>, is_over: &AtomicBool) -> u32 {
    let mut sent = 0;
    while sent < MOST_TEXTS && !is_over.load(Ordering::SeqCst) {
        let text = match sent % 12 {
            0 => "go mill".to_owned(),
            6 => "go green".to_owned(),
            _ => format!("say {name} {sent}"),
        };
        let body = json!({ "id": sent.to_string(), "from": phone_of(name), "text": text });
        let mut tries = 0..3_000;
        while post(&url.read().unwrap().clone(), protocol::SIMULATOR, &body)
            .is_none_or(|(status, _)| status != 200)
        {
            tries.next().expect("the server never came back");
            thread::sleep(Duration::from_millis(10));
        }
        sent += 1;
        thread::sleep(Duration::from_millis(35));
    }
    sent
}

async fn every_acknowledged_text_has_one_effect_and_every_timer_fires_once(database: Database) {
    let mut server = Server::start(&database);
    for name in NAMES {
        assert_eq!(post(&server.url, "/api/v1/phone", &joining(name)).unwrap().0, 200);
    }
    let url = RwLock::new(server.url.clone());
    let is_over = AtomicBool::new(false);
    let mut dice = Dice::new(5);
    let acknowledged;
    (server, acknowledged) = thread::scope(|scope| {
        let phones = NAMES.map(|name| scope.spawn(|| text_away(name, &url, &is_over)));
        for _ in 0..KILLS {
            thread::sleep(Duration::from_millis((300 + dice.below(500)).into()));
            drop(server);
            server = Server::start(&database);
            *url.write().unwrap() = server.url.clone();
        }
        is_over.store(true, Ordering::SeqCst);
        (server, phones.map(|phone| phone.join().unwrap()))
    });

    let db = database.open().await.unwrap();
    let unfinished = "SELECT key FROM inputs WHERE seq IS NULL UNION ALL SELECT body FROM outbox WHERE status = 'queued'
                      UNION ALL SELECT body FROM records WHERE body LIKE '%\"running\"%'";
    for tries_left in (0..600).rev() {
        if strings(&db, unfinished).await.is_empty() {
            break;
        }
        assert!(tries_left > 0, "the game never came to rest");
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    drop(server);

    let events = events(&db).await;
    let mut timers = 0;
    for (player, (name, acknowledged)) in
        (1..).map(PlayerId).zip(NAMES.into_iter().zip(acknowledged))
    {
        let theirs = || events.iter().filter(|event| event.player == Some(player));
        let effects: Vec<_> = theirs().filter(|event| event.cause == Cause::Text(player)).collect();
        assert_eq!(effects.len(), acknowledged as usize, "{name}: {effects:#?}");
        for (number, effect) in effects.iter().enumerate() {
            match &effect.what {
                Happening::Said { words } => assert_eq!(*words, format!("{name} {number}")),
                Happening::SetOff { .. }
                | Happening::Arrived(_)
                | Happening::Refused(Refusal::AlreadyThere { .. }) => {
                    assert_eq!(number % 6, 0);
                }
                other => panic!("{name}'s text {number} gave {other:?}"),
            }
        }
        // Every journey ends once: by its timer, unless a second GO came first.
        let legs = theirs().filter_map(|event| match event.what {
            Happening::SetOff { .. } => Some('('),
            Happening::Arrived(Arrival::Travelled) => Some(')'),
            _ => None,
        });
        let legs: String = legs.collect();
        assert_eq!(legs, "()".repeat(legs.len() / 2));
        timers +=
            theirs().filter(|event| event.cause == Cause::Timer(player, TimerKind::Hub)).count();
    }
    assert!(
        timers > 0 && acknowledged.iter().all(|&count| count > KILLS),
        "too little happened to tell"
    );

    // Nobody is told the same event twice.
    let mut told = BTreeMap::new();
    for body in strings(&db, "SELECT body FROM outbox").await {
        let text: figurines_core::narrator::OutgoingText = serde_json::from_str(&body).unwrap();
        text.events
            .iter()
            .for_each(|&event| assert_eq!(told.insert((text.player, event), text.id), None));
    }
    assert_replay_agrees(&db).await;
    assert!(!log_of(&database).contains("secret-phone") && !log_of(&database).contains("ERROR"));
}
