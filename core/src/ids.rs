//! Names for things: numbers that the game hands out, and words that authors choose.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::schema::written_as_string;

macro_rules! numbered {
    ($($(#[$doc:meta])* $name:ident($number:ty),)*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize, JsonSchema)]
        pub struct $name(pub $number);

        impl $name {
            /// Steps this counter on and gives the new id. The first is 1.
            pub fn advance(&mut self) -> Self {
                self.0 += 1;
                *self
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

numbered! {
    /// A player, and the number on their figurine.
    PlayerId(u32),
    /// A silo. Ids are never used twice.
    SiloId(u64),
    /// One instance of a thing.
    InstanceId(u32),
    /// A game event, in the order of happening.
    EventId(u64),
    /// An outgoing text, in the order of sending.
    TextId(u64),
    /// A published version of the town.
    ReleaseId(u32),
    /// An opening of the game, with its opening and closing texts.
    DayId(u32),
    /// A member of staff, or a display.
    AccountId(u32),
    /// An update of the table.
    UpdateId(u32),
    /// The record of one of the town's qualities.
    SlotId(u32),
}

macro_rules! authored {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(SmolStr);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl From<&str> for $name {
            fn from(id: &str) -> Self {
                Self(id.into())
            }
        }

        impl AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        written_as_string!($name, "id");
    )*};
}

authored! {
    /// A story line that content belongs to.
    ArcId,
    AsideId,
    CharacterId,
    CodeWordId,
    /// A criterion, within its mission.
    CriterionId,
    /// A description, within its destination or the hub.
    DescriptionId,
    DestinationId,
    DilemmaId,
    DrainId,
    EndingId,
    EpilogueId,
    FigurineId,
    /// A supervised group, as staff name it.
    GroupId,
    /// A language, by its code: `en`, `de`, `pt-br`.
    LanguageId,
    LayerId,
    LocalEventId,
    MissionId,
    QualityId,
    QuestionId,
    /// A reply, a gift, a use or a drop, within what it belongs to.
    ReactionId,
    ScheduleId,
    /// A piece of wording that templates can include.
    SnippetId,
    /// A class of thing.
    ThingId,
    /// A topic, within its character.
    TopicId,
    TurningPointId,
    VoteId,
    /// One of the words that a quality can be.
    WordId,
}

pub const MAX_ID_LENGTH: usize = 60;

/// Ids stand in dotted paths, templates and URLs, so they keep to a small alphabet.
pub fn is_valid_id(id: &str) -> bool {
    (1..=MAX_ID_LENGTH).contains(&id.len())
        && id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'))
}
