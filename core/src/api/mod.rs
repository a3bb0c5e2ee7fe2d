//! What the pages and the server say to each other.

mod board;
mod phone;
mod town;

pub use board::{BoardView, Standing, Traveller};
pub use phone::{Direction, Join, Joined, Line, PhoneKey, PhoneView, SimulatedText};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use town::{PlaceName, TownView};

use crate::game::Game;
use crate::time::{Phase, Span, TimeOfDay, WallTime};

pub const TOWN: &str = "/api/v1/town";
pub const BOARD: &str = "/api/v1/board";
pub const PHONE: &str = "/api/v1/phone";
pub const LIVE: &str = "/api/v1/live";
pub const SIMULATOR: &str = "/sms/simulator";

/// A live connection is sent something at least this often.
pub const HEARTBEAT: Span = Span::seconds(5);

/// The one message that a page sends on its live connection.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Watch {
    Board,
    Phone(PhoneKey),
}

/// Each is whole, so a page that has missed some needs only the latest.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Update {
    Town(Box<TownView>),
    Board(BoardView),
    Phone(PhoneView),
    /// The phone belongs to nobody in this run.
    UnknownPhone,
}

/// The body of every response that is not a success.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ApiError {
    pub message: String,
    /// The field of the request that is at fault, if one is: `nickname`, `answers.lost`.
    pub field: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TownClock {
    pub time: TimeOfDay,
    pub state: TownState,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TownState {
    Open,
    Closed,
    Ended,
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
