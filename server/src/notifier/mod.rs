//! Telling open pages, staff and the server's own tasks that something has happened.

mod needs;
mod pages;
mod troubles;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use figurines_core::ids::PlayerId;
pub use needs::Topic;
pub use pages::{OpenPage, Pages, Unseen};
use tokio::sync::{Notify, broadcast, watch};
pub use troubles::Troubles;

/// Something has been stored, which concerns staff and these players.
pub struct Change {
    pub players: BTreeSet<PlayerId>,
    /// Whether it concerns the boards too.
    pub is_on_the_table: bool,
}

/// Each wakes the one task that has work to do.
#[derive(Clone, Copy)]
pub enum Bell {
    Inbox,
    Outbox,
    Web,
}

#[derive(Clone)]
pub struct Notifier(Arc<Shared>);

struct Shared {
    changes: broadcast::Sender<Arc<Change>>,
    bells: [Notify; 3],
    pages: Pages,
    troubles: Troubles,
    stopping: watch::Sender<bool>,
    restarting: watch::Sender<bool>,
}

impl Default for Notifier {
    fn default() -> Self {
        Self(Arc::new(Shared {
            changes: broadcast::Sender::new(256),
            bells: Default::default(),
            pages: Pages::default(),
            troubles: Troubles::default(),
            stopping: watch::Sender::new(false),
            restarting: watch::Sender::new(false),
        }))
    }
}

impl Notifier {
    /// Has the pages of staff, the displays and these players' simulated phones read again what they show.
    pub fn announce(&self, players: impl IntoIterator<Item = PlayerId>) {
        self.announce_change(Change {
            players: players.into_iter().collect(),
            is_on_the_table: true,
        });
    }

    pub fn announce_change(&self, change: Change) {
        // It is no fault if no page is watching.
        _ = self.0.changes.send(Arc::new(change));
    }

    pub fn pages(&self) -> &Pages {
        &self.0.pages
    }

    pub fn changes(&self) -> broadcast::Receiver<Arc<Change>> {
        self.0.changes.subscribe()
    }

    pub fn troubles(&self) -> &Troubles {
        &self.0.troubles
    }

    pub fn ring(&self, bell: Bell) {
        self.0.bells[bell as usize].notify_one();
    }

    /// Waits for a bell, or for the server to stop. No bell tells of what another server stores,
    /// so where there may be one it waits `at_most` so long.
    pub async fn listen(&self, bell: Bell, at_most: Option<Duration>) {
        tokio::select! {
            () = self.0.bells[bell as usize].notified() => {}
            () = tokio::time::sleep(at_most.unwrap_or_default()), if at_most.is_some() => {}
            () = self.stopped() => {}
        }
    }

    /// Has the server take up its settings and its run afresh. From now on, requests wait for that.
    pub fn restart(&self) {
        self.0.restarting.send_replace(true);
    }

    pub fn is_restarting(&self) -> bool {
        *self.0.restarting.borrow()
    }

    pub async fn restart_called_for(&self) {
        _ = self.0.restarting.subscribe().wait_for(|&is_restarting| is_restarting).await;
    }

    pub fn stop(&self) {
        self.0.stopping.send_replace(true);
    }

    pub fn is_stopping(&self) -> bool {
        *self.0.stopping.borrow()
    }

    pub async fn stopped(&self) {
        _ = self.0.stopping.subscribe().wait_for(|&is_stopping| is_stopping).await;
    }
}
