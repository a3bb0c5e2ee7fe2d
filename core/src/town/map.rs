//! The model town as it lies on the table. Every picture of the town is drawn from this.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ids::DestinationId;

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
    #[serde(rename = "footprint")]
    pub footprints: Vec<Footprint>,
}

impl Default for Map {
    fn default() -> Self {
        Self {
            size: [2000, 2000],
            sand: Vec::new(),
            greens: Vec::new(),
            water: Vec::new(),
            streets: Vec::new(),
            paths: Vec::new(),
            railways: Vec::new(),
            blocks: Vec::new(),
            footprints: Vec::new(),
        }
    }
}

impl Map {
    pub fn footprint(&self, destination: &DestinationId) -> Option<&Footprint> {
        self.footprints.iter().find(|footprint| footprint.destination == *destination)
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub silhouette: Option<Outline>,
}

fn usual_size() -> u16 {
    100
}
