//! The record of everything that happens. Texts, histories and statistics all come from it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::rudeness::is_rude;
use super::{Health, Ignored, Place, PlayTimes, Refusal, Spot, Standstill, Thrift, TimerKind};
use crate::ids::{
    CharacterId, CodeWordId, CriterionId, DescriptionId, DestinationId, DilemmaId, EndingId,
    EventId, MissionId, PlayerId, QualityId, ReleaseId, ThingId, TurningPointId, VoteId,
};
use crate::time::{GameTime, WallTime};
use crate::town::parser::{Enquiry, Noun};
use crate::town::{Audience, Branch, EffectRef, Letter, Level, MissionEnd, Response, Source};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GameEvent {
    pub id: EventId,
    pub wall: WallTime,
    pub game: GameTime,
    pub release: ReleaseId,
    pub cause: Cause,
    /// Whom it happened to, unless it happened to the whole game.
    pub player: Option<PlayerId>,
    pub place: Place,
    /// The others who saw or heard it.
    pub witnesses: Vec<PlayerId>,
    pub what: Happening,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// This player's text.
    Text(PlayerId),
    /// One of this player's timers.
    Timer(PlayerId, TimerKind),
    /// An opening, a closing or the end.
    Schedule,
    /// The game clock came to a scope, or a thing lay too long.
    Story,
    Staff,
    #[default]
    Host,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Happening {
    // To the whole game.
    Opened {
        silently: bool,
    },
    Closed {
        silently: bool,
    },
    Ended,
    Resumed {
        since: WallTime,
    },
    Published,
    Tuned,
    Rescheduled,
    /// Staff have added an alias, or taken one away.
    Taught,
    ThriftChanged(Thrift),
    SetAside(Culprit),
    Turned {
        point: TurningPointId,
        branch: Branch,
    },
    Roamed {
        character: CharacterId,
        to: DestinationId,
    },
    VoteOpened {
        vote: VoteId,
    },
    /// `counts` are by letter.
    VoteClosed {
        vote: VoteId,
        counts: [u32; 3],
    },
    EndingReached {
        ending: EndingId,
    },
    /// A player's own, if the event has one.
    QualityChanged {
        quality: QualityId,
        to: Level,
    },

    // A player's days.
    Registered,
    Approved,
    Welcomed,
    /// `hour` is the start of the game hour whose text is due.
    DayBegan {
        hour: GameTime,
    },
    DayEnded {
        hour: GameTime,
    },
    StoryEnded,
    RestBegan {
        wakes: WallTime,
    },
    Woke,
    PlayTimesChanged(Option<PlayTimes>),
    LeftTown,
    Removed,
    Erased,

    // Travel.
    SetOff {
        from: Spot,
        scenery: Option<DescriptionId>,
    },
    Met {
        other: PlayerId,
    },
    /// Left a silo other than by travelling.
    SteppedAway,
    Arrived(Arrival),

    // Commands.
    Said {
        words: String,
    },
    Found {
        other: PlayerId,
    },
    Looked,
    Enquired(Enquiry),
    PickedUp {
        thing: ThingId,
    },
    Dropped {
        thing: ThingId,
    },
    /// `source` has the effects: the thing, or the criterion that replaced them.
    Used {
        thing: ThingId,
        subjects: Vec<PlayerId>,
        source: Source,
    },
    ThingDestroyed {
        thing: ThingId,
    },
    Gave {
        thing: ThingId,
        to: Noun,
    },
    LookedAt(Noun),
    Greeted {
        character: CharacterId,
    },
    /// `source` is the reply, which has its effects only the first time.
    Asked {
        source: Source,
        is_again: bool,
    },
    /// A question that fitted no topic.
    Stumped {
        character: CharacterId,
        words: String,
    },
    FoundCodeWord {
        code_word: CodeWordId,
    },
    Refused(Refusal),
    NotUnderstood {
        text: String,
        in_a_row: u32,
    },
    /// A command whose target has no name that the game knows. Its refusal follows.
    UnknownName {
        text: String,
    },
    /// The rest of a text, after one of its commands.
    LeftUndone {
        is_understood: bool,
    },
    Ignored(Ignored),
    /// A text that could not be played. `first` is whether it is the first since that was so.
    NotPlayed {
        why: Standstill,
        first: bool,
    },

    // Effects and health.
    Affected {
        effect: EffectRef,
        cast: Cast,
    },
    /// A harmful effect passed a dormant player by.
    Spared {
        effect: EffectRef,
    },
    HealthChanged {
        from: Health,
        to: Health,
        by: Option<PlayerId>,
    },
    Collapsed {
        let_go: Option<ThingId>,
    },
    Recovered,
    Died,

    // Dilemmas and missions.
    DilemmaGiven {
        dilemma: DilemmaId,
    },
    DilemmaAskedAgain {
        dilemma: DilemmaId,
    },
    DilemmaAnswered {
        dilemma: DilemmaId,
        response: Response,
    },
    MissionGiven {
        mission: MissionId,
        in_need: Option<PlayerId>,
    },
    CriterionMet {
        mission: MissionId,
        criterion: CriterionId,
    },
    MissionEnded {
        mission: MissionId,
        ending: MissionEnd,
        criterion: Option<CriterionId>,
    },

    // The town's story.
    HeardOfTurn {
        point: TurningPointId,
        branch: Branch,
    },
    VoteAsked {
        vote: VoteId,
    },
    Voted {
        vote: VoteId,
        letter: Letter,
    },

    // Help and safety.
    HelpAsked {
        words: String,
    },
    /// `heard` are the [`Said`](Self::Said) events that the player last heard.
    Reported {
        words: String,
        heard: Vec<EventId>,
    },
    Blocked {
        other: PlayerId,
    },
    /// The player sent this many texts in a row that weren't understood, so error replies pause.
    Struggling {
        texts: u32,
    },
    /// From a player whose game is over.
    WroteToStaff {
        words: String,
    },
    StaffWrote {
        text: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        speaker: Option<CharacterId>,
    },
    StaffBroadcast {
        text: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        speaker: Option<CharacterId>,
    },
    MutedChanged {
        muted: bool,
    },
    GroupChanged,
    Renamed,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Arrival {
    /// At an entry point.
    Joined,
    Travelled,
    WentInside,
    Found(PlayerId),
    /// By an effect or by staff.
    Moved,
    /// To hospital.
    Carried,
    /// Away from someone whom they blocked.
    Withdrew,
}

/// What the engine panicked on.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Culprit {
    /// An input, in whose place this one stands.
    Input,
    /// The next thing that is due.
    Timer,
}

/// Who and what an effect's text may name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cast {
    /// The user of the thing, or the player with the mission.
    pub player: PlayerId,
    /// The subject of the thing, or the player in need.
    pub subject: Option<PlayerId>,
    pub thing: Option<ThingId>,
}

/// Something that needs a person, the most urgent first.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Alert {
    Report,
    SignUp,
    Help,
    /// A player was asked whether texts should stop, and has said such a thing again.
    MayWantOut,
    /// A player has died, and is owed one personal text.
    LastText,
    NotUnderstood,
    FailedDelivery,
    /// Speech with words that may be rude. It was passed on all the same.
    Flagged,
    Feedback,
    /// The engine panicked, and something was set aside.
    Fault,
}

impl GameEvent {
    /// Those to whom it is news, beyond its own player.
    pub fn audience(&self) -> &[PlayerId] {
        match &self.what {
            Happening::Said { .. } | Happening::Died | Happening::Gave { .. } => &self.witnesses,
            Happening::Used { subjects, .. } => subjects,
            _ => &[],
        }
    }
}

impl Happening {
    /// What the player wrote, where it records that.
    pub fn words(&self) -> Option<&str> {
        match self {
            Self::Said { words }
            | Self::HelpAsked { words }
            | Self::Reported { words, .. }
            | Self::WroteToStaff { words }
            | Self::Stumped { words, .. }
            | Self::UnknownName { text: words }
            | Self::NotUnderstood { text: words, .. } => Some(words),
            _ => None,
        }
    }

    /// Whether it is story that its player hears of unasked. Openings, closings and staff are not.
    pub(super) fn is_news(&self) -> bool {
        matches!(
            self,
            Self::Woke
                | Self::HeardOfTurn { .. }
                | Self::VoteAsked { .. }
                | Self::Met { .. }
                | Self::Arrived(_)
                | Self::Affected { .. }
                | Self::Collapsed { .. }
                | Self::Recovered
                | Self::DilemmaAskedAgain { .. }
                | Self::MissionGiven { .. }
                | Self::MissionEnded { .. }
        )
    }

    /// Whether it is looked up by player: their journey is drawn from it, or it is private.
    pub fn is_milestone(&self) -> bool {
        let is_asked = |source: &Source| {
            !matches!(source, Source::LocalEvent(_) | Source::Thing(_) | Source::Reply(..))
        };
        match self {
            Self::Affected { effect, .. } => {
                is_asked(&effect.source) && effect.audience == Audience::Player
            }
            Self::Used { subjects, .. } => !subjects.is_empty(),
            Self::Arrived(_)
            | Self::HealthChanged { .. }
            | Self::Met { .. }
            | Self::MissionGiven { .. }
            | Self::MissionEnded { .. } => true,
            other => other.is_private(),
        }
    }

    /// Whether it is between the player and staff, and so stays out of keepsakes and research.
    pub fn is_private(&self) -> bool {
        match self {
            Self::Refused(refusal) => refusal.is_of_block(),
            Self::HelpAsked { .. }
            | Self::Reported { .. }
            | Self::Blocked { .. }
            | Self::WroteToStaff { .. } => true,
            _ => false,
        }
    }

    /// Whether it may change where figurines are, or how they stand.
    pub fn shows_on_the_table(&self) -> bool {
        matches!(
            self,
            Self::SetOff { .. }
                | Self::Arrived(_)
                | Self::RestBegan { .. }
                | Self::Woke
                | Self::Collapsed { .. }
                | Self::Recovered
                | Self::Died
                | Self::LeftTown
                | Self::Removed
                | Self::Erased
                | Self::Renamed
        )
    }

    /// Whether a player's text came to nothing.
    pub fn is_slip(&self) -> bool {
        matches!(
            self,
            Self::Refused(_)
                | Self::NotUnderstood { .. }
                | Self::UnknownName { .. }
                | Self::LeftUndone { .. }
                | Self::NotPlayed { .. }
        )
    }

    /// The content that it came from.
    pub fn source(&self) -> Option<Source> {
        Some(match self {
            Self::Affected { effect, .. } | Self::Spared { effect } => effect.source.clone(),
            Self::Used { source, .. } | Self::Asked { source, .. } => source.clone(),
            Self::PickedUp { thing } | Self::Dropped { thing } => Source::Thing(thing.clone()),
            Self::DilemmaGiven { dilemma } | Self::DilemmaAskedAgain { dilemma } => {
                Source::Dilemma(dilemma.clone())
            }
            Self::DilemmaAnswered { dilemma, response } => {
                Source::Response(dilemma.clone(), *response)
            }
            Self::CriterionMet { mission, criterion } => {
                Source::Criterion(mission.clone(), criterion.clone())
            }
            Self::MissionGiven { mission, .. } | Self::MissionEnded { mission, .. } => {
                Source::Mission(mission.clone())
            }
            _ => return None,
        })
    }

    pub fn alert(&self) -> Option<Alert> {
        match self {
            Self::Reported { .. } => Some(Alert::Report),
            Self::Said { words } if is_rude(words) => Some(Alert::Flagged),
            Self::HelpAsked { .. } => Some(Alert::Help),
            Self::Died => Some(Alert::LastText),
            Self::Struggling { .. } => Some(Alert::NotUnderstood),
            Self::WroteToStaff { .. } => Some(Alert::Feedback),
            Self::SetAside(_) => Some(Alert::Fault),
            _ => None,
        }
    }
}
