//! Who may sign in, and how.

pub mod sign_in;
pub mod staff;
