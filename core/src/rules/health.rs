//! Collapse, recovery, healing, rescue and death.

use super::{
    Arrival, Game, Happening, Health, Occurrence, Refusal, Spot, Status, TimerKind, dilemmas,
    things,
};
use crate::ids::PlayerId;
use crate::time::Span;
use crate::town::parser::Verb;
use crate::town::{Destination, Healing, Side};

impl Game {
    pub(super) fn ensure_able(&self, player: PlayerId, verb: Verb) -> Result<(), Refusal> {
        if self.players[player].is_incapacitated() { Err(Refusal::TooWeak(verb)) } else { Ok(()) }
    }

    /// `by` is the other player whose doing it is, if it is anyone's.
    pub(super) fn set_health(&mut self, player: PlayerId, to: Health, by: Option<PlayerId>) {
        let from = self.players[player].health;
        if from == to {
            return;
        }
        self.players.edit(player).health = to;
        self.emit(player, Happening::HealthChanged { from, to, by });
        self.tell_helpers(player, &Occurrence::InNeedHealthChanged { from, to });
        match (from.is_incapacitated(), to.is_incapacitated()) {
            _ if to.is_dead() => return die(self, player),
            (false, true) => {
                let let_go =
                    if things::is_wearing(self, player) { None } else { self.let_go(player) };
                self.index.incapacitated.insert(player);
                self.emit_in_silo(player, Happening::Collapsed { let_go });
                await_rescue(self, player);
            }
            (true, false) => {
                self.index.incapacitated.remove(&player);
                self.emit_in_silo(player, Happening::Recovered);
                self.stop_timer(player, TimerKind::Rescue);
            }
            // Someone is helping, so strangers need not step in yet.
            (true, true) if to > from && by.is_some() => await_rescue(self, player),
            _ => {}
        }
        self.review_healing(player);
    }

    /// Keeps the healing timer running for as long as there is healing to do.
    pub(super) fn review_healing(&mut self, player: PlayerId) {
        let record = &self.players[player];
        let is_in_need = record.is_active() && record.health < Health::FULL;
        match healing_at(self, player).filter(|_| is_in_need) {
            Some(_) if self.time_left(player, TimerKind::Healing).is_some() => {}
            Some(healing) => self.start_timer(player, TimerKind::Healing, healing.every),
            None => self.stop_timer(player, TimerKind::Healing),
        }
    }
}

fn die(game: &mut Game, player: PlayerId) {
    match game.players[player].held {
        Some(clothing) if things::is_wearing(game, player) => game.destroy(clothing, Some(player)),
        _ => drop(game.let_go(player)),
    }
    game.emit_in_silo(player, Happening::Died);
    game.go_offboard(player, Status::Dead, Occurrence::InNeedDied);
}

pub(super) fn heal(game: &mut Game, player: PlayerId) {
    if let Some(healing) = healing_at(game, player) {
        let healed = game.players[player].health.after(healing.amount.into(), None, None);
        game.set_health(player, healed, None);
    }
}

fn healing_at(game: &Game, player: PlayerId) -> Option<Healing> {
    let here = game.spot(player)?;
    let destination = game.release.destination(&here.destination)?;
    destination.heals.filter(|_| *here == ward(destination))
}

fn await_rescue(game: &mut Game, player: PlayerId) {
    // The timer starts itself again for a patient in the ward, so it must take some time.
    game.start_timer(player, TimerKind::Rescue, game.tuning().delays.rescue.max(Span::minutes(1)));
}

pub(super) fn rescue(game: &mut Game, player: PlayerId) {
    let Some(ward) = game.release.hospital().map(ward) else { return };
    if game.players[player].status == Status::Resting {
        // Nothing touches a resting player, so it happens as they wake.
        game.start_timer(player, TimerKind::Rescue, Span::ZERO);
        return game.freeze_timer(player, TimerKind::Rescue);
    }
    await_rescue(game, player);
    if game.spot(player) != Some(&ward) {
        dilemmas::leave_hub_dilemma(game, player);
        if game.players[player].is_active() {
            let silo = game.choose_silo(player, &ward);
            game.arrive_in(player, silo, Arrival::Carried);
        }
    }
}

/// The side of a hospital that heals: its inside, if it has one.
fn ward(hospital: &Destination) -> Spot {
    Spot::new(&hospital.id, if hospital.has_inside() { Side::Inside } else { Side::Outside })
}
