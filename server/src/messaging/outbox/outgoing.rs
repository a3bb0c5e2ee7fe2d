//! Reading the texts that wait to leave.

use anyhow::Result;
use figurines_core::ids::{PlayerId, TextId};
use figurines_core::narrator::{OutgoingText, Prominence, TextKind};
use figurines_core::protocol::Delivery;
use figurines_core::rules::Channel;
use figurines_core::time::WallTime;

use crate::address::Address;
use crate::db::{Db, Row, listed, sql};
use crate::messaging::channels::{OutgoingId, Reference};

pub const AT_A_TIME: u32 = 512;
/// Its order is that of its own index. In the order of ids, SQLite would read the whole queue.
pub const REQUEUED: &str = "SELECT id, player, kind, segments FROM outbox
    WHERE status IN ('queued', 'sending') AND round > 0 ORDER BY round, id LIMIT $1";

/// Who wrote a text. Each has a table, with the same columns for its sending.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Notes,
    Game,
}

/// As much of a text as a queue needs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Queued {
    pub id: OutgoingId,
    /// None for a note.
    pub player: Option<PlayerId>,
    pub kind: TextKind,
    pub segments: u32,
}

/// A text and its reader, as they are at the moment of sending.
#[derive(Clone)]
pub struct Outgoing {
    pub queued: Queued,
    pub at: WallTime,
    pub words: String,
    /// None for a note.
    pub text: Option<OutgoingText>,
    pub status: Delivery,
    /// Those that may have gone through, and the time of the last.
    pub attempts: u32,
    pub attempted_at: WallTime,
    /// How often a report of a passing failure has put it back in the queue.
    pub round: u32,
    /// Those of the rounds that failed for a reason of its own.
    pub setbacks: u32,
    /// While the gateway has it in a queue of its own, when it lapses there.
    pub queued_until: Option<WallTime>,
    pub to: Option<Address>,
    pub channel: Option<Channel>,
    pub is_stopped: bool,
}

impl Source {
    pub const ALL: [Self; 2] = [Self::Notes, Self::Game];

    pub fn table(self) -> &'static str {
        match self {
            Self::Notes => "notes",
            Self::Game => "outbox",
        }
    }

    fn queued(self, row: &Row) -> Result<Queued> {
        let id = match self {
            Self::Notes => OutgoingId::Note(row.get("id")?),
            Self::Game => OutgoingId::Text(row.get("id")?),
        };
        let player = (self == Self::Game).then(|| row.get("player")).transpose()?;
        Ok(Queued { id, player, kind: row.get("kind")?, segments: row.get("segments")? })
    }
}

impl OutgoingId {
    pub fn source(self) -> Source {
        match self {
            Self::Note(_) => Source::Notes,
            Self::Text(_) => Source::Game,
        }
    }

    /// Within its source's table.
    pub fn number(self) -> u64 {
        match self {
            Self::Note(number) | Self::Text(TextId(number)) => number,
        }
    }
}

impl Outgoing {
    pub fn prominence(&self) -> Prominence {
        self.text.as_ref().map(|it| it.prominence).unwrap_or_default()
    }

    pub fn reference(&self) -> Reference {
        Reference { id: self.queued.id, at: self.at, round: self.round }
    }
}

/// Each source that has any of these, with their numbers for `IN (…)`.
pub fn by_source(ids: &[OutgoingId]) -> Vec<(Source, String)> {
    let sources =
        Source::ALL.into_iter().filter(|&source| ids.iter().any(|it| it.source() == source));
    let numbers =
        |source| listed(ids.iter().filter(|it| it.source() == source).map(|it| it.number()));
    sources.map(|source| (source, numbers(source))).collect()
}

pub async fn count(db: &Db) -> Result<u64> {
    const UNSENT: &str = "WHERE status IN ('queued', 'sending')";
    db.count(sql!(format!(
        "SELECT (SELECT COUNT(*) FROM outbox {UNSENT}) + (SELECT COUNT(*) FROM notes {UNSENT})"
    )))
    .await
}

/// The next that have yet to leave for the gateway, in the order of their numbers.
pub async fn unsent(db: &Db, source: Source, from: u64) -> Result<Vec<Queued>> {
    let rows = match source {
        Source::Notes => "FROM notes WHERE",
        Source::Game => ", player FROM outbox WHERE by_web = 0 AND",
    };
    next_of(db, source, rows, from).await
}

/// The same for the web.
pub async fn unsent_by_web(db: &Db, from: u64) -> Result<Vec<Queued>> {
    next_of(db, Source::Game, ", player FROM outbox WHERE by_web = 1 AND", from).await
}

async fn next_of(db: &Db, source: Source, rows: &str, from: u64) -> Result<Vec<Queued>> {
    let query = format!(
        "SELECT id, kind, segments {rows} status IN ('queued', 'sending') AND id >= $1 ORDER BY id LIMIT $2"
    );
    db.all(sql!(query, from, AT_A_TIME), |row| source.queued(row)).await
}

/// Those of the game's that have been put back in the queue.
pub async fn requeued(db: &Db) -> Result<Vec<Queued>> {
    db.all(sql!(REQUEUED, AT_A_TIME), |row| Source::Game.queued(row)).await
}

/// In the order of their ids. Any that have been erased are left out.
pub async fn read(db: &Db, ids: Vec<OutgoingId>) -> Result<Vec<Outgoing>> {
    let mut texts = Vec::new();
    for (source, numbers) in by_source(&ids) {
        let reader = match source {
            Source::Notes => "contacts.id = texts.contact",
            Source::Game => "contacts.player = texts.player",
        };
        let query = format!(
            "SELECT texts.*, address, channel, is_stopped FROM {} texts LEFT JOIN contacts ON {reader}
             WHERE texts.id IN ({numbers}) ORDER BY texts.id",
            source.table()
        );
        texts.extend(db.all(sql!(query).once(), |row| outgoing(source, row)).await?);
    }
    Ok(texts)
}

fn outgoing(source: Source, row: &Row) -> Result<Outgoing> {
    let text: Option<OutgoingText> = (source == Source::Game).then(|| row.body()).transpose()?;
    Ok(Outgoing {
        queued: source.queued(row)?,
        at: row.get("at")?,
        words: text.as_ref().map_or_else(|| row.body(), |it| Ok(it.prose.as_str().to_owned()))?,
        text,
        status: row.get("status")?,
        attempts: row.get("attempts")?,
        attempted_at: row.get::<Option<_>>("attempted_at")?.unwrap_or_default(),
        round: row.get("round")?,
        setbacks: row.get("setbacks")?,
        queued_until: row.get("queued_until")?,
        to: row.get("address")?,
        channel: row.get("channel")?,
        is_stopped: row.get::<Option<_>>("is_stopped")?.unwrap_or_default(),
    })
}
