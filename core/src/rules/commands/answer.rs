//! A, B or C, to a dilemma.

use crate::ids::PlayerId;
use crate::rules::{Game, Refusal, dilemmas};
use crate::town::{Letter, Response};

pub(super) fn answer(
    game: &mut Game,
    player: PlayerId,
    letter: Option<Letter>,
) -> Result<(), Refusal> {
    let id = game.players[player].dilemma.as_ref().ok_or(Refusal::NoDilemma)?;
    let is_offered = |&chosen: &Response| {
        game.release.dilemma(id).is_some_and(|it| it.response(chosen).is_some())
    };
    let response = letter.map(Response::Chosen).filter(is_offered).unwrap_or(Response::Default);
    dilemmas::respond(game, player, response);
    Ok(())
}
