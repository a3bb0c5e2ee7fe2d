//! LOOK AT.

use super::one;
use crate::ids::PlayerId;
use crate::rules::{Game, Happening, Refusal, characters};
use crate::town::parser::{Noun, Target, Verb};

pub(super) fn look_at(
    game: &mut Game,
    player: PlayerId,
    target: Target<Noun>,
) -> Result<(), Refusal> {
    let sight = one(Verb::LookAt, target, |it| it, Refusal::NotHere)?;
    match sight {
        Noun::Player(other) => game.ensure_present(player, other)?,
        Noun::Character(ref who) => {
            drop(characters::addressed(game, player, Target::One(who.clone()))?);
        }
        _ => {}
    }
    game.emit(player, Happening::LookedAt(sight));
    Ok(())
}
