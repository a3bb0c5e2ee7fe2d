//! Local events, which reach each player once.

use crate::game::{Cast, Game};
use crate::ids::{DestinationId, LocalEventId, PlayerId};
use crate::time::{GameTime, Span};
use crate::town::{Audience, Side, Source};

impl Game {
    pub(in crate::game) fn start_scopes(&mut self, start: GameTime) {
        self.pass_scopes(start);
        let release = self.release.clone();
        for (place, event) in release.event_scopes.starting_at(start) {
            let present: Vec<PlayerId> = match place {
                Some(destination) => self.active_at(destination, &Side::BOTH).collect(),
                None => self.active_in(None).collect(),
            };
            present.into_iter().for_each(|player| self.give_event(player, event));
        }
    }

    pub(in crate::game) fn pass_scopes(&mut self, start: GameTime) {
        self.world.scopes_from = start + Span::from_millis(1);
    }

    /// Gives a player who arrives or wakes at a destination all that is going on there.
    pub(super) fn catch_local_events(&mut self, player: PlayerId) {
        let Some(here) = self.spot(player) else { return };
        for event in self.events_for(player, Some(&here.destination)) {
            self.give_event(player, &event);
        }
    }

    pub(super) fn one_hub_event(&mut self, player: PlayerId) {
        let events = self.events_for(player, None);
        if let Some(event) = self.world.dice.pick(&events) {
            self.give_event(player, event);
        }
    }

    fn events_for(&self, player: PlayerId, place: Option<&DestinationId>) -> Vec<LocalEventId> {
        let had = &self.players[player].past.events;
        let current = self.release.event_scopes.current(place, self.game_time());
        current.into_iter().filter(|event| !had.contains(event)).cloned().collect()
    }

    fn give_event(&mut self, player: PlayerId, event: &LocalEventId) {
        let effect = Source::LocalEvent(event.clone()).on(Audience::Player);
        if !self.players[player].past.events.contains(event)
            && self.affect(player, effect, &Cast::alone(player))
        {
            self.players.edit(player).past.events.insert(event.clone());
        }
    }
}
