//! FIND.

use crate::ids::PlayerId;
use crate::rules::{Arrival, Game, Happening, Refusal, Status};
use crate::town::Side;
use crate::town::parser::Verb;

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
        Status::Registered | Status::Approved => return Err(Refusal::NoSuchPlayer),
        // Nothing may show that there is a block, or who is a child.
        _ if game.are_apart(player, other) => return Err(Refusal::PlayerElsewhere(other)),
        Status::Gone | Status::Dead => return Err(Refusal::PlayerGone(other)),
        Status::Resting => return Err(Refusal::PlayerResting(other)),
        Status::Active if is_in_silo => {
            game.emit(player, Happening::Found { other });
            return Ok(());
        }
        Status::Active => {}
    }
    let is_in_reach = game.spot(other).is_some_and(|there| {
        let no_door_between = there.side == Side::Outside || here.side == Side::Inside;
        there.destination == here.destination
            && (no_door_between || game.is_door_open(&here.destination))
    });
    let silo = game.silo_to_join(player, other).filter(|_| is_in_reach);
    game.arrive_in(player, silo.ok_or(Refusal::PlayerElsewhere(other))?, Arrival::Found(other));
    Ok(())
}
