//! The order of sending: each player's texts as they were written, and between players the most
//! pressing first.

use std::collections::{BTreeSet, HashMap, VecDeque};

use figurines_core::ids::PlayerId;
use figurines_core::narrator::TextKind;
use tokio::time::Instant;

use super::outgoing::Queued;
use crate::messaging::channels::OutgoingId;

/// Texts of one lane leave in order. Each note has its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LaneId {
    Player(PlayerId),
    Note(OutgoingId),
}

#[derive(Default)]
pub struct Queue {
    lanes: HashMap<LaneId, Lane>,
    ready: BTreeSet<(TextKind, OutgoingId, LaneId)>,
    waiting: BTreeSet<(Instant, LaneId)>,
}

#[derive(Default)]
struct Lane {
    texts: VecDeque<Queued>,
    /// One of its texts is out, or waits to be tried again.
    is_held: bool,
    tries: u32,
}

impl Lane {
    /// A reply takes whatever is ahead of it to the front.
    fn place(&self, id: LaneId) -> Option<(TextKind, OutgoingId, LaneId)> {
        let (kind, queued) = self.texts.iter().map(|it| (it.kind, it.id)).min()?;
        (!self.is_held).then_some((kind, queued, id))
    }
}

pub fn lane_of(queued: Queued) -> LaneId {
    queued.player.map_or(LaneId::Note(queued.id), LaneId::Player)
}

impl Queue {
    /// One that is here already is passed over, and one that has come back takes its old place.
    pub fn add(&mut self, queued: Queued) {
        self.change(lane_of(queued), |lane| {
            if let Err(place) = lane.texts.binary_search_by_key(&queued.id, |it| it.id) {
                lane.texts.insert(place, queued);
            }
        });
    }

    pub fn peek(&mut self, now: Instant) -> Option<Queued> {
        while let Some(&(_, id)) = self.waiting.first().filter(|(until, _)| *until <= now) {
            self.waiting.pop_first();
            self.change(id, |lane| lane.is_held = false);
        }
        self.lanes.get(&self.ready.first()?.2)?.texts.front().copied()
    }

    /// Nothing more of this player's is offered until it is finished or put off.
    pub fn take(&mut self, queued: Queued) {
        self.change(lane_of(queued), |lane| lane.is_held = true);
    }

    pub fn finish(&mut self, queued: Queued) {
        self.change(lane_of(queued), |lane| {
            lane.texts.retain(|it| it.id != queued.id);
            lane.is_held = false;
            lane.tries = 0;
        });
    }

    /// `until` is told how often it has been put off before.
    pub fn put_off(&mut self, queued: Queued, until: impl FnOnce(u32) -> Instant) {
        let id = lane_of(queued);
        if let Some(lane) = self.lanes.get_mut(&id) {
            self.waiting.insert((until(lane.tries), id));
            lane.tries += 1;
        }
    }

    pub fn next_due(&self) -> Option<Instant> {
        self.waiting.first().map(|(until, _)| *until)
    }

    fn change(&mut self, id: LaneId, change: impl FnOnce(&mut Lane)) {
        let lane = self.lanes.entry(id).or_default();
        if let Some(place) = lane.place(id) {
            self.ready.remove(&place);
        }
        change(lane);
        self.ready.extend(lane.place(id));
        if lane.texts.is_empty() {
            self.lanes.remove(&id);
        }
    }
}

#[cfg(test)]
mod tests {
    use figurines_core::ids::TextId;

    use super::*;

    #[test]
    fn a_reply_overtakes_a_broadcast_but_not_its_own_players() {
        use TextKind::{Broadcast, News, Reply};
        let mut queue = Queue::default();
        for (id, (player, kind)) in
            (1..).zip([(1, Broadcast), (2, Broadcast), (3, Broadcast), (4, News), (3, Reply)])
        {
            queue.add(Queued {
                id: OutgoingId::Text(TextId(id)),
                player: Some(PlayerId(player)),
                kind,
                segments: 1,
            });
        }
        let order = std::iter::from_fn(|| {
            let queued = queue.peek(Instant::now())?;
            queue.take(queued);
            queue.finish(queued);
            Some(queued.id.number())
        });
        assert_eq!(Vec::from_iter(order), [3, 5, 4, 1, 2]);
    }
}
