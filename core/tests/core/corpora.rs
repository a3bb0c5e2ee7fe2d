//! Real input, which is not the project's to ship. `FIGURINES_CORPORA` names its folder; see
//! `docs/development.md`. Without it these tests say that they were skipped.

use std::collections::BTreeSet;
use std::path::PathBuf;

use figurines_core::rules::Happening;
use figurines_core::sms::{self, Encoding};
use figurines_core::town::parser::{Anywhere, Command, Reading, Target};
use figurines_core::town::{Release, SourceFile};

use crate::support::{bundled, hamlet, join, open_game, path, release_of, text};

fn corpus(name: &str) -> Option<String> {
    let named = std::env::var_os("FIGURINES_CORPORA").map(PathBuf::from);
    let folder = named.clone().unwrap_or_else(|| path("../../shared/corpora"));
    let read = std::fs::read_to_string(folder.join(name));
    if named.is_none() && read.is_err() {
        eprintln!("skipped: there is no {name}; set FIGURINES_CORPORA");
        return None;
    }
    Some(read.unwrap())
}

fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().skip(1).map(|line| line.split('\t').collect())
}

fn command(release: &Release, text: &str) -> Option<Command> {
    match release.lexicon().read(text, &Anywhere) {
        Reading::Command(command) => Some(command),
        Reading::Reaction | Reading::NotUnderstood => None,
    }
}

#[test]
fn chat_seldom_acts_and_never_leaves_town() {
    let Some(chat) = corpus("chat.txt") else { return };
    let release = bundled();
    let commands: Vec<_> =
        chat.lines().filter_map(|line| Some((line, command(&release, line)?))).collect();
    let acts = |it: &Command| ["go", "answer", "drop", "use", "rest"].contains(&it.name());
    let acting: Vec<_> = commands.iter().filter(|(_, command)| acts(command)).collect();
    println!("{} of {} texts act", acting.len(), chat.lines().count());
    assert!(acting.len() * 200 <= chat.lines().count(), "{acting:#?}");
    assert!(commands.iter().all(|(_, command)| *command != Command::LeaveTown));
}

/// How many misspellings within two edits were tried, reached their destination, and reached another.
fn reach(release: &Release, misspellings: &str) -> [usize; 3] {
    let mut tried = 0;
    let mut right = 0;
    let mut wrong = 0;
    for row in rows(misspellings).filter(|row| strsim::osa_distance(row[0], row[1]) <= 2) {
        let has_word =
            |name: &str| name.to_lowercase().split(' ').any(|word| word == row[1] && word != "the");
        for destination in release.town.destinations.iter().filter(|it| has_word(&it.name)) {
            let typed = destination.name.to_lowercase().replace(row[1], row[0]);
            tried += 1;
            match command(release, &format!("go to {typed}")) {
                Some(Command::Go(Target::One(id))) if id == destination.id => right += 1,
                Some(Command::Go(Target::One(_))) => wrong += 1,
                _ => {}
            }
        }
    }
    [tried, right, wrong]
}

fn assert_reach([tried, right, wrong]: [usize; 3]) {
    println!("of {tried} misspellings, {right} reach their destination and {wrong} another");
    assert!(tried >= 50 && right * 100 >= tried * 95 && wrong * 200 <= tried);
}

#[test]
fn misspellings_reach_the_bundled_destinations() {
    let Some(misspellings) = corpus("misspellings.tsv") else { return };
    assert_reach(reach(&bundled(), &misspellings));
}

/// The corpus has few misspellings of any one town's words, so here every word names a place.
#[test]
fn misspellings_reach_destinations_of_any_name() {
    let Some(misspellings) = corpus("misspellings.tsv") else { return };
    let is_word = |word: &&str| word.len() >= 4 && word.bytes().all(|it| it.is_ascii_lowercase());
    let words: Vec<&str> = rows(&misspellings)
        .map(|row| row[1])
        .filter(is_word)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    let towns = words.len() / 50;
    let mut total = [0; 3];
    for first in (0..towns).step_by(4) {
        let places = words.iter().skip(first).step_by(towns);
        let places: String = places
            .map(|it| format!("[[destination]]\nid = 'x-{it}'\nname = 'the {it}'\nentry = true\n"))
            .collect();
        let release = release_of(&[SourceFile::new(
            "town.toml",
            format!("town = {{ name = 'Any', language = 'en' }}\n{places}"),
        )]);
        total
            .iter_mut()
            .zip(reach(&release, &misspellings))
            .for_each(|(total, more)| *total += more);
    }
    assert_reach(total);
}

#[test]
fn segments_are_counted_as_the_network_counts_them() {
    #[derive(serde::Deserialize)]
    struct Case {
        text: String,
        encoding: Encoding,
        segments: u32,
    }
    let Some(cases) = corpus("segments.jsonl") else { return };
    for case in cases.lines().map(|line| serde_json::from_str::<Case>(line).unwrap()) {
        let size = sms::measure(&case.text);
        assert_eq!((size.encoding, size.segments), (case.encoding, case.segments), "{}", case.text);
    }
}

#[test]
fn every_name_can_be_registered_and_found_by_either_spelling() {
    let Some(names) = corpus("names.txt") else { return };
    let release = release_of(&hamlet());
    for name in names.lines() {
        let mut game = open_game(release.clone(), 1);
        let other = join(&mut game, name);
        let seeker = join(&mut game, "Seeker");
        let spelling = game.player(other).unwrap().profile.spelling.clone();
        assert!(sms::is_gsm(&spelling), "{name}");
        for typed in [name, &name.to_uppercase(), &spelling] {
            let outcome = text(&mut game, seeker, &format!("find {typed}"));
            assert_eq!(outcome.events[0].what, Happening::Found { other }, "{typed}");
        }
    }
}

#[test]
fn the_usual_verbs_are_understood() {
    let Some(verbs) = corpus("verbs.tsv") else { return };
    let release = bundled();
    for row in rows(&verbs) {
        let object = match row[1] {
            "go" => " library",
            "pick_up" | "use" | "drop" => " umbrella",
            "say" => " hello",
            _ => "",
        };
        let read = |typed: &str| command(&release, typed).map(|it| it.name());
        // The corpus has no label for addressing a character.
        let alone = if row[0] == "talk" { "talk" } else { row[1] };
        assert_eq!(read(row[0]), Some(alone));
        assert_eq!(read(&format!("{}{object}", row[0])), Some(row[1]), "{}", row[0]);
    }
}
