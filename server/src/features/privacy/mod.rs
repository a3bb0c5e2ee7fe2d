//! Taking a person out of everything that is stored. What can be found at once goes in the commit
//! that erases them. The histories are left to a sweep, so that no write waits.

mod erasure;
mod ledger;
mod sweep;

pub use erasure::{on_commit, purge_numbers, purge_numbers_if_due};
pub use ledger::apply_ledger;
pub use sweep::{is_erasing, keep_sweeping, see_erased, sweep};
