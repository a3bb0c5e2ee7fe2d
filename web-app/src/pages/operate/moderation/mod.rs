//! What needs a person, and who is on duty.

pub mod duty;
pub mod help_desk;
pub mod needs;
