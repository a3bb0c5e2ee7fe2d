//! One piece of news, and how soon it should go.

use super::mind::{Draft, Topic};
use super::{Prose, TextKind};
use crate::ids::DilemmaId;

/// News before it is known whether, and when, the reader will get it.
pub struct NewsItem {
    pub draft: Draft,
    pub topic: Topic,
    pub pace: Pace,
    pub kind: TextKind,
    pub asks: Option<DilemmaId>,
    /// What a reader who misses it must be told later.
    pub to_keep: Option<Prose>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Pace {
    /// At once, even to a dormant player or while the game is closed.
    Always,
    AtOnce,
    /// At once, unless the player has just had a text.
    Gathered,
    Reply,
    ErrorReply,
}

pub fn paced(draft: Draft, topic: Topic, pace: Pace) -> NewsItem {
    NewsItem { draft, topic, pace, kind: TextKind::News, asks: None, to_keep: None }
}

pub fn at_once(draft: Draft, topic: Topic) -> NewsItem {
    paced(draft, topic, Pace::AtOnce)
}

pub fn reply(draft: Draft, topic: Topic) -> NewsItem {
    paced(draft, topic, Pace::Reply)
}

/// It goes even to a dormant player, and even while the game is closed.
pub fn always(draft: Draft, kind: TextKind) -> NewsItem {
    NewsItem { kind, ..paced(draft, Topic::Bare, Pace::Always) }
}
