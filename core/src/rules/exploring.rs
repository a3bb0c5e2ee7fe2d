//! A dark map, whose rooms are lit for everyone once anyone has been there.

use std::collections::BTreeMap;

use super::{Game, Ground, Spot};
use crate::ids::DestinationId;
use crate::town::{Side, Thing};

impl Game {
    pub fn is_lit(&self, room: &DestinationId) -> bool {
        !self.release.town.map.dark
            || self.world.story.explored.contains(room)
            || self.release.destination(room).is_some_and(|it| it.entry)
    }

    /// The rooms that can be gone to, each with how many corridors that takes.
    pub(crate) fn ways_from(&self, room: &DestinationId) -> BTreeMap<DestinationId, u32> {
        self.release.corridors.distances(room, |it| self.is_lit(it))
    }

    /// What lies in a room, on either side.
    pub(crate) fn lying_in(&self, room: &DestinationId) -> impl Iterator<Item = &Thing> {
        let piles = Side::BOTH.map(|side| self.index.lying.get(&Ground::At(Spot::new(room, side))));
        piles.into_iter().flatten().flat_map(|it| it.keys()).filter_map(|it| self.release.thing(it))
    }

    /// How many times as long as usual a journey takes. None if nobody has found the way.
    pub(super) fn steps(&self, from: &DestinationId, to: &DestinationId) -> Option<u32> {
        if self.release.town.map.dark { self.ways_from(from).get(to).copied() } else { Some(1) }
    }
}
