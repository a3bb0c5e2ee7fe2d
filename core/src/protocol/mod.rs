//! What the pages and the server say to each other.

#[macro_use]
mod call;
pub mod accounts;
pub mod board;
pub mod calendar;
mod captions;
pub mod charts;
pub mod console;
pub mod figures;
pub mod groups;
mod hints;
pub mod journey;
mod phone;
pub mod play;
pub mod players;
pub mod runs;
pub mod screen;
pub mod set_up;
pub mod settings;
pub mod sign_up;
pub mod stage;
pub mod statistics;
pub mod story;
pub mod studio;
pub mod table;
mod town;
pub mod traffic;

pub use accounts::QrCode;
pub use call::{Access, Call, Method, Role, Token, from_word, word_for};
pub use phone::{
    Delivery, Direction, Join, Joined, Line, PhoneView, ReadPhone, Simulate, SimulatedText,
};
use serde::Deserialize;
pub use table::BoardView;
pub use town::{GetTown, PlaceName, Sighting, ThemeView, TownView};

use crate::ids::PlayerId;
use crate::rules::{Game, RegistrationError};
use crate::time::{Phase, Span, TimeOfDay, WallTime};

pub const LIVE: &str = "/api/v1/live";
pub const SIMULATOR: &str = "/sms/simulator";

/// A live connection is sent something at least this often, unless it is a player's page's.
pub const HEARTBEAT: Span = Span::seconds(5);

data! {
    /// The one message that a page sends on its live connection.
    pub enum Watch {
        Board {
            /// The player who stands out.
            follow: Option<PlayerId>,
            screen: String,
        },
        Screen,
        Phone(Token),
        /// For a staff page, which asks again for what it shows.
        Changes,
        /// The same, for the player who is signed in.
        Own,
        /// That player's texts and situation, as they change.
        Story,
        /// That player's team and buttons, in a town whose stage has those.
        Handset,
    }

    /// Each but `news` is whole, so a page that has missed some needs only the latest.
    pub enum Update {
        Town(Box<TownView>),
        Board(Box<BoardView>),
        Screen(Box<screen::Screen>),
        Phone(PhoneView),
        Handset(Box<stage::Handset>),
        /// The phone belongs to nobody in this run.
        UnknownPhone,
        /// It follows on from what the page has fetched since the last `changed`.
        News(Box<play::News>),
        Changed,
        /// Nothing has changed.
        Heartbeat,
        /// This browser may not watch that, or may no longer.
        Refused,
    }

    /// The body of every response that is not a success.
    pub struct ApiError {
        pub message: String,
        /// The field of the request that is at fault, if one is: `nickname`, `answers.lost`.
        pub field: Option<String>,
    }

    #[derive(Copy)]
    pub struct TownClock {
        pub time: TimeOfDay,
        pub state: TownState,
    }

    #[derive(Copy)]
    pub enum TownState {
        Open,
        Closed,
        Ended,
    }
}

/// Updates, for a page that takes each only as a cue to ask again. Its bundle is spared the code for
/// all the others.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Beat {
    News(serde::de::IgnoredAny),
    Changed,
    Heartbeat,
    Refused,
}

impl From<Beat> for Update {
    fn from(beat: Beat) -> Self {
        match beat {
            Beat::News(_) | Beat::Changed => Self::Changed,
            Beat::Heartbeat => Self::Heartbeat,
            Beat::Refused => Self::Refused,
        }
    }
}

/// Those that [`Watch::Story`] gets.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tidings {
    News(Box<play::News>),
    Changed,
    Heartbeat,
    Refused,
}

impl From<Tidings> for Update {
    fn from(tidings: Tidings) -> Self {
        match tidings {
            Tidings::News(news) => Self::News(news),
            Tidings::Changed => Self::Changed,
            Tidings::Heartbeat => Self::Heartbeat,
            Tidings::Refused => Self::Refused,
        }
    }
}

/// Those that [`Watch::Handset`] gets.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HandsetUpdate {
    Handset(Box<stage::Handset>),
    Heartbeat,
    Refused,
}

impl From<HandsetUpdate> for Update {
    fn from(update: HandsetUpdate) -> Self {
        match update {
            HandsetUpdate::Handset(handset) => Self::Handset(handset),
            HandsetUpdate::Heartbeat => Self::Heartbeat,
            HandsetUpdate::Refused => Self::Refused,
        }
    }
}

/// Those that [`Watch::Board`] gets.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BoardUpdate {
    Town(Box<TownView>),
    Board(Box<BoardView>),
    Heartbeat,
    Refused,
}

impl From<BoardUpdate> for Update {
    fn from(update: BoardUpdate) -> Self {
        match update {
            BoardUpdate::Town(town) => Self::Town(town),
            BoardUpdate::Board(view) => Self::Board(view),
            BoardUpdate::Heartbeat => Self::Heartbeat,
            BoardUpdate::Refused => Self::Refused,
        }
    }
}

impl Watch {
    /// Players' pages are many, so theirs is as slow as proxies allow: most hang up after a minute.
    pub fn heartbeat(&self) -> Span {
        if matches!(self, Self::Story) { Span::seconds(45) } else { HEARTBEAT }
    }
}

impl TownClock {
    pub fn of(game: &Game, now: WallTime) -> Self {
        let state = match game.phase() {
            Phase::Open { .. } => TownState::Open,
            Phase::Closed { .. } => TownState::Closed,
            Phase::Ended { .. } => TownState::Ended,
        };
        Self { time: game.release().day().face(game.game_time_at(now)), state }
    }
}

impl From<RegistrationError> for ApiError {
    fn from(error: RegistrationError) -> Self {
        Self { message: error.to_string(), field: Some(error.field()) }
    }
}
