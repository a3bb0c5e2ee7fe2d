//! What may set off each turning point, so that a change is tested against only those that read it.

use std::collections::{BTreeMap, BTreeSet};

use super::condition::{Operand, Test};
use super::{Fact, Town};
use crate::ids::TurningPointId;
use crate::time::{GameTime, Span};

#[derive(Debug, Clone)]
pub struct Triggers(BTreeMap<Fact, Vec<TurningPointId>>);

impl Triggers {
    pub(super) fn of(town: &Town) -> Self {
        let mut readers = BTreeMap::<Fact, Vec<TurningPointId>>::new();
        for point in town.turning_points.iter().filter(|it| it.at.is_none()) {
            for test in point.condition.iter().flat_map(|it| it.simple_tests()) {
                let against = match test {
                    Test::Compare(.., Operand::Share(_)) => Some(Fact::Players),
                    Test::Compare(.., Operand::Word(id)) => Some(Fact::Quality(id.as_str().into())),
                    Test::Compare(.., Operand::Quality(id)) => Some(Fact::Quality(id.clone())),
                    _ => None,
                };
                for fact in test.fact().cloned().into_iter().chain(against) {
                    readers.entry(fact).or_default().push(point.id.clone());
                }
            }
        }
        Self(readers)
    }

    pub fn reading(&self, fact: &Fact) -> &[TurningPointId] {
        self.0.get(fact).map_or(&[], Vec::as_slice)
    }

    /// When time alone may open or close a vote, or fire a turning point.
    pub(super) fn moments(town: &Town) -> BTreeSet<GameTime> {
        let day = town.day();
        let mut moments = BTreeSet::new();
        for vote in &town.votes {
            moments.extend(<[_; 2]>::from(day.range(vote.from, vote.to).into_inner()));
        }
        for point in &town.turning_points {
            moments.extend(point.at.map(|at| day.time(at)));
            for test in point.condition.iter().flat_map(|it| it.simple_tests()) {
                if let Test::Compare(.., Operand::Time(face)) = *test {
                    moments.extend([day.time(face), day.time(face) + Span::minutes(1)]);
                }
            }
        }
        let beats = town
            .drains
            .iter()
            .map(|it| it.every)
            .chain(town.characters.iter().filter_map(|it| it.roams));
        moments.extend(BTreeSet::from_iter(beats).into_iter().flat_map(|every| day.beats(every)));
        // On the hour, those who have been silent for long stop counting among the players.
        if !town.turning_points.is_empty() {
            let hours = 0..i64::from(town.about.day_hours);
            moments.extend(hours.map(|hour| GameTime(0) + Span::hours(hour)));
        }
        moments
    }
}
