//! From a player's text to a command. A wrong guess is worse than a question.
//!
//! [`phone`] takes off what the phone added, and [`clauses`] finds where the first command ends.
//! [`reading`] finds its keyword, and [`naming`] what the words after that stand for.

mod addresses;
mod answers;
mod clauses;
mod command;
mod conversation;
mod handling;
mod lexicon;
mod likeness;
mod matching;
mod mentions;
mod naming;
mod opt_outs;
mod options;
mod phone;
mod phrases;
mod reader;
mod reading;
mod recall;
mod rest;
mod situation;
mod teaching;
mod typos;
mod verbs;
mod words;

pub use command::{Command, Enquiry, Noise, Noun, Reading, Target, Verb};
pub use lexicon::Lexicon;
pub use likeness::Likeness;
use matching::{Candidate, Leeway};
pub use mentions::mentions;
pub(crate) use opt_outs::OptOuts;
pub use opt_outs::Preference;
pub use options::{Question, QuestionId};
pub(crate) use phrases::SLOT;
pub use recall::{MOST_CHOICES, Recall};
pub use situation::{Anywhere, Situation, Supposed};
pub use teaching::{Alias, Meaning, Unteachable};
pub(crate) use words::split;
pub use words::{fold, name_key};

/// The longest text that is read: ten segments, the most that gateways carry.
pub const MAX_TEXT_LENGTH: usize = 1_600;
