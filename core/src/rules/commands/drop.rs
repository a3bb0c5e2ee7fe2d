//! DROP.

use crate::ids::PlayerId;
use crate::rules::{Game, Refusal, things};
use crate::town::parser::Verb;

pub(super) fn drop_held(game: &mut Game, player: PlayerId) -> Result<(), Refusal> {
    game.ensure_able(player, Verb::PickUp)?;
    things::put_down(game, player).ok_or(Refusal::NothingHeld)
}
