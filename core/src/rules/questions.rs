//! One question at a time. The others wait their turn, for as long as they apply.

use super::state::Queued;
use super::{Game, TimerKind, local_events, votes};
use crate::ids::{DestinationId, DilemmaId, PlayerId};
use crate::town::Chance;

/// Why a player is looked at again once the action in hand is over.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Occasion {
    /// They have come to a place, or a scope has started there. Only now are chances rolled.
    Arrival,
    Change,
}

impl Game {
    pub(super) fn review_later(&mut self, player: PlayerId) {
        self.turn.unreviewed.entry(player).or_insert(Occasion::Change);
    }

    pub(super) fn review_arrival_later(&mut self, player: PlayerId) {
        self.turn.unreviewed.insert(player, Occasion::Arrival);
    }
}

/// With `at`, it is put only while the player stays there.
pub(super) fn queue(
    game: &mut Game,
    player: PlayerId,
    dilemma: &DilemmaId,
    at: Option<DestinationId>,
) {
    let queued = Queued { dilemma: dilemma.clone(), at };
    if game.players[player].is_playing() && !game.players[player].queued.contains(&queued) {
        game.players.edit(player).queued.push(queued);
        votes::stop_waiting(game, player);
        game.review_later(player);
    }
}

/// Gives a player what has come within their reach.
pub(super) fn review(game: &mut Game, player: PlayerId, occasion: Occasion) {
    if !game.is_open() || !game.players[player].is_active() {
        return;
    }
    local_events::catch_conditional_events(game, player);
    let record = &game.players[player];
    let awaits_vote =
        game.ballot(player).is_some() && game.time_left(player, TimerKind::Dilemma).is_some();
    if !record.is_active() || record.dilemma.is_some() || awaits_vote || game.is_dormant(player) {
        return;
    }
    if let Some(dilemma) = next_queued(game, player) {
        return game.give_dilemma(player, &dilemma);
    }
    let asked = &game.players[player].past.votes;
    let unasked =
        game.votes_for(player).map(|it| &it.id).find(|it| !asked.contains_key(it)).cloned();
    if let Some(vote) = unasked {
        votes::put(game, player, vote);
    } else if let Some(dilemma) = of_this_place(game, player, occasion) {
        game.give_dilemma(player, &dilemma);
    }
}

fn next_queued(game: &mut Game, player: PlayerId) -> Option<DilemmaId> {
    while !game.players[player].queued.is_empty() {
        let Queued { dilemma, at } = game.players.edit(player).queued.remove(0);
        let is_there = at.is_none_or(|at| game.spot(player).is_some_and(|it| it.destination == at));
        let holds = game.release.dilemma(&dilemma).is_some_and(|it| game.can_be_asked(player, it));
        if is_there && holds && !game.players[player].past.dilemmas.contains_key(&dilemma) {
            return Some(dilemma);
        }
    }
    None
}

fn of_this_place(game: &mut Game, player: PlayerId, occasion: Occasion) -> Option<DilemmaId> {
    let release = game.release.clone();
    let here = game.spot(player)?.destination.clone();
    let fitting = game.dilemmas_in_scope(player, Some(&here), |it| it != Some(Chance::Draw));
    fitting.into_iter().find(|id| match release.dilemma(id).and_then(|it| it.chance) {
        Some(Chance::Percent(percent)) => {
            occasion == Occasion::Arrival && game.world.dice.chance(percent.into())
        }
        _ => true,
    })
}
