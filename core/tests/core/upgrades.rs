//! Runs that an earlier version stored.

use std::ops::Range;
use std::sync::Arc;

use figurines_core::ids::PlayerId;
use figurines_core::run::{Input, Record, RecordKind, Run};
use figurines_core::time::{Span, WallTime};
use figurines_core::town::Release;

use crate::support::{BASES, fairground, hamlet, release_of, text};

/// Hamlet as version 1 wrote it, a record to a line. Ada awaits a reply, and Bo is on the way.
const VERSION_1: &str = include_str!("../stored/version-1.txt");
/// The fairground after 40 turns of `play`, with a dilemma and a mission open.
const VERSION_2: &str = include_str!("../stored/version-2.txt");

fn record(line: &str, version: u32) -> Record {
    let [kind, id, body] = Vec::from_iter(line.splitn(3, ' ')).try_into().unwrap();
    let kind = RecordKind::ALL.into_iter().find(|it| it.name() == kind).unwrap();
    Record { kind, id: id.parse().unwrap(), version, body: Some(body.into()) }
}

#[test]
fn a_run_of_state_version_1_opens_and_plays_on() {
    let release = release_of(&hamlet());
    let mut records = Vec::from_iter(VERSION_1.lines().map(|it| record(it, 1)));
    let mut game = Run::restore(release.clone(), records.clone()).unwrap();
    assert_eq!(game.tallies()[0].texts_out, 6);

    // These are the texts that version 1 went on to send.
    let later = game.step(game.now() + Span::minutes(30), &Input::Tick { limit: u32::MAX });
    let mut sent = Vec::from_iter(later.texts.iter().map(|it| (it.player.0, it.prose.as_str())));
    sent.sort_unstable();
    let ada = "You are at the green. Bo has left. You are in perfect health. Nobody else is here. \
               You are a visitor.";
    let bo = "You are in the old tide mill. Flour hangs in the air. Nobody else is here.";
    assert_eq!(sent, [(1, ada), (2, bo)]);
    assert!(later.texts.iter().all(|it| it.id.0 > 6 && it.wall == WallTime(1_800_007_500_000)));

    // A store then holds records of both versions.
    assert!(!text(&mut game, PlayerId(1), "go library").texts.is_empty());
    for change in game.take_changes() {
        records.retain(|it| (it.kind, it.id) != (change.kind, change.id));
        records.extend(change.body.is_some().then_some(change));
    }
    assert!(Run::restore(release, records).unwrap() == game);
}

#[test]
fn a_run_of_state_version_2_and_town_format_1_goes_on_to_send_the_same_texts() {
    let stored = serde_json::from_str(include_str!("../stored/version-2-town.json")).unwrap();
    for release in [Arc::new(Release::published(stored, &BASES)), fairground()] {
        let mut game = Run::restore(release, VERSION_2.lines().map(|it| record(it, 2))).unwrap();
        assert_eq!(play(&mut game, 40..120), include_str!("../stored/version-2-sent.txt"));
    }
}

/// Five players try one command after another.
fn play(game: &mut Run, turns: Range<usize>) -> String {
    let commands = "go tent|a|take hat|go gate|look at bo|take mallet|use|say hi|b|update|find cy|\
                    take tonic|go first aid|use tonic|tell everyone to run|drop|help";
    let commands = Vec::from_iter(commands.split('|'));
    let mut sent = Vec::new();
    for turn in turns {
        let player = PlayerId(turn as u32 % 5 + 1);
        sent.extend(text(game, player, commands[turn % commands.len()]).texts);
        let next = game.now() + Span::minutes(3);
        let next = if game.is_open() { next } else { game.next_deadline().unwrap_or(next) };
        sent.extend(game.step(next, &Input::Tick { limit: u32::MAX }).texts);
    }
    sent.iter().map(|it| format!("{} {}\n", it.player, it.prose.as_str())).collect()
}
