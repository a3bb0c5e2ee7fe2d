//! A first map from a seed.

use serde::Deserialize;
use serde_json::json;

use super::land::Land;
use super::{sites, streets};
use crate::town::draft::{Change, Draft, Key};
use crate::town::{Footprint, Map};

/// One throw of the dice. With the same seed for both, it is the map of that seed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Roll {
    pub coast: u32,
    /// With none, every destination stays where it is.
    pub places: Option<u32>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error(
    "this table has no room for {0} destinations and their figurines; make it larger, or them smaller"
)]
pub struct Crowded(usize);

impl Roll {
    pub fn of(seed: u32) -> Self {
        Self { coast: seed, places: Some(seed) }
    }

    /// The table, the silhouettes, what is pinned and the layers that come and go stay as they are.
    pub fn draw(self, map: &Map) -> Result<Map, Crowded> {
        let Self { coast, places } = self;
        let fixed = Vec::from_iter(
            map.footprints
                .iter()
                .map(|it| Footprint { pinned: it.pinned || places.is_none(), ..it.clone() }),
        );
        let pinned = fixed.iter().filter(|it| it.pinned);
        let dry = Vec::from_iter(pinned.map(|it| (it.at.into(), 0.6 * f64::from(it.size) + 45.0)));
        // The sea gives way if the town needs the room.
        let mut tries = [1.0, 0.7, 0.4, 0.15].into_iter().filter_map(|wetness| {
            let land = Land::new(map.size, coast, wetness, &dry);
            let laid = sites::lay_out(&land, map.size, &fixed, places.unwrap_or(coast))?;
            Some((land, laid))
        });
        let (land, mut footprints) = tries.next().ok_or(Crowded(fixed.len()))?;
        footprints.iter_mut().zip(&map.footprints).for_each(|(new, old)| new.pinned = old.pinned);
        let streets = streets::lay(&land, &footprints);
        Ok(Map {
            seed: Some(coast),
            sand: land.outline(
                &land.coast.map(|cell, it| 0.008 + 0.045 * land.roughness.heights[cell] - it),
            ),
            greens: land.outline(&land.greens),
            water: land.outline(&land.height.map(|_, it| -it)),
            streets: streets::outlines(&streets),
            paths: Vec::new(),
            railways: Vec::new(),
            blocks: streets::houses(&land, &streets, &footprints, coast),
            footprints,
            ..map.clone()
        })
    }

    /// The same, as changes to a draft.
    pub fn changes(self, draft: &Draft) -> Result<Vec<Change>, Crowded> {
        let map = self.draw(&draft.map())?;
        let footprints = map.footprints.iter();
        let footprints =
            footprints.map(|it| (Key::new("map.footprint", it.destination.as_str()), json!(it)));
        let mut ground = json!(map);
        ground.as_object_mut().map(|it| it.shift_remove("footprint"));
        let mut changed = draft.clone();
        for (key, value) in footprints.chain([("map".into(), ground)]) {
            changed.apply(changed.setting(key, value));
        }
        Ok(draft.changes_to(&changed))
    }
}

impl Draft {
    /// As much of it as can be read, with whatever has no place yet set out in rows.
    pub fn map(&self) -> Map {
        let ids =
            Vec::from_iter(self.members("destination").into_iter().map(|it| it.0.id().into()));
        let mut map = Map::deserialize(self.value(&"map".into())).unwrap_or_default();
        let footprints = ids
            .iter()
            .map(|id| Footprint::deserialize(self.value(&Key(format!("map.footprint.{id}")))));
        map.footprints = footprints.flatten().collect();
        map.lay_out(ids.iter());
        map
    }
}
