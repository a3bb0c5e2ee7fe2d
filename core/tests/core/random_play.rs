//! Seeded random play, held to the invariants after every step.

use std::collections::BTreeSet;
use std::sync::Arc;

use figurines_core::ids::PlayerId;
use figurines_core::rules::{AgeBand, Channel, PlayTimes, Registration, Spot, StaffAction, Thrift};
use figurines_core::run::Input;
use figurines_core::time::{Span, TimeOfDay, WallTime};
use figurines_core::town::draft::Draft;
use figurines_core::town::{Release, Side};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::Value;

use crate::invariants::Watched;
use crate::support::{
    BASES, bundled, fairground, join, open_game, registration, storied_fairground, text,
};
use crate::wording::{assert_same_game, rewordings};

const NAMES: [&str; 7] = ["Ada", "Bo", "Cy", "Zoë", "Иван", "Fay", "Gus"];

#[derive(Debug, Clone)]
enum Move {
    Text(PlayerId, String),
    Other(Input),
    Wait(Span),
    Down(Span),
    /// The last text that went out never left after all.
    Expire,
    Republish,
    /// The same, with another id for all that has one.
    Rename,
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(24),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn command() -> impl Strategy<Value = String> {
    let with = |verb: &'static str, objects: &'static [&'static str]| {
        select(objects).prop_map(move |it| format!("{verb} {it}"))
    };
    prop_oneof![
        24 => with("go", &["gate", "tent", "first aid"]),
        10 => with("take", &["mallet", "tonic", "apple", "hat", "rocket", "ticket"]),
        4 => with("give it to", &["Ada", "Bo", "Gus", "the barker"]),
        6 => select(&["talk to barker", "ask about work", "ask about tax", "look at Cy", "vote b", "abracadabra"][..]).prop_map(str::to_owned),
        12 => with("use", &["", "mallet", "tonic", "apple", "hat", "rocket"]),
        6 => "say \\PC{0,90}",
        4 => with("find", &NAMES),
        1 => with("block", &NAMES),
        3 => with("rest", &["", "10 min", "5"]),
        10 => select(&["a", "b", "c", "drop", "look", "help", "report", "hm", "go in"][..]).prop_map(str::to_owned),
    ]
}

fn a_move() -> impl Strategy<Value = Move> {
    let player = || (1..=NAMES.len() as u32).prop_map(PlayerId);
    let staff = |action| Move::Other(Input::Staff(action));
    let spot = (select(&["gate", "tent", "aid"][..]), select(&Side::BOTH[..]))
        .prop_map(|(at, side)| Spot::new(&at.into(), side));
    let times = (9..15_u8, 9..15_u8).prop_map(|(from, to)| PlayTimes {
        from: TimeOfDay::new(from, 0),
        to: TimeOfDay::new(to, 30),
        also: Vec::new(),
    });
    prop_oneof![
        600 => (player(), command()).prop_map(|(player, text)| Move::Text(player, text)),
        200 => (0..25_i64).prop_map(|minutes| Move::Wait(Span::minutes(minutes))),
        30 => (player(), 0..40_u8).prop_map(move |(player, health)| staff(StaffAction::SetHealth { player, health })),
        10 => (player(), spot).prop_map(move |(player, to)| staff(StaffAction::Move { player, to })),
        10 => (player(), proptest::option::of(times)).prop_map(|(player, times)| Move::Other(Input::SetPlayTimes { player, times })),
        8 => Just(Move::Expire),
        4 => (1..600_i64).prop_map(|minutes| Move::Down(Span::minutes(minutes))),
        4 => any::<bool>().prop_map(move |silently| staff(StaffAction::Open { silently, until: None })),
        3 => any::<bool>().prop_map(move |silently| staff(StaffAction::Close { silently, until: None })),
        3 => (player(), any::<bool>()).prop_map(move |(player, muted)| staff(StaffAction::SetMuted { player, muted })),
        6 => (player(), select(&[None, Some("class"), Some("family")][..])).prop_map(move |(player, group)| staff(StaffAction::SetGroup { player, group: group.map(Into::into) })),
        2 => any::<bool>().prop_map(move |to_itself| staff(StaffAction::KeepGroup { group: "class".into(), to_itself })),
        2 => (player(), select(&["Ada", "Zed", "Yan"][..])).prop_map(move |(player, name)| staff(StaffAction::Rename { player, nickname: name.into(), description: "a pilot".into() })),
        3 => player().prop_map(move |player| staff(StaffAction::Write { player, text: "Hello from staff.".into(), speaker: None })),
        3 => select(&[Thrift::None, Thrift::NoAcknowledgements, Thrift::QuarterCap][..]).prop_map(|it| Move::Other(Input::SetThrift(it))),
        6 => (player(), select(&[Channel::Sms, Channel::WebAndDaily, Channel::Web][..])).prop_map(|(player, channel)| Move::Other(Input::SetChannel { player, channel })),
        3 => player().prop_map(|player| Move::Text(player, "leave town".into())),
        1 => player().prop_map(move |player| staff(StaffAction::Remove { player })),
    ]
}

fn moves() -> impl Strategy<Value = Vec<Move>> {
    proptest::collection::vec(a_move(), 0..400)
}

/// In either manner, by the seed.
fn town(seed: u64) -> Arc<Release> {
    if seed.is_multiple_of(3) { fairground() } else { storied_fairground() }
}

fn play(seed: u64, moves: &[Move]) -> Watched {
    play_in(town(seed), seed, moves)
}

fn play_in(release: Arc<Release>, seed: u64, moves: &[Move]) -> Watched {
    let mut run = Watched::new(open_game(release, seed));
    for name in NAMES {
        let age = if name == "Gus" || name == "Fay" { AgeBand::Minor } else { AgeBand::Adult };
        let player = run
            .step(
                run.game.now(),
                &Input::Register(Box::new(Registration { age, ..registration(name) })),
            )
            .unwrap();
        run.step(run.game.now(), &Input::Staff(StaffAction::Approve { player }));
    }
    let mut reported = 0;
    for next in moves {
        run.wait_until(run.game.now());
        let now = run.game.now();
        match next.clone() {
            Move::Text(player, text) => {
                _ = run.step(now, &Input::Text { player, text, received: now });
            }
            Move::Other(input) => _ = run.step(now, &input),
            Move::Wait(span) if run.game.is_open() => run.wait_until(now + span),
            Move::Wait(_) => run.wait_until(run.game.next_deadline().unwrap_or(now)),
            Move::Down(span) => _ = run.step(now + span, &Input::Resumed { since: now }),
            Move::Republish => run.publish(town(seed)),
            Move::Rename => run.publish(all_renamed(run.game.release())),
            Move::Expire => {
                if let Some(text) =
                    run.outcomes.iter().rev().find_map(|it| it.texts.last()).cloned()
                {
                    run.step(
                        now,
                        &Input::TextExpired {
                            player: text.player,
                            receipt: text.receipt,
                            asked: text.asks,
                        },
                    );
                }
            }
        }
        run.wait_until(run.game.now());
        let texts = run.outcomes[reported..].iter().flat_map(|outcome| &outcome.texts);
        let sent: Vec<_> = texts
            .filter_map(|it| {
                Some(Input::DilemmaSent { player: it.player, dilemma: it.asks.clone()? })
            })
            .collect();
        reported = run.outcomes.len();
        sent.iter().for_each(|input| _ = run.step(run.game.now(), input));
    }
    run.wait_until(WallTime(i64::MAX));
    assert_eq!(run.game.next_deadline(), None);
    run
}

proptest! {
    #![proptest_config(config(48))]

    #[test]
    fn the_invariants_hold(seed: u64, moves in moves()) {
        play(seed, &moves);
    }
}

proptest! {
    #![proptest_config(config(4))]

    #[test]
    fn the_same_seed_and_inputs_give_the_same_game(seed: u64, moves in moves()) {
        prop_assert!(play(seed, &moves).outcomes == play(seed, &moves).outcomes);
    }

    /// Here each town's own texts start its dilemmas' timers, as they do through a host.
    #[test]
    fn wording_never_changes_random_play(seed: u64, mut moves in moves()) {
        // Which text is the last one does depend on the wording.
        moves.retain(|it| !matches!(it, Move::Expire));
        let usual = play(seed, &moves);
        for (name, release) in rewordings(&town(seed)) {
            let other = play_in(release, seed, &moves);
            assert_same_game(name, &usual.game, &other.game);
            prop_assert!(usual.events().eq(other.events()), "{name} wording changed what happened");
        }
    }
}

fn all_renamed(release: &Release) -> Arc<Release> {
    fn with_ids(path: String, value: &Value, paths: &mut Vec<String>) {
        for (key, list) in value.as_object().into_iter().flatten() {
            for part in list.as_array().into_iter().flatten().filter(|it| it["id"].is_string()) {
                with_ids(format!("{path}.{key}.{}", part["id"].as_str().unwrap()), part, paths);
            }
        }
        paths.push(path);
    }
    let mut draft = Draft::of(release.authored());
    let mut paths = Vec::new();
    for (key, item) in
        draft.iter().filter(|it| it.1.value["id"].is_string() || it.0.kind() == "qualities")
    {
        with_ids(key.to_string(), &item.value, &mut paths);
    }
    for path in paths {
        let path = draft.renames().path(&path);
        let id = format!("{}0", path.rsplit('.').next().unwrap());
        draft = draft.clone().with(draft.rename(&path, &id).unwrap());
    }
    let loaded = draft.load(&BASES);
    Arc::new(loaded.release.unwrap_or_else(|| panic!("{:#?}", loaded.problems)))
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..config(16) })]

    #[test]
    fn no_player_can_tell_that_everything_has_been_renamed(seed: u64, moves in moves()) {
        let (before, after) = moves.split_at(moves.len() / 2);
        let texts = |run: Watched| {
            let texts = run.outcomes.into_iter().flat_map(|it| it.texts);
            // Which place is suggested is drawn by its id.
            let told = |text: &str| text.split("You could text").next().map(str::to_owned);
            Vec::from_iter(texts.map(|it| (it.player, told(it.prose.as_str()))))
        };
        let usual = texts(play(seed, &[before, &[Move::Republish], after].concat()));
        let renamed = texts(play(seed, &[before, &[Move::Rename], after].concat()));
        prop_assert_eq!(usual.iter().zip(&renamed).find(|it| it.0 != it.1), None);
        prop_assert_eq!(usual.len(), renamed.len());
    }
}

/// Invariants that hold only because nothing happens would prove nothing.
#[test]
fn random_play_meets_the_rules_that_it_is_meant_to() {
    let mut runner = TestRunner::new(config(1));
    let runs = (0..36).map(|seed| play(seed, &moves().new_tree(&mut runner).unwrap().current()));
    let events: Vec<_> =
        runs.flat_map(|run| run.outcomes).flat_map(|outcome| outcome.events).collect();
    let kinds: BTreeSet<String> = events
        .iter()
        .map(|it| format!("{:?}", it.what).split([' ', '(']).next().unwrap().into())
        .collect();
    let wanted = "Met Said Used ThingDestroyed Collapsed Recovered Died Spared DilemmaAnswered DilemmaAskedAgain \
                  CriterionMet MissionEnded Woke Blocked LeftTown Resumed StoryEnded \
                  QualityChanged Turned Voted Asked Stumped Gave FoundCodeWord EndingReached";
    assert_eq!(
        wanted.split(' ').filter(|kind| !kinds.contains(*kind)).collect::<Vec<_>>(),
        [""; 0]
    );
}

fn anything() -> impl Strategy<Value = String> {
    let verbs = select(
        &[
            "",
            "say ",
            "go ",
            "find ",
            "take ",
            "rest ",
            "block ",
            "report ",
            "Liked \"",
            "b)",
            "i want to ",
        ][..],
    );
    let rest = prop_oneof![
        "(?s).{0,40}",
        "[0-9:.,hm ]{0,30}",
        "[a-e{}\"':D \u{301}\u{200d}\0ßİ😀去]{0,30}",
        "(?s).{1500,1700}"
    ];
    (verbs, rest).prop_map(|(verb, rest)| format!("{verb}{rest}"))
}

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn no_unicode_makes_a_game_panic(words in anything(), name in "(?s).{0,12}") {
        let mut game = open_game(bundled(), 1);
        let ada = join(&mut game, "Ada");
        join(&mut game, "Bo");
        let entry = Registration { description: name.repeat(2), ..registration(&name) };
        if let Some(player) = game.step(game.now(), &Input::Register(Box::new(entry))).registered() {
            game.step(game.now(), &Input::Staff(StaffAction::Approve { player }));
            text(&mut game, player, "say hello");
        }
        prop_assert!(!text(&mut game, ada, &words).events.is_empty());
    }
}
