//! Web Push: a browser's subscription, and one encrypted and signed request to its push service.
//! The outbox decides what is sent and when.

mod request;
pub mod subscriptions;
mod vapid;

pub use request::{Notification, PushClient, PushResult};
pub use vapid::ServerKey;
