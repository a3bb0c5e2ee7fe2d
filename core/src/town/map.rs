//! The model town as it lies on the table. Every picture of the town is drawn from this.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Condition, Facts, Town};
use crate::ids::{DestinationId, LayerId};

/// From the table's top left corner: right, then down.
pub type Millimetres = [u16; 2];

/// SVG path data. It can hold only geometry, so it is safe on any page.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("format" = "outline"))]
pub struct Outline(pub String);

impl Outline {
    pub const MAX_LENGTH: usize = 50_000;

    pub fn is_valid(data: &str) -> bool {
        let allowed =
            |c: char| c.is_ascii_digit() || " \t\r\n,.-+eMmLlHhVvCcSsQqTtAaZz".contains(c);
        data.len() <= Self::MAX_LENGTH
            && data.trim_start().starts_with(['M', 'm'])
            && data.chars().all(allowed)
    }
}

/// Shapes are drawn in the order of these fields.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Map {
    /// The width and depth of the table.
    pub size: Millimetres,
    /// What its coast was drawn from, if the studio drew it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u32>,
    /// Whether its destinations are rooms that are unseen until explored. The run's seed deals out the
    /// places of those that are not pinned, and joins them by corridors.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub dark: bool,
    pub sand: Vec<Outline>,
    pub greens: Vec<Outline>,
    pub water: Vec<Outline>,
    /// Centre lines.
    pub streets: Vec<Outline>,
    /// Centre lines of footpaths and lanes.
    pub paths: Vec<Outline>,
    /// Centre lines.
    pub railways: Vec<Outline>,
    /// Houses that nobody can go to.
    pub blocks: Vec<Outline>,
    /// Ground that comes and goes.
    #[serde(rename = "layer", skip_serializing_if = "Vec::is_empty")]
    pub changing: Vec<MapLayer>,
    #[serde(rename = "footprint")]
    pub footprints: Vec<Footprint>,
}

impl Default for Map {
    fn default() -> Self {
        Self {
            size: [2000, 2000],
            seed: None,
            dark: false,
            sand: Vec::new(),
            greens: Vec::new(),
            water: Vec::new(),
            streets: Vec::new(),
            paths: Vec::new(),
            railways: Vec::new(),
            blocks: Vec::new(),
            changing: Vec::new(),
            footprints: Vec::new(),
        }
    }
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MapLayer {
    pub id: LayerId,
    /// It is drawn while this holds of the town.
    #[serde(rename = "if")]
    pub condition: Option<Condition>,
    pub ground: Terrain,
    pub outlines: Vec<Outline>,
    /// Whether it covers streets and houses. If not, it is drawn with the rest of its ground.
    #[serde(default)]
    pub on_top: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Terrain {
    Sand,
    Green,
    Water,
    Street,
    Path,
    Railway,
    Block,
}

impl Terrain {
    /// Its class in the style sheets.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sand => "sand",
            Self::Green => "green",
            Self::Water => "water",
            Self::Street => "street",
            Self::Path => "path",
            Self::Railway => "railway",
            Self::Block => "block",
        }
    }
}

/// One ground, as every picture of the town draws it.
pub struct Layer<'a> {
    pub ground: Terrain,
    pub outlines: &'a [Outline],
}

impl Map {
    /// From the bottom up. Layers that still have an `if` are left out.
    pub fn layers(&self) -> Vec<Layer<'_>> {
        let fixed = [
            (Terrain::Sand, &self.sand),
            (Terrain::Green, &self.greens),
            (Terrain::Water, &self.water),
            (Terrain::Street, &self.streets),
            (Terrain::Path, &self.paths),
            (Terrain::Railway, &self.railways),
            (Terrain::Block, &self.blocks),
        ];
        let fixed = fixed.map(|(ground, outlines)| (false, Layer { ground, outlines }));
        let shown = self.changing.iter().filter(|it| it.condition.is_none());
        let shown =
            shown.map(|it| (it.on_top, Layer { ground: it.ground, outlines: &it.outlines }));
        let mut all = Vec::from_iter(fixed.into_iter().chain(shown));
        all.sort_by_key(|(on_top, layer)| if *on_top { u8::MAX } else { layer.ground as u8 });
        all.into_iter().map(|(_, layer)| layer).collect()
    }

    /// For each layer that comes and goes, whether it is there.
    pub fn layers_that_hold(&self, facts: &impl Facts) -> Vec<bool> {
        self.changing.iter().map(|layer| facts.allow(&layer.condition)).collect()
    }

    /// With only those layers, and nothing that tells of the others or of why.
    pub fn showing(mut self, shown: &[bool]) -> Self {
        let kept = self.changing.into_iter().zip(shown).filter(|(_, is_shown)| **is_shown);
        let plain = |it: MapLayer| MapLayer { id: it.ground.name().into(), condition: None, ..it };
        self.changing = kept.map(|(layer, _)| plain(layer)).collect();
        self
    }

    pub fn footprint(&self, destination: &DestinationId) -> Option<&Footprint> {
        self.footprints.iter().find(|footprint| footprint.destination == *destination)
    }

    /// Sets out in rows those of `destinations` that have no footprint.
    pub fn lay_out<'a>(&mut self, destinations: impl Iterator<Item = &'a DestinationId>) {
        let unplaced: Vec<_> =
            destinations.filter(|it| self.footprint(it).is_none()).cloned().collect();
        let across = unplaced.len().saturating_sub(1).isqrt() + 1;
        let middle =
            |side: u16, cell: usize| (usize::from(side) * (2 * cell + 1) / (2 * across)) as u16;
        for (index, destination) in unplaced.into_iter().enumerate() {
            let at = [middle(self.size[0], index % across), middle(self.size[1], index / across)];
            let size = usual_size();
            self.footprints.push(Footprint {
                destination,
                at,
                size,
                silhouette: None,
                pinned: false,
            });
        }
    }
}

impl Town {
    /// The map, with any destinations that it lacks set out in rows, so that a town can be
    /// watched before it has been drawn.
    pub fn laid_out_map(&self) -> Map {
        let mut map = self.map.clone();
        map.lay_out(self.destinations.iter().map(|it| &it.id));
        map
    }
}

/// Where a destination stands on the table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Footprint {
    pub destination: DestinationId,
    /// Its centre.
    pub at: Millimetres,
    /// The side of the square that it takes up.
    #[serde(default = "usual_size")]
    #[schemars(range(min = 10, max = 1000))]
    pub size: u16,
    /// Its shape, in a box of 100 by 100 with the ground along the bottom. Inner shapes are holes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub silhouette: Option<Outline>,
    /// It stays where it is when the map is drawn again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub pinned: bool,
}

fn usual_size() -> u16 {
    100
}

impl Footprint {
    /// On a map for a page or a card, as in `map.css`.
    pub const LABEL_HEIGHT: f64 = 36.0;

    /// Its silhouette, or a plain house if it has not been drawn.
    pub fn shape(&self) -> &str {
        self.silhouette.as_ref().map_or("M15 100V50L50 18L85 50V100H60V70H40V100Z", |it| &it.0)
    }

    /// The SVG transform that stands its shape on the table.
    pub fn transform(&self) -> String {
        let [x, y] = self.at.map(f64::from);
        let size = f64::from(self.size);
        format!("translate({} {}) scale({})", x - size / 2.0, y - size / 2.0, size / 100.0)
    }

    /// The middle of the `nth` character's name, in a stack above it.
    pub fn mark_at(&self, nth: usize) -> Millimetres {
        let above = f64::from(self.size) / 2.0 + (0.5 + nth as f64) * Self::LABEL_HEIGHT * 0.85;
        [self.at[0], (f64::from(self.at[1]) - above).max(Self::LABEL_HEIGHT / 2.0) as u16]
    }

    /// The middle of its label, for letters of this height.
    pub fn label_at(&self, height: f64) -> [f64; 2] {
        [self.at[0].into(), f64::from(self.at[1]) + f64::from(self.size) / 2.0 + 0.75 * height]
    }
}
