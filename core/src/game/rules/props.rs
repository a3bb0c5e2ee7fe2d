//! Setting a scene for an author's test phone. Nothing in a real run leads here.

use crate::game::{Cause, Game, Location, Outcome};
use crate::ids::PlayerId;
use crate::town::Source;

impl Game {
    /// Gives a player a thing, a dilemma or a mission, whatever their scopes and spawns say.
    pub(crate) fn hand(&mut self, player: PlayerId, prop: &Source) -> Outcome {
        self.act(Cause::Staff, |game| match prop {
            _ if !game.players[player].is_active() => {}
            Source::Thing(thing) => {
                let spare = game.instances().find(|(_, it)| {
                    it.thing == *thing && !matches!(it.location, Location::Carried(_))
                });
                if let Some((instance, _)) = spare {
                    _ = game.drop_held(player);
                    game.put(instance, Location::Carried(player));
                }
            }
            Source::Dilemma(dilemma) => game.give_dilemma(player, dilemma),
            Source::Mission(mission) => {
                game.release_from_mission(player);
                game.give_mission(player, mission);
            }
            _ => {}
        });
        self.take_outcome()
    }
}
