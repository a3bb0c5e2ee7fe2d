//! What a page keeps and asks for, with no view and no signal. Requests and the live socket are in
//! [`figurines_live`], which the board uses too.

mod attempts;
mod browser;
mod chronicle;
mod commands;
pub mod push;
mod unsent;
mod worker;

pub use self::attempts::{Attempts, Verdict};
pub use self::browser::{
    Memory, SIGN_UP, country_names, forget_tab, go_to, in_address, random_token, set_language,
    time_zone, wall_time,
};
pub use self::chronicle::{CatchingUp, Chronicle};
pub use self::commands::{Command, Standing};
pub use self::unsent::Unsent;
pub use self::worker::{Rehearsed, Worker};
