//! Setting a scene for an author's test phone. Nothing in a real run leads here.

use super::{Game, Instance, Location, things};
use crate::ids::{DestinationId, PlayerId};
use crate::town::Source;

impl Game {
    /// What is in scope at a destination, or with none at the hub, and holds for a player.
    pub(crate) fn on_offer(&self, player: PlayerId, at: Option<&DestinationId>) -> Vec<Source> {
        let release = &self.release;
        let time = self.game_time();
        let events =
            release.event_scopes.current(at, time).into_iter().cloned().map(Source::LocalEvent);
        let dilemmas =
            release.dilemma_scopes.current(at, time).into_iter().cloned().map(Source::Dilemma);
        let missions =
            release.mission_scopes.current(at, time).into_iter().cloned().map(Source::Mission);
        let holds =
            |it: &Source| release.condition(it).is_none_or(|it| it.holds(&self.for_player(player)));
        events.chain(dilemmas).chain(missions).filter(holds).collect()
    }
}

/// Gives a player a thing, a dilemma or a mission, whatever their scopes and spawns say.
pub(crate) fn give(game: &mut Game, player: PlayerId, content: &Source) {
    match content {
        _ if !game.players[player].is_active() => {}
        Source::Thing(thing) => {
            let is_spare = |it: &Instance| !matches!(it.location, Location::Carried(_));
            let spare = game.instances().find(|(_, it)| it.thing == *thing && is_spare(it));
            if let Some((instance, _)) = spare {
                things::put_down(game, player);
                game.put(instance, Location::Carried(player));
            }
        }
        Source::Dilemma(dilemma) => game.give_dilemma(player, dilemma),
        Source::Mission(mission) => {
            game.release_from_mission(player);
            game.give_mission(player, mission);
        }
        _ => {}
    }
}
