//! Finding each destination a place on the land, with room round it for figurines.

use super::land::Land;
use crate::dice::Dice;
use crate::protocol::board::{FIGURINE_SPACING, Point};
use crate::town::{Footprint, Millimetres};

/// Between two destinations: a label, and three rows of figurines.
pub const GAP: f64 = Footprint::LABEL_HEIGHT + 3.0 * FIGURINE_SPACING;

/// Moves those that are not pinned. None if they cannot all be fitted in.
pub fn lay_out(
    land: &Land,
    size: Millimetres,
    footprints: &[Footprint],
    seed: u32,
) -> Option<Vec<Footprint>> {
    let mainland = land.mainland();
    let sites =
        Vec::from_iter(land.height.cells().filter(|&it| mainland[it]).map(|it| land.place(it)));
    let table = Point::from(size);
    let share = table.x * table.y * sites.len() as f64
        / mainland.len() as f64
        / footprints.len().max(1) as f64;
    // First they are spread over the whole land, and at last packed as tightly as may be.
    let mut gaps = [0.75, 0.6, 0.45, 0.3, 0.0]
        .map(|it| (it * share.sqrt() - 100.0).max(GAP))
        .into_iter()
        .zip([1.0, 1.0, 0.6, 0.3, 0.0]);
    gaps.find_map(|(gap, looseness)| {
        let dice = &mut Dice::new(u64::from(seed) + (1 << 32));
        let mut laid = footprints.to_vec();
        // How far each site is from the nearest footprint so far.
        let mut room = vec![f64::MAX; sites.len()];
        let take = |room: &mut [f64], it: &Footprint| {
            for (room, site) in room.iter_mut().zip(&sites) {
                *room = room.min((*site - it.at.into()).length() - f64::from(it.size) / 2.0);
            }
        };
        footprints.iter().filter(|it| it.pinned).for_each(|it| take(&mut room, it));
        let mut free = Vec::from_iter(laid.iter_mut().filter(|it| !it.pinned));
        free.sort_by_key(|it| std::cmp::Reverse(it.size));
        for footprint in free {
            let half = f64::from(footprint.size) / 2.0;
            let margin = half + 2.0 * FIGURINE_SPACING;
            let is_on_the_table = |at: Point| {
                at.x.min(table.x - at.x)
                    .min(at.y)
                    .min(table.y - at.y - Footprint::LABEL_HEIGHT / 2.0)
                    >= margin
            };
            // Rounding its place to the millimetre may bring it one nearer.
            let fitting = sites
                .iter()
                .zip(&room)
                .filter(|(at, room)| **room > half + gap + 1.0 && is_on_the_table(**at));
            let mut scored = Vec::from_iter(fitting.map(|(&at, &room)| {
                let apart = if room == f64::MAX { (at - table * 0.5).length() } else { room };
                (apart + looseness * gap * f64::from(dice.below(100_000)) / 400.0, at)
            }));
            scored.sort_by(|a, b| a.0.total_cmp(&b.0));
            let (_, at) = scored.into_iter().find(|it| land.is_dry(it.1, 1.2 * half + 12.0))?;
            footprint.at = [at.x, at.y].map(|it| it.round() as u16);
            take(&mut room, footprint);
        }
        Some(laid)
    })
}
