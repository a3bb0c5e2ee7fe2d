//! Wording never changes the game. Names and keywords are not wording: the parser reads them.
//! It also reads the words of an option, and what `it` and `there` last stood for.

use std::sync::Arc;

use figurines_core::rules::{Happening, Setup};
use figurines_core::run::{Input, Run};
use figurines_core::tools::rehearsal::{Plan, Rehearsal};
use figurines_core::town::{Release, Response, Town};
use serde_json::{Value, json};

use crate::support::{BASES, bundled, fairground, files, join, open_game, release_of, text};

/// The keys under which a town has templates.
const TEMPLATES: [&str; 11] = [
    "wording",
    "text",
    "reminder",
    "inside",
    "outside",
    "inside_short",
    "outside_short",
    "opening",
    "closing",
    "description_add",
    "snippets",
];

/// The same town told at great length, in a word, and in Greek.
pub fn rewordings(release: &Release) -> [(&'static str, Arc<Release>); 3] {
    let own = Town { voice: release.voice.clone(), ..release.authored().clone() };
    let own = serde_json::to_value(own).unwrap();
    let reworded = |reword: fn(&str) -> String| {
        let mut town = own.clone();
        reword_within(&mut town, false, reword);
        town
    };
    let long = reworded(|text| text.to_owned() + &" And so it goes on, and on.".repeat(12));
    let short = reworded(|_| "Hm.".into());
    let mut greek = reworded(|_| "Ο αέρας παίρνει ό,τι δεν είναι δεμένο.".into());
    let voice = json!(release_of(&files("tests/towns/greek.toml", "toml")).voice);
    for part in ["wording", "grammar", "health"] {
        greek[part] = voice[part].clone();
    }
    // Unchecked, as the checks would refuse such long texts.
    let published = |town| Release::published(serde_json::from_value(town).unwrap(), &BASES);
    [("long", long), ("short", short), ("Greek", greek)]
        .map(|(name, town)| (name, Arc::new(published(town))))
}

fn reword_within(value: &mut Value, is_template: bool, reword: fn(&str) -> String) {
    match value {
        Value::String(text) if is_template => *text = reword(text),
        Value::Array(list) => list.iter_mut().for_each(|it| reword_within(it, is_template, reword)),
        Value::Object(table) => {
            for (key, member) in table {
                reword_within(member, is_template || TEMPLATES.contains(&key.as_str()), reword);
            }
        }
        _ => {}
    }
}

/// Compares all that is known of players, silos and things, but for what their texts cost and named.
pub fn assert_same_game(wording: &str, usual: &Run, other: &Run) {
    let players = |game: &Run| {
        Vec::from_iter(game.players().map(|(id, player)| {
            let mut player = player.clone();
            player.attendance.texts_out = 0;
            player.attendance.segments = 0;
            let mut player = json!(player);
            let recall = player.pointer_mut("/texting/recall").and_then(Value::as_object_mut);
            recall.map(|it| it.shift_remove("named"));
            if let Some(it) = player["texting"].as_object_mut() {
                it.retain(|_, value| *value != json!({}));
            }
            (player, game.is_dormant(id))
        }))
    };
    assert!(players(usual) == players(other), "{wording} wording changed a player");
    assert!(usual.silos().eq(other.silos()), "{wording} wording changed a silo");
    assert!(usual.instances().eq(other.instances()), "{wording} wording moved a thing");
    assert_eq!(usual.phase(), other.phase());
}

#[test]
fn wording_never_changes_a_month_of_bots() {
    let mut rehearsal =
        Rehearsal::new(bundled(), &Plan { players: 80, ..Plan::default() }).unwrap();
    let start = rehearsal.run();
    let setup = Setup {
        calendar: start.calendar().clone(),
        tuning: start.tuning().clone(),
        seed: Plan::default().seed,
        now: start.now(),
    };
    let mut inputs = Vec::new();
    let mut events = Vec::new();
    rehearsal.play_until(
        figurines_core::time::WallTime(i64::MAX),
        &mut |_, now, input, outcome| {
            // A tick's limit counts texts too, so each town is let do all that is due.
            let is_tick = matches!(input, Input::Tick { .. });
            let mut input = if is_tick { Input::Tick { limit: u32::MAX } } else { input };
            // An answer in words quotes the wording, so it is replayed as its letter.
            for event in &outcome.events {
                match (&mut input, &event.what) {
                    (
                        Input::Text { text, .. },
                        Happening::DilemmaAnswered { response: Response::Chosen(letter), .. },
                    ) => {
                        *text = letter.key().into();
                    }
                    (Input::Text { text, .. }, Happening::Voted { letter, .. }) => {
                        *text = format!("vote {}", letter.key());
                    }
                    _ => {}
                }
            }
            inputs.push((now, input));
            events.extend(outcome.events);
        },
    );
    assert!(events.iter().any(|it| matches!(it.what, Happening::Spared { .. })), "nobody slept");

    let replay = |release| {
        let mut game = Run::new(release, setup.clone());
        let events = Vec::from_iter(inputs.iter().flat_map(|(now, it)| game.step(*now, it).events));
        (game, events)
    };
    let texts_out = |game: &Run| game.tallies().iter().map(|day| day.texts_out).sum::<u64>();
    let (usual, usual_events) = replay(bundled());
    assert!(usual.has_ended() && usual_events.len() > 10_000);
    for (name, release) in rewordings(&bundled()) {
        let (other, other_events) = replay(release);
        assert_ne!(texts_out(&usual), texts_out(&other), "{name} wording is too like the usual");
        let difference = usual_events.iter().zip(&other_events).find(|(it, other)| it != other);
        let cause = difference.and_then(|(it, _)| {
            inputs.iter().rfind(|(at, input)| *at <= it.wall && matches!(input, Input::Text { .. }))
        });
        assert_eq!(difference, None, "{name} wording, after {cause:?}");
        assert_eq!(usual_events.len(), other_events.len());
        assert_same_game(name, &usual, &other);
    }
}

#[test]
fn a_hearers_script_does_not_limit_what_may_be_said() {
    for (name, release) in rewordings(&fairground()) {
        let mut game = open_game(release, 1);
        let ada = join(&mut game, "Ada");
        join(&mut game, "Bo");
        let outcome = text(&mut game, ada, &format!("say {}", "so it goes ".repeat(30)));
        assert!(matches!(outcome.events[0].what, Happening::Said { .. }), "{name}");
    }
}
