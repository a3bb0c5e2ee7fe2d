//! GO.

use crate::ids::{DestinationId, PlayerId};
use crate::rules::{Arrival, Game, Place, Refusal, hub, votes};
use crate::town::Side;
use crate::town::parser::Verb;

pub(super) fn go(game: &mut Game, player: PlayerId, to: &DestinationId) -> Result<(), Refusal> {
    ensure_can_go(game, player, to)?;
    game.default_dilemma(player);
    votes::stop_waiting(game, player);
    // The default response may have done anything to them.
    ensure_can_go(game, player, to)?;
    match game.place(player) {
        Place::At(here) if here.destination == *to => game.arrive(player, to, Arrival::WentInside),
        Place::At(here) => hub::set_off(game, player, here, to),
        Place::OnTheWay(_) => game.arrive(player, to, Arrival::Travelled),
        Place::Offboard => {}
    }
    Ok(())
}

fn ensure_can_go(game: &Game, player: PlayerId, to: &DestinationId) -> Result<(), Refusal> {
    game.ensure_able(player, Verb::Go)?;
    if game.release.town.map.dark {
        let here = game.spot(player).ok_or(Refusal::StillOnTheWay)?;
        game.steps(&here.destination, to).ok_or(Refusal::NoWayYet)?;
    }
    match game.spot(player).filter(|here| here.destination == *to).map(|here| here.side) {
        None if !game.release.has_inside(to) && game.is_barred(player, to) => {
            Err(Refusal::Shut(to.clone()))
        }
        None => Ok(()),
        Some(Side::Outside) if game.is_door_open(player, to) => Ok(()),
        Some(Side::Outside) => Err(Refusal::AlreadyThere { shut_out: game.release.has_inside(to) }),
        Some(Side::Inside) => Err(Refusal::AlreadyThere { shut_out: false }),
    }
}
