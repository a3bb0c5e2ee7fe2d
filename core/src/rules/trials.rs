//! Setting a scene for an author's test phone. Nothing in a real run leads here.

use super::{Game, Instance, Location, things};
use crate::ids::PlayerId;
use crate::town::Source;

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
