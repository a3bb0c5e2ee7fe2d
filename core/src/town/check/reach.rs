//! Conditions that can never hold. It tries each with every value that could make a difference,
//! of those that the town's effects can bring about. In doubt, it takes a condition to be possible.

use std::collections::{BTreeMap, BTreeSet};

use super::conditions::{self, Domain};
use super::offers::{self, Offer};
use crate::ids::{DestinationId, QualityId};
use crate::time::{GameTime, Span};
use crate::town::condition::{Operand, Test};
use crate::town::{
    Changes, Condition, Fact, Facts, Level, Part, Problems, Quality, QualityKind, Release, Side,
    StoryDay, Town, Vote,
};

/// For one condition.
const MOST_TRIES: usize = 2_000;
/// For a whole town, so that no town makes `check` hang.
const MOST_TRIES_IN_ALL: usize = 2_000_000;

pub fn check(release: &Release, problems: &mut Problems) {
    let town = &release.town;
    let mut reach = Reach::of(town);
    let mut closed = offers::all(town);
    // What one offer changes may open another, so they are tried until no more open.
    loop {
        let open = Vec::from_iter(closed.extract_if(.., |it| reach.admits(it)));
        if open.is_empty() {
            break;
        }
        open.iter().flat_map(|it| &it.changes).for_each(|(_, changes)| reach.widen(changes));
    }
    for offer in closed.iter().filter(|it| it.condition.is_some()) {
        // A part of something that is out of reach is not at fault itself.
        if reach.can_hold(&offer.outer, &[], offer) {
            let message = match offer.path.split('.').collect::<Vec<_>>()[..] {
                ["character", id] => {
                    format!("nobody can meet `{id}`, as their `if` never holds in their hours")
                }
                _ => "this `if` can never hold".to_owned(),
            };
            problems.warning(format!("{}.if", offer.path), format!("{message}; {REMEDY}"));
        }
    }
    for character in town.characters.iter().filter(|it| it.side == Some(Side::Inside)) {
        let is_never_open = |at: &DestinationId| {
            let outcomes = town
                .turning_points
                .iter()
                .flat_map(|it| [Some(&it.outcome), it.otherwise.as_ref()]);
            closed.iter().any(|it| it.path == format!("destination.{at}"))
                && !outcomes.flatten().any(|it| it.open.contains(at))
        };
        let mut places = character.scopes.iter().flat_map(|it| it.at.iter()).peekable();
        if places.peek().is_some() && places.all(is_never_open) {
            problems.warning(
                format!("character.{}", character.id),
                format!(
                    "nobody can meet `{}`: they stay behind a door that never opens",
                    character.id
                ),
            );
        }
    }
    for (path, template) in conditions::templates_in(release) {
        for part in template.all_parts() {
            if let Part::If(condition, _) = part
                && !reach.can_hold(&[condition], &[], &offers::anywhere(town))
            {
                problems
                    .warning(&path, format!("an `{{if}}` in this text can never hold; {REMEDY}"));
            }
        }
    }
    let mut earlier = Vec::new();
    for ending in &town.endings {
        let at_the_end = offers::anywhere(town).during(town.day().ends()..=town.day().ends());
        if !reach.can_hold(&Vec::from_iter(&ending.condition), &earlier, &at_the_end) {
            let message = format!(
                "nothing leads to the ending `{}`: its `if` never holds, \
                 or an earlier ending's always does too; {REMEDY}",
                ending.id
            );
            problems.warning(format!("ending.{}", ending.id), message);
        }
        earlier.extend(&ending.condition);
    }
}

const REMEDY: &str = "see that its parts agree, and that effects can bring them about in its hours";

struct Reach<'a> {
    town: &'a Town,
    /// What each quality can come to. A number can also be anything between two of its levels.
    levels: BTreeMap<&'a QualityId, BTreeSet<Level>>,
    tries_left: usize,
}

impl<'a> Reach<'a> {
    fn of(town: &'a Town) -> Self {
        let starts = town.qualities.iter().map(|(id, it)| (id, BTreeSet::from([it.start()])));
        let mut levels = BTreeMap::from_iter(starts);
        for vote in &town.votes {
            let results = vote.options().map(|(_, it)| &it.means).chain([&vote.tie, &vote.empty]);
            let Some(quality) = &vote.quality else { continue };
            levels.entry(quality).or_default().extend(results.flatten().map(Level::word));
        }
        for (id, quality) in town.qualities.iter().filter(|it| town.is_kept_by_the_game(it.0)) {
            levels.entry(id).or_default().extend(extremes(quality));
        }
        Self { town, levels, tries_left: MOST_TRIES_IN_ALL }
    }

    fn widen(&mut self, changes: &'a Changes) {
        for (id, level) in &changes.set {
            self.levels.entry(id).or_default().insert(level.clone());
        }
        for id in changes.copy.keys().chain(&changes.collect) {
            self.levels
                .entry(id)
                .or_default()
                .extend(self.town.qualities.get(id).into_iter().flat_map(extremes));
        }
        for (id, amount) in changes.add.iter().filter(|(_, amount)| amount.0 != 0) {
            if let Some(QualityKind::Number(bounds)) =
                self.town.qualities.get(id).map(|it| it.kind())
            {
                let bound = if amount.0 > 0 { bounds.end() } else { bounds.start() };
                self.levels.entry(id).or_default().insert(Level::Number(*bound));
            }
        }
    }

    /// The `if` of what holds a part is read at the same moment as the part's own.
    fn admits(&mut self, offer: &Offer<'_>) -> bool {
        let all = Vec::from_iter(offer.outer.iter().copied().chain(offer.condition));
        self.can_hold(&all, &[], offer)
    }

    fn can_hold(&mut self, all: &[&Condition], none: &[&Condition], offer: &Offer<'_>) -> bool {
        let tests = Vec::from_iter(all.iter().chain(none).flat_map(|it| it.simple_tests()));
        let mut facts = BTreeSet::from_iter(tests.iter().filter_map(|it| it.fact().cloned()));
        for test in &tests {
            match test {
                Test::Compare(.., Operand::Quality(id)) => {
                    facts.insert(Fact::Quality(id.clone()));
                }
                Test::Compare(.., Operand::Share(_)) => drop(facts.insert(Fact::Players)),
                Test::Compare(fact, _, Operand::Word(id))
                    if matches!(Domain::of(self.town, fact), Domain::Number) =>
                {
                    facts.insert(Fact::Quality(id.as_str().into()));
                }
                _ => {}
            }
        }
        let choices =
            Vec::from_iter(facts.into_iter().map(|it| (self.worth_trying(&it, &tests, offer), it)));
        let tries =
            choices.iter().fold(1_usize, |all, (levels, _)| all.saturating_mul(levels.len()));
        if tries > MOST_TRIES.min(self.tries_left) {
            return true;
        }
        (0..tries).any(|nth| {
            self.tries_left -= 1;
            let guess = Guess { day: self.town.day(), choices: &choices, nth };
            all.iter().all(|it| it.holds(&guess)) && !none.iter().any(|it| it.holds(&guess))
        })
    }

    /// All that a fact can be, if where and when something is offered leaves few ways.
    fn settled_by(&self, offer: &Offer<'_>, fact: &Fact) -> Option<Vec<Level>> {
        let places = Some(&offer.places).filter(|it| !it.is_empty());
        let has_inside = |id: &DestinationId| {
            self.town.destinations.iter().any(|it| it.id == *id && it.has_inside())
        };
        let is_yet_to_open =
            |vote: &Vote| self.town.day().range(vote.from, vote.to).start() > offer.hours.end();
        let no = Level::Flag(false);
        Some(match fact {
            Fact::Place => places?.iter().map(Level::word).collect(),
            Fact::Side if !places?.iter().any(|it| has_inside(it)) => {
                vec![Level::word(Side::Outside.key()), no]
            }
            Fact::Seen(id) if offer.path == format!("event.{id}") => vec![no],
            Fact::Voted(id)
                if self.town.votes.iter().any(|it| it.id == *id && is_yet_to_open(it)) =>
            {
                vec![no]
            }
            _ => return None,
        })
    }

    fn worth_trying(&self, fact: &Fact, tests: &[&Test], offer: &Offer<'_>) -> Vec<Level> {
        if let Some(levels) = self.settled_by(offer, fact) {
            return levels;
        }
        let hours = &offer.hours;
        let operands = tests.iter().filter_map(|test| match test {
            Test::Compare(own, _, operand) if own == fact => Some(operand),
            _ => None,
        });
        let floor = i64::from(self.town.turnout.at_least);
        let minute = |time: &GameTime| time.0 / Span::minutes(1).millis();
        let bounds = match (fact, Domain::of(self.town, fact)) {
            (Fact::Quality(id), domain) => {
                let levels = self.levels.get(id).into_iter().flatten();
                let numbers = levels.clone().filter_map(Level::number);
                match numbers.clone().min().zip(numbers.max()) {
                    Some((least, most)) if matches!(domain, Domain::Number) => least..=most,
                    _ => return levels.cloned().collect(),
                }
            }
            (_, Domain::Flag) => return vec![Level::Flag(false), Level::Flag(true)],
            (_, Domain::Words(words)) => {
                // Words that no test names are all alike, so one stands for them.
                let named = Vec::from_iter(operands);
                let is_named = |word: &&str| named.contains(&&Operand::Word((*word).into()));
                let (named, others): (Vec<_>, Vec<_>) = words.into_iter().partition(is_named);
                return named
                    .iter()
                    .chain(others.first())
                    .map(Level::word)
                    .chain([Level::Flag(false)])
                    .collect();
            }
            (Fact::Time, _) => {
                minute(hours.start())..=minute(hours.end()).max(minute(hours.start()))
            }
            (Fact::Health, _) => 0..=100,
            (Fact::Day, _) => 1..=366,
            (Fact::Players, _) => floor..=floor.max(1_000_000),
            _ => 0..=1_000,
        };
        let marks = operands.filter_map(|operand| match operand {
            Operand::Number(number) => Some(*number),
            Operand::Share(percent) => Some(i64::from(*percent) * floor / 100),
            Operand::Time(face) => Some(self.town.day().minute(*face)),
            Operand::Flag(_) | Operand::Word(_) | Operand::Quality(_) => None,
        });
        let near = marks.chain([0]).flat_map(|it| [it.saturating_sub(1), it, it.saturating_add(1)]);
        let numbers = BTreeSet::from_iter(near.chain([*bounds.start(), *bounds.end()]));
        numbers.into_iter().filter(|it| bounds.contains(it)).map(Level::Number).collect()
    }
}

/// All that a quality can be, but of a number only its bounds.
fn extremes(quality: &Quality) -> Vec<Level> {
    match quality.kind() {
        QualityKind::Flag => vec![Level::Flag(false), Level::Flag(true)],
        QualityKind::Number(bounds) => {
            <[_; 2]>::from(bounds.into_inner()).map(Level::Number).into()
        }
        QualityKind::Words(words) => words.iter().map(Level::word).collect(),
    }
}

/// The `nth` way of taking one level for each fact.
struct Guess<'a> {
    day: StoryDay,
    choices: &'a [(Vec<Level>, Fact)],
    nth: usize,
}

impl Facts for Guess<'_> {
    fn level(&self, wanted: &Fact) -> Level {
        let mut rest = self.nth;
        for (levels, fact) in self.choices {
            if fact == wanted {
                return levels[rest % levels.len()].clone();
            }
            rest /= levels.len();
        }
        Level::Flag(false)
    }

    fn day(&self) -> StoryDay {
        self.day
    }
}
