//! Texts between phones and the game: who is at which number, what they have agreed to, and the
//! way in and the way out.

pub mod channels;
pub mod consent;
pub mod contacts;
mod handle;
pub mod incoming;
pub mod ledger;
mod lookups;
pub mod notes;
pub mod old_stops;
pub mod outbox;
pub mod push;
mod reading;

pub use contacts::ContactId;
pub use handle::{Interceptor, Messaging};
