//! GO.

use crate::game::{Arrival, Game, Place, Refusal};
use crate::ids::{DestinationId, PlayerId};
use crate::parser::Verb;
use crate::town::Side;

impl Game {
    pub(super) fn go(&mut self, player: PlayerId, to: &DestinationId) -> Result<(), Refusal> {
        self.ensure_able(player, Verb::Go)?;
        self.ensure_somewhere_to_go(player, to)?;
        self.default_dilemma(player);
        // The default response may have done anything to them.
        self.ensure_able(player, Verb::Go)?;
        self.ensure_somewhere_to_go(player, to)?;
        match self.place(player) {
            Place::At(here) if here.destination == *to => {
                self.arrive(player, to, Arrival::WentInside);
            }
            Place::At(here) => self.set_off(player, here, to),
            Place::OnTheWay(_) => self.arrive(player, to, Arrival::Travelled),
            Place::Offboard => {}
        }
        Ok(())
    }

    fn ensure_somewhere_to_go(&self, player: PlayerId, to: &DestinationId) -> Result<(), Refusal> {
        let Some(here) = self.spot(player).filter(|here| here.destination == *to) else {
            return Ok(());
        };
        if here.side == Side::Outside && self.is_door_open(to) {
            return Ok(());
        }
        let has_inside = self.release.destination(to).is_some_and(|it| it.has_inside());
        Err(Refusal::AlreadyThere { shut_out: has_inside && here.side == Side::Outside })
    }

    pub(super) fn ensure_able(&self, player: PlayerId, verb: Verb) -> Result<(), Refusal> {
        if self.players[player].is_incapacitated() { Err(Refusal::TooWeak(verb)) } else { Ok(()) }
    }

    pub fn is_door_open(&self, destination: &DestinationId) -> bool {
        let destination = self.release.destination(destination);
        destination.is_some_and(|it| it.is_open(self.release.day(), self.game_time()))
    }
}
