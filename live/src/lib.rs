//! A page's way to the server: its requests, and its one WebSocket. After a break that reconnects,
//! and the server sends all that the page needs.

pub mod server;

use std::pin::pin;

use figurines_core::api::{HEARTBEAT, LIVE, Update, Watch};
use futures_util::future::{Either, select};
use futures_util::{SinkExt, StreamExt};
use gloo_net::websocket::Message;
use gloo_net::websocket::futures::WebSocket;
use gloo_timers::future::TimeoutFuture;
use serde::de::DeserializeOwned;

/// A connection that has missed this many heartbeats is dead, whatever the browser says.
const SILENCE_MILLIS: u32 = 3 * HEARTBEAT.millis() as u32;
const FIRST_RETRY_MILLIS: u32 = 250;
const LAST_RETRY_MILLIS: u32 = 4_000;

pub enum Signal {
    Update(Update),
    /// What the page shows may be out of date until the next update.
    Offline,
}

/// Follows `watch` until the future is dropped.
pub async fn follow(watch: Watch, on_signal: impl FnMut(Signal)) {
    follow_as::<Update>(watch, on_signal).await;
}

/// The same for a watch whose updates are all among those of `Few`.
pub async fn follow_as<Few: DeserializeOwned + Into<Update>>(
    watch: Watch,
    mut on_signal: impl FnMut(Signal),
) {
    let mut retry = FIRST_RETRY_MILLIS;
    loop {
        let mut was_refused = false;
        listen(&watch, &mut |update: Few| {
            let update = update.into();
            was_refused = matches!(update, Update::Refused);
            retry = if was_refused { LAST_RETRY_MILLIS } else { FIRST_RETRY_MILLIS };
            on_signal(Signal::Update(update));
        })
        .await;
        if !was_refused {
            on_signal(Signal::Offline);
        }
        TimeoutFuture::new(retry).await;
        retry = (2 * retry).min(LAST_RETRY_MILLIS);
    }
}

/// Returns when the connection breaks.
async fn listen<T: DeserializeOwned>(watch: &Watch, on_update: &mut dyn FnMut(T)) -> Option<()> {
    let origin = web_sys::window()?.location().origin().ok()?;
    let mut socket =
        WebSocket::open(&format!("{}{LIVE}", origin.replacen("http", "ws", 1))).ok()?;
    in_time(socket.send(Message::Text(serde_json::to_string(watch).ok()?))).await?.ok()?;
    loop {
        if let Message::Text(json) = in_time(socket.next()).await??.ok()? {
            on_update(serde_json::from_str(&json).ok()?);
        }
    }
}

async fn in_time<T>(future: impl Future<Output = T>) -> Option<T> {
    match select(pin!(future), TimeoutFuture::new(SILENCE_MILLIS)).await {
        Either::Left((value, _)) => Some(value),
        Either::Right(_) => None,
    }
}
