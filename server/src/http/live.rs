//! The WebSocket that keeps a page up to date.

use std::time::Duration;

use anyhow::{Context, Result};
use axum::Extension;
use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::Response;
use figurines_core::api::{Access, BoardView, HEARTBEAT, LIVE, Token, TownView, Update, Watch};
use figurines_core::ids::PlayerId;
use tokio::sync::broadcast::Receiver;
use tokio::time::{sleep, timeout};

use super::gate::Knock;
use super::{Api, Caller, Route, simulator};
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
) -> Response {
    let upgrade = upgrade
        .max_message_size(MOST_MESSAGE_BYTES)
        .max_frame_size(MOST_MESSAGE_BYTES)
        .read_buffer_size(MOST_MESSAGE_BYTES);
    upgrade.on_upgrade(async move |socket| {
        let page = Page { changes: host.changes(), host: host.clone(), socket, knock: caller.knock };
        tokio::select! {
            // Pages come and go, and one that is cut off comes back by itself.
            result = page.follow() => drop(result.inspect_err(|error| tracing::debug!("a page left: {error:#}"))),
            () = host.stopped() => {}
        }
    })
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
            Watch::Board => self.follow_board().await,
            Watch::Phone(key) => self.follow_phone(&key).await,
            Watch::Changes => self.follow_changes().await,
        }
    }

    /// It is asked before every update, so that a revoked link stops at once.
    async fn may(&mut self, access: Access) -> Result<bool> {
        let Err(failure) = self.knock.clone().admit(&self.host, access).await else {
            return Ok(true);
        };
        anyhow::ensure!(
            failure.status() != StatusCode::SERVICE_UNAVAILABLE,
            "the database does not answer"
        );
        self.send(Update::Refused).await.map(|()| false)
    }

    async fn follow_board(&mut self) -> Result<()> {
        let mut shown = None;
        while self.may(Access::Onlookers).await? {
            let now = self.host.now();
            let views = self.host.ask(move |game| {
                let town = (shown != Some(game.release_id())).then(|| TownView::of(game.release()));
                (game.release_id(), town, BoardView::of(game, now))
            });
            let (release, town, board) = views.await?;
            shown = Some(release);
            if let Some(town) = town {
                self.send(Update::Town(Box::new(town))).await?;
            }
            self.send(Update::Board(board)).await?;
            self.await_change(None, BOARD_PAUSE).await?;
        }
        Ok(())
    }

    async fn follow_phone(&mut self, key: &Token) -> Result<()> {
        while self.may(Access::Demo).await? {
            let Some(player) = self.host.store().player_at(&Address::simulated(key)).await? else {
                return self.send(Update::UnknownPhone).await;
            };
            let view = simulator::view(&self.host, player).await?;
            self.send(Update::Phone(view)).await?;
            self.await_change(Some(player), PHONE_PAUSE).await?;
        }
        Ok(())
    }

    async fn follow_changes(&mut self) -> Result<()> {
        let mut has_changed = true;
        while self.may(Access::Staff).await? {
            self.send(if has_changed { Update::Changed } else { Update::Heartbeat }).await?;
            has_changed = self.await_change(None, STAFF_PAUSE).await?;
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
