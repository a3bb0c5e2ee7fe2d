//! The one record that belongs to no player, silo or thing.

use std::collections::BTreeMap;

use super::{Story, is_default};
use serde::{Deserialize, Serialize};

use crate::dice::Dice;
use crate::ids::{
    CharacterId, DayId, DestinationId, EventId, InstanceId, LanguageId, PlayerId, ReleaseId,
    SiloId, SlotId,
};
use crate::rules::{DayTally, Setup, Thrift};
use crate::time::{Clock, GameTime, Phase, WallTime};
use crate::town::Tuning;
use crate::town::parser::Alias;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct World {
    pub now: WallTime,
    pub clock: Clock,
    /// While the host's clock is in doubt, the phase to go back to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held: Option<Phase>,
    pub release: ReleaseId,
    pub tuning: Tuning,
    pub thrift: Thrift,
    pub seed: u64,
    /// For the rules alone, so that no change of wording can change what happens.
    pub dice: Dice,
    pub last: LastIds,
    pub day: Day,
    /// Scopes that start before this have been started.
    pub scopes_from: GameTime,
    pub round: Option<Round>,
    /// What the round in hand is sending.
    pub broadcast: Option<Broadcast>,
    pub tallies: Vec<DayTally>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub story: Story,
    /// By staff.
    #[serde(default, skip_serializing_if = "is_default")]
    pub taught: Vec<Alias>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub map_link: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LastIds {
    pub player: PlayerId,
    pub silo: SiloId,
    pub instance: InstanceId,
    pub event: EventId,
    pub timer: u64,
    #[serde(default)]
    pub slot: SlotId,
}

/// The day whose opening text went out last.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Day {
    pub id: DayId,
    /// The game hour in which it opened.
    pub hour: GameTime,
    /// A scheduled opening before this is part of the same day.
    pub until: WallTime,
    /// Its closing text has gone out, so the next opening needs a text too.
    pub is_over: bool,
}

/// Work that touches every player, done one player at a time.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Round {
    pub kind: RoundKind,
    /// The last player who has been seen to.
    pub cursor: PlayerId,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RoundKind {
    Opening { silently: bool },
    Closing { silently: bool },
    Ending,
    Broadcast,
    Announcement,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Broadcast {
    pub at: Option<DestinationId>,
    pub text: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub translations: BTreeMap<LanguageId, String>,
    pub speaker: Option<CharacterId>,
}

impl World {
    pub fn new(setup: &Setup, story_ends: GameTime) -> Self {
        let first =
            setup.calendar.current_or_next(setup.now).filter(|_| setup.calendar.hosted().is_none());
        Self {
            now: setup.now,
            clock: Clock::new(setup.now, first.map(|session| session.opens), story_ends),
            held: None,
            release: ReleaseId(1),
            tuning: setup.tuning.clone(),
            thrift: Thrift::None,
            seed: setup.seed,
            dice: Dice::new(setup.seed),
            last: LastIds::default(),
            day: Day { id: DayId(0), hour: GameTime(0), until: WallTime(i64::MIN), is_over: false },
            scopes_from: GameTime(0),
            round: None,
            broadcast: None,
            tallies: Vec::new(),
            story: Story::default(),
            taught: Vec::new(),
            map_link: None,
        }
    }
}
