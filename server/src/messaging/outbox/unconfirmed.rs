//! Texts that the gateway has, or may have, and has yet to send.

use std::collections::BTreeMap;

use figurines_core::protocol::Delivery;
use figurines_core::time::{Span, WallTime};

use super::outgoing::{Outgoing, Queued};
use crate::messaging::channels::OutgoingId;

/// How often the gateway is asked about one in its queue, in case its report has gone astray.
const ASK_EVERY: Span = Span::seconds(10);

/// Each keeps its player's later texts behind it.
#[derive(Default)]
pub struct Unconfirmed(BTreeMap<OutgoingId, Watched>);

struct Watched {
    text: Outgoing,
    /// Why nothing leaves the gateway's queue.
    stuck: Option<String>,
    asked_at: WallTime,
    is_being_asked: bool,
}

/// What is to be done about one.
pub enum Due {
    /// A report has settled it, or put it back in the queue.
    Forget(Queued, Delivery),
    Enquire(Outgoing),
    /// It is no longer wanted.
    Recall(Outgoing),
}

impl Unconfirmed {
    pub fn add(&mut self, text: Outgoing, stuck: Option<String>) {
        let asked_at = text.attempted_at;
        self.0.insert(text.queued.id, Watched { text, stuck, asked_at, is_being_asked: false });
    }

    pub fn remove(&mut self, queued: Queued) {
        self.0.remove(&queued.id);
    }

    /// The gateway has answered, and it stays.
    pub fn keep(&mut self, queued: Queued, now: WallTime) {
        if let Some(it) = self.0.get_mut(&queued.id) {
            it.asked_at = now;
            it.is_being_asked = false;
        }
    }

    pub fn ids(&self) -> Vec<OutgoingId> {
        self.0.keys().copied().collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn queued(&self) -> impl Iterator<Item = &Watched> {
        self.0.values().filter(|it| it.text.queued_until.is_some())
    }

    pub fn count_queued(&self) -> usize {
        self.queued().count()
    }

    pub fn stuck(&self) -> Option<&str> {
        self.queued().find_map(|it| it.stuck.as_deref())
    }

    /// How long the first in the gateway's queue has been there.
    pub fn longest_wait(&self, now: WallTime) -> Span {
        self.queued().map(|it| now - it.text.attempted_at).max().unwrap_or(Span::ZERO)
    }

    /// `stored` are the watched texts as they now are, in order. An erased one is missing.
    pub fn review(&mut self, stored: &[Outgoing], confirm_within: Span, now: WallTime) -> Vec<Due> {
        let mut due = Vec::new();
        for (id, it) in self.0.iter_mut().filter(|(_, it)| !it.is_being_asked) {
            let stored =
                stored.binary_search_by_key(id, |it| it.queued.id).ok().map(|at| &stored[at]);
            let is_unwanted = stored.is_none_or(|stored| stored.is_stopped || stored.to.is_none());
            let is_news = is_unwanted && !it.text.is_stopped;
            it.text.is_stopped = is_unwanted;
            let text = || it.text.clone();
            let waited = now - it.asked_at;
            due.push(match (stored, it.text.queued_until) {
                (Some(stored), _) if stored.status != Delivery::Sending => {
                    Due::Forget(stored.queued, stored.status)
                }
                (None, None) => Due::Forget(it.text.queued, Delivery::Expired),
                (_, Some(until)) if is_news || now > until => Due::Recall(text()),
                (_, Some(_)) if waited < ASK_EVERY.min(confirm_within) => continue,
                (_, Some(_)) if is_unwanted => Due::Recall(text()),
                (_, Some(_)) => Due::Enquire(text()),
                (_, None) if waited >= confirm_within => Due::Enquire(text()),
                _ => continue,
            });
            it.is_being_asked = true;
        }
        due
    }
}
