//! Texts that the gateway has, or may have, and has yet to send.

use std::collections::BTreeMap;

use figurines_core::api::Delivery;
use figurines_core::time::{Span, WallTime};

use crate::store::{Letter, Ticket};

/// How often the gateway is asked about one in its queue, in case its report has gone astray.
const ASK_EVERY: Span = Span::seconds(10);

/// Each keeps its player's later texts behind it.
#[derive(Default)]
pub struct Watch(BTreeMap<i64, Watched>);

struct Watched {
    letter: Letter,
    /// Why nothing leaves the gateway's queue.
    stuck: Option<String>,
    asked_at: WallTime,
    is_being_asked: bool,
}

/// What is to be done about one.
pub enum Due {
    /// A report has settled it, or put it back in the queue.
    Forget(Ticket, Delivery),
    Enquire(Letter),
    /// It is no longer wanted.
    Recall(Letter),
}

impl Watch {
    pub fn add(&mut self, letter: Letter, stuck: Option<String>) {
        let asked_at = letter.attempted_at;
        self.0.insert(letter.ticket.id, Watched { letter, stuck, asked_at, is_being_asked: false });
    }

    pub fn remove(&mut self, ticket: Ticket) {
        self.0.remove(&ticket.id);
    }

    /// The gateway has answered, and it stays.
    pub fn keep(&mut self, ticket: Ticket, now: WallTime) {
        if let Some(it) = self.0.get_mut(&ticket.id) {
            (it.asked_at, it.is_being_asked) = (now, false);
        }
    }

    pub fn ids(&self) -> Vec<i64> {
        self.0.keys().copied().collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn queued(&self) -> impl Iterator<Item = &Watched> {
        self.0.values().filter(|it| it.letter.queued_until.is_some())
    }

    pub fn count_queued(&self) -> usize {
        self.queued().count()
    }

    pub fn stuck(&self) -> Option<&str> {
        self.queued().find_map(|it| it.stuck.as_deref())
    }

    /// How long the first in the gateway's queue has been there.
    pub fn longest_wait(&self, now: WallTime) -> Span {
        self.queued().map(|it| now - it.letter.attempted_at).max().unwrap_or(Span::ZERO)
    }

    /// `stored` are the watched letters as they now are, in order. An erased one is missing.
    pub fn review(&mut self, stored: &[Letter], confirm_within: Span, now: WallTime) -> Vec<Due> {
        let mut due = Vec::new();
        for (id, it) in self.0.iter_mut().filter(|(_, it)| !it.is_being_asked) {
            let stored =
                stored.binary_search_by_key(id, |it| it.ticket.id).ok().map(|at| &stored[at]);
            let is_unwanted = stored.is_none_or(|stored| stored.is_stopped || stored.to.is_none());
            let is_news = is_unwanted && !it.letter.is_stopped;
            it.letter.is_stopped = is_unwanted;
            let (letter, waited) = (|| it.letter.clone(), now - it.asked_at);
            due.push(match (stored, it.letter.queued_until) {
                (Some(stored), _) if stored.status != Delivery::Sending => {
                    Due::Forget(stored.ticket, stored.status)
                }
                (None, None) => Due::Forget(it.letter.ticket, Delivery::Expired),
                (_, Some(until)) if is_news || now > until => Due::Recall(letter()),
                (_, Some(_)) if waited >= ASK_EVERY.min(confirm_within) => {
                    if is_unwanted {
                        Due::Recall(letter())
                    } else {
                        Due::Enquire(letter())
                    }
                }
                (_, None) if waited >= confirm_within => Due::Enquire(letter()),
                _ => continue,
            });
            it.is_being_asked = true;
        }
        due
    }
}
