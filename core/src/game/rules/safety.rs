//! BLOCK and REPORT, and keeping adults from seeking out children.

use crate::game::{AgeBand, Arrival, Game, Happening, Refusal, Status};
use crate::ids::PlayerId;
use crate::parser::Verb;
use crate::sms;
use crate::town::Ending;

/// Blocks are never forgotten, so their number has a limit instead.
const MOST_BLOCKS: u32 = 200;

impl Game {
    pub(super) fn block(&mut self, player: PlayerId, other: PlayerId) -> Result<(), Refusal> {
        if other == player {
            return Err(Refusal::NoTarget(Verb::Block));
        } else if matches!(self.players[other].status, Status::Registered | Status::Approved) {
            return Err(Refusal::NobodyToBlock);
        }
        if !self.players[player].apart_from.contains(&other) {
            if self.players[player].past.blocks >= MOST_BLOCKS {
                return Err(Refusal::BlockedTooMany);
            }
            self.players.edit(other).apart_from.insert(player);
            let record = self.players.edit(player);
            record.apart_from.insert(other);
            record.past.blocks += 1;
        }
        self.emit(player, Happening::Blocked { other });
        // A mission about the other would go on saying where they are.
        for (helper, in_need) in [(player, other), (other, player)] {
            if self.players[helper].in_need() == Some(in_need) {
                self.end_mission(helper, Ending::Failure, None);
            }
        }
        let silo = self.players[player].silo;
        if silo.is_some() && silo == self.players[other].silo {
            match self.spot(player).cloned() {
                Some(here) => self.shift(player, &here, Arrival::Withdrew),
                None => self.travel_alone(player),
            }
        }
        Ok(())
    }

    pub(super) fn report(&mut self, player: PlayerId, words: &str) {
        let heard = self.players[player].past.heard.iter().copied().collect();
        self.emit(player, Happening::Reported { words: sms::tidy(words), heard });
    }

    /// Whether the game may bring the two together, in a meeting or by a mission.
    pub(super) fn may_pair(&self, player: PlayerId, other: PlayerId) -> bool {
        self.may_seek(player, other) && self.may_seek(other, player)
    }

    pub(super) fn may_seek(&self, player: PlayerId, other: PlayerId) -> bool {
        let (seeker, sought) = (&self.players[player], &self.players[other]);
        let ages = (seeker.profile.age, sought.profile.age);
        !seeker.apart_from.contains(&other) && ages != (AgeBand::Adult, AgeBand::Minor)
    }
}
