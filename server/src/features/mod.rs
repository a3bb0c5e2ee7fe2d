//! What the product does, a folder to each part. A feature holds its routes, its queries and its
//! types, and uses another only by what that one's `mod.rs` offers.

pub mod accounts;
pub mod backups;
pub mod calendar;
pub mod console;
pub mod demo;
pub mod exports;
pub mod groups;
pub mod home;
pub mod live;
pub mod moderation;
pub mod monitoring;
pub mod play;
pub mod players;
pub mod privacy;
pub mod runs;
pub mod screen;
pub mod set_up;
pub mod settings;
pub mod sign_up;
pub mod simulator;
pub mod statistics;
pub mod studio;
pub mod table;
pub mod traffic;
pub mod walk_in;
