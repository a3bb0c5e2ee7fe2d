//! What the game is made of: records that are stored, and indexes derived from them.

mod health;
mod index;
mod places;
mod player;
mod records;
mod story;
mod timers;
mod world;

pub use health::Health;
pub use index::Index;
pub use places::{Ground, Instance, Location, Place, Silo, Spot};
pub use player::{
    Acquaintance, Assignment, Batch, Circle, Journey, Player, Promise, Stage, Status, Verdict,
};
pub use records::Records;
pub use story::{Announcement, Caption, Door, HeardReply, Poll, Queued, Story, Talk, TownQuality};
pub use timers::{Alarm, Timer, TimerKind};
pub use world::{Broadcast, Round, RoundKind, World};

/// A player's record leaves out such fields, so that two records fit one page of the database.
pub fn is_default<T: Default + PartialEq>(field: &T) -> bool {
    *field == T::default()
}
