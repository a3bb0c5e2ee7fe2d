//! Running the day.

use std::collections::BTreeMap;

use super::players::{Dossier, PlayerRow};
use super::stage::Hosting;
use super::{Token, word_for};
use crate::ids::{CharacterId, DestinationId, GroupId, LanguageId, PlayerId, QualityId};
use crate::rules::{Alert, Game, Profile, Status};
use crate::sms::Size;
use crate::time::{Phase, TimeOfDay, WallTime};
use crate::town::parser::Alias;
use crate::town::{Level, Tuning};

pub const NEEDS_A_PAGE: u64 = 30;

/// A text from staff, for those who play in other languages.
pub type Translations = BTreeMap<LanguageId, String>;

calls! {
    /// The day at a glance, and what needs a person.
    Operators may Get "/today" GetToday {} -> Today;
    /// Do something to the game. A repeat of `id` has no further effect. It is refused if what it
    /// would change is no longer as it `expects`.
    Operators may Post "/orders" Order { id: Token, deed: OrderKind, expects: Option<Seen> } -> ();
    /// What an order would send at once, found by playing it on a copy of the game.
    Operators may Post "/orders/try" TryOrder { deed: OrderKind } -> Reach;
    /// Let texts leave again, after a restore that found no ledger.
    Admins may Post "/sending/resume" ResumeSending {} -> ();
    /// Say that the server's clock, which has jumped, is right. `time` is what it showed.
    Admins may Post "/clock" TrustClock { time: WallTime } -> ();
    /// How a text would go out, and to how many.
    Operators may Post "/estimate" GetEstimate {
        to: Recipients, text: String, #[serde(default)] translations: Translations, speaker: Option<CharacterId>
    } -> Estimate;
    /// The hub's weights, the delays and the limits.
    Operators may Get "/tuning" GetTuning {} -> Tuning;
    /// Give the number that is texted about each report. An empty one takes everyone off duty.
    Operators may Post "/duty" SetDuty { number: String } -> ();
    /// Every need of one kind, a page at a time, the longest waiting first.
    Operators may Get "/needs/all" GetNeeds { kind: Alert, #[serde(default)] page: u32 } -> Needs;
    /// All that one player needs of one kind.
    Operators may Get "/needs" GetCase { kind: Alert, player: Option<PlayerId> } -> Case;
    /// Say that this browser is seeing to a need, for a few minutes. `insist` takes it from another.
    Operators may Post "/needs/claim" Claim { kind: Alert, player: Option<PlayerId>, insist: bool } -> ();
    /// Close a need as far as the item `up_to`, with a reply or without.
    Operators may Post "/needs/close" Settle {
        id: Token, kind: Alert, player: Option<PlayerId>, up_to: u64, reply: Option<String>
    } -> ();
}

data! {
    pub struct Today {
        pub glance: Glance,
        /// The most urgent first, and of each kind the longest waiting.
        pub needs: Vec<Need>,
        /// How many more of each kind there are.
        pub unlisted: Vec<(Alert, u64)>,
        /// The end of the number on duty.
        pub duty: Option<String>,
        /// Texts that have yet to leave.
        pub queued: u64,
        /// Lines that wait to be let onto the spectator screen.
        pub flagged_lines: u64,
        /// Without one, nobody can be on duty.
        pub has_gateway: bool,
        /// What is wrong with the machinery, in words for staff.
        pub troubles: Vec<(super::traffic::Trouble, String)>,
        pub jump: Option<Jump>,
    }

    /// The server's clock has leapt ahead, and the game waits to be told whether it is right.
    pub struct Jump {
        pub to: WallTime,
        /// It is past the last closing.
        pub ends_the_story: bool,
    }

    pub struct Glance {
        pub now: WallTime,
        pub town_time: TimeOfDay,
        pub phase: Phase,
        /// Closed without the day's closing text.
        pub is_paused: bool,
        pub hosted: Option<Hosting>,
        /// Which of the run's days this is, or the next one is.
        pub day: u32,
        pub days: u32,
        pub last_closing: WallTime,
        pub census: StatusCounts,
    }

    /// Each player is counted once.
    #[derive(Default)]
    pub struct StatusCounts {
        pub new: u32,
        pub active: u32,
        pub dormant: u32,
        pub incapacitated: u32,
        pub resting: u32,
        pub gone: u32,
        pub dead: u32,
    }

    pub struct Need {
        pub kind: Alert,
        pub player: Option<PlayerId>,
        pub sign_up: Option<Token>,
        pub name: String,
        pub words: String,
        pub since: WallTime,
        pub count: u64,
        /// Another operator who is seeing to it.
        pub taken_by: Option<String>,
    }

    pub struct Needs {
        pub now: WallTime,
        pub needs: Vec<Need>,
        pub total: u64,
    }

    pub struct Case {
        /// Oldest first.
        pub items: Vec<CaseItem>,
        pub taken_by: Option<String>,
    }

    pub struct CaseItem {
        pub id: u64,
        pub at: WallTime,
        pub words: String,
        /// For a report, what the player had last heard.
        pub evidence: Vec<Evidence>,
    }

    pub struct Evidence {
        pub speaker: PlayerId,
        pub at: WallTime,
        pub words: String,
    }

    pub enum OrderKind {
        /// With the day's opening text. Without `until`, it closes when the schedule says.
        Open { until: Option<TimeOfDay> },
        /// With the day's closing text.
        Close,
        /// Closes without a word.
        Pause,
        /// Opens without a word.
        Resume,
        /// A hosted run, to its next cue.
        Skip,
        End,
        /// A whole `Tuning`, which is checked as a schedule's is.
        Tune(serde_json::Value),
        SetHealth { player: PlayerId, health: u8 },
        Move { player: PlayerId, to: DestinationId },
        Mute { player: PlayerId, muted: bool },
        /// Adults and under-18s of one supervised group mix. An empty name takes them out of theirs.
        Group { player: PlayerId, name: String },
        Rename { player: PlayerId, nickname: String, description: String },
        Remove { player: PlayerId },
        Erase { player: PlayerId },
        /// With `speaker`, as one of the town's characters.
        Write {
            to: Recipients,
            text: String,
            #[serde(default)]
            translations: Translations,
            speaker: Option<CharacterId>,
        },
        /// One of the town's.
        SetQuality { quality: QualityId, level: Level },
        /// Adds an alias at once. It outlasts any release of the town.
        Teach(Alias),
        Unteach { words: String },
        /// Texts the game as a staff character.
        Play { player: PlayerId, text: String },
    }

    pub enum Recipients {
        Player(PlayerId),
        Destination(DestinationId),
        Everyone,
    }

    pub struct Estimate {
        /// As it will arrive.
        pub text: String,
        pub size: Size,
        pub recipients: u32,
        /// Those of them who play in each language.
        pub languages: BTreeMap<LanguageId, u32>,
        pub reach: Reach,
    }

    /// Where some texts would go.
    #[derive(Copy, Default)]
    pub struct Reach {
        pub to_phones: u32,
        /// Of those.
        pub segments: u64,
        /// They show only on their players' pages.
        pub to_pages: u32,
        /// The same, because their players have texted STOP.
        pub stopped: u32,
    }

    /// What a page showed of the thing that an order changes.
    pub enum Seen {
        Day(DayState),
        Tuning(Box<Tuning>),
        Health(u8),
        Whereabouts(String),
        Muted(bool),
        Group(Option<GroupId>),
        Name { nickname: String, description: String },
        Level(Level),
    }

    #[derive(Copy)]
    pub enum DayState {
        Open,
        /// Closed without the day's closing text.
        Paused,
        Closed,
        Ended,
    }
}

impl Glance {
    pub fn of(game: &Game, now: WallTime) -> Self {
        let days = Vec::from_iter(game.calendar().days().filter_map(<[_]>::last));
        let mut census = StatusCounts::default();
        for (id, player) in game.players() {
            *match player.status {
                Status::Registered | Status::Approved => &mut census.new,
                Status::Resting => &mut census.resting,
                Status::Gone => &mut census.gone,
                Status::Dead => &mut census.dead,
                Status::Active if player.is_incapacitated() => &mut census.incapacitated,
                Status::Active if game.is_dormant(id) => &mut census.dormant,
                Status::Active => &mut census.active,
            } += 1;
        }
        Self {
            now,
            town_time: game.release().day().face(game.game_time_at(now)),
            phase: game.phase(),
            hosted: Hosting::of(game, now),
            is_paused: DayState::of(game) == DayState::Paused,
            day: (days.partition_point(|it| it.closes <= now) + 1).min(days.len()) as u32,
            days: days.len() as u32,
            last_closing: game.calendar().last_closing(),
            census,
        }
    }
}

impl DayState {
    pub fn of(game: &Game) -> Self {
        let day = game.world.day;
        match game.phase() {
            Phase::Open { .. } => Self::Open,
            Phase::Closed { .. } if day.id.0 > 0 && !day.is_over => Self::Paused,
            Phase::Closed { .. } => Self::Closed,
            Phase::Ended { .. } => Self::Ended,
        }
    }
}

impl Seen {
    /// How the thing that `deed` changes stands now. None for a deed that overwrites nothing.
    pub fn before(deed: &OrderKind, game: &Game) -> Option<Self> {
        use OrderKind as Deed;
        Some(match *deed {
            Deed::Open { .. } | Deed::Close | Deed::Pause | Deed::Resume | Deed::End => {
                Self::Day(DayState::of(game))
            }
            Deed::Tune(_) => Self::Tuning(Box::new(game.tuning().clone())),
            Deed::SetHealth { player, .. } => Self::Health(game.player(player)?.health.value()),
            Deed::Move { player, .. } => {
                Self::Whereabouts(PlayerRow::of(game, player)?.whereabouts)
            }
            Deed::Mute { player, .. } => Self::Muted(game.player(player)?.is_muted),
            Deed::Group { player, .. } => Self::Group(game.player(player)?.group.clone()),
            Deed::Rename { player, .. } => {
                let Profile { nickname, description, .. } = game.player(player)?.profile.clone();
                Self::Name { nickname, description }
            }
            Deed::SetQuality { ref quality, .. } => {
                Self::Level(game.quality(None, quality)?.clone())
            }
            Deed::Skip
            | Deed::Remove { .. }
            | Deed::Erase { .. }
            | Deed::Write { .. }
            | Deed::Teach(_)
            | Deed::Unteach { .. }
            | Deed::Play { .. } => return None,
        })
    }
}

impl Dossier {
    /// The same, as this dossier shows it.
    pub fn seen(&self, deed: &OrderKind) -> Option<Seen> {
        match deed {
            OrderKind::SetHealth { .. } => Some(Seen::Health(self.row.health)),
            OrderKind::Move { .. } => Some(Seen::Whereabouts(self.row.whereabouts.clone())),
            OrderKind::Mute { .. } => Some(Seen::Muted(self.is_muted)),
            OrderKind::Group { .. } => Some(Seen::Group(self.group.clone())),
            _ => None,
        }
    }
}

impl std::fmt::Display for Seen {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Day(state) => write!(f, "the town is now {}", word_for(state)),
            Self::Tuning(_) => {
                f.write_str("someone else has changed the pacing, which a reload will show")
            }
            Self::Health(health) => write!(f, "their health is now {health}"),
            Self::Whereabouts(_) => f.write_str("they have moved"),
            Self::Muted(true) => f.write_str("they are muted already"),
            Self::Muted(false) => f.write_str("they are no longer muted"),
            Self::Group(Some(group)) => write!(f, "they are now in the group {group}"),
            Self::Group(None) => f.write_str("they are now in no group"),
            Self::Name { nickname, description } => {
                write!(f, "they are now {nickname}, {description}")
            }
            Self::Level(level) => write!(f, "it is now {level}"),
        }
    }
}

impl Recipients {
    pub fn players(&self, game: &Game) -> Vec<PlayerId> {
        let hearing =
            |at| game.players().map(|it| it.0).filter(|&id| game.hears_broadcast(id, at)).collect();
        match *self {
            Self::Player(id) => {
                Vec::from_iter(game.player(id).filter(|it| !it.is_erased).map(|_| id))
            }
            Self::Destination(ref at) => hearing(Some(at)),
            Self::Everyone => hearing(None),
        }
    }
}
