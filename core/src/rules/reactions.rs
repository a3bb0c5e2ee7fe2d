//! Replies, gifts, uses, drops and code words, which all act alike.

use super::{Cast, Game, missions, questions};
use crate::ids::{PlayerId, ThingId};
use crate::town::{Audience, Facts, Reaction, Source};

impl Game {
    /// Whether it holds, and all that it promises can be given.
    pub(crate) fn can_react(&self, player: PlayerId, reaction: &Reaction) -> bool {
        let record = &self.players[player];
        let can_start = |id| {
            let mission = self.release.mission(id).filter(|_| record.mission.is_none());
            mission.is_some_and(|it| missions::qualifies(self, player, it))
        };
        self.for_player(player).allow(&reaction.condition)
            && reaction.dilemma.as_ref().is_none_or(|it| !record.past.dilemmas.contains_key(it))
            && reaction.mission.as_ref().is_none_or(can_start)
    }
}

pub(super) fn react(game: &mut Game, player: PlayerId, source: &Source, thing: Option<&ThingId>) {
    let release = game.release.clone();
    let Some(reaction) = release.reaction(source) else { return };
    let cast = Cast { player, subject: None, thing: thing.cloned() };
    game.affect(player, source.on(Audience::Player), &cast);
    if let Some(mission) = reaction.mission.as_ref().filter(|_| game.players[player].is_active()) {
        game.give_mission(player, mission);
    }
    if let Some(dilemma) = &reaction.dilemma {
        let here = game.spot(player).map(|spot| spot.destination.clone());
        questions::queue(game, player, dilemma, here);
    }
}
