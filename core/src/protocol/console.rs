//! Running the day.

use super::Token;
use crate::ids::{CharacterId, DestinationId, PlayerId, QualityId};
use crate::rules::{Alert, Game, Status};
use crate::run::{DayTexts, Run};
use crate::sms::Size;
use crate::time::{Phase, TimeOfDay, WallTime};
use crate::town::parser::Alias;
use crate::town::{Level, Tuning};

calls! {
    /// The day at a glance, and what needs a person.
    Operators may Get "/today" GetToday {} -> Today;
    /// Do something to the game. A repeat of `id` has no further effect.
    Operators may Post "/orders" Order { id: Token, deed: OrderKind } -> ();
    /// Let texts leave again, after a restore that found no ledger.
    Admins may Post "/sending/resume" ResumeSending {} -> ();
    /// Say that the server's clock, which has jumped, is right. `time` is what it showed.
    Admins may Post "/clock" TrustClock { time: WallTime } -> ();
    /// How a text would go out, and to how many.
    Operators may Post "/estimate" GetEstimate {
        to: Recipients, text: String, speaker: Option<CharacterId>
    } -> Estimate;
    /// The hub's weights, the delays and the limits.
    Operators may Get "/tuning" GetTuning {} -> Tuning;
    /// Give the number that is texted about each report. An empty one takes everyone off duty.
    Operators may Post "/duty" SetDuty { number: String } -> ();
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
        /// Which of the run's days this is, or the next one is.
        pub day: u32,
        pub days: u32,
        pub last_closing: WallTime,
        pub census: StatusCounts,
        pub texts: DayTexts,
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
        End,
        /// A whole `Tuning`, which is checked as a schedule's is.
        Tune(serde_json::Value),
        SetHealth { player: PlayerId, health: u8 },
        Move { player: PlayerId, to: DestinationId },
        Mute { player: PlayerId, muted: bool },
        /// Adults and under-18s of one supervised group mix. An empty name takes them out of theirs.
        Group { player: PlayerId, name: String },
        Remove { player: PlayerId },
        Erase { player: PlayerId },
        /// With `speaker`, as one of the town's characters.
        Write { to: Recipients, text: String, speaker: Option<CharacterId> },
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
    }
}

impl Glance {
    pub fn of(game: &Run, now: WallTime) -> Self {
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
        let day = game.world.day;
        Self {
            now,
            town_time: game.release().day().face(game.game_time_at(now)),
            phase: game.phase(),
            is_paused: matches!(game.phase(), Phase::Closed { .. }) && day.id.0 > 0 && !day.is_over,
            day: (days.partition_point(|it| it.closes <= now) + 1).min(days.len()) as u32,
            days: days.len() as u32,
            last_closing: game.calendar().last_closing(),
            census,
            texts: game.day_texts(now),
        }
    }
}

impl Recipients {
    pub fn count(&self, game: &Game) -> u32 {
        let hearing =
            |at| game.players().filter(|&(id, _)| game.hears_broadcast(id, at)).count() as u32;
        match self {
            Self::Player(player) => game.player(*player).is_some_and(|it| !it.is_erased).into(),
            Self::Destination(at) => hearing(Some(at)),
            Self::Everyone => hearing(None),
        }
    }
}
