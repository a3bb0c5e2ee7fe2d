//! What a rehearsal found. It is all whole numbers, so it is the same on every platform.

use super::{Mix, QualityFigures};
use serde::Serialize;
use std::collections::BTreeMap;

use crate::ids::{DestinationId, EndingId, MissionId, PlayerId, QualityId};
use crate::protocol::Direction;
use crate::time::{Span, TimeOfDay};
use crate::tools::bots::Temperament;

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Findings {
    pub players: u32,
    pub seed: u64,
    /// The days on which the game was open.
    pub days: u32,
    pub texts_in: u64,
    pub texts_out: u64,
    pub mix: Mix,
    /// Of the texts that go by SMS.
    pub segments_out: u64,
    /// A fingerprint of every text in and out, and its time.
    pub digest: String,
    pub not_understood: u64,
    pub deaths: u32,
    pub left_town: u32,
    pub journeys: u64,
    pub journeys_with_company: u64,
    /// For each number of texts, the days on which a player who was in town got that many.
    pub player_days_by_texts: Vec<u64>,
    pub median_texts_a_day: u32,
    pub most_texts_a_day: u32,
    /// The days on which a player sent anything.
    pub player_days_texting: u64,
    /// For each tenth of their segments' room, how many texts filled that much.
    pub texts_by_fullness: [u64; 10],
    pub fullness_percent: u32,
    /// Of under 50 characters.
    pub short_texts: u64,
    /// Answers and votes, for the median player.
    pub choices_median: u32,
    /// For each number of them, the players who made that many.
    pub players_by_choices: Vec<u64>,
    /// The players who were still texting two days after they joined.
    pub stayers: u32,
    pub stayers_without_a_choice: u32,
    pub ending: Option<EndingId>,
    pub qualities: BTreeMap<QualityId, QualityFigures>,
    /// Segments an hour.
    pub sending_rate: u32,
    /// The longest that a text would wait for the gateway, first come first served.
    pub longest_wait: Span,
    /// For each hour that the venue is open, the figurines that an update would move.
    pub moves_by_open_hour: Vec<u32>,
    pub hours: Vec<HourFigures>,
    pub crowding: Vec<Crowding>,
    pub content: Vec<Met>,
    pub missions: Vec<MissionFigures>,
    pub stories: Vec<Story>,
}

/// One game hour. Health is as it stood at the end.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct HourFigures {
    pub from: TimeOfDay,
    pub playing: u32,
    pub mean_health: u32,
    pub incapacitated: u32,
    pub deaths: u32,
    pub texts_in: u64,
    pub texts_out: u64,
}

/// Players at a destination, counted at the end of each game hour.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Crowding {
    pub destination: DestinationId,
    pub mean: u32,
    pub most: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Met {
    /// `description`, `event`, `dilemma`, `response`, `mission`, `criterion`, `thing`, `character`,
    /// `reaction`, `turning_point` or `vote`.
    pub kind: &'static str,
    pub path: String,
    /// The players who met it while they were not dormant.
    pub players: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct MissionFigures {
    pub id: MissionId,
    pub given: u32,
    pub won: u32,
    pub failed: u32,
    /// The first winner's texts, from when it was given.
    pub win: Option<Story>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Story {
    pub player: PlayerId,
    pub name: String,
    pub temperament: Temperament,
    pub lines: Vec<StoryLine>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct StoryLine {
    /// On the town's clocks.
    pub time: TimeOfDay,
    pub direction: Direction,
    pub text: String,
}

impl Findings {
    pub fn unmet(&self) -> impl Iterator<Item = &Met> {
        self.content.iter().filter(|met| met.players == 0)
    }
}
