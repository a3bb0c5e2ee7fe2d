//! Runs that an earlier version stored.

use figurines_core::ids::PlayerId;
use figurines_core::run::{Input, Record, RecordKind, Run};
use figurines_core::time::{Span, WallTime};

use crate::support::{hamlet, release_of, text};

/// Hamlet as version 1 wrote it, a record to a line. Ada awaits a reply, and Bo is on the way.
const VERSION_1: &str = include_str!("../state-version-1.txt");

fn record(line: &str) -> Record {
    let [kind, id, body] = Vec::from_iter(line.splitn(3, ' ')).try_into().unwrap();
    let kind = RecordKind::ALL.into_iter().find(|it| it.name() == kind).unwrap();
    Record { kind, id: id.parse().unwrap(), version: 1, body: Some(body.into()) }
}

#[test]
fn a_run_of_state_version_1_opens_and_plays_on() {
    let release = release_of(&hamlet());
    let mut records = Vec::from_iter(VERSION_1.lines().map(record));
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
