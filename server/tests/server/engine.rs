//! The engine and the database together, on a clock that the test moves.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use figurines::address::Address;
use figurines::db::Db;
use figurines::engine::{
    self, Arrival, Engine, Fenced, InputKey, Rules, ServerId, history, inbox, state,
};
use figurines::features::sign_up;
use figurines::http::Services;
use figurines::messaging::contacts;
use figurines::notifier::Bell;
use figurines::settings::Settings;
use figurines::{app, towns};
use figurines_core::ids::PlayerId;
use figurines_core::narrator::TextKind;
use figurines_core::protocol::{Delivery, Direction, Line, Token};
use figurines_core::rules::{
    Cause, Consent, Culprit, Happening, Registration, RegistrationError, Rejection, TimerKind,
};
use figurines_core::run::Input;
use figurines_core::run::Run;
use figurines_core::time::{Span, WallTime};
use tokio::task::JoinHandle;

use crate::database::{Database, TOWN, assert_replay_agrees, events, execute, replay, strings};

on_both_databases!(
    a_text_is_played_once_however_often_it_is_delivered,
    a_story_is_whole_across_volumes_and_the_inbox,
    a_refused_sign_up_frees_its_phone_and_a_repeated_one_joins_once,
    an_address_is_in_one_table_only,
    a_batch_that_cannot_be_committed_is_played_again,
    an_input_that_panics_is_set_aside,
    a_timer_that_panics_is_set_aside,
    a_closing_that_panics_is_set_aside,
    a_query_that_panics_fails_alone,
    the_game_clock_stands_still_during_an_outage,
    an_engine_that_has_been_replaced_commits_nothing,
    a_changed_town_is_published_and_replayed,
    data_from_a_newer_version_is_refused,
    an_upgrade_starts_a_new_checkpoint,
);

const START: WallTime = WallTime(1_800_000_000_000);

struct Staged {
    services: Services,
    time: Arc<AtomicI64>,
    engine: JoinHandle<anyhow::Result<()>>,
}

impl Staged {
    async fn start(database: &Database) -> Self {
        Self::with(database, START, Run::step).await
    }

    async fn with(database: &Database, now: WallTime, rules: Rules) -> Self {
        let db = database.open().await.unwrap();
        if !state::exists(&db).await.unwrap() {
            let release = towns::release(Some(TOWN.as_ref())).unwrap();
            state::create(&db, &mut Settings::default().new_run(release, now).unwrap())
                .await
                .unwrap();
        }
        let time = Arc::new(AtomicI64::new(now.0));
        let shared = time.clone();
        let clock = Arc::new(move || WallTime(shared.load(Ordering::SeqCst)));
        let settings = Settings { demo: true, ..Settings::default() };
        let (services, engine) =
            app::start(db, settings, clock, ServerId::default()).await.unwrap();
        let mut engine = engine.with_rules(rules);
        tokio::spawn(services.messaging.clone().deliver());
        Self { services, time, engine: tokio::spawn(async move { engine.lead().await }) }
    }

    fn db(&self) -> &Db {
        &self.services.db
    }

    async fn admit(&self, phone: &str, nickname: &str) -> Result<PlayerId, Rejection> {
        let Services { db, engine, messaging, .. } = &self.services;
        sign_up::admit_simulated(db, engine, messaging, &key(phone), registration(nickname))
            .await
            .unwrap()
    }

    async fn received(&self, player: PlayerId) -> Vec<Line> {
        let story = history::story(self.db(), player, None, 99).await.unwrap();
        story.into_iter().filter(|it| it.delivery == Some(Delivery::Delivered)).collect()
    }

    async fn join(&self, name: &str) -> PlayerId {
        let player = self.admit(name, name).await.unwrap();
        self.await_text(player, "Welcome").await;
        player
    }

    async fn text(&self, player: PlayerId, delivery: &str, text: &str) {
        self.pass(Span::from_millis(1));
        self.services.engine.receive(player, delivery, text.into()).await.unwrap();
    }

    fn pass(&self, span: Span) {
        self.time.fetch_add(span.millis(), Ordering::SeqCst);
        self.services.notifier.ring(Bell::Inbox);
    }

    async fn await_text(&self, player: PlayerId, words: &str) {
        let has_come =
            async || self.received(player).await.iter().any(|it| it.text.contains(words));
        eventually(words, has_come).await;
    }

    async fn happenings(&self) -> Vec<Happening> {
        events(self.db()).await.into_iter().map(|event| event.what).collect()
    }

    async fn stop(self) -> Db {
        self.services.notifier.stop();
        self.engine.await.unwrap().unwrap();
        self.services.db
    }
}

async fn take_over(db: Db) -> Engine {
    let started = app::start(db, Settings::default(), Arc::new(|| START), ServerId::default());
    started.await.unwrap().1
}

async fn eventually(what: &str, holds: impl AsyncFn() -> bool) {
    for _ in 0..3_000 {
        if holds().await {
            return;
        }
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    panic!("waited in vain for {what}");
}

fn key(name: &str) -> Token {
    format!("secret-phone-of-{name}").try_into().unwrap()
}

fn address(name: &str) -> Address {
    Address::simulated(&key(name))
}

fn registration(nickname: &str) -> Registration {
    let consent = Consent { play: true, ..Consent::default() };
    Registration {
        nickname: nickname.into(),
        description: "a visitor".into(),
        consent,
        ..Registration::default()
    }
}

fn said(words: &str) -> Happening {
    Happening::Said { words: words.into() }
}

fn count(happenings: &[Happening], what: &Happening) -> usize {
    happenings.iter().filter(|it| *it == what).count()
}

async fn a_text_is_played_once_however_often_it_is_delivered(database: Database) {
    let run = Staged::start(&database).await;
    let ada = run.join("Ada").await;
    let bo = run.join("Bo").await;
    let hostile = "say '); DROP TABLE events; --\0 {player}";
    tokio::join!(run.text(ada, "one", hostile), run.text(ada, "one", hostile));
    run.await_text(bo, "'); DROP TABLE events; -- {player}").await;
    run.stop().await;

    let run = Staged::with(&database, START + Span::seconds(1), Run::step).await;
    run.text(ada, "one", hostile).await;
    run.text(ada, "two", "say again").await;
    run.await_text(bo, "again").await;
    assert_eq!(
        run.happenings().await.iter().filter(|it| matches!(it, Happening::Said { .. })).count(),
        2
    );
    let story = history::story(run.db(), ada, None, 9).await.unwrap();
    assert_eq!(story.iter().find(|it| it.direction == Direction::In).unwrap().text, hostile);
    assert_replay_agrees(&run.stop().await).await;
}

async fn a_story_is_whole_across_volumes_and_the_inbox(database: Database) {
    let run = Staged::start(&database).await;
    let ada = run.join("Ada").await;
    let bo = run.join("Bo").await;
    for words in ["one", "two", "three"] {
        run.text(ada, words, &format!("say {words}")).await;
        run.await_text(bo, words).await;
    }
    let db = run.stop().await;
    let unplayed =
        Input::Text { player: ada, text: "say four".into(), received: START + Span::seconds(1) };
    let at = Arrival::at(START + Span::seconds(1));
    let mut tx = db.begin().await.unwrap();
    inbox::add(&mut tx, &InputKey::text(ada, "four"), at, unplayed).await.unwrap();
    tx.commit().await.unwrap();
    let read = async || {
        let story = history::story(&db, ada, None, 99).await.unwrap();
        (
            Vec::from_iter(story.into_iter().map(|it| it.text)),
            history::milestones(&db, ada).await.unwrap(),
        )
    };
    let before = read().await;
    assert_eq!(before.0.iter().filter(|it| it.starts_with("say ")).count(), 4);
    assert!(before.0[0].contains("Welcome") && !before.1.is_empty());
    for statement in [
        "UPDATE inputs SET seq = seq * 20000 WHERE seq > 1",
        "UPDATE events SET id = id * 20000 WHERE id > 1",
        "UPDATE outbox SET id = id * 20000 WHERE id > 1",
    ] {
        execute(&db, statement).await;
    }
    assert_eq!(read().await, before);
}

async fn a_refused_sign_up_frees_its_phone_and_a_repeated_one_joins_once(database: Database) {
    let run = Staged::start(&database).await;
    run.join("Ada").await;
    let refused = run.admit("Bo", "ADA").await;
    assert_eq!(refused, Err(RegistrationError::NicknameTaken.into()));
    assert_eq!(contacts::player_at(run.db(), &address("Bo")).await.unwrap(), None);
    let bo = run.join("Bo").await;
    assert_eq!(run.join("Bo").await, bo);
    assert_eq!(contacts::player_at(run.db(), &address("Bo")).await.unwrap(), Some(bo));
    assert_eq!(count(&run.happenings().await, &Happening::Welcomed), 2);
}

async fn an_address_is_in_one_table_only(database: Database) {
    let run = Staged::start(&database).await;
    let ada = run.join("Ada").await;
    run.text(ada, "one", "help").await;
    run.await_text(ada, "Staff will see").await;
    let elsewhere = "SELECT key || body FROM inputs UNION ALL SELECT body FROM events UNION ALL SELECT body FROM outbox
                     UNION ALL SELECT body FROM records UNION ALL SELECT body FROM checkpoint_records";
    assert!(strings(run.db(), elsewhere).await.iter().all(|row| !row.contains("secret-phone")));
    assert!(strings(run.db(), "SELECT address FROM contacts").await[0].contains("secret-phone"));
}

async fn a_batch_that_cannot_be_committed_is_played_again(database: Database) {
    let run = Staged::start(&database).await;
    let ada = run.join("Ada").await;
    let bo = run.join("Bo").await;
    execute(
        run.db(),
        "INSERT INTO events SELECT MAX(id) + 1, 0, NULL, 0, 1, 'in the way' FROM events",
    )
    .await;
    run.text(ada, "one", "say hello").await;
    tokio::time::sleep(Duration::from_millis(300)).await;
    assert_eq!(run.received(bo).await.len(), 1, "a text left before its commit");
    execute(run.db(), "DELETE FROM events WHERE input = 0").await;
    run.await_text(bo, "hello").await;
    assert_eq!(count(&run.happenings().await, &said("hello")), 1);
    assert_replay_agrees(&run.stop().await).await;
}

async fn an_input_that_panics_is_set_aside(database: Database) {
    let rules: Rules = |game, now, input| {
        let outcome = game.step(now, input);
        assert!(outcome.events.iter().all(|event| event.what != said("boom")), "a defect");
        outcome
    };
    let run = Staged::with(&database, START, rules).await;
    let ada = run.join("Ada").await;
    let bo = run.join("Bo").await;
    for words in ["before", "boom", "after"] {
        run.text(ada, words, &format!("say {words}")).await;
    }
    run.await_text(bo, "after").await;
    let happenings = run.happenings().await;
    assert_eq!(
        ["before", "boom", "after"].map(|words| count(&happenings, &said(words))),
        [1, 0, 1]
    );
    assert_eq!(count(&happenings, &Happening::SetAside(Culprit::Input)), 1);
    let faults =
        strings(run.db(), "SELECT key || ' ' || fault FROM inputs WHERE fault IS NOT NULL").await;
    assert_eq!(faults, ["text:1:boom a defect"]);
    assert_replay_agrees(&run.stop().await).await;
}

async fn a_timer_that_panics_is_set_aside(database: Database) {
    let rules: Rules = |game, now, input| {
        let outcome = game.step(now, input);
        assert!(
            outcome
                .events
                .iter()
                .all(|event| event.cause != Cause::Timer(PlayerId(1), TimerKind::Hub))
        );
        outcome
    };
    let run = Staged::with(&database, START, rules).await;
    let ada = run.join("Ada").await;
    let bo = run.join("Bo").await;
    run.text(ada, "one", "go mill").await;
    run.text(bo, "one", "go mill").await;
    run.pass(Span::seconds(1));
    run.await_text(bo, "You are at the mill").await;
    assert_eq!(count(&run.happenings().await, &Happening::SetAside(Culprit::Timer)), 1);
    // Only the timer was lost, and Ada can still get there.
    run.text(ada, "two", "go mill").await;
    run.await_text(ada, "You are at the mill").await;
    assert_replay_agrees(&run.stop().await).await;
}

async fn a_closing_that_panics_is_set_aside(database: Database) {
    let rules: Rules = |game, now, input| {
        let outcome = game.step(now, input);
        assert!(outcome.texts.iter().all(|text| text.kind != TextKind::Ending), "a defect");
        outcome
    };
    let run = Staged::with(&database, START, rules).await;
    let ada = run.join("Ada").await;
    eventually("the ending", async || {
        run.pass(Span::minutes(20));
        run.services.engine.ask(|game| game.has_ended()).await.unwrap()
    })
    .await;
    // The ending is stored before its round of epilogues, but a later text only after it.
    run.text(ada, "two", "help").await;
    run.await_text(ada, "Staff").await;
    assert_eq!(count(&run.happenings().await, &Happening::SetAside(Culprit::Timer)), 1);
    assert_replay_agrees(&run.stop().await).await;
}

async fn a_query_that_panics_fails_alone(database: Database) {
    let run = Staged::start(&database).await;
    let asked = run.services.engine.ask(|game| game.player(PlayerId(9)).unwrap().health).await;
    assert!(asked.is_err());
    run.join("Ada").await;
}

async fn the_game_clock_stands_still_during_an_outage(database: Database) {
    let run = Staged::start(&database).await;
    let ada = run.join("Ada").await;
    let engine = run.services.engine.clone();
    run.stop().await;
    // It was acknowledged just before the server went down.
    engine.receive(ada, "one", "go mill".into()).await.unwrap();

    let run = Staged::with(&database, START + Span::hours(3), Run::step).await;
    let resumed = Happening::Resumed { since: START };
    eventually("the engine to resume", async || run.happenings().await.contains(&resumed)).await;
    run.pass(Span::seconds(1));
    run.await_text(ada, "You are at the mill").await;
    assert!(run.services.engine.ask(|game| game.game_time()).await.unwrap().0 < 5_000);
    let texts = run.received(ada).await;
    assert!(
        texts.iter().all(|it| !it.text.contains("You set off") && !it.text.contains("A bell")),
        "{texts:?}"
    );
    assert_eq!(
        strings(run.db(), "SELECT status FROM outbox ORDER BY id").await,
        ["delivered", "expired", "delivered"]
    );
    assert_replay_agrees(&run.stop().await).await;
}

async fn an_engine_that_has_been_replaced_commits_nothing(database: Database) {
    let old = Staged::start(&database).await;
    let ada = old.join("Ada").await;
    let new = take_over(database.open().await.unwrap()).await;
    let db = old.db().clone();
    old.text(ada, "one", "say hello").await;
    assert!(old.engine.await.unwrap().unwrap_err().is::<Fenced>());
    assert_eq!(inbox::count(&db).await.unwrap(), 1);
    tokio::spawn(new.run());
    eventually("the new engine", async || {
        events(&db).await.iter().any(|it| it.what == said("hello"))
    })
    .await;
}

async fn a_changed_town_is_published_and_replayed(database: Database) {
    let run = Staged::start(&database).await;
    let ada = run.join("Ada").await;
    let changed = |from: &str, to: &str| {
        let path = database.folder.path().join("town.toml");
        std::fs::write(&path, std::fs::read_to_string(TOWN).unwrap().replace(from, to)).unwrap();
        towns::release(Some(&path)).unwrap()
    };
    let mut engine = take_over(run.stop().await).await;
    let refusal = engine.publish(changed("\"green\"", "\"common\"")).await.unwrap_err();
    assert!(refusal.to_string().contains("`green`"), "{refusal}");
    engine.publish(changed("the mill", "the old mill")).await.unwrap();

    let run = Staged::start(&database).await;
    run.text(ada, "one", "go mill").await;
    run.await_text(ada, "You set off for the old mill").await;
    assert_replay_agrees(&run.stop().await).await;
}

async fn data_from_a_newer_version_is_refused(database: Database) {
    let db = Staged::start(&database).await.stop().await;
    execute(&db, "UPDATE records SET version = 99 WHERE kind = 'world'").await;
    assert!(
        engine::take_over(&db, &ServerId::default())
            .await
            .unwrap_err()
            .to_string()
            .contains("newer Figurines")
    );
    assert_eq!(strings(&db, "SELECT CAST(fence AS TEXT) FROM run").await, ["1"]);
    let (is_done, said) = crate::process::outcome(database.command("accounts").args([
        "invite",
        "SignUpOptions",
        "--role",
        "kiosk",
    ]));
    assert!(!is_done && said.contains("newer Figurines"), "{said}");
    execute(&db, "UPDATE _sqlx_migrations SET version = 99 WHERE version = 1").await;
    assert!(format!("{:#}", database.open().await.unwrap_err()).contains("newer Figurines"));
}

async fn an_upgrade_starts_a_new_checkpoint(database: Database) {
    let run = Staged::start(&database).await;
    run.join("Ada").await;
    let db = run.stop().await;
    execute(&db, "UPDATE checkpoint SET program = '0.0.1'").await;
    let stored = engine::take_over(&db, &ServerId::default()).await.unwrap().run;
    let (replayed, steps) = replay(&db).await;
    assert!(replayed == stored && steps.is_empty());
}
