//! The way in. A text is for consent, for a feature, for the game or from a stranger, in that order.

mod catching_up;
pub(super) mod gap;
mod sorting;
pub(super) mod storing;
mod webhooks;

pub use catching_up::{RESTORED_AT, caught_up_to};
pub use sorting::Origin;
pub use storing::{PhoneText, forget_heard};
