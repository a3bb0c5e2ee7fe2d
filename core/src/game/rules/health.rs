//! Collapse, recovery, healing, rescue and death.

use super::Occurrence;
use crate::game::{Arrival, Game, Happening, Health, Spot, Status, TimerKind};
use crate::ids::PlayerId;
use crate::time::Span;
use crate::town::{Destination, Healing, Side};

impl Game {
    /// `by` is the other player whose doing it is, if it is anyone's.
    pub(super) fn set_health(&mut self, player: PlayerId, to: Health, by: Option<PlayerId>) {
        let from = self.players[player].health;
        if from == to {
            return;
        }
        self.players.edit(player).health = to;
        self.emit(player, Happening::HealthChanged { from, to, by });
        self.tell_helpers(player, &Occurrence::InNeedHealthChanged { from, to });
        let witnesses =
            if self.players[player].is_active() { self.company(player) } else { Vec::new() };
        match (from.is_incapacitated(), to.is_incapacitated()) {
            _ if to.is_dead() => return self.die(player, witnesses),
            (false, true) => {
                let let_go = if self.is_wearing(player) { None } else { self.let_go(player) };
                self.index.incapacitated.insert(player);
                self.emit_before(player, witnesses, Happening::Collapsed { let_go });
                self.await_rescue(player);
            }
            (true, false) => {
                self.index.incapacitated.remove(&player);
                self.emit_before(player, witnesses, Happening::Recovered);
                self.stop_timer(player, TimerKind::Rescue);
            }
            // Someone is helping, so strangers need not step in yet.
            (true, true) if to > from && by.is_some() => self.await_rescue(player),
            _ => {}
        }
        self.review_healing(player);
    }

    fn die(&mut self, player: PlayerId, witnesses: Vec<PlayerId>) {
        match self.players[player].held {
            Some(clothing) if self.is_wearing(player) => self.destroy(clothing, Some(player)),
            _ => drop(self.let_go(player)),
        }
        self.emit_before(player, witnesses, Happening::Died);
        self.go_offboard(player, Status::Dead, Occurrence::InNeedDied);
    }

    /// Keeps the healing timer running for as long as there is healing to do.
    pub(super) fn review_healing(&mut self, player: PlayerId) {
        let record = &self.players[player];
        match self.healing_at(player).filter(|_| record.is_active() && record.health < Health::FULL)
        {
            Some(_) if self.time_left(player, TimerKind::Healing).is_some() => {}
            Some(healing) => self.start_timer(player, TimerKind::Healing, healing.every),
            None => self.stop_timer(player, TimerKind::Healing),
        }
    }

    pub(in crate::game) fn heal(&mut self, player: PlayerId) {
        if let Some(healing) = self.healing_at(player) {
            self.set_health(
                player,
                self.players[player].health.after(healing.amount.into(), None, None),
                None,
            );
        }
    }

    fn healing_at(&self, player: PlayerId) -> Option<Healing> {
        let here = self.spot(player)?;
        let destination = self.release.destination(&here.destination)?;
        destination.heals.filter(|_| *here == ward(destination))
    }

    fn await_rescue(&mut self, player: PlayerId) {
        // The timer starts itself again for a patient in the ward, so it must take some time.
        self.start_timer(
            player,
            TimerKind::Rescue,
            self.tuning().delays.rescue.max(Span::minutes(1)),
        );
    }

    pub(in crate::game) fn rescue(&mut self, player: PlayerId) {
        let Some(ward) = self.release.hospital().map(ward) else { return };
        if self.players[player].status == Status::Resting {
            // Nothing touches a resting player, so it happens as they wake.
            self.start_timer(player, TimerKind::Rescue, Span::ZERO);
            return self.freeze_timer(player, TimerKind::Rescue);
        }
        self.await_rescue(player);
        if self.spot(player) != Some(&ward) {
            self.leave_hub_dilemma(player);
            if self.players[player].is_active() {
                let silo = self.choose_silo(player, &ward);
                self.arrive_in(player, silo, Arrival::Carried);
            }
        }
    }
}

/// The side of a hospital that heals: its inside, if it has one.
fn ward(hospital: &Destination) -> Spot {
    Spot::new(&hospital.id, if hospital.has_inside() { Side::Inside } else { Side::Outside })
}
