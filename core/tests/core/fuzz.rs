//! Each parser, on damaged samples here and under libFuzzer in `./x fuzz`.

use std::sync::Arc;

use figurines_core::ids::PlayerId;
use figurines_core::rules::{Happening, Registration, Setup, StaffAction};
use figurines_core::run::{Input, Run};
use figurines_core::sms;
use figurines_core::time::{WallTime, Zone};
use figurines_core::tools::studio::Merged;
use figurines_core::tools::studio::sheets::{self, Row, Sheet};
use figurines_core::tools::transcript::{self, ScriptError, Venue};
use figurines_core::town::draft::Draft;
use figurines_core::town::parser::{Anywhere, Command, MAX_TEXT_LENGTH, Reading};
use figurines_core::town::{self, Condition, Problem, Release, SourceFile, Template};
use figurines_fuzz::check;
use jiff::tz::TimeZone;
use serde_json::json;

use crate::invariants::Watched;
use crate::support::{
    BASES, bundled, fairground, files, hamlet, join, open_game, registration, release_of,
    storied_fairground,
};

/// Each line is a text, from three players in turn. The first is the third's name as well.
#[test]
fn fuzz_commands() {
    let scripts = files("tests/transcripts", "txt").into_iter().step_by(3).map(|script| {
        let script = String::from_utf8(script.bytes).unwrap();
        let texts = script.lines().filter_map(|line| Some(line.split_once(" > ")?.1));
        Vec::from_iter(texts.take(8)).join("\n")
    });
    let own = "Zoë\ntake mallet\nuse it\nsay hi Zoë\nfind zoe\ngo first aid\nrest 1h 30\nSTOP";
    check(scripts.filter(|it| !it.is_empty()).chain([own.into()]), 200, |bytes| {
        let texts = String::from_utf8_lossy(bytes);
        let texts = Vec::from_iter(texts.split('\n').take(12));
        texts.iter().for_each(|text| assert_is_read_soundly(&bundled(), text));

        let mut game = open_game(storied_fairground(), 1);
        let mut players = vec![join(&mut game, "Ada"), join(&mut game, "Bo")];
        let mut run = Watched::new(game);
        let third = Registration { description: texts[0].into(), ..registration(texts[0]) };
        players.extend(admit(&mut run, third));
        let now = run.game.now();
        for (&text, &player) in texts.iter().zip(players.iter().cycle()) {
            run.step(now, &Input::Text { player, text: text.into(), received: now });
            assert!(!run.outcomes.last().unwrap().events.is_empty(), "{text:?} left no trace");
        }
        // Erasure looks for a name in all that was written.
        run.step(now, &Input::Staff(StaffAction::Erase { player: players[players.len() - 1] }));
        run.step(now, &Input::Text { player: players[0], text: "help".into(), received: now });
        assert!(matches!(run.events().last().unwrap().what, Happening::HelpAsked { .. }));
        for text in run.outcomes.iter().flat_map(|outcome| &outcome.texts) {
            assert!(sms::segments(text.prose.as_str()) <= 4, "{:?}", text.prose);
        }
    });
}

fn admit(run: &mut Watched, entry: Registration) -> Option<PlayerId> {
    let now = run.game.now();
    let player = run.step(now, &Input::Register(Box::new(entry)))?;
    run.step(now, &Input::Staff(StaffAction::Approve { player }));
    run.wait_until(now);
    Some(player)
}

fn assert_is_read_soundly(release: &Release, text: &str) {
    let lexicon = release.lexicon();
    lexicon.may_hold_an_address(text);
    assert_eq!(release.preference_in(text), release.preference_in(&format!("{text} ")));
    let reading = lexicon.read(text, &Anywhere);
    assert_eq!(reading, lexicon.read(text, &Anywhere));
    match reading {
        Reading::Command(Command::Go(to)) => {
            assert!(to.into_vec().iter().all(|id| release.destination(id).is_some()));
        }
        Reading::Command(Command::PickUp(thing) | Command::Use(thing, _)) => {
            assert!(thing.into_vec().iter().all(|id| release.thing(id).is_some()));
        }
        Reading::Command(Command::Say(words) | Command::Help(words) | Command::Report(words)) => {
            assert!(words.chars().count() <= MAX_TEXT_LENGTH);
        }
        Reading::Chain(_, rest) => assert!(rest.len() < text.len()),
        Reading::Command(Command::Rest(Some(length))) => assert!(length.millis() >= 0),
        _ => {}
    }
}

#[test]
fn fuzz_town_files() {
    let towns = files("tests/towns", "toml").into_iter().map(|file| file.bytes);
    let mut json = json!(storied_fairground().authored());
    json["translation"] = json!({ "de": { "text": { "thing.hat.name": "Hut" } } });
    check(towns.chain([serde_json::to_vec_pretty(&json).unwrap()]), 300, |bytes| {
        let name = if bytes.starts_with(b"{") { "town.json" } else { "town.toml" };
        let files = [SourceFile::new(name, bytes)];
        let loaded = town::load(&files, &BASES);
        assert_eq!(loaded.release.is_none(), loaded.problems.iter().any(Problem::is_error));
        loaded.problems.iter().for_each(|problem| assert_points_into(&files, problem));
        let Some(release) = loaded.release else { return };

        // The studio and the database both keep a town as JSON.
        let again = Draft::of(release.authored()).load(&BASES);
        assert!(again.release.is_some(), "{:?}", again.problems);
        assert!(again.town.as_ref() == Some(release.authored()), "it changed on the way to JSON");
        texts_of_a_visit(release);
    });
}

fn assert_points_into(files: &[SourceFile], problem: &Problem) {
    let file = files.iter().find(|file| file.name == problem.file);
    let lines = line_count(&file.unwrap_or_else(|| panic!("{problem:?} is in no file")).bytes);
    assert!((1..=lines).contains(&(problem.line as usize)), "{problem:?}");
    assert!(!problem.message.is_empty());
}

fn line_count(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| b"\r\n".contains(byte)).count() + 1
}

/// Two players try a little of everything, and then the story must come to its end.
fn texts_of_a_visit(release: Release) -> Vec<String> {
    let schedule = release.schedule(None).unwrap();
    let now = WallTime(1_800_000_000_000);
    // Its days may all be in the past.
    let Ok(calendar) = schedule.calendar(Zone::default(), now) else { return Vec::new() };
    let places = release.town.destinations.iter().take(3).map(|it| format!("go {}", &*it.name));
    let things = release.town.things.iter().take(3).map(|it| format!("use {}", &*it.name));
    let texts =
        Vec::from_iter(things.chain(places).chain(["say {town}", "a", "look"].map(String::from)));
    let mut game =
        Run::new(Arc::new(release), Setup { calendar, tuning: schedule.tuning, seed: 1, now });

    let now = game.next_deadline().unwrap();
    let mut inputs = Vec::new();
    for (player, name) in [(PlayerId(1), "Ada"), (PlayerId(2), "{you}")] {
        inputs.push(Input::Register(Box::new(registration(name))));
        inputs.push(Input::Staff(StaffAction::Approve { player }));
    }
    for (text, player) in texts.into_iter().zip([PlayerId(1), PlayerId(2)].into_iter().cycle()) {
        inputs.push(Input::Text { player, text, received: now });
    }
    let mut sent = Vec::from_iter(inputs.iter().flat_map(|input| game.step(now, input).texts));
    sent.extend(game.step(WallTime(i64::MAX), &Input::Tick { limit: 100_000 }).texts);
    assert!(game.has_ended() && game.next_deadline().is_none(), "the story never ends");
    sent.iter().map(|text| text.prose.as_str().to_owned()).collect()
}

/// The first line is what the game says on arrival, and the others are snippets that it may include.
#[test]
fn fuzz_templates() {
    let english = &BASES.get(&"en".into()).unwrap().wording;
    let wordings = english.values().flat_map(|it| it.iter()).map(Template::to_string);
    let own =
        "{>a} {{{you: he|she|{>b}}}}\n{place.side: in|by|at} {place.long}, {>b}\n{time} {>welcome}";
    let town = hamlet();
    check(wordings.chain([own.into()]), 200, |bytes| {
        let text = String::from_utf8_lossy(bytes);
        let lines = Vec::from_iter(text.split('\n').take(3));
        let templates = Vec::from_iter(lines.iter().map(|&it| Template::try_from(it.to_owned())));
        for template in templates.iter().flatten() {
            assert_eq!(Template::try_from(template.to_string()).as_ref(), Ok(template));
        }

        let snippets = serde_json::Map::from_iter(
            ["a", "b"].iter().zip(&lines[1..]).map(|(&id, line)| (id.into(), json!(line))),
        );
        let voice = json!({ "wording": { "arrived": lines[0] }, "snippets": snippets });
        let files = [town[0].clone(), SourceFile::new("voice.json", format!("{voice:#}"))];
        let loaded = town::load(&files, &BASES);
        loaded.problems.iter().for_each(|problem| assert_points_into(&files, problem));
        let Some(release) = loaded.release else { return };
        assert!(templates.iter().all(Result::is_ok), "a broken template was let through");
        let is_warned = loaded.problems.iter().any(|it| it.path.starts_with("wording."));
        for sent in texts_of_a_visit(release) {
            assert!(!sent.is_empty());
            assert!(is_warned || sms::segments(&sent) <= 2, "no warning of the length of {sent:?}");
        }
    });
}

/// Whatever is let through as an `if` must be safe to play.
#[test]
fn fuzz_conditions() {
    let town = ["fairground", "fairground-story"]
        .map(|it| files(&format!("tests/towns/{it}.toml"), "toml"));
    let samples = [
        "blows >= 40% of players and not (prize = kept or struck > blows)",
        "answered(shy) = default or mission(fetch) = open or voted(prize) != b",
        "hour <= 7 and time > 06:30 and day = 1 and at(hub) and carrying(hat) and used(say)",
        "happened(brawl) or met(barker) or found(poster) or health < -9223372036854775808",
    ];
    check(samples.map(String::from), 200, |bytes| {
        let source = String::from_utf8_lossy(bytes);
        let event =
            json!({ "id": "it", "scopes": [{ "at": "gate" }], "if": source, "text": "Hm." });
        let added = SourceFile::new("it.json", format!("{:#}", json!({ "event": [event] })));
        let files = [town.concat(), vec![added]].concat();
        let loaded = town::load(&files, &BASES);
        loaded.problems.iter().for_each(|problem| assert_points_into(&files, problem));
        let Some(release) = loaded.release else { return };
        assert!(Condition::try_from(source.into_owned()).is_ok(), "a broken `if` was let through");
        texts_of_a_visit(release);
    });
}

#[test]
fn fuzz_transcripts() {
    let town = hamlet();
    // Every one of them is played whole elsewhere, so a tenth is enough to start from.
    let scripts = files("tests/transcripts", "txt").into_iter().step_by(10).map(|file| file.bytes);
    check(scripts, 200, |bytes| {
        let venue = Venue { town: &town, bases: &BASES, zones: |name| TimeZone::get(name).ok() };
        let script = SourceFile::new("script.txt", bytes);
        match transcript::play(&script, &venue) {
            Ok(played) => {
                // What `UPDATE_TRANSCRIPTS` writes must hold.
                let again = transcript::play(&SourceFile::new("again.txt", played.actual), &venue);
                let again = again.unwrap();
                assert!(again.holds(), "{}\nbecame\n{}", again.written, again.actual);
            }
            Err(ScriptError::Town(problems)) => {
                let files = [town[0].clone(), script];
                assert!(!problems.is_empty());
                problems.iter().for_each(|problem| assert_points_into(&files, problem));
            }
            Err(ScriptError::Line { line, message, .. }) => {
                assert!((1..=line_count(bytes)).contains(&line), "{line}: {message}");
                assert!(!message.contains("stored"), "{message}");
            }
        }
    });
}

/// Rows are lines, with tabs between their cells.
#[test]
fn fuzz_sheet_rows() {
    let mut town = files("tests/towns/sound.toml", "toml");
    town.push(SourceFile::new("de.toml", "[translation.de.text]\n'thing.rope.name' = 'Seil'"));
    let draft = Draft::of(release_of(&town).authored());
    let written = [&draft, &Draft::of(fairground().authored())].map(|draft| {
        Sheet::ALL.map(|it| {
            Vec::from_iter(it.write(draft, &BASES).iter().map(|row| row.join("\t"))).join("\n")
        })
    });
    check(written.concat(), 200, |bytes| {
        let text = String::from_utf8_lossy(bytes);
        let rows: Vec<Row> =
            text.split('\n').map(|line| line.split('\t').map(String::from).collect()).collect();
        match sheets::read(&rows, "events.csv", &draft, &BASES) {
            Ok(Merged { draft: changed, .. }) => {
                let loaded = changed.load(&BASES);
                assert!(loaded.release.is_some(), "it broke the town: {:?}", loaded.problems);
                // What is then exported comes back as no change.
                for sheet in Sheet::ALL {
                    let again =
                        sheets::read(&sheet.write(&changed, &BASES), "again.csv", &changed, &BASES)
                            .unwrap();
                    assert_eq!(
                        (changed.changes_to(&again.draft), again.conflicts),
                        (vec![], vec![])
                    );
                }
            }
            Err(faults) => {
                assert!(!faults.is_empty());
                for fault in faults.iter().filter_map(|it| it.strip_prefix("Row ")) {
                    let row: usize = fault.split([':', ',']).next().unwrap().parse().unwrap();
                    assert!((1..=rows.len()).contains(&row), "{fault}");
                }
            }
        }
    });
}
