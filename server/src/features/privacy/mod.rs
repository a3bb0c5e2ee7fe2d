//! Saying what is kept of a person, and taking them out of everything that is stored. What can be
//! found at once goes in the commit that erases them. The histories are left to a sweep, so that no
//! write waits.

mod erasure;
mod histories;
mod ledger;
mod notice;
mod sweep;

pub use erasure::{erase_keepsakes, on_commit, purge_numbers, purge_numbers_if_due};
pub use ledger::apply_ledger;
pub use notice::routes;
pub use sweep::{count_erasures, is_erasing, keep_sweeping, see_erased, sweep};
