//! Keeping apart those who have blocked each other, adults and under-18s, and groups.

use super::{Arrival, Game};
use crate::ids::PlayerId;
use crate::town::MissionEnd;

impl Game {
    /// Whether a block, their ages or a group keep two players from having anything to do with each other.
    pub fn are_apart(&self, player: PlayerId, other: PlayerId) -> bool {
        self.players[player].apart_from.contains(&other) || !self.may_mix(player, other)
    }

    pub(super) fn may_mix(&self, player: PlayerId, other: PlayerId) -> bool {
        self.players[player].circle().mixes_with(&self.players[other].circle())
    }
}

/// If they are together, it is `player` who moves.
pub(super) fn separate(game: &mut Game, player: PlayerId, other: PlayerId) {
    // A mission about the other would go on saying where they are.
    for (helper, in_need) in [(player, other), (other, player)] {
        if game.players[helper].in_need() == Some(in_need) {
            game.end_mission(helper, MissionEnd::Failure, None);
        }
    }
    let silo = game.players[player].silo;
    if silo.is_some() && silo == game.players[other].silo {
        match game.spot(player).cloned() {
            Some(here) => game.shift(player, &here, Arrival::Withdrew),
            None => game.travel_alone(player),
        }
    }
}
