//! Local events, which reach each player once.

use super::Game;
use crate::ids::{DestinationId, LocalEventId, PlayerId};
use crate::time::{GameTime, Span};
use crate::town::{Side, Source};

impl Game {
    /// Gives a player who arrives or wakes at a destination all that is going on there.
    pub(super) fn catch_local_events(&mut self, player: PlayerId) {
        let Some(here) = self.spot(player) else { return };
        for event in events_for(self, player, Some(&here.destination)) {
            give_event(self, player, &event);
        }
    }
}

pub(super) fn start_scopes(game: &mut Game, start: GameTime) {
    pass_scopes(game, start);
    let release = game.release.clone();
    for (place, event) in release.event_scopes.starting_at(start) {
        let present: Vec<PlayerId> = match place {
            Some(destination) => game.active_at(destination, &Side::BOTH).collect(),
            None => game.active_in(None).collect(),
        };
        present.into_iter().for_each(|player| give_event(game, player, event));
    }
}

pub(super) fn pass_scopes(game: &mut Game, start: GameTime) {
    game.world.scopes_from = start + Span::from_millis(1);
}

pub(super) fn one_hub_event(game: &mut Game, player: PlayerId) {
    let events = events_for(game, player, None);
    if let Some(event) = game.world.dice.pick(&events) {
        give_event(game, player, event);
    }
}

fn events_for(game: &Game, player: PlayerId, place: Option<&DestinationId>) -> Vec<LocalEventId> {
    let had = &game.players[player].past.events;
    let current = game.release.event_scopes.current(place, game.game_time());
    current.into_iter().filter(|event| !had.contains(event)).cloned().collect()
}

fn give_event(game: &mut Game, player: PlayerId, event: &LocalEventId) {
    if !game.players[player].past.events.contains(event)
        && game.affect_alone(player, &Source::LocalEvent(event.clone()))
    {
        game.players.edit(player).past.events.insert(event.clone());
    }
}
