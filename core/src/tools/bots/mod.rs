//! Make-believe players. They act only by texting, in short episodes, and with a human's thumbs.

mod brain;
mod habits;
mod missions;
mod mood;
mod names;
mod sitting;
mod story;
mod troupe;
mod typing;

pub use habits::Temperament;
pub use names::NameMaker;
pub use sitting::Conduct;
pub use troupe::{BotAction, BotId, Troupe};
