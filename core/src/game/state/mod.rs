//! What the game is made of: records that are stored, and indexes derived from them.

mod health;
mod index;
mod places;
mod player;
mod records;
mod stored;
mod timers;
mod world;

pub use health::Health;
pub use index::Index;
pub use places::{Ground, Instance, Location, Place, Silo, Spot};
pub use player::{
    Acquaintance, Assignment, Circle, Journey, Player, Promise, Stage, Status, Verdict,
};
pub use records::Records;
pub use stored::{Record, RecordKind, RestoreError, STATE_VERSION, is_default};
pub use timers::{Alarm, Timer, TimerKind};
pub use world::{Broadcast, Round, RoundKind, World};
