//! FIND.

use crate::ids::PlayerId;
use crate::rules::{Arrival, Game, Happening, Refusal, Status};
use crate::town::Side;
use crate::town::parser::Verb;

impl Game {
    /// Company leaves out those who are kept apart, and nothing may show that that is why.
    pub(super) fn ensure_present(&self, player: PlayerId, other: PlayerId) -> Result<(), Refusal> {
        let is_present = other == player || self.company(player).contains(&other);
        if is_present { Ok(()) } else { Err(self.why_absent(player, other)) }
    }

    /// What a player is told of another who is not with them.
    fn why_absent(&self, player: PlayerId, other: PlayerId) -> Refusal {
        match self.players[other].status {
            Status::Registered | Status::Approved => Refusal::NoSuchPlayer,
            // Nothing may show that there is a block, or who is a child.
            _ if self.are_apart(player, other) => Refusal::PlayerElsewhere(other),
            Status::Gone | Status::Dead => Refusal::PlayerGone(other),
            Status::Resting => Refusal::PlayerResting(other),
            Status::Active => Refusal::PlayerElsewhere(other),
        }
    }
}

/// `sought` is what the parser made of the name. The finder's own state is told first.
pub(super) fn find(
    game: &mut Game,
    player: PlayerId,
    sought: Result<PlayerId, Refusal>,
) -> Result<(), Refusal> {
    game.ensure_able(player, Verb::Find)?;
    let here = game.spot(player).ok_or(Refusal::FindOnTheWay)?;
    let other = sought?;
    let is_in_silo = game.players[other].silo == game.players[player].silo;
    match game.players[other].status {
        _ if other == player => return Err(Refusal::NoTarget(Verb::Find)),
        status if status != Status::Active || game.are_apart(player, other) => {
            return Err(game.why_absent(player, other));
        }
        _ if is_in_silo => {
            game.emit(player, Happening::Found { other });
            return Ok(());
        }
        _ => {}
    }
    let is_in_reach = game.spot(other).is_some_and(|there| {
        let no_door_between = there.side == Side::Outside || here.side == Side::Inside;
        there.destination == here.destination
            && (no_door_between || game.is_door_open(player, &here.destination))
    });
    let silo = game.silo_to_join(player, other).filter(|_| is_in_reach);
    game.arrive_in(player, silo.ok_or(Refusal::PlayerElsewhere(other))?, Arrival::Found(other));
    Ok(())
}
