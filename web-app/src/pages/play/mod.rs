//! `/play`: my figurine, and my story. It is for old phones on poor signals, so what a player comes
//! for each day is one small bundle, and all else another.

pub mod account;
mod site;
pub mod texts;
