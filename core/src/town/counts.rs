//! The size of a town.

use serde::Serialize;

use super::Town;

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Counts {
    pub destinations: usize,
    /// Of destinations and of the hub. One holds both sides, long and short.
    pub descriptions: usize,
    pub events: usize,
    pub dilemmas: usize,
    /// Lettered responses; defaults are not counted.
    pub responses: usize,
    pub missions: usize,
    pub criteria: usize,
    pub things: usize,
    pub thing_instances: usize,
    pub arcs: usize,
    /// Of destinations, things and commands, as the town itself gives them.
    pub aliases: usize,
    /// One for each place that a scope names.
    pub scopes: usize,
    pub qualities: usize,
    pub characters: usize,
    /// Of characters, to all their topics.
    pub replies: usize,
    pub turning_points: usize,
    pub votes: usize,
    pub endings: usize,
}

impl Town {
    pub fn counts(&self) -> Counts {
        fn total<T>(items: &[T], count: impl Fn(&T) -> usize) -> usize {
            items.iter().map(count).sum()
        }

        let verbs = self.voice.keywords.iter().filter(|(keyword, _)| keyword.is_verb());
        Counts {
            destinations: self.destinations.len(),
            descriptions: self.hub.len() + total(&self.destinations, |it| it.descriptions.len()),
            events: self.events.len(),
            dilemmas: self.dilemmas.len(),
            responses: total(&self.dilemmas, |dilemma| dilemma.letters().count()),
            missions: self.missions.len(),
            criteria: total(&self.missions, |mission| mission.criteria.len()),
            things: self.things.len(),
            thing_instances: total(&self.things, |it| total(&it.spawns, |at| at.count as usize)),
            arcs: self.arcs.len(),
            qualities: self.qualities.len(),
            characters: self.characters.len(),
            replies: total(&self.characters, |it| total(&it.topics, |topic| topic.replies.len())),
            turning_points: self.turning_points.len(),
            votes: self.votes.len(),
            endings: self.endings.len(),
            aliases: total(&self.destinations, |destination| destination.aliases.len())
                + total(&self.things, |thing| thing.aliases.len())
                + verbs.map(|(_, words)| words.len()).sum::<usize>(),
            scopes: self.scoped().map(|(_, scopes)| total(scopes, |scope| scope.at.len())).sum(),
        }
    }
}
