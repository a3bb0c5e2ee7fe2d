//! An author's side of the shared draft.

mod edits;
mod history;

pub use self::edits::{Edits, Keep};
pub use self::history::{History, Replacement, UndoOrRedo};
