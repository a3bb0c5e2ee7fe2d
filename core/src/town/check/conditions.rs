//! A condition may read only what there is, and compare it only with what it can be.

use std::collections::BTreeSet;

use crate::suggest;
use crate::town::condition::{Operand, Test};
use crate::town::{
    Condition, Edition, Fact, HUB, Part, Problems, QualityKind, Release, Side, Template, TextType,
    Town,
};

pub fn check(release: &Release, unreadable: &BTreeSet<String>, problems: &mut Problems) {
    let own = all_in(release);
    let translated = release.editions().skip(1).flat_map(|edition| {
        let new = all_in(edition).into_iter().filter(|it| !own.contains(it));
        new.map(|(path, it)| (format!("translation.{}.text.{path}", edition.language), it))
    });
    for (path, condition) in own.iter().cloned().chain(translated) {
        let kind = path.split('.').next().unwrap_or_default();
        let is_of_town = path.ends_with(".caption")
            || (path.ends_with(".if")
                && ["turning_point", "drain", "ending", "map", "hub"].contains(&kind));
        for test in condition.simple_tests() {
            match examine(&release.town, test, is_of_town) {
                Err(Fault::Missing { id, .. }) if unreadable.contains(&id) => {}
                Err(Fault::Missing { message, .. } | Fault::Other(message)) => {
                    problems.error(&path, message);
                }
                Ok(()) => {}
            }
        }
    }
}

/// Every template of the town's own, with its path. Snippets are among them.
pub fn templates_in(edition: &Edition) -> impl Iterator<Item = (String, Template)> {
    let snippets = edition.voice.snippets.iter().flat_map(|(id, wordings)| {
        wordings.iter().map(move |it| (format!("snippets.{id}"), it.clone()))
    });
    edition.templates().map(|(path, _, it)| (path, it)).chain(snippets)
}

/// Those of `if` keys and those within texts, each with its path.
pub fn all_in(edition: &Edition) -> Vec<(String, Condition)> {
    let keys = edition.leaves.iter().filter(|leaf| leaf.text_type == TextType::Condition);
    let mut all = Vec::from_iter(
        keys.filter_map(|it| Some((it.path.clone(), it.text.clone().try_into().ok()?))),
    );
    for (path, template) in templates_in(edition) {
        for part in template.all_parts() {
            if let Part::If(condition, _) = part {
                all.push((path.clone(), condition.clone()));
            }
        }
    }
    all
}

enum Fault {
    Missing { id: String, message: String },
    Other(String),
}

/// What a fact can be.
pub enum Domain<'a> {
    Flag,
    Number,
    Time,
    /// It may also have no value.
    Words(Vec<&'a str>),
}

fn examine(town: &Town, test: &Test, is_of_town: bool) -> Result<(), Fault> {
    let Some(fact) = test.fact() else { return Ok(()) };
    let domain = ensure_known(town, fact).map(|()| Domain::of(town, fact))?;
    let refuse = |message: &str| Err(Fault::Other(message.to_owned()));
    if is_of_town && town.is_of_one_player(fact) {
        return refuse(
            "this is decided for the whole town, so it cannot read what is one player's; add that up in a town quality",
        );
    }
    let name = if let Fact::Quality(id) = fact { format!("`{id}`") } else { "this".to_owned() };
    let (comparison, operand) = match (test, &domain) {
        (Test::Compare(_, comparison, operand), _) => (comparison, operand),
        (_, Domain::Time) => return refuse("a time must be compared, as in `time >= 12:30`"),
        (_, Domain::Words(words)) if matches!(fact, Fact::Quality(_)) => {
            return refuse(&format!("{name} is a word, so say which, as in `= {}`", words[0]));
        }
        _ => return Ok(()),
    };
    match (domain, operand) {
        (Domain::Flag | Domain::Words(_), _) if comparison.is_of_order() => {
            refuse(&format!("{name} is not a number; compare it with `=` or `!=`"))
        }
        (domain, Operand::Quality(id)) => {
            let other = Fact::Quality(id.clone());
            ensure_known(town, &other)?;
            match std::mem::discriminant(&domain)
                == std::mem::discriminant(&Domain::of(town, &other))
            {
                _ if is_of_town && town.is_of_one_player(&other) => {
                    refuse(&format!("this is decided for the whole town, and `{id}` is a player's"))
                }
                true => Ok(()),
                false => refuse(&format!(
                    "`{id}` is of another kind, so {name} cannot be compared with it"
                )),
            }
        }
        (Domain::Flag, Operand::Flag(_))
        | (Domain::Time, Operand::Time(_))
        | (Domain::Number, Operand::Number(_) | Operand::Share(_)) => Ok(()),
        (Domain::Number, Operand::Word(id)) => {
            let other = Fact::Quality(id.as_str().into());
            examine(town, &Test::Is(other.clone()), is_of_town)?;
            match Domain::of(town, &other) {
                Domain::Number => Ok(()),
                _ => {
                    refuse(&format!("`{id}` is not a number, so {name} cannot be compared with it"))
                }
            }
        }
        (Domain::Words(words), Operand::Word(word)) => {
            let what = match fact {
                Fact::Place => "there is no destination".to_owned(),
                Fact::Held => "there is no thing".to_owned(),
                Fact::Ending => "there is no ending".to_owned(),
                _ => format!("{name} cannot be"),
            };
            among(&what, word, words)
        }
        (Domain::Words(words), _) => {
            refuse(&format!("{name} is a word; {}", suggest::remedy("", words)))
        }
        (Domain::Flag, _) => {
            refuse(&format!("{name} is true or false; write it alone, or after `not`"))
        }
        (Domain::Time, _) => {
            refuse("compare `time` with a time like 12:30, and `hour` with 0 to 23")
        }
        (Domain::Number, _) => refuse(&format!("{name} is a number; compare it with one")),
    }
}

fn among<S: AsRef<str>>(
    what: &str,
    id: &str,
    known: impl IntoIterator<Item = S> + Clone,
) -> Result<(), Fault> {
    if known.clone().into_iter().any(|it| it.as_ref() == id) {
        return Ok(());
    }
    let message = format!("{what} `{id}`; {}", suggest::remedy(id, known));
    Err(Fault::Missing { id: id.to_owned(), message })
}

fn ensure_known(town: &Town, fact: &Fact) -> Result<(), Fault> {
    fn of<T, Id: AsRef<str>>(
        kind: &str,
        id: &impl AsRef<str>,
        all: &[T],
        own: fn(&T) -> &Id,
    ) -> Result<(), Fault> {
        among(&format!("there is no {kind}"), id.as_ref(), all.iter().map(own))
    }
    match fact {
        Fact::Quality(id) if town.qualities.contains_key(id) => Ok(()),
        Fact::Quality(id) => among("there is no quality", id.as_str(), town.qualities.keys()),
        Fact::NewTo(id) => {
            let collections = town.qualities.iter().filter(|it| !it.1.collects.is_empty());
            among("no quality that `collects` is called", id.as_str(), collections.map(|it| it.0))
        }
        Fact::Variant(word) => among(
            "no schedule has the `variant`",
            word.as_str(),
            town.schedules.iter().flat_map(|it| &it.tuning.variant),
        ),
        Fact::Happened(id) => of("turning point", id, &town.turning_points, |it| &it.id),
        Fact::Answered(id) => of("dilemma", id, &town.dilemmas, |it| &it.id),
        Fact::Voted(id) => of("vote", id, &town.votes, |it| &it.id),
        Fact::Mission(id) => of("mission", id, &town.missions, |it| &it.id),
        Fact::Seen(id) => of("event", id, &town.events, |it| &it.id),
        Fact::Met(id) => of("character", id, &town.characters, |it| &it.id),
        Fact::Found(id) => of("code word", id, &town.code_words, |it| &it.reaction.id),
        _ => Ok(()),
    }
}

impl<'a> Domain<'a> {
    pub fn of(town: &'a Town, fact: &Fact) -> Self {
        Self::Words(match fact {
            Fact::Quality(id) => match town.qualities.get(id).map(|it| it.kind()) {
                Some(QualityKind::Words(words)) => words.iter().map(|it| it.as_str()).collect(),
                Some(QualityKind::Number(_)) => return Self::Number,
                Some(QualityKind::Flag) | None => return Self::Flag,
            },
            Fact::Day | Fact::Players | Fact::Health | Fact::Others => return Self::Number,
            Fact::Time => return Self::Time,
            Fact::Ending => town.endings.iter().map(|it| it.id.as_str()).collect(),
            Fact::Place => town.destinations.iter().map(|it| it.id.as_str()).chain([HUB]).collect(),
            Fact::Side => Side::BOTH.map(Side::key).into(),
            Fact::Held => town.things.iter().map(|it| it.id.as_str()).collect(),
            Fact::Answered(id) => {
                let letters =
                    town.dilemmas.iter().filter(|it| it.id == *id).flat_map(|it| it.letters());
                letters.map(|it| it.key()).chain(["default"]).collect()
            }
            Fact::Voted(id) => {
                let options =
                    town.votes.iter().filter(|it| it.id == *id).flat_map(|it| it.options());
                options.map(|(letter, _)| letter.key()).collect()
            }
            Fact::Mission(_) => vec!["open", "success", "failure"],
            Fact::Happened(_)
            | Fact::WithInNeed
            | Fact::NewTo(_)
            | Fact::Variant(_)
            | Fact::Seen(_)
            | Fact::Met(_)
            | Fact::Found(_)
            | Fact::Used(_) => return Self::Flag,
        })
    }
}
