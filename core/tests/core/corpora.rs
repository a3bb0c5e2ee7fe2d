//! Real input, which is not the project's to ship. `FIGURINES_CORPORA` names its folder; see
//! `docs/development.md`. Without it these tests say that they were skipped.

use std::collections::BTreeSet;
use std::path::PathBuf;

use figurines_core::rules::Happening;
use figurines_core::sms::{self, Encoding};
use figurines_core::town::parser::{Anywhere, Command, Target};
use figurines_core::town::{Release, SourceFile};

use crate::phrasings::scene;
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
    release.lexicon().read(text, &Anywhere).command()
}

#[test]
fn chat_is_not_taken_for_an_act() {
    let Some(chat) = corpus("chat.txt") else { return };
    let release = bundled();
    let busy = "at pier; came-from cafe; holding rope; lying book, bun; with Bo, Cy, perch; named book, lido; \
                last use rope; question crabs-crossing";
    for situation in ["", busy].map(|it| scene(it).in_town(&release).unwrap()) {
        let read = |line| Some((line, release.lexicon().read(line, &situation).command()?));
        let mut acts = Vec::from_iter(chat.lines().filter_map(read));
        // A text that begins with SAY or TELL is speech, whatever follows. The other two change nothing.
        let spoken = acts.iter().filter(|(_, it)| it.name() == "say").count();
        acts.retain(|(_, command)| !["say", "help", "update"].contains(&command.name()));
        assert!(spoken * 200 <= chat.lines().count(), "{spoken} are spoken");
        println!("{} of {} texts act, and {spoken} are spoken", acts.len(), chat.lines().count());
        assert!(acts.len() * 2_000 <= chat.lines().count(), "{acts:#?}");
    }
}

/// How many misspellings were tried and reached their destination, and those that reached another.
#[derive(Default)]
struct Reach {
    tried: usize,
    right: usize,
    astray: Vec<String>,
}

impl Reach {
    fn add(&mut self, release: &Release, misspellings: &str, most_edits: usize) {
        for row in
            rows(misspellings).filter(|row| strsim::osa_distance(row[0], row[1]) <= most_edits)
        {
            let has_word = |name: &str| {
                name.to_lowercase().split(' ').any(|word| word == row[1] && word != "the")
            };
            for destination in release.town.destinations.iter().filter(|it| has_word(&it.name)) {
                let typed = destination.name.to_lowercase().replace(row[1], row[0]);
                self.tried += 1;
                match command(release, &format!("go to {typed}")) {
                    Some(Command::Go(Target::One(id))) if id == destination.id => self.right += 1,
                    Some(Command::Go(Target::One(id))) => {
                        self.astray.push(format!("{typed}: {id}"));
                    }
                    _ => {}
                }
            }
        }
    }

    fn assert_good(&self) {
        let Self { tried, right, astray } = self;
        println!(
            "of {tried} misspellings, {right} reach their destination and these another: {astray:?}"
        );
        assert!(*tried >= 50 && right * 100 >= tried * 95 && astray.is_empty());
    }
}

#[test]
fn misspellings_reach_the_bundled_destinations() {
    let Some(misspellings) = corpus("misspellings.tsv") else { return };
    let mut reach = Reach::default();
    reach.add(&bundled(), &misspellings, usize::MAX);
    reach.assert_good();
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
    let mut reach = Reach::default();
    for first in (0..towns).step_by(4) {
        let places = words.iter().skip(first).step_by(towns);
        let places: String = places
            .map(|it| format!("[[destination]]\nid = 'x-{it}'\nname = 'the {it}'\nentry = true\n"))
            .collect();
        let release = release_of(&[SourceFile::new(
            "town.toml",
            format!("town = {{ name = 'Any', language = 'en' }}\n{places}"),
        )]);
        reach.add(&release, &misspellings, 2);
    }
    reach.assert_good();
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
