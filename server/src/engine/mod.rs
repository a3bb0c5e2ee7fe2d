//! The one task that owns the game, and all that it stores: the inbox, the records, the journal and
//! the history. Everything else reaches the game through an [`EngineHandle`].

pub mod archive;
pub mod checkpoint;
mod commit;
mod follow;
mod handle;
pub mod history;
pub mod inbox;
pub mod journal;
mod lease;
mod showing;
pub mod state;
mod turn;
pub mod volumes;
mod writer;

pub use commit::{Batch, Commit, Fenced, Hook, Step, commit};
pub use handle::{EngineHandle, Outline, Stopped};
pub use inbox::{Arrival, InputKey, InputResult};
pub use journal::{JournalEntry, Rules};
pub use lease::{ServerId, ensure_same_version_at, play_alone, take_over};
pub use state::{Progress, Stored};
pub use writer::Engine;
