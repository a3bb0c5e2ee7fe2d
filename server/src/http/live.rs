//! The WebSocket that keeps a page up to date.

use std::time::Duration;

use anyhow::{Context, Result};
use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use figurines_core::api::{BoardView, HEARTBEAT, PhoneKey, TownView, Update, Watch};
use figurines_core::ids::PlayerId;
use tokio::sync::broadcast::Receiver;
use tokio::time::{sleep, timeout};

use super::simulator;
use crate::host::{Change, Host};

/// However busy the town is, a page is updated no more often than this.
const BOARD_PAUSE: Duration = Duration::from_millis(250);
const PHONE_PAUSE: Duration = Duration::from_millis(30);
const MOST_MESSAGE_BYTES: usize = 1 << 10;

pub async fn connect(State(host): State<Host>, upgrade: WebSocketUpgrade) -> Response {
    let upgrade = upgrade.max_message_size(MOST_MESSAGE_BYTES).max_frame_size(MOST_MESSAGE_BYTES);
    upgrade.on_upgrade(async move |socket| {
        let page = Page { changes: host.changes(), host: host.clone(), socket };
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
}

impl Page {
    async fn follow(mut self) -> Result<()> {
        let first = timeout(HEARTBEAT.into(), self.socket.recv()).await?.context("closed")??;
        match serde_json::from_slice(&first.into_data())? {
            Watch::Board => self.follow_board().await,
            Watch::Phone(key) => self.follow_phone(&key).await,
        }
    }

    async fn follow_board(&mut self) -> Result<()> {
        let mut shown = None;
        loop {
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
    }

    async fn follow_phone(&mut self, key: &PhoneKey) -> Result<()> {
        let Some(player) = self.host.store().player_at(&key.into()).await? else {
            return self.send(Update::UnknownPhone).await;
        };
        loop {
            let view = simulator::view(&self.host, player).await?;
            self.send(Update::Phone(view)).await?;
            self.await_change(Some(player), PHONE_PAUSE).await?;
        }
    }

    async fn send(&mut self, update: Update) -> Result<()> {
        let message = Message::text(serde_json::to_string(&update)?);
        Ok(timeout(HEARTBEAT.into(), self.socket.send(message)).await??)
    }

    /// Waits for a change that concerns `player`, or for the next heartbeat.
    async fn await_change(&mut self, player: Option<PlayerId>, pause: Duration) -> Result<()> {
        sleep(pause).await;
        let mut heartbeat = std::pin::pin!(sleep(HEARTBEAT.into()));
        loop {
            tokio::select! {
                change = self.changes.recv() => match (change, player) {
                    (Ok(players), Some(player)) if !players.contains(&player) => {}
                    _ => break,
                },
                message = self.socket.recv() => drop(message.context("closed")??),
                () = &mut heartbeat => break,
            }
        }
        // The next update takes in all the changes so far.
        self.changes = self.changes.resubscribe();
        Ok(())
    }
}
