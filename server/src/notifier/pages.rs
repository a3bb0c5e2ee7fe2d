//! The pages that players have open. Each is woken only for what concerns its own player.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use figurines_core::ids::PlayerId;
use figurines_core::narrator::OutgoingText;
use figurines_core::protocol::Line;
use tokio::sync::Notify;

/// A page that falls further behind than this fetches its story instead.
const MOST_UNSEEN: usize = 100;
const BETWEEN_REFRESHES: Duration = Duration::from_millis(50);

#[derive(Clone, Default)]
pub struct Pages(Arc<Mutex<HashMap<PlayerId, Vec<Arc<Slot>>>>>);

#[derive(Default)]
struct Slot {
    unseen: Mutex<Unseen>,
    bell: Notify,
}

/// What a page has yet to be told. With nothing in it, the player's situation may have changed.
#[derive(Default)]
pub struct Unseen {
    pub sent: Vec<Line>,
    pub written: Vec<OutgoingText>,
    /// The page must fetch all that it shows.
    pub is_stale: bool,
}

/// One page, until it is dropped.
pub struct OpenPage {
    pages: Pages,
    player: PlayerId,
    slot: Arc<Slot>,
}

impl Pages {
    pub fn open(&self, player: PlayerId) -> OpenPage {
        let slot = Arc::<Slot>::default();
        lock(&self.0).entry(player).or_default().push(slot.clone());
        OpenPage { pages: self.clone(), player, slot }
    }

    /// A page hangs up when it is hidden, so this is who is looking.
    pub fn players(&self) -> Vec<PlayerId> {
        lock(&self.0).keys().copied().collect()
    }

    pub fn is_looking(&self, player: PlayerId) -> bool {
        lock(&self.0).contains_key(&player)
    }

    pub fn tell(&self, player: PlayerId, add: impl Fn(&mut Unseen)) {
        for slot in lock(&self.0).get(&player).into_iter().flatten() {
            let mut unseen = lock(&slot.unseen);
            add(&mut unseen);
            if unseen.sent.len() + unseen.written.len() > MOST_UNSEEN {
                *unseen = Unseen { is_stale: true, ..Unseen::default() };
            }
            slot.bell.notify_one();
        }
    }

    /// Their situation may have changed.
    pub fn nudge(&self, player: PlayerId) {
        self.tell(player, |_| {});
    }

    /// Something has changed that the game knows nothing of.
    pub fn refresh(&self, player: PlayerId) {
        self.tell(player, |it| it.is_stale = true);
    }

    /// One after another, as each may then fetch its whole story.
    pub async fn refresh_all(self) {
        for player in self.players() {
            self.refresh(player);
            tokio::time::sleep(BETWEEN_REFRESHES).await;
        }
    }
}

impl OpenPage {
    pub async fn next(&self) -> Unseen {
        self.slot.bell.notified().await;
        std::mem::take(&mut *lock(&self.slot.unseen))
    }
}

impl Drop for OpenPage {
    fn drop(&mut self) {
        let mut pages = lock(&self.pages.0);
        let theirs = pages.entry(self.player).or_default();
        theirs.retain(|it| !Arc::ptr_eq(it, &self.slot));
        if theirs.is_empty() {
            pages.remove(&self.player);
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
