//! FIND.

use crate::game::{Arrival, Game, Happening, Refusal, Status};
use crate::ids::PlayerId;
use crate::parser::Verb;
use crate::town::Side;

impl Game {
    /// `sought` is what the parser made of the name. The finder's own state is told first.
    pub(super) fn find(
        &mut self,
        player: PlayerId,
        sought: Result<PlayerId, Refusal>,
    ) -> Result<(), Refusal> {
        self.ensure_able(player, Verb::Find)?;
        let here = self.spot(player).ok_or(Refusal::FindOnTheWay)?;
        let other = sought?;
        let is_in_silo = self.players[other].silo == self.players[player].silo;
        match self.players[other].status {
            _ if other == player => return Err(Refusal::NoTarget(Verb::Find)),
            Status::Registered | Status::Approved => return Err(Refusal::NoSuchPlayer),
            // Nothing may show that there is a block, or who is a child.
            _ if self.are_apart(player, other) => {
                return Err(Refusal::PlayerElsewhere(other));
            }
            Status::Gone | Status::Dead => return Err(Refusal::PlayerGone(other)),
            Status::Resting => return Err(Refusal::PlayerResting(other)),
            Status::Active if is_in_silo => {
                self.emit(player, Happening::Found { other });
                return Ok(());
            }
            Status::Active => {}
        }
        let is_in_reach = self.spot(other).is_some_and(|there| {
            let no_door_between = there.side == Side::Outside || here.side == Side::Inside;
            there.destination == here.destination
                && (no_door_between || self.is_door_open(&here.destination))
        });
        let silo = self.silo_to_join(player, other).filter(|_| is_in_reach);
        self.arrive_in(player, silo.ok_or(Refusal::PlayerElsewhere(other))?, Arrival::Found(other));
        Ok(())
    }
}
