//! Fetching the texts that a gateway gave up on bringing. A gap may be the proxy's or the
//! network's, which no server sees, so the list is read all the time.

use std::time::Duration;

use anyhow::{Context, Result};
use figurines_core::protocol::traffic::Trouble;
use figurines_core::time::{Span, WallTime};

use super::sorting::HeardBy;
use crate::db::{Db, Fact};
use crate::engine::state;
use crate::messaging::handle::{Messaging, Shared};

/// When the run was last restored.
pub const RESTORED_AT: Fact<Option<WallTime>> = Fact::named("restored_at");
/// From when the list is next to be read.
const CAUGHT_UP: Fact<Option<WallTime>> = Fact::named("caught_up");

const LOOK_EVERY: Duration = Duration::from_secs(30);
const TRY_AGAIN: Duration = Duration::from_secs(1);
/// A text may take a while to show in the list.
const OVERLAP: Span = Span::minutes(2);
const FURTHEST_BACK: Span = Span::hours(7 * 24);
const FAILURES_TO_ALERT: u32 = 3;

impl Messaging {
    /// Runs until the server stops. `last_alive` is when the run was last served.
    pub async fn keep_up(self, last_alive: WallTime) {
        let Shared { db, notifier, gap, .. } = &*self.0;
        let mut failures = 0;
        while self.has_a_list() && !notifier.is_stopping() {
            let caught_up = self.catch_up(last_alive).await;
            let is_database_away = caught_up.is_err() && state::exists(db).await.is_err();
            gap.set_open(is_database_away);
            failures = if caught_up.is_ok() { 0 } else { failures + 1 };
            match caught_up {
                Ok(()) => notifier.troubles().clear(Trouble::CatchingUp),
                Err(_) if is_database_away => tokio::time::sleep(TRY_AGAIN).await,
                Err(error) if failures >= FAILURES_TO_ALERT => {
                    let words = format!(
                        "The SMS gateway's list of incoming texts cannot be read, so any that \
                         were missed must wait: {error:#}."
                    );
                    notifier.troubles().raise(Trouble::CatchingUp, words);
                }
                Err(_) => {}
            }
            gap.wait_until_open(true, LOOK_EVERY).await;
        }
    }

    pub(super) fn has_a_list(&self) -> bool {
        self.0.gateway.as_ref().is_some_and(|it| it.list().is_some())
    }

    async fn catch_up(&self, last_alive: WallTime) -> Result<()> {
        let Shared { db, engine, gateway, .. } = &*self.0;
        let now = engine.now();
        let restored_at = RESTORED_AT.get(db).await?;
        // It never goes back: what came before the first reading may have left no trace to know it by.
        let since =
            CAUGHT_UP.get(db).await?.unwrap_or(last_alive).max(state::created_at(db).await?);
        let gateway = gateway.clone().context("there is no gateway")?;
        let list = move || {
            gateway.list().context("it keeps no list")?.since(since.max(now - FURTHEST_BACK))
        };
        for text in tokio::task::spawn_blocking(list).await?? {
            let heard_by = if text.sent < restored_at { HeardBy::LostTime } else { HeardBy::List };
            self.receive(text, heard_by).await?;
        }
        CAUGHT_UP.set(db, &Some(since.max(now - OVERLAP))).await
    }
}

/// No text from before this time will be read out of a gateway's list again.
pub async fn caught_up_to(db: &Db, now: WallTime) -> Result<WallTime> {
    Ok(CAUGHT_UP.get(db).await?.unwrap_or(now).clamp(now - FURTHEST_BACK, now))
}
