//! Turning points, votes, endings and code words that could not work as they are written.

use std::collections::BTreeMap;

use crate::town::parser::{Anywhere, Command, Reading, Target, fold};
use crate::town::{Problems, Release, Vote};

/// In characters.
const LONGEST_CODE_WORD: usize = 60;

pub fn check(release: &Release, problems: &mut Problems) {
    let town = &release.town;
    for point in &town.turning_points {
        let path = format!("turning_point.{}", point.id);
        match (point.at, &point.condition) {
            (None, None) => problems
                .error(path, "this has nothing to wait for; give it an `at`, an `if` or both"),
            (None, _) | (_, None) if point.otherwise.is_some() => {
                problems.error(
                    format!("{path}.otherwise"),
                    "`otherwise` is for an `if` that fails at an hour; give it both `at` and `if`",
                );
            }
            _ => {}
        }
    }
    votes(release, problems);
    for (nth, ending) in town.endings.iter().enumerate() {
        let path = format!("ending.{}", ending.id);
        match (nth + 1 == town.endings.len(), &ending.condition) {
            (true, Some(_)) => problems.error(
                format!("{path}.if"),
                "the last ending is for when no other holds; remove its `if`, or add one after it",
            ),
            (false, None) => problems.error(
                path,
                "nothing leads to the endings after this one; give it an `if`, or put it last",
            ),
            _ => {}
        }
    }
    if let Some(sure) = town.epilogues.iter().rev().skip(1).find(|it| it.condition.is_none()) {
        problems.warning(
            format!("epilogue.{}", sure.id),
            "nobody gets the epilogues after this one; give it an `if`, or put it last",
        );
    }
    for destination in
        town.destinations.iter().filter(|it| it.condition.is_some() && it.shut.is_none())
    {
        problems.warning(
            format!("destination.{}.if", destination.id),
            "players are not told why this is closed to them; add `shut`",
        );
    }
    code_words(release, problems);
}

fn votes(release: &Release, problems: &mut Problems) {
    let votes = &release.town.votes;
    let hours = |vote: &Vote| release.day().range(vote.from, vote.to).into_inner();
    for (nth, vote) in votes.iter().enumerate() {
        let (opens, closes) = hours(vote);
        let overlaps = |other: &&Vote| {
            let is_either_or = vote
                .condition
                .as_ref()
                .zip(other.condition.as_ref())
                .is_some_and(|(own, other)| own.excludes(other));
            hours(other).0 < closes && opens < hours(other).1 && !is_either_or
        };
        if opens == closes {
            problems
                .error(format!("vote.{}.to", vote.id), "this closes as it opens; make `to` later");
        } else if let Some(other) = votes[..nth].iter().find(overlaps) {
            let path = format!("vote.{}", vote.id);
            let fault = format!(
                "this is open together with `{}`, and VOTE cannot say which is meant",
                other.id
            );
            match (&vote.condition, &other.condition) {
                (Some(_), Some(_)) => {
                    problems.warning(path, format!("{fault}; see that no player has both"));
                }
                _ => problems.error(path, format!("{fault}; close one before the other opens")),
            }
        }
    }
}

fn code_words(release: &Release, problems: &mut Problems) {
    if release.town.code_words.is_empty() {
        return;
    }
    let key = |words: &str| release.lexicon().key(words);
    let mut names = BTreeMap::new();
    for town in release.editions().map(|it| &it.town) {
        for it in &town.things {
            let all = [&it.name, &it.plural].into_iter().chain(&it.aliases);
            names.extend(all.map(|name| (key(name), format!("thing.{}", it.id))));
        }
        for it in &town.characters {
            let all = it.aliases.iter().chain([&it.name]);
            let keys = all.map(|name| key(name)).chain(fold(&it.name).into_iter().map(Into::into));
            names.extend(keys.map(|key| (key, format!("character.{}", it.id))));
        }
    }
    for code_word in &release.town.code_words {
        let word = &code_word.word;
        let path = format!("code_word.{}", code_word.id());
        let fault = match release.lexicon().read_plainly(word, &Anywhere) {
            _ if key(word).is_empty() => "has no word of its own in it".to_owned(),
            _ if word.chars().count() > LONGEST_CODE_WORD => {
                format!("is over {LONGEST_CODE_WORD} characters")
            }
            _ if release.preference_in(word).is_some() || release.yes_or_no(word).is_some() => {
                "is a word for stopping or starting texts".to_owned()
            }
            // A code word comes first, and these have other words.
            Reading::Command(command) if is_a_nicety(release, word, &command) => {
                let message = format!(
                    "while it works, the code word `{word}` is no longer read as `{}`",
                    command.name()
                );
                problems.warning(format!("{path}.word"), message);
                continue;
            }
            Reading::Command(command) => format!("is read as the command `{}`", command.name()),
            _ if let Some(owner) = names.insert(key(word), path.clone()) => {
                format!("also names `{owner}`")
            }
            _ => continue,
        };
        problems.error(
            format!("{path}.word"),
            format!("the code word `{word}` {fault}; choose another"),
        );
    }
}

/// `Map`, `again` or `2`, as against a keyword, a letter or a name.
fn is_a_nicety(release: &Release, word: &str, command: &Command) -> bool {
    let is_letter = word.chars().count() == 1 && !word.contains(char::is_numeric);
    match command {
        Command::Enquire(_) | Command::Go(Target::Missing) => !release.lexicon().has_a_verb(word),
        Command::Update | Command::Answer(_) => !is_letter && !release.lexicon().has_a_verb(word),
        _ => false,
    }
}

/// For a town that names no format, and so is read as one of format 1.
pub fn unstated_format(release: &Release, problems: &mut Problems) {
    let town = &release.town;
    let parts = [
        town.qualities.len(),
        town.characters.len(),
        town.turning_points.len(),
        town.endings.len(),
        town.code_words.len(),
        town.asides.len(),
    ];
    if parts.iter().any(|&count| count > 0) {
        let message = "this town names no format, so it plays in the classic manner, \
                       with no GIVE and no dilemmas on arrival; write `format = 2` on the \
                       first line of a file, or `format = 1` to keep that";
        problems.warning("town", message);
    }
}
