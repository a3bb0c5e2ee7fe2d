//! Components that several pages share, and the signals that tie them to the server.

mod bound;
pub(crate) mod chooser;
mod controls;
mod countdown;
mod forms;
mod pictures;
mod reactive;
mod registration;
mod remote;
mod story;
mod task;
mod texts;

pub(crate) use self::bound::{Bound, bind};
pub(crate) use self::controls::{
    Button, Choice, Confirmed, LinkButton, Modal, Pick, Tick, options, or_none, unique_id,
};
pub(crate) use self::countdown::countdown;
pub(crate) use self::forms::{Checked, Field, Form, Outcome, failure};
pub(crate) use self::pictures::{Qr, Silhouette, TownMap, chart, credits, logo, ring};
pub use self::reactive::mount;
pub(crate) use self::reactive::{changing, clear_once_sent, effect, every, kept, live, ticker};
pub(crate) use self::registration::{Answers, Identity, Shelf, first_draft, hours};
pub(crate) use self::remote::{Pulse, fetch, watch};
pub(crate) use self::story::{level_control, qualities, tally};
pub(crate) use self::task::Task;
pub(crate) use self::texts::{Bubble, Hint, fact, titled};
