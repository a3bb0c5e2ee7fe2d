//! How many players met each piece of content.

use rustc_hash::FxHashMap;

use super::Met;
use crate::ids::{CharacterId, DescriptionId, DestinationId, PlayerId, TurningPointId, VoteId};
use crate::rules::{Game, Happening};
use crate::run::Outcome;
use crate::town::{Release, Response, Source};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Content {
    /// With no destination, of the hub.
    Description(Option<DestinationId>, DescriptionId),
    Other(Source),
    Character(CharacterId),
    TurningPoint(TurningPointId),
    Vote(VoteId),
}

/// A bit for each player.
#[derive(Debug, Default)]
pub struct Coverage(FxHashMap<Content, Vec<u64>>);

impl Coverage {
    pub fn count(&mut self, game: &Game, outcome: &Outcome) {
        for event in &outcome.events {
            let source = match &event.what {
                Happening::SetOff { scenery: Some(id), .. } => {
                    Content::Description(None, id.clone())
                }
                Happening::Affected { effect, .. } => Content::Other(effect.source.clone()),
                Happening::PickedUp { thing } => Content::Other(Source::Thing(thing.clone())),
                Happening::Greeted { character } => Content::Character(character.clone()),
                Happening::HeardOfTurn { point, .. } => Content::TurningPoint(point.clone()),
                Happening::VoteAsked { vote } => Content::Vote(vote.clone()),
                _ => continue,
            };
            // A dormant player is told nothing, and so has met nothing.
            if let Some(player) = event.player.filter(|&player| !game.is_dormant(player)) {
                self.mark(source, player);
            }
        }
        for text in &outcome.texts {
            for (at, id) in text.receipt.descriptions() {
                self.mark(Content::Description(Some(at.clone()), id.clone()), text.player);
            }
        }
    }

    fn mark(&mut self, content: Content, player: PlayerId) {
        let bits = self.0.entry(content).or_default();
        let word = player.0 as usize / 64;
        bits.resize(bits.len().max(word + 1), 0);
        bits[word] |= 1 << (player.0 % 64);
    }

    pub fn conclude(&self, release: &Release) -> Vec<Met> {
        let town = &release.town;
        let described = town.destinations.iter().flat_map(|at| {
            at.descriptions
                .iter()
                .map(|it| Content::Description(Some(at.id.clone()), it.id.clone()))
        });
        let hub = town.hub.iter().map(|it| Content::Description(None, it.id.clone()));
        let mut all = Vec::from_iter(described.chain(hub).map(|it| ("description", it)));
        let mut add = |kind, source| all.push((kind, Content::Other(source)));
        town.events.iter().for_each(|it| add("event", Source::LocalEvent(it.id.clone())));
        for dilemma in &town.dilemmas {
            add("dilemma", Source::Dilemma(dilemma.id.clone()));
            for response in dilemma.letters().map(Response::Chosen).chain([Response::Default]) {
                add("response", Source::Response(dilemma.id.clone(), response));
            }
        }
        for mission in &town.missions {
            add("mission", Source::Mission(mission.id.clone()));
            for it in &mission.criteria {
                add("criterion", Source::Criterion(mission.id.clone(), it.id.clone()));
            }
        }
        town.things.iter().for_each(|it| add("thing", Source::Thing(it.id.clone())));
        town.reactions().into_iter().for_each(|(source, _)| add("reaction", source));
        all.extend(
            town.characters.iter().map(|it| ("character", Content::Character(it.id.clone()))),
        );
        let announced = town.turning_points.iter().filter(|it| it.outcome.text.is_some());
        all.extend(announced.map(|it| ("turning_point", Content::TurningPoint(it.id.clone()))));
        all.extend(town.votes.iter().map(|it| ("vote", Content::Vote(it.id.clone()))));
        let met = all.into_iter().map(|(kind, content)| Met {
            kind,
            players: self.0.get(&content).into_iter().flatten().map(|bits| bits.count_ones()).sum(),
            path: match content {
                Content::Description(Some(at), id) => format!("destination.{at}.description.{id}"),
                Content::Description(None, id) => format!("hub.{id}"),
                Content::Other(source) => source.to_string(),
                Content::Character(id) => format!("character.{id}"),
                Content::TurningPoint(id) => format!("turning_point.{id}"),
                Content::Vote(id) => format!("vote.{id}"),
            },
        });
        met.collect()
    }
}
