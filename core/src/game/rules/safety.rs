//! BLOCK and REPORT, and keeping adults and under-18s apart.

use crate::game::{Arrival, Game, Happening, Refusal, Status};
use crate::ids::{GroupId, PlayerId};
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
        self.separate(player, other);
        Ok(())
    }

    /// Lets a player mix with the adults and under-18s of one group, or with none of no group.
    pub(super) fn supervise(&mut self, player: PlayerId, group: Option<GroupId>) {
        let mut others =
            self.players[player].silo.map_or_else(Vec::new, |it| self.silos[it].members.clone());
        let record = self.players.edit(player);
        record.group = group;
        others.extend(record.helpers.iter().copied().chain(record.in_need()));
        self.emit(player, Happening::GroupChanged);
        for other in others {
            if self.are_apart(player, other) {
                self.separate(player, other);
            }
        }
    }

    /// If they are together, it is `player` who moves.
    fn separate(&mut self, player: PlayerId, other: PlayerId) {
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
    }

    pub(super) fn report(&mut self, player: PlayerId, words: &str) {
        let heard = self.players[player].past.heard.iter().copied().collect();
        self.emit(player, Happening::Reported { words: sms::tidy(words), heard });
    }

    /// Whether a block or their ages keep two players from having anything to do with each other.
    pub fn are_apart(&self, player: PlayerId, other: PlayerId) -> bool {
        self.players[player].apart_from.contains(&other) || !self.may_mix(player, other)
    }

    pub(super) fn may_mix(&self, player: PlayerId, other: PlayerId) -> bool {
        self.players[player].circle().mixes_with(&self.players[other].circle())
    }
}
