//! Keeping apart those who have blocked each other, and adults and under-18s.

use super::{Arrival, Game, Happening};
use crate::ids::{GroupId, PlayerId};
use crate::town::MissionEnd;

impl Game {
    /// Whether a block or their ages keep two players from having anything to do with each other.
    pub fn are_apart(&self, player: PlayerId, other: PlayerId) -> bool {
        self.players[player].apart_from.contains(&other) || !self.may_mix(player, other)
    }

    pub(super) fn may_mix(&self, player: PlayerId, other: PlayerId) -> bool {
        self.players[player].circle().mixes_with(&self.players[other].circle())
    }
}

/// Lets a player mix with the adults and under-18s of one group, or with none of no group.
pub(super) fn supervise(game: &mut Game, player: PlayerId, group: Option<GroupId>) {
    let mut others =
        game.players[player].silo.map_or_else(Vec::new, |it| game.silos[it].members.clone());
    let record = game.players.edit(player);
    record.group = group;
    others.extend(record.helpers.iter().copied().chain(record.in_need()));
    game.emit(player, Happening::GroupChanged);
    for other in others {
        if game.are_apart(player, other) {
            separate(game, player, other);
        }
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
