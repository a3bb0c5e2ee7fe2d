//! How well a player is.

use serde::{Deserialize, Serialize};

/// From 0, dead, to 100. Players never see the number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Health(u8);

impl Health {
    pub const FULL: Self = Self(100);
    const INCAPACITATED: u8 = 20;
    /// Nobody above this can be taken below it in one blow.
    const LAST_CHANCE: i16 = 10;

    pub fn new(value: u8) -> Option<Self> {
        (value <= Self::FULL.0).then_some(Self(value))
    }

    pub fn value(self) -> u8 {
        self.0
    }

    pub fn is_dead(self) -> bool {
        self.0 == 0
    }

    pub fn is_incapacitated(self) -> bool {
        (1..=Self::INCAPACITATED).contains(&self.0)
    }

    /// The health after an effect. Its floor and ceiling stop a change, but never reverse it.
    pub fn after(self, change: i16, floor: Option<u8>, ceiling: Option<u8>) -> Self {
        let before = i16::from(self.0);
        let floor = floor.map_or(0, i16::from).min(before);
        let ceiling = ceiling.map_or(100, i16::from).max(before);
        let lowest = if before > Self::LAST_CHANCE { Self::LAST_CHANCE } else { 0 };
        let highest = before + (100 - before + 1) / 2;
        Self((before + change).clamp(floor, ceiling).clamp(lowest, highest) as u8)
    }
}
