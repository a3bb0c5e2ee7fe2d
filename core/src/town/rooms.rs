//! The rooms of a dark map, as one run's seed lays them out.

use std::collections::{BTreeMap, VecDeque};

use super::{Footprint, Map, Town};
use crate::dice::Dice;
use crate::ids::DestinationId;

/// In percent: of the short corridors that would only close a loop, how many are built.
const LOOPS: u32 = 30;

/// Each room's neighbours. A map that is not dark has none.
#[derive(Debug, Clone, Default)]
pub struct Corridors(BTreeMap<DestinationId, Vec<DestinationId>>);

impl Corridors {
    pub fn from(&self, room: &DestinationId) -> &[DestinationId] {
        self.0.get(room).map_or(&[], Vec::as_slice)
    }

    /// How many corridors away each room is, going through only those that are passable.
    pub fn distances(
        &self,
        start: &DestinationId,
        is_passable: impl Fn(&DestinationId) -> bool,
    ) -> BTreeMap<DestinationId, u32> {
        let mut distances = BTreeMap::from([(start.clone(), 0)]);
        let mut ahead = VecDeque::from([(start, 0)]);
        while let Some((room, steps)) = ahead.pop_front() {
            for next in self.from(room) {
                if !distances.contains_key(next) {
                    distances.insert(next.clone(), steps + 1);
                    ahead.extend(is_passable(next).then_some((next, steps + 1)));
                }
            }
        }
        distances
    }

    fn join(&mut self, one: &Footprint, other: &Footprint) {
        for (from, to) in [(one, other), (other, one)] {
            self.0.entry(from.destination.clone()).or_default().push(to.destination.clone());
        }
    }
}

/// The destinations that are not pinned change places, and corridors join them all.
pub(super) fn lay_out(town: &Town, seed: u64) -> (Map, Corridors) {
    let dice = &mut Dice::new(!seed);
    let mut map = town.laid_out_map();
    let mut free = Vec::from_iter(map.footprints.iter_mut().filter(|it| !it.pinned));
    let mut places = Vec::from_iter(free.iter().map(|it| it.at));
    dice.shuffle(&mut places);
    free.iter_mut().zip(places).for_each(|(it, at)| it.at = at);

    let rooms = &map.footprints;
    let apart = |a: usize, b: usize| {
        (0..2).map(|it| u64::from(rooms[a].at[it].abs_diff(rooms[b].at[it])).pow(2)).sum::<u64>()
    };
    // A room that may be shut is a dead end, so that it cuts off no other.
    let may_be_shut = |at: usize| {
        town.destinations.iter().any(|it| it.id == rooms[at].destination && it.condition.is_some())
    };
    let (dead_ends, open): (Vec<_>, Vec<_>) = (0..rooms.len()).partition(|&it| may_be_shut(it));
    let pairs =
        open.iter().flat_map(|&a| open.iter().filter(move |&&b| b < a).map(move |&b| (a, b)));
    let mut pairs =
        Vec::from_iter(pairs.map(|(a, b)| (apart(a, b) * u64::from(100 + dice.below(60)), a, b)));
    pairs.sort_unstable();

    let mut corridors = Corridors::default();
    let mut wings = Vec::from_iter(0..rooms.len());
    let short = pairs.first().map_or(0, |it| it.0 * 8 / 5);
    for (length, a, b) in pairs {
        let [kept, merged] = [wings[a], wings[b]];
        if kept != merged || (length <= short && dice.chance(LOOPS)) {
            corridors.join(&rooms[a], &rooms[b]);
            wings.iter_mut().filter(|it| **it == merged).for_each(|it| *it = kept);
        }
    }
    for end in dead_ends {
        if let Some(&nearest) =
            open.iter().min_by_key(|&&it| apart(end, it) * u64::from(100 + dice.below(60)))
        {
            corridors.join(&rooms[end], &rooms[nearest]);
        }
    }
    (map, corridors)
}
