//! Where players and things can be.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Circle, Timer};
use crate::ids::{DescriptionId, DestinationId, PlayerId, QualityId, SiloId, ThingId, WordId};
use crate::town::Side;

/// One side of a destination.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Spot {
    pub destination: DestinationId,
    pub side: Side,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    At(Spot),
    /// In the hub, making for this destination.
    OnTheWay(DestinationId),
    Offboard,
}

/// Players who see and hear only each other. It is never empty.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Silo {
    /// None in the hub.
    pub spot: Option<Spot>,
    /// The hub description that it took.
    pub scenery: Option<DescriptionId>,
    /// In the order in which they came, resting ones included.
    pub members: Vec<PlayerId>,
}

/// Where things lie. All the silos on one side of a destination share theirs.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ground {
    At(Spot),
    Hub(SiloId),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Instance {
    pub thing: ThingId,
    pub spawn: Spot,
    pub location: Location,
    /// The words that it has been dealt.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub carries: BTreeMap<QualityId, WordId>,
    /// Of whoever left it lying where it does not belong. Only those who mix with them find it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(in crate::rules) left_by: Option<Circle>,
    pub(in crate::rules) abandoned: Option<Timer>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Location {
    Carried(PlayerId),
    Lying(Ground),
    Vanished,
}

impl Spot {
    pub fn new(destination: &DestinationId, side: Side) -> Self {
        Self { destination: destination.clone(), side }
    }
}

impl Place {
    /// The destination that it is at, or on the way to.
    pub fn destination(&self) -> Option<&DestinationId> {
        match self {
            Self::At(Spot { destination, .. }) | Self::OnTheWay(destination) => Some(destination),
            Self::Offboard => None,
        }
    }
}

impl Instance {
    pub fn is_at_spawn(&self) -> bool {
        matches!(&self.location, Location::Lying(Ground::At(spot)) if *spot == self.spawn)
    }
}
