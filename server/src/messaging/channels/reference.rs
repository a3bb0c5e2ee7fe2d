//! How a text is named to a gateway.

use std::fmt;

use figurines_core::ids::TextId;
use figurines_core::time::WallTime;

/// In the order in which they are sent, when nothing else decides.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum OutgoingId {
    /// One that the server wrote itself.
    Note(u64),
    Text(TextId),
}

/// The time is in it because a restored run uses ids again, and the round so that a late report of
/// one failure is not taken for another.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Reference {
    pub id: OutgoingId,
    pub at: WallTime,
    pub round: u32,
}

const NOTE: char = '-';

impl Reference {
    pub fn read(reference: &str) -> Option<Self> {
        let (id, rest) = reference.split_once('_')?;
        let (at, round) = rest.split_once('_')?;
        let id = match id.strip_prefix(NOTE) {
            Some(note) => OutgoingId::Note(note.parse().ok()?),
            None => OutgoingId::Text(TextId(id.parse().ok()?)),
        };
        Some(Self { id, at: WallTime(at.parse().ok()?), round: round.parse().ok()? })
    }
}

impl fmt::Display for OutgoingId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Note(id) => write!(f, "{NOTE}{id}"),
            Self::Text(id) => id.fmt(f),
        }
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}_{}", self.id, self.at.0, self.round)
    }
}
