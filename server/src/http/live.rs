//! The WebSocket that keeps a page up to date.

use std::time::Duration;

use anyhow::{Context, Result};
use axum::Extension;
use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::Response;
use figurines_core::api::{Access, HEARTBEAT, LIVE, Token, TownClock, TownView, Update, Watch};
use figurines_core::ids::PlayerId;
use tokio::sync::broadcast::Receiver;
use tokio::time::{sleep, timeout};

use super::gate::Knock;
use super::{Answer, Api, Caller, Failure, Route, board, screen, simulator};
use crate::address::Address;
use crate::host::{Change, Host};

/// However busy the town is, a page is updated no more often than this.
const BOARD_PAUSE: Duration = Duration::from_millis(250);
const PHONE_PAUSE: Duration = Duration::from_millis(30);
const STAFF_PAUSE: Duration = Duration::from_millis(700);
const MOST_MESSAGE_BYTES: usize = 1 << 10;

pub fn routes(api: &mut Api) {
    let summary =
        "A WebSocket: send one Watch, then receive Updates. Each kind of Watch has its own access.";
    api.add(Route::get(LIVE, Access::Anyone, summary), connect)
        .mention::<Watch>()
        .mention::<Update>();
}

async fn connect(
    State(host): State<Host>,
    Extension(caller): Extension<Caller>,
    upgrade: WebSocketUpgrade,
) -> Answer<Response> {
    // The page says that it has no connection, and tries again.
    let full = |_| Failure::new(StatusCode::SERVICE_UNAVAILABLE, "Too many pages are open.");
    let place = host.limits().live_pages.clone().try_acquire_owned().map_err(full)?;
    let upgrade = upgrade
        .max_message_size(MOST_MESSAGE_BYTES)
        .max_frame_size(MOST_MESSAGE_BYTES)
        .read_buffer_size(MOST_MESSAGE_BYTES);
    Ok(upgrade.on_upgrade(async move |socket| {
        let page = Page { changes: host.changes(), host: host.clone(), socket, knock: caller.knock };
        tokio::select! {
            // Pages come and go, and one that is cut off comes back by itself.
            result = page.follow() => drop(result.inspect_err(|error| tracing::debug!("a page left: {error:#}"))),
            () = host.stopped() => {}
        }
        drop(place);
    }))
}

struct Page {
    host: Host,
    socket: WebSocket,
    changes: Receiver<Change>,
    knock: Knock,
}

impl Page {
    async fn follow(mut self) -> Result<()> {
        let first = timeout(HEARTBEAT.into(), self.socket.recv()).await?.context("closed")??;
        match serde_json::from_slice(&first.into_data())? {
            Watch::Board { follow, screen } => self.follow_board(follow, &screen).await,
            Watch::Screen => self.follow_screen().await,
            Watch::Phone(key) => self.follow_phone(&key).await,
            Watch::Changes => self.follow_changes(Access::Staff, STAFF_PAUSE).await,
            Watch::Own => self.follow_changes(Access::Player, BOARD_PAUSE).await,
        }
    }

    /// It is asked before every update, so that a revoked link stops at once.
    async fn may(&mut self, access: Access) -> Result<Option<Caller>> {
        match self.knock.clone().admit(&self.host, access).await {
            Ok(caller) => Ok(Some(caller)),
            Err(it) if it.status() == StatusCode::SERVICE_UNAVAILABLE => {
                anyhow::bail!("the database does not answer")
            }
            Err(_) => self.send(Update::Refused).await.map(|()| None),
        }
    }

    async fn follow_board(&mut self, follow: Option<PlayerId>, screen: &str) -> Result<()> {
        let mut shown = None;
        while let Some(caller) = self.may(Access::Onlookers).await? {
            let outline = self.host.outline();
            if shown.replace(outline.release_id) != Some(outline.release_id) {
                self.send(Update::Town(Box::new(TownView::of(&outline.release)))).await?;
            }
            let view = board::view(&self.host, &caller, follow, screen).await?;
            self.send(Update::Board(Box::new(view))).await?;
            self.await_change(None, BOARD_PAUSE).await?;
        }
        Ok(())
    }

    async fn follow_screen(&mut self) -> Result<()> {
        while self.may(Access::Spectators).await?.is_some() {
            let view = screen::view(&self.host).await?;
            self.send(Update::Screen(view)).await?;
            self.await_change(None, BOARD_PAUSE).await?;
        }
        Ok(())
    }

    async fn follow_phone(&mut self, key: &Token) -> Result<()> {
        while self.may(Access::Demo).await?.is_some() {
            let Some(player) = self.host.store().player_at(&Address::simulated(key)).await? else {
                return self.send(Update::UnknownPhone).await;
            };
            let view = simulator::view(&self.host, player).await?;
            self.send(Update::Phone(view)).await?;
            self.await_change(Some(player), PHONE_PAUSE).await?;
        }
        Ok(())
    }

    async fn follow_changes(&mut self, access: Access, pause: Duration) -> Result<()> {
        let (mut has_changed, mut clock) = (true, None);
        while let Some(caller) = self.may(access).await? {
            // A player's page shows the town's time, which moves though nothing happens.
            if access == Access::Player {
                let now = self.host.now();
                let shown = self.host.ask(move |game| TownClock::of(game, now)).await?;
                has_changed |= clock.replace(shown) != Some(shown);
            }
            self.send(if has_changed { Update::Changed } else { Update::Heartbeat }).await?;
            has_changed = self
                .await_change(caller.player.filter(|_| access == Access::Player), pause)
                .await?;
        }
        Ok(())
    }

    async fn send(&mut self, update: Update) -> Result<()> {
        let message = Message::text(serde_json::to_string(&update)?);
        Ok(timeout(HEARTBEAT.into(), self.socket.send(message)).await??)
    }

    /// Waits for a change that concerns `player`, or else for the next heartbeat, and says which.
    async fn await_change(&mut self, player: Option<PlayerId>, pause: Duration) -> Result<bool> {
        sleep(pause).await;
        let mut heartbeat = std::pin::pin!(sleep(HEARTBEAT.into()));
        loop {
            tokio::select! {
                change = self.changes.recv() => match (change, player) {
                    (Ok(players), Some(player)) if !players.contains(&player) => {}
                    _ => break,
                },
                message = self.socket.recv() => drop(message.context("closed")??),
                () = &mut heartbeat => return Ok(false),
            }
        }
        // The next update takes in all the changes so far.
        self.changes = self.changes.resubscribe();
        Ok(true)
    }
}
