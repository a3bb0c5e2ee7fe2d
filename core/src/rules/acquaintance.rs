//! How well two players know each other.

use super::Game;
use super::state::Acquaintance;
use crate::ids::PlayerId;
use crate::town::Limits;

/// A player remembers this many others, and forgets the one whom they know least.
const MOST_ACQUAINTANCES: usize = 40;

impl Acquaintance {
    pub(super) fn depth(self, limits: &Limits) -> u64 {
        let weighted = |count: u32, weight: u32| u64::from(count) * u64::from(weight.min(1_000));
        weighted(self.meetings, limits.meeting_weight)
            + weighted(self.exchanges, limits.speech_weight)
    }
}

impl Game {
    /// Those whom a player knows, the best known first.
    pub fn friends(&self, player: PlayerId) -> Vec<PlayerId> {
        let mut known = self.player(player).map(|it| it.acquaintances.clone()).unwrap_or_default();
        known.retain(|it| !self.players[it.player].is_erased);
        known.sort_by_key(|it| std::cmp::Reverse(it.depth(&self.tuning().limits)));
        known.into_iter().map(|it| it.player).collect()
    }
}

pub(crate) fn familiarity(game: &Game, player: PlayerId, other: PlayerId) -> u64 {
    let known = game.players[player].acquaintances.iter().find(|known| known.player == other);
    known.map_or(0, |known| known.depth(&game.tuning().limits))
}

pub(super) fn note_meeting(game: &mut Game, player: PlayerId, others: &[PlayerId]) {
    deepen(game, player, others, |known| known.meetings = known.meetings.saturating_add(1));
}

pub(super) fn note_speech(game: &mut Game, player: PlayerId, others: &[PlayerId]) {
    deepen(game, player, others, |known| known.exchanges = known.exchanges.saturating_add(1));
}

fn deepen(game: &mut Game, player: PlayerId, others: &[PlayerId], change: fn(&mut Acquaintance)) {
    for (one, other) in others.iter().flat_map(|&other| [(player, other), (other, player)]) {
        let known = &mut game.players.edit(one).acquaintances;
        if !known.iter().any(|it| it.player == other) {
            if known.len() >= MOST_ACQUAINTANCES {
                let least =
                    (0..known.len()).min_by_key(|&i| known[i].depth(&game.world.tuning.limits));
                known.remove(least.unwrap_or(0));
            }
            known.push(Acquaintance { player: other, meetings: 0, exchanges: 0 });
        }
        known.iter_mut().filter(|it| it.player == other).for_each(change);
    }
}
