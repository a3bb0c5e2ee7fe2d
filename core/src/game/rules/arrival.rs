//! Coming to a destination, and all that waits there.

use super::Occurrence;
use crate::game::state::Promise;
use crate::game::{Arrival, Game, Happening, Spot, TimerKind};
use crate::ids::{DestinationId, PlayerId, SiloId};
use crate::town::Side;

impl Game {
    pub(super) fn arrive(&mut self, player: PlayerId, at: &DestinationId, how: Arrival) {
        let is_open = self.is_door_open(at);
        let reachable = |spot: &Spot| match spot.side {
            Side::Inside => is_open,
            // Someone who asks to go in does not mean to stay out.
            Side::Outside => how != Arrival::WentInside,
        };
        let in_need = self.players[player].in_need().filter(|&other| {
            self.spot(other).is_some_and(|spot| spot.destination == *at && reachable(spot))
        });
        let silo =
            in_need.and_then(|other| self.silo_to_join(player, other)).unwrap_or_else(|| {
                self.choose_silo(
                    player,
                    &Spot::new(at, if is_open { Side::Inside } else { Side::Outside }),
                )
            });
        self.arrive_in(player, silo, how);
    }

    /// The silo of `other`, if they are awake and nothing keeps the player out of it.
    pub(super) fn silo_to_join(&self, player: PlayerId, other: PlayerId) -> Option<SiloId> {
        let other = Some(&self.players[other]).filter(|other| other.is_active())?;
        other.silo.filter(|&silo| self.admits(silo, player))
    }

    pub(super) fn arrive_in(&mut self, player: PlayerId, silo: SiloId, how: Arrival) {
        let promise = self.relocate(player, silo, how);
        let Some(at) = self.spot(player).map(|spot| spot.destination.clone()) else { return };
        self.judge(player, &Occurrence::Arrived(at.clone()));
        self.tell_helpers(player, &Occurrence::InNeedArrived(at.clone()));
        self.catch_local_events(player);
        if let Some(promise) = promise {
            self.keep_promise(player, &at, promise);
        }
    }

    /// Puts a player in another silo at `spot`, open or not. It is no arrival, so nothing is checked.
    pub(super) fn shift(&mut self, player: PlayerId, spot: &Spot, how: Arrival) {
        let silo = self.choose_silo(player, spot);
        self.relocate(player, silo, how);
    }

    fn relocate(&mut self, player: PlayerId, silo: SiloId, how: Arrival) -> Option<Promise> {
        let is_seen = self.players[player].is_active();
        let left_behind = self.company(player);
        // Someone who has been blocked is not told, even that the other has gone.
        if is_seen
            && how != Arrival::Withdrew
            && self.spot(player).is_some()
            && !left_behind.is_empty()
        {
            self.emit_before(player, left_behind, Happening::SteppedAway);
        }
        let promise = self.end_journey(player);
        self.enter(player, silo);
        let company = if is_seen { self.company(player) } else { Vec::new() };
        self.note_meeting(player, &company);
        self.emit_before(player, company, Happening::Arrived(how));
        self.stop_timer(player, TimerKind::Healing);
        self.review_healing(player);
        promise
    }

    fn keep_promise(&mut self, player: PlayerId, at: &DestinationId, promise: Promise) {
        if !self.players[player].is_active() || self.players[player].dilemma.is_some() {
            return;
        }
        match promise {
            Promise::Dilemma => {
                let dilemmas = self.dilemmas_for(player, Some(at));
                if let Some(dilemma) = self.world.dice.pick(&dilemmas) {
                    self.give_dilemma(player, dilemma);
                }
            }
            Promise::Mission => {
                let missions = self.missions_for(player, Some(at));
                if let Some(mission) = self.world.dice.pick(&missions) {
                    self.give_mission(player, mission);
                }
            }
        }
    }
}
