//! Local events, which reach each player once.

use super::{Game, beats, turning_points};
use crate::ids::{DestinationId, LocalEventId, PlayerId};
use crate::time::{GameTime, Span};
use crate::town::{Facts, LocalEvent, Side, Source};

impl Game {
    /// Gives a player who arrives or wakes at a destination all that is going on there.
    pub(super) fn catch_local_events(&mut self, player: PlayerId) {
        let Some(here) = self.spot(player) else { return };
        for event in events_for(self, player, Some(&here.destination), |_| true) {
            give_event(self, player, &event);
        }
    }
}

/// The same for one who has been there a while, and for whom an `if` may have come to hold.
pub(super) fn catch_conditional_events(game: &mut Game, player: PlayerId) {
    let Some(here) = game.spot(player).filter(|_| !game.is_dormant(player)) else { return };
    for event in events_for(game, player, Some(&here.destination), |it| it.condition.is_some()) {
        give_event(game, player, &event);
    }
}

pub(super) fn start_scopes(game: &mut Game, start: GameTime) {
    pass_scopes(game, start);
    beats::play(game, start);
    turning_points::keep_time(game);
    turning_points::follow_changes(game);
    let release = game.release.clone();
    for (place, event) in release.event_scopes.starting_at(start) {
        let present: Vec<PlayerId> = match place {
            Some(destination) => game.active_at(destination, &Side::BOTH).collect(),
            None => game.active_in(None).collect(),
        };
        present.into_iter().for_each(|player| give_event(game, player, event));
    }
    for (place, _) in release.dilemma_scopes.starting_at(start) {
        let present = place.iter().flat_map(|at| game.active_at(at, &Side::BOTH));
        Vec::from_iter(present).into_iter().for_each(|player| game.review_arrival_later(player));
    }
}

pub(super) fn pass_scopes(game: &mut Game, start: GameTime) {
    game.world.scopes_from = start + Span::from_millis(1);
}

pub(super) fn one_hub_event(game: &mut Game, player: PlayerId) {
    let events = events_for(game, player, None, |_| true);
    if let Some(event) = game.world.dice.pick(&events) {
        give_event(game, player, event);
    }
}

fn events_for(
    game: &Game,
    player: PlayerId,
    place: Option<&DestinationId>,
    is_wanted: fn(&LocalEvent) -> bool,
) -> Vec<LocalEventId> {
    let current = game.release.event_scopes.current(place, game.game_time());
    let due = current.into_iter().filter(|id| is_due(game, player, id, is_wanted));
    due.cloned().collect()
}

fn is_due(
    game: &Game,
    player: PlayerId,
    id: &LocalEventId,
    is_wanted: fn(&LocalEvent) -> bool,
) -> bool {
    !game.players[player].past.events.contains(id)
        && game
            .release
            .event(id)
            .is_some_and(|it| is_wanted(it) && game.for_player(player).allow(&it.condition))
}

fn give_event(game: &mut Game, player: PlayerId, event: &LocalEventId) {
    if is_due(game, player, event, |_| true)
        && game.affect_alone(player, &Source::LocalEvent(event.clone()))
    {
        game.players.edit(player).past.events.insert(event.clone());
    }
}
