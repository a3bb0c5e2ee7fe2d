//! A, B or C, to a dilemma or a vote.

use crate::ids::PlayerId;
use crate::rules::{Game, Refusal, dilemmas, votes};
use crate::town::{Letter, Response};

pub(super) fn answer(
    game: &mut Game,
    player: PlayerId,
    letter: Option<Letter>,
) -> Result<(), Refusal> {
    if game.players[player].dilemma.is_none() {
        game.ballot(player).ok_or(Refusal::NoDilemma)?;
        return vote(game, player, letter);
    }
    let offered = letter.filter(|it| game.letters_for(player).contains(it));
    dilemmas::respond(game, player, offered.map_or(Response::Default, Response::Chosen));
    Ok(())
}

/// Without a letter that it offers, the question is put again.
pub(super) fn vote(
    game: &mut Game,
    player: PlayerId,
    letter: Option<Letter>,
) -> Result<(), Refusal> {
    let open =
        game.ballot(player).or_else(|| game.votes_for(player).next()).ok_or(Refusal::NoVote)?;
    let id = open.id.clone();
    if open.is_final() && game.players[player].past.votes.get(&id).is_some_and(Option::is_some) {
        return Err(Refusal::AnsweredAlready);
    }
    match letter.filter(|&it| open.option(it).is_some()) {
        Some(letter) => votes::cast(game, player, id, letter),
        None if open.text.is_none() => return Err(Refusal::LetterWanted(id)),
        None => votes::put(game, player, id),
    }
    Ok(())
}
