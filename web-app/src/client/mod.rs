//! What a page keeps and asks for, with no view and no signal. Requests and the live socket are in
//! [`figurines_live`], which the board uses too.

mod attempts;
mod browser;
pub mod drafts;
mod unsent;
mod worker;

pub use self::attempts::{Attempts, Verdict};
pub use self::browser::{
    Memory, country_names, forget_tab, go_to, random_token, set_language, time_zone,
};
pub use self::unsent::Unsent;
pub use self::worker::{Rehearsed, Worker};
