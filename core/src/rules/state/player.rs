//! One player's record.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

use super::{Health, Queued, Talk, Timer, TimerKind, is_default};
use crate::ids::{
    CharacterId, CodeWordId, CriterionId, DayId, DestinationId, DilemmaId, EventId, GroupId,
    InstanceId, LocalEventId, MissionId, PlayerId, QualityId, SiloId, VoteId, WordId,
};
use crate::rules::{AgeBand, Attendance, Channel, PlayTimes, Profile, Standstill};
use crate::time::{LocalDay, OpenTime, WallTime};
use crate::town::parser::{Recall, Verb};
use crate::town::{EffectRef, Keyword, Letter, Level, MissionEnd, Response, Source};

#[serde_with::apply(
    Option => #[serde(default, skip_serializing_if = "is_default")],
    bool => #[serde(default, skip_serializing_if = "is_default")],
    Vec => #[serde(default, skip_serializing_if = "is_default")],
    BTreeSet => #[serde(default, skip_serializing_if = "is_default")],
    Looks => #[serde(default, skip_serializing_if = "is_default")],
)]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Player {
    pub profile: Profile,
    pub status: Status,
    /// Every playing player has one.
    pub silo: Option<SiloId>,
    /// Every player in the hub has one.
    pub journey: Option<Journey>,
    pub health: Health,
    pub held: Option<InstanceId>,
    pub dilemma: Option<DilemmaId>,
    pub mission: Option<Assignment>,
    /// Those that have changed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub qualities: BTreeMap<QualityId, Level>,
    /// The vote that was the last question put to them.
    pub(crate) ballot: Option<VoteId>,
    pub(in crate::rules) queued: Vec<Queued>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub channel: Channel,
    pub is_muted: bool,
    pub is_erased: bool,
    /// Where their figurine starts, once they have been approved.
    pub entry: Option<DestinationId>,
    pub attendance: Attendance,
    /// Those whom this player has blocked, and those who have blocked them.
    pub apart_from: BTreeSet<PlayerId>,
    /// The supervised group within which adults and under-18s may mix.
    pub group: Option<GroupId>,
    /// They meet nobody outside it.
    pub keeps_to_group: bool,
    /// The keys of names that staff have changed, which an erasure must still find.
    pub(in crate::rules) former_names: Vec<String>,
    pub(crate) looks: Looks,
    pub(crate) acquaintances: Vec<Acquaintance>,
    pub(crate) texting: Texting,
    pub(crate) past: Past,
    pub(crate) hours: Hours,
    /// The players whose mission is about this one.
    pub(crate) helpers: BTreeSet<PlayerId>,
    /// What their mission came to while they rested.
    pub(in crate::rules) verdicts: Vec<Verdict>,
    pub(in crate::rules) timers: BTreeMap<TimerKind, Timer>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// New, and waiting for an operator.
    Registered,
    /// New, and waiting for the welcome text.
    Approved,
    Active,
    Resting,
    Gone,
    Dead,
}

/// What decides with whom a player may have anything to do.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Circle {
    age: AgeBand,
    group: Option<GroupId>,
    #[serde(default, skip_serializing_if = "is_default")]
    is_closed: bool,
}

impl Circle {
    pub fn mixes_with(&self, other: &Self) -> bool {
        (self.group.is_some() && self.group == other.group)
            || (self.age == other.age && !self.is_closed && !other.is_closed)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Journey {
    pub from: DestinationId,
    pub to: DestinationId,
    pub stage: Stage,
    pub(in crate::rules) promise: Option<Promise>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Quiet,
    Waiting,
    Meeting {
        with: PlayerId,
        since: OpenTime,
    },
    /// The journey waits for an answer.
    Dilemma,
}

/// What the hub has in store for a player's arrival.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Promise {
    Dilemma,
    Mission,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Assignment {
    pub mission: MissionId,
    pub in_need: Option<PlayerId>,
}

/// A criterion that has been met.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub assignment: Assignment,
    pub criterion: CriterionId,
}

impl Verdict {
    pub fn source(&self) -> Source {
        Source::Criterion(self.assignment.mission.clone(), self.criterion.clone())
    }
}

/// What effects have done to a player's description. They are kept by reference, so that each
/// reader sees them in their own language.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Looks {
    pub replaced: Option<EffectRef>,
    pub added: Vec<EffectRef>,
    /// Goes up with each change, so that the player is described again.
    pub version: u32,
}

// With their fields' names, these would be half of a player's stored record.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(from = "(PlayerId, u32, u32)", into = "(PlayerId, u32, u32)")]
pub struct Acquaintance {
    pub player: PlayerId,
    pub meetings: u32,
    /// How often either has spoken to the other.
    pub exchanges: u32,
}

impl From<(PlayerId, u32, u32)> for Acquaintance {
    fn from((player, meetings, exchanges): (PlayerId, u32, u32)) -> Self {
        Self { player, meetings, exchanges }
    }
}

impl From<Acquaintance> for (PlayerId, u32, u32) {
    fn from(it: Acquaintance) -> Self {
        (it.player, it.meetings, it.exchanges)
    }
}

/// What a player has had, and so will not have again.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Past {
    pub events: BTreeSet<LocalEventId>,
    /// The open one has no response yet.
    pub dilemmas: BTreeMap<DilemmaId, Option<Response>>,
    /// Those that have been put to them, and how they voted.
    pub votes: BTreeMap<VoteId, Option<Letter>>,
    pub talks: BTreeMap<CharacterId, Talk>,
    pub code_words: BTreeSet<CodeWordId>,
    pub collected: BTreeMap<QualityId, BTreeSet<(QualityId, WordId)>>,
    /// The commands that they have used.
    pub verbs: BTreeSet<Keyword>,
    /// The current one has no ending yet.
    pub missions: BTreeMap<MissionId, Option<MissionEnd>>,
    pub journeys: u32,
    pub blocks: u32,
    /// The speech that they last heard, for a report.
    pub heard: VecDeque<EventId>,
}

/// When a player wants to play.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Hours {
    pub play_times: Option<PlayTimes>,
    /// The play times that take over on a later day.
    pub change: Option<(LocalDay, Option<PlayTimes>)>,
    /// The end of a REST.
    pub rest_until: WallTime,
    /// The end of the play time that a text bought outside their play times.
    pub extra_until: WallTime,
    /// The last days whose opening and closing text they had.
    pub began: DayId,
    pub ended: DayId,
}

/// How a player has been texting, and been texted.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Texting {
    pub last_at: OpenTime,
    /// The game hour of their last text.
    pub last_hour: Option<u8>,
    /// The character whom they last spoke to.
    pub spoke_to: Option<CharacterId>,
    pub misunderstood: u32,
    /// The command that the game asked them to complete.
    pub asked: Option<Verb>,
    pub recall: Recall,
    /// How often they have sent the same greeting or question again.
    pub repeats: DailyCount,
    /// The last reason that they were given for a text not being played.
    pub standstill: Option<Standstill>,
    /// Segments of speech.
    pub spoken: DailyCount,
    /// Batches of news that were no reply.
    pub unasked: DailyCount,
    pub batch: Batch,
    /// They went past the daily cap, and have not texted since.
    pub is_capped: bool,
}

/// News that counts once towards the daily cap: all of one moment, or remarks that are gathered.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    pub due: WallTime,
    /// In characters.
    #[serde(default, skip_serializing_if = "is_default")]
    pub speech: u32,
}

/// A count that starts again each day, without anyone having to visit it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct DailyCount(DayId, u32);

impl DailyCount {
    pub fn on(self, day: DayId) -> u32 {
        if self.0 == day { self.1 } else { 0 }
    }

    pub fn add(&mut self, day: DayId, more: u32) {
        *self = Self(day, self.on(day).saturating_add(more));
    }
}

impl Player {
    pub(in crate::rules) fn new(profile: Profile, play_times: Option<PlayTimes>) -> Self {
        Self {
            profile,
            status: Status::Registered,
            silo: None,
            journey: None,
            health: Health::FULL,
            held: None,
            dilemma: None,
            mission: None,
            qualities: BTreeMap::new(),
            ballot: None,
            queued: Vec::new(),
            channel: Channel::default(),
            is_muted: false,
            is_erased: false,
            entry: None,
            attendance: Attendance::default(),
            apart_from: BTreeSet::new(),
            group: None,
            keeps_to_group: false,
            former_names: Vec::new(),
            looks: Looks::default(),
            acquaintances: Vec::new(),
            texting: Texting::default(),
            past: Past::default(),
            hours: Hours { play_times, ..Hours::default() },
            helpers: BTreeSet::new(),
            verdicts: Vec::new(),
            timers: BTreeMap::new(),
        }
    }

    pub fn circle(&self) -> Circle {
        Circle { age: self.profile.age, group: self.group.clone(), is_closed: self.keeps_to_group }
    }

    pub fn is_active(&self) -> bool {
        self.status == Status::Active
    }

    pub fn is_playing(&self) -> bool {
        matches!(self.status, Status::Active | Status::Resting)
    }

    /// Whether they have left or died.
    pub(crate) fn is_out(&self) -> bool {
        matches!(self.status, Status::Gone | Status::Dead)
    }

    pub fn is_incapacitated(&self) -> bool {
        self.health.is_incapacitated()
    }

    pub fn stage(&self) -> Option<Stage> {
        self.journey.as_ref().map(|journey| journey.stage)
    }

    /// The traveller whom they have met on the way.
    pub(crate) fn partner(&self) -> Option<PlayerId> {
        if let Stage::Meeting { with, .. } = self.stage()? { Some(with) } else { None }
    }

    /// The last speech that reached them.
    pub fn last_heard(&self) -> Option<EventId> {
        self.past.heard.back().copied()
    }

    /// The player whom their mission is about.
    pub fn in_need(&self) -> Option<PlayerId> {
        self.mission.as_ref()?.in_need
    }
}
