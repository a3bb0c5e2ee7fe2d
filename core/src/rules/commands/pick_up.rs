//! PICK UP.

use super::one;
use crate::ids::{PlayerId, ThingId};
use crate::rules::{Game, Refusal, things};
use crate::town::parser::{Noun, Target, Verb};

pub(super) fn pick_up(
    game: &mut Game,
    player: PlayerId,
    target: Target<ThingId>,
) -> Result<(), Refusal> {
    game.ensure_able(player, Verb::PickUp)?;
    if let Target::One(thing) = &target
        && game.held(player) == Some(thing)
    {
        return Err(Refusal::AlreadyHeld(thing.clone()));
    } else if game.things_by(player).next().is_none() {
        return Err(Refusal::NothingHere);
    }
    things::take(game, player, &one(Verb::PickUp, target, Noun::Thing, Refusal::NotHere)?)
}
