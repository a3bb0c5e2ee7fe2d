//! Names that players could not tell apart by typing, or could not type safely.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::sms;
use crate::town::parser::{Anywhere, Command, Reading, SLOT, fold};
use crate::town::{Name, Problems, Release};

/// Shorter words are one letter apart too often for it to be anyone's fault.
const SHORTEST_TO_COMPARE: usize = 5;

struct Alias<'a> {
    /// The path of what it names.
    owner: String,
    written: &'a str,
    typed: String,
}

pub fn check(release: &Release, problems: &mut Problems) {
    let alias = |owner: String, name| {
        let written = Name::as_str(name);
        let typed = release.lexicon().key(written);
        Alias { owner, written, typed }
    };
    let mut destinations = Vec::new();
    let mut things = Vec::new();
    for edition in release.editions() {
        for it in &edition.town.destinations {
            destinations
                .extend(it.names().map(|name| alias(format!("destination.{}", it.id), name)));
        }
        for it in &edition.town.things {
            let names = [&it.name, &it.plural].into_iter().chain(&it.aliases);
            things.extend(names.map(|name| alias(format!("thing.{}", it.id), name)));
        }
    }
    for Alias { owner, written, .. } in &destinations {
        // A destination's name alone means GO.
        let remedy = match release.lexicon().read_plainly(written, &Anywhere) {
            _ if sms::is_carriers_stop(written) => "carriers take as opting out".to_owned(),
            Reading::Command(command) if !matches!(command, Command::Go(_)) => {
                format!("is the command `{}`", command.name())
            }
            _ => continue,
        };
        let message = format!("sent alone, `{written}` {remedy}; choose another word");
        problems.warning(format!("{owner}.aliases"), message);
    }
    confusions(&destinations, problems);
    confusions(&things, problems);
    keywords(release, problems);
}

fn confusions(aliases: &[Alias<'_>], problems: &mut Problems) {
    // Two words that are one edit apart are the same once a letter is taken from one or both.
    let mut by_remnant: FxHashMap<String, Vec<&Alias<'_>>> = FxHashMap::default();
    let mut compared = FxHashSet::default();
    for alias in aliases.iter().filter(|alias| !alias.typed.is_empty()) {
        let letters: Vec<char> = alias.typed.chars().collect();
        let cuts = 0..if letters.len() < SHORTEST_TO_COMPARE { 0 } else { letters.len() };
        let remnants = cuts.map(|cut| letters[..cut].iter().chain(&letters[cut + 1..]).collect());
        for remnant in remnants.chain([alias.typed.clone()]) {
            let earlier = by_remnant.entry(remnant).or_default();
            for other in earlier.iter().filter(|other| other.owner != alias.owner) {
                let written = alias.written;
                let Alias { owner, written: theirs, .. } = other;
                if !compared.insert((&alias.owner, written, owner, theirs)) {
                    continue;
                }
                let message = match strsim::osa_distance(&alias.typed, &other.typed) {
                    0 => format!("`{written}` also names `{owner}`; keep it for one of them"),
                    1 if other.typed.chars().count().min(letters.len()) >= SHORTEST_TO_COMPARE => {
                        format!(
                            "`{written}` is one slip of the thumb from `{theirs}` of `{owner}`; change one"
                        )
                    }
                    _ => continue,
                };
                problems.warning(format!("{}.aliases", alias.owner), message);
            }
            earlier.push(alias);
        }
    }
}

fn keywords(release: &Release, problems: &mut Problems) {
    let mut meanings = BTreeMap::new();
    let keywords = release.editions().flat_map(|it| &it.voice.keywords);
    for (&keyword, words) in keywords.filter(|(it, _)| it.is_verb()) {
        // Commands may share one with a slot, as the name that fills it decides.
        for word in words.iter().filter(|it| !it.contains(SLOT)) {
            let message = match meanings.insert(fold(word), keyword) {
                _ if sms::is_carriers_stop(word) => {
                    format!("carriers take `{word}` as opting out; choose another word")
                }
                Some(other)
                    if ![Some(keyword), keyword.falls_back_on()].contains(&Some(other))
                        && other.falls_back_on() != Some(keyword) =>
                {
                    format!("`{word}` is a keyword of two commands; keep it for one")
                }
                _ => continue,
            };
            problems.warning("keywords", message);
        }
    }
}
