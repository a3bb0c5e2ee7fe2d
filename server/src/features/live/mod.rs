//! The WebSocket that keeps a page up to date.

mod handset;
mod own;

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::Response;
use figurines_core::ids::PlayerId;
use figurines_core::protocol::{Access, HEARTBEAT, LIVE, Token, Update, Watch};
pub use own::keep_time;
use tokio::sync::Semaphore;
use tokio::sync::broadcast::Receiver;
use tokio::time::{sleep, timeout};

use crate::db::Db;
use crate::engine::EngineHandle;
use crate::features::{screen, simulator, table};
use crate::http::{Answer, Api, Caller, Failure, Route};
use crate::notifier::{Change, Notifier};
use crate::settings::Settings;

/// However busy the town is, a page is updated no more often than this.
const BOARD_PAUSE: Duration = Duration::from_millis(250);
const PHONE_PAUSE: Duration = Duration::from_millis(30);
const STAFF_PAUSE: Duration = Duration::from_millis(700);
const MOST_MESSAGE_BYTES: usize = 1 << 10;

static PLACES: LazyLock<Semaphore> =
    LazyLock::new(|| Semaphore::new(crate::open_files::shares().live_pages));

pub fn routes(api: &mut Api) {
    let summary =
        "A WebSocket: send one Watch, then receive Updates. Each kind of Watch has its own access.";
    let route = Route::get(LIVE, Access::Anyone, summary);
    api.add(route.mentions::<Watch>().mentions::<Update>(), connect);
}

async fn connect(
    db: Db,
    engine: EngineHandle,
    notifier: Notifier,
    settings: Arc<Settings>,
    caller: Caller,
    upgrade: WebSocketUpgrade,
) -> Answer<Response> {
    // The page says that it has no connection, and tries again.
    let full = |_| Failure::new(StatusCode::SERVICE_UNAVAILABLE, "Too many pages are open.");
    let place = PLACES.try_acquire().map_err(full)?;
    let upgrade = upgrade
        .max_message_size(MOST_MESSAGE_BYTES)
        .max_frame_size(MOST_MESSAGE_BYTES)
        .read_buffer_size(MOST_MESSAGE_BYTES);
    Ok(upgrade.on_upgrade(async move |socket| {
        let page = Page { db, engine, settings, caller, socket, notifier: notifier.clone() };
        tokio::select! {
            // Pages come and go, and one that is cut off comes back by itself.
            result = page.follow() => drop(result.inspect_err(|error| tracing::debug!("a page left: {error:#}"))),
            () = notifier.stopped() => {}
        }
        drop(place);
    }))
}

struct Page {
    db: Db,
    engine: EngineHandle,
    settings: Arc<Settings>,
    caller: Caller,
    socket: WebSocket,
    notifier: Notifier,
}

/// What a display or a page of staff waits for.
struct Interest {
    changes: Receiver<Arc<Change>>,
    is_concerned: Box<dyn Fn(&Change) -> bool + Send + Sync>,
    pause: Duration,
}

impl Page {
    async fn follow(mut self) -> Result<()> {
        let first = timeout(HEARTBEAT.into(), self.socket.recv()).await?.context("closed")??;
        // Boxed, so that a player's page does not take the room of the largest.
        match serde_json::from_slice(&first.into_data())? {
            Watch::Board { follow, screen } => Box::pin(self.follow_board(follow, &screen)).await,
            Watch::Screen => Box::pin(self.follow_screen()).await,
            Watch::Phone(key) => Box::pin(self.follow_phone(&key)).await,
            Watch::Handset => Box::pin(self.follow_handset()).await,
            Watch::Changes => Box::pin(self.follow_changes()).await,
            watch @ (Watch::Own | Watch::Story) => self.follow_own(&watch).await,
        }
    }

    fn interest(&self, pause: Duration, is_concerned: fn(&Change) -> bool) -> Interest {
        Interest { changes: self.notifier.changes(), is_concerned: Box::new(is_concerned), pause }
    }

    /// It is asked before every update, so that a revoked link stops at once.
    async fn may(&mut self, access: Access) -> Result<bool> {
        match Box::pin(self.caller.admit(&self.db, access)).await {
            Ok(caller) => self.caller = caller,
            Err(it) if it.status() == StatusCode::SERVICE_UNAVAILABLE => {
                bail!("the database does not answer")
            }
            Err(_) => return self.send(Update::Refused).await.map(|()| false),
        }
        Ok(true)
    }

    async fn follow_board(&mut self, follow: Option<PlayerId>, screen: &str) -> Result<()> {
        let mut shown = None;
        let mut interest = self.interest(BOARD_PAUSE, |it| it.is_on_the_table);
        while self.may(Access::Onlookers).await? {
            let outline = self.engine.outline();
            let picture = (outline.release_id, outline.scene.clone());
            if shown.replace(picture.clone()) != Some(picture) {
                self.send(Update::Town(Box::new(outline.town()))).await?;
            }
            let view = table::view(&self.db, &self.engine, &self.caller, follow, screen).await?;
            self.send(Update::Board(Box::new(view))).await?;
            self.await_change(&mut interest).await?;
        }
        Ok(())
    }

    async fn follow_screen(&mut self) -> Result<()> {
        let mut interest = self.interest(BOARD_PAUSE, |_| true);
        while self.may(Access::Spectators).await? {
            let view = screen::view(&self.db, &self.engine, &self.settings, &self.caller).await?;
            self.send(Update::Screen(Box::new(view))).await?;
            self.await_change(&mut interest).await?;
        }
        Ok(())
    }

    async fn follow_phone(&mut self, key: &Token) -> Result<()> {
        let mut interest = self.interest(PHONE_PAUSE, |_| true);
        while self.may(Access::Demo).await? {
            let Some(view) = simulator::view(&self.db, &self.engine, key).await? else {
                return self.send(Update::UnknownPhone).await;
            };
            let player = view.player;
            self.send(Update::Phone(view)).await?;
            interest.is_concerned = Box::new(move |it| it.players.contains(&player));
            self.await_change(&mut interest).await?;
        }
        Ok(())
    }

    async fn follow_changes(&mut self) -> Result<()> {
        let mut interest = self.interest(STAFF_PAUSE, |_| true);
        let mut has_changed = true;
        while self.may(Access::Staff).await? {
            self.send(if has_changed { Update::Changed } else { Update::Heartbeat }).await?;
            has_changed = self.await_change(&mut interest).await?;
        }
        Ok(())
    }

    async fn send(&mut self, update: Update) -> Result<()> {
        let message = Message::text(serde_json::to_string(&update)?);
        Ok(timeout(HEARTBEAT.into(), self.socket.send(message)).await??)
    }

    /// Waits for a change that is of interest, or else for the next heartbeat, and says which.
    async fn await_change(&mut self, interest: &mut Interest) -> Result<bool> {
        sleep(interest.pause).await;
        let mut heartbeat = std::pin::pin!(sleep(HEARTBEAT.into()));
        loop {
            tokio::select! {
                change = interest.changes.recv() => match change {
                    Ok(change) if !(interest.is_concerned)(&change) => {}
                    _ => break,
                },
                message = self.socket.recv() => drop(message.context("closed")??),
                () = &mut heartbeat => return Ok(false),
            }
        }
        // The next update takes in all the changes so far.
        interest.changes = interest.changes.resubscribe();
        Ok(true)
    }
}
