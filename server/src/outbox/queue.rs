//! The order of sending: each player's texts as they were written, and between players the most
//! pressing first.

use std::collections::{BTreeSet, HashMap, VecDeque};

use figurines_core::narrator::TextKind;
use tokio::time::Instant;

use crate::store::Ticket;

/// A player's id, or a note's own.
pub type LaneId = i64;

#[derive(Default)]
pub struct Queue {
    lanes: HashMap<LaneId, Lane>,
    ready: BTreeSet<(TextKind, i64, LaneId)>,
    waiting: BTreeSet<(Instant, LaneId)>,
}

#[derive(Default)]
struct Lane {
    tickets: VecDeque<Ticket>,
    /// One of its texts is out, or waits to be tried again.
    is_held: bool,
    tries: u32,
}

impl Lane {
    /// A reply takes whatever is ahead of it to the front.
    fn place(&self, id: LaneId) -> Option<(TextKind, i64, LaneId)> {
        let (kind, ticket) = self.tickets.iter().map(|it| (it.kind, it.id)).min()?;
        (!self.is_held).then_some((kind, ticket, id))
    }
}

pub fn lane_of(ticket: Ticket) -> LaneId {
    ticket.player.map_or(ticket.id, |player| player.0.into())
}

impl Queue {
    /// One that is here already is passed over, and one that has come back takes its old place.
    pub fn add(&mut self, ticket: Ticket) {
        self.change(lane_of(ticket), |lane| {
            if let Err(place) = lane.tickets.binary_search_by_key(&ticket.id, |it| it.id) {
                lane.tickets.insert(place, ticket);
            }
        });
    }

    pub fn peek(&mut self, now: Instant) -> Option<Ticket> {
        while let Some(&(_, id)) = self.waiting.first().filter(|(until, _)| *until <= now) {
            self.waiting.pop_first();
            self.change(id, |lane| lane.is_held = false);
        }
        self.lanes.get(&self.ready.first()?.2)?.tickets.front().copied()
    }

    /// Nothing more of this player's is offered until it is finished or put off.
    pub fn take(&mut self, ticket: Ticket) {
        self.change(lane_of(ticket), |lane| lane.is_held = true);
    }

    pub fn finish(&mut self, ticket: Ticket) {
        self.change(lane_of(ticket), |lane| {
            lane.tickets.retain(|it| it.id != ticket.id);
            (lane.is_held, lane.tries) = (false, 0);
        });
    }

    /// `until` is told how often it has been put off before.
    pub fn put_off(&mut self, ticket: Ticket, until: impl FnOnce(u32) -> Instant) {
        let id = lane_of(ticket);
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
        if lane.tickets.is_empty() {
            self.lanes.remove(&id);
        }
    }
}

#[cfg(test)]
mod tests {
    use figurines_core::ids::PlayerId;

    use super::*;

    #[test]
    fn a_reply_overtakes_a_broadcast_but_not_its_own_players() {
        use TextKind::{Broadcast, News, Reply};
        let mut queue = Queue::default();
        for (id, (player, kind)) in
            (1..).zip([(1, Broadcast), (2, Broadcast), (3, Broadcast), (4, News), (3, Reply)])
        {
            queue.add(Ticket { id, player: Some(PlayerId(player)), kind, segments: 1 });
        }
        let order = std::iter::from_fn(|| {
            let ticket = queue.peek(Instant::now())?;
            queue.take(ticket);
            queue.finish(ticket);
            Some(ticket.id)
        });
        assert_eq!(Vec::from_iter(order), [3, 5, 4, 1, 2]);
    }
}
