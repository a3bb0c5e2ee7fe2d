//! Coming to a destination, and all that waits there.

use super::state::{Door, Promise};
use super::{Arrival, Game, Happening, Occurrence, Spot, TimerKind, acquaintance, beats};
use crate::ids::{DestinationId, PlayerId, SiloId};
use crate::town::{Facts, Side};

impl Game {
    /// Whether a player who arrives goes inside.
    pub fn is_door_open(&self, player: PlayerId, id: &DestinationId) -> bool {
        self.release.destination(id).is_some_and(|it| match self.world.story.doors.get(id) {
            Some(Door::Open) => it.has_inside(),
            _ => {
                !self.is_barred(player, id)
                    && it.is_open(self.game_time(), &self.for_player(player))
            }
        })
    }

    /// Whether the story keeps a player out, by a turning point or the destination's `if`.
    pub fn is_barred(&self, player: PlayerId, id: &DestinationId) -> bool {
        match self.world.story.doors.get(id) {
            Some(door) => *door == Door::Shut,
            None => self
                .release
                .destination(id)
                .is_some_and(|it| !self.for_player(player).allow(&it.condition)),
        }
    }

    pub(super) fn arrive(&mut self, player: PlayerId, at: &DestinationId, how: Arrival) {
        let is_open = self.is_door_open(player, at);
        let reachable = |spot: &Spot| match spot.side {
            Side::Inside => is_open,
            // Someone who asks to go in does not mean to stay out.
            Side::Outside => how != Arrival::WentInside,
        };
        let in_need = self.players[player].in_need().filter(|&other| {
            self.spot(other).is_some_and(|spot| spot.destination == *at && reachable(spot))
        });
        let side = if is_open { Side::Inside } else { Side::Outside };
        let silo = in_need.and_then(|other| self.silo_to_join(player, other));
        let silo = silo.unwrap_or_else(|| self.choose_silo(player, &Spot::new(at, side)));
        self.arrive_in(player, silo, how);
    }

    /// The silo of `other`, if they are awake and nothing keeps the player out of it.
    pub(super) fn silo_to_join(&self, player: PlayerId, other: PlayerId) -> Option<SiloId> {
        let other = Some(&self.players[other]).filter(|other| other.is_active())?;
        other.silo.filter(|&silo| self.admits(silo, player))
    }

    pub(super) fn arrive_in(&mut self, player: PlayerId, silo: SiloId, how: Arrival) {
        let promise = relocate(self, player, silo, how);
        let Some(at) = self.spot(player).map(|spot| spot.destination.clone()) else { return };
        self.judge(player, &Occurrence::Arrived(at.clone()));
        self.tell_helpers(player, &Occurrence::InNeedArrived(at.clone()));
        self.catch_local_events(player);
        beats::meet(self, player, |_| true);
        self.review_arrival_later(player);
        if let Some(promise) = promise {
            keep_promise(self, player, &at, promise);
        }
    }

    /// Puts a player in another silo at `spot`, open or not. It is no arrival, so nothing is checked.
    pub(super) fn shift(&mut self, player: PlayerId, spot: &Spot, how: Arrival) {
        let silo = self.choose_silo(player, spot);
        relocate(self, player, silo, how);
    }
}

fn relocate(game: &mut Game, player: PlayerId, silo: SiloId, how: Arrival) -> Option<Promise> {
    let left_behind = game.witnesses(player);
    // Someone who has been blocked is not told, even that the other has gone.
    if how != Arrival::Withdrew && game.spot(player).is_some() && !left_behind.is_empty() {
        game.emit_before(player, left_behind, Happening::SteppedAway);
    }
    let promise = game.end_journey(player);
    game.enter(player, silo);
    if let Some(room) =
        game.spot(player).map(|it| it.destination.clone()).filter(|it| !game.is_lit(it))
    {
        game.world.story.explored.insert(room);
    }
    let company = game.witnesses(player);
    acquaintance::note_meeting(game, player, &company);
    game.emit_before(player, company, Happening::Arrived(how));
    game.stop_timer(player, TimerKind::Healing);
    game.review_healing(player);
    promise
}

fn keep_promise(game: &mut Game, player: PlayerId, at: &DestinationId, promise: Promise) {
    if !game.players[player].is_active() || game.players[player].dilemma.is_some() {
        return;
    }
    match promise {
        Promise::Dilemma => {
            let dilemmas = game.dilemmas_for(player, Some(at));
            if let Some(dilemma) = game.world.dice.pick(&dilemmas) {
                game.give_dilemma(player, dilemma);
            }
        }
        Promise::Mission => {
            let missions = game.missions_for(player, Some(at));
            if let Some(mission) = game.world.dice.pick(&missions) {
                game.give_mission(player, mission);
            }
        }
    }
}
