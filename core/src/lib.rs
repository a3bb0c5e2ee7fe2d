pub mod ids;
pub mod parser;
pub mod sms;
mod suggest;
pub mod time;
pub mod town;
