//! One module to an audience. None imports another.

pub mod author;
pub mod handset;
pub mod home;
pub mod join;
pub mod operate;
pub mod play;
pub mod spectate;
