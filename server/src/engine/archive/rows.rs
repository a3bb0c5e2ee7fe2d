//! A row of each history, with all of it that is read once it is old.

use anyhow::Result;
use figurines_core::ids::PlayerId;
use figurines_core::narrator::OutgoingText;
use figurines_core::protocol::{Delivery, Direction, Line};
use figurines_core::rules::{Culprit, GameEvent};
use figurines_core::run::Input;
use figurines_core::time::{GameTime, Span, WallTime};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::db::Row;
use crate::engine::JournalEntry;
use crate::engine::volumes::History;

pub trait Filed: Serialize + DeserializeOwned + Clone + PartialEq + Send + Sync + 'static {
    const HISTORY: History;
    /// Those that [`read`](Self::read) needs.
    const COLUMNS: &str;
    /// How long it stays a row of its own, at least.
    const FRESH_FOR: Span;

    fn read(row: &Row) -> Result<Self>;
    fn number(&self) -> u64;
    fn player(&self) -> Option<PlayerId>;
    fn at(&self) -> WallTime;
    /// Whether nothing will change it, or look for it by anything but its number or its player.
    fn is_settled(&self) -> bool;
}

/// One row of the journal.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Played {
    pub seq: i64,
    pub at: WallTime,
    pub game: Option<GameTime>,
    /// For a player's text, the id that its gateway or page gave it.
    pub delivery: Option<String>,
    pub entry: JournalEntry,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_phone: bool,
    /// It made the engine panic, and was set aside.
    #[serde(skip)]
    is_at_fault: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Happened {
    /// The row's own, by which a replay finds one that should not be there.
    id: u64,
    /// The `seq` of the input that caused it.
    pub input: i64,
    pub event: GameEvent,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Written {
    pub text: OutgoingText,
    pub status: Delivery,
    pub reason: Option<String>,
}

impl Filed for Played {
    const HISTORY: History = History::Journal;
    const COLUMNS: &str = "seq, played_at, played_game, delivery, by_phone, version, body, fault";
    /// Its key keeps out a gateway's repeats, which go on for two days.
    const FRESH_FOR: Span = Span::hours(3 * 24);

    fn read(row: &Row) -> Result<Self> {
        let is_at_fault = row.get::<Option<String>>("fault")?.is_some();
        // An input that was set aside may be one that cannot be read.
        let entry = row.body().or_else(|error| is_at_fault.then(set_aside).ok_or(error))?;
        let (game, delivery) = (row.get("played_game")?, row.get("delivery")?);
        Ok(Self {
            seq: row.get("seq")?,
            at: row.get("played_at")?,
            game,
            delivery,
            entry,
            by_phone: row.get::<Option<_>>("by_phone")?.unwrap_or(false),
            is_at_fault,
        })
    }

    fn number(&self) -> u64 {
        self.seq.unsigned_abs()
    }

    fn player(&self) -> Option<PlayerId> {
        self.entry.player()
    }

    fn at(&self) -> WallTime {
        self.at
    }

    /// An order or a registration is asked after by its key for as long as the run lasts.
    fn is_settled(&self) -> bool {
        use Input::{DilemmaSent, Text, TextExpired, Tick};
        !self.is_at_fault
            && matches!(
                self.entry.input(),
                Some(Tick { .. } | Text { .. } | DilemmaSent { .. } | TextExpired { .. })
            )
    }
}

fn set_aside() -> JournalEntry {
    Input::SetAside(Culprit::Input).into()
}

impl Played {
    /// With what was played in the place of an input that was set aside.
    pub fn as_played(self) -> Self {
        let is_passed_over =
            self.is_at_fault && !matches!(self.entry.input(), Some(Input::SetAside(_)));
        if is_passed_over { Self { entry: set_aside(), ..self } } else { self }
    }

    /// None for an input that is no player's text.
    pub fn line(self) -> Option<(PlayerId, Line)> {
        let JournalEntry::Input(Input::Text { player, text, received }) = self.entry else {
            return None;
        };
        Some((
            player,
            Line { game: self.game, ..Line::new(self.delivery?, Direction::In, received, text) },
        ))
    }
}

impl Filed for Happened {
    const HISTORY: History = History::Events;
    const COLUMNS: &str = "id, input, version, body";
    const FRESH_FOR: Span = Span::hours(3);

    fn read(row: &Row) -> Result<Self> {
        Ok(Self { id: row.get("id")?, input: row.get("input")?, event: row.body()? })
    }

    fn number(&self) -> u64 {
        self.id
    }

    fn player(&self) -> Option<PlayerId> {
        self.event.player
    }

    fn at(&self) -> WallTime {
        self.event.wall
    }

    fn is_settled(&self) -> bool {
        true
    }
}

impl Filed for Written {
    const HISTORY: History = History::Outbox;
    const COLUMNS: &str = "version, body, status, reason";
    /// A gateway's report of it that comes later than this is passed over.
    const FRESH_FOR: Span = Span::DAY;

    fn read(row: &Row) -> Result<Self> {
        Ok(Self { text: row.body()?, status: row.get("status")?, reason: row.get("reason")? })
    }

    fn number(&self) -> u64 {
        self.text.id.0
    }

    fn player(&self) -> Option<PlayerId> {
        Some(self.text.player)
    }

    fn at(&self) -> WallTime {
        self.text.wall
    }

    fn is_settled(&self) -> bool {
        self.status > Delivery::Sending
    }
}

impl Written {
    pub fn line(self) -> (PlayerId, Line) {
        (
            self.text.player,
            Line { delivery: Some(self.status), reason: self.reason, ..Line::of(&self.text) },
        )
    }
}
