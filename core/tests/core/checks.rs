//! Each check, raised by a small town that is sound but for one thing.

use figurines_core::town::{self, SourceFile, set_field};
use serde_json::Value;

use crate::support::{BASES, files, pieces, release_of};

/// Changes one field of the sound town, to the TOML value given or to nothing, and expects one
/// problem at `at`, with these words.
#[track_caller]
fn check(changes: &[(&str, &str)], at: &str, words: &str) {
    let mut json =
        serde_json::to_value(release_of(&files("tests/towns/sound.toml", "toml")).authored())
            .unwrap();
    for (path, value) in changes {
        let value = (!value.is_empty())
            .then(|| toml::from_str::<Value>(&format!("it = {value}")).unwrap()["it"].take());
        set_field(&mut json, path, value).unwrap();
    }
    let problems = town::load(&[SourceFile::new("town.json", json.to_string())], &BASES).problems;
    assert!(
        matches!(&problems[..], [only] if only.path == at && only.message.contains(words)),
        "{problems:#?}"
    );
}

#[test]
fn sound_towns_raise_nothing() {
    for town in
        [pieces(), vec!["tests/towns/sound.toml".into(), "tests/towns/greek.toml".into()]].concat()
    {
        assert_eq!(town::load(&files(&town, "toml"), &BASES).problems, [], "{town}");
    }
}

#[test]
fn scopes() {
    check(&[("event.extra", "{ id = 'extra', text = 'Hm.' }")], "event.extra", "has no scope");
    check(
        &[("event.bell.scopes.0.to", "'13:00'")],
        "event.bell.scopes.0",
        "13:00 is outside the day",
    );
    check(&[("event.bell.scopes.0.at", "'mill'")], "destination.green", "nothing ever happens");
}

#[test]
fn dilemmas() {
    check(&[("dilemma.dog.a", "")], "dilemma.dog", "has no answers");
    check(
        &[("dilemma.dog.scopes.0.to", "'10:00'")],
        "dilemma",
        "no dilemma to give from 10:00 to 12:00",
    );
    check(
        &[("mission.fetch.scopes.0.from", "'08:00'")],
        "mission",
        "no mission to give from 06:00 to 08:00",
    );
    let problems =
        town::load(&[SourceFile::new("it.toml", "[[dilemma]]\nid = 'dog'")], &BASES).problems;
    assert!(
        problems.iter().any(|it| it.message.contains("`dilemma.dog` has no `default`")),
        "{problems:?}"
    );
}

#[test]
fn an_empty_event() {
    let event = "{ id = 'lull', scopes = [{ at = 'mill' }] }";
    check(&[("event.lull", event)], "event.lull", "says and does nothing");
}

#[test]
fn descriptions() {
    let late = "destination.mill.description.late";
    check(
        &[(&format!("{late}.from"), "'09:30'")],
        "destination.mill.description",
        "no description from 09:00 to 09:30",
    );
    check(&[(&format!("{late}.from"), "'08:00'")], late, "`early` both hold from 08:00 to 09:00");
    check(&[(&format!("{late}.inside"), "")], late, "the inside is not described");
    check(&[("hub.lane.to", "'11:00'")], "hub", "no description from 11:00 to 12:00");
}

#[test]
fn translations() {
    let texts = "[translation.de.text]\n'town.name' = 'Dorf'";
    let town =
        [files("tests/towns/sound.toml", "toml"), vec![SourceFile::new("de.toml", texts)]].concat();
    let problems = town::load(&town, &BASES).problems;
    let missing = |path: &str| {
        problems.iter().any(|it| it.path == path && it.message.contains("no `de` translation"))
    };
    assert!(
        missing("event.bell.text") && missing("thing.rope.name") && !missing("town.name"),
        "{problems:#?}"
    );
}

#[test]
fn lengths_and_alphabets() {
    let text = |text: &str| format!("'{text}'");
    let fits = format!("{{you}} {}", "a".repeat(139));
    check(
        &[("event.bell.text", &text(&fits)), ("dilemma.dog.text", &text(&format!("{fits}€")))],
        "dilemma.dog.text",
        "162 characters of 160; cut 2",
    );
    check(
        &[("event.bell.text", "'A façade.'")],
        "event.bell.text",
        "`ç` is not in the GSM alphabet",
    );
    check(
        &[("destination.green.long_name", "'the crêperie'")],
        "destination.green.long_name",
        "write `e`",
    );
}

#[test]
fn aliases() {
    check(
        &[("destination.mill.aliases", "['The Green']")],
        "destination.mill.aliases",
        "also names `destination.green`",
    );
    check(
        &[("destination.mill.aliases", "['greed']")],
        "destination.mill.aliases",
        "one slip of the thumb from `the green`",
    );
    check(
        &[("destination.mill.aliases", "['rest']")],
        "destination.mill.aliases",
        "is the command `rest`",
    );
    check(&[("keywords.drop", "['take']")], "keywords", "keyword of two commands");
}

#[test]
fn opting_out() {
    check(
        &[("dilemma.dog.text", "'Text A to run, or STOP to stand still.'")],
        "dilemma.dog.text",
        "texts STOP",
    );
    check(
        &[("event.bell.text", "'To stop the bell, reply cancel.'")],
        "event.bell.text",
        "texts CANCEL",
    );
    check(&[("keywords.leave_town", "['quit']")], "keywords", "opting out");
}

#[test]
fn missions_that_cannot_be_won() {
    let unwinnable = |changes: &[(&str, &str)], why| check(changes, "mission.fetch", why);
    let shut = [
        ("destination.mill.description.early.open", "false"),
        ("destination.mill.description.late.open", "false"),
    ];
    unwinnable(&[("thing.rope.spawns", "[]")], "no `rope` ever spawns");
    unwinnable(&shut, "behind the door of `mill`, which is shut from 06:00 to 12:00");
    unwinnable(&[("thing.rope.spawns.0.side", "'outside'")], "whose open door takes everyone in");
    unwinnable(&[("mission.fetch.time_limit", "'5s'")], "can't be reached in time");
    unwinnable(
        &[("mission.fetch.criterion.brought.ends", "'failure'")],
        "nothing ends it in success",
    );
    let sequel = "{ id = 'again', scopes = [{ at = 'hub' }], reminder = 'Again.', after_failing = 'again', \
                  criterion = [{ id = 'there', when = { arrives = 'mill' }, ends = 'success' }] }";
    check(
        &[("mission.again", sequel)],
        "mission.again",
        "go round in a circle (`again` after `again`)",
    );
}

#[test]
fn sizes() {
    check(&[("map.size", "[65000, 65000]")], "map.size", "20000");
    let spawns =
        format!("[{}]", ["{ at = 'mill', side = 'inside', count = 100000 }"; 3].join(", "));
    check(&[("thing.rope.spawns", &spawns)], "thing.rope.spawns.2", "200000");
}

#[test]
fn a_published_town_opens_whatever_the_checks_now_say() {
    let mut town = release_of(&files("tests/towns/sound.toml", "toml")).authored().clone();
    town.things[0].spawns = vec![town.things[0].spawns[0].clone(); 3];
    town.things[0].spawns.iter_mut().for_each(|it| it.count = 100_000);
    let json = serde_json::to_value(&town).unwrap();
    assert!(town::load_json(&json, &BASES).release.is_none());
    assert_eq!(*town::Release::published(town.clone(), &BASES).authored(), town);
}
