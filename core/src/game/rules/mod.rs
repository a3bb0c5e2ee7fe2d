//! The rules, a topic to a file. They change state and record events, and know no wording.

mod acquaintance;
mod arrival;
mod commands;
mod contact_details;
mod criteria;
mod days;
mod dilemmas;
mod dormancy;
mod effects;
mod erasure;
mod find;
mod health;
mod hub;
mod local_events;
mod missions;
mod players;
mod props;
mod publishing;
mod resting;
mod safety;
mod silos;
mod speech;
mod staff;
mod things;
mod travel;
mod using;

pub use commands::LATE;
pub use contact_details::has_contact_details;
pub(super) use criteria::Occurrence;
pub use days::DayTexts;
pub use erasure::Erasure;
pub use publishing::InUse;
pub use staff::staff_text;
