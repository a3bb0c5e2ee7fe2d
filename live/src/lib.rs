//! A page's way to the server: its requests, and its one WebSocket. After a break that reconnects,
//! and the server sends all that the page needs.

mod backoff;
pub mod server;

use std::pin::pin;

use figurines_core::protocol::{HEARTBEAT, LIVE, Update, Watch};
use futures_util::future::{Either, select};
use futures_util::{SinkExt, StreamExt};
use gloo_net::websocket::Message;
use gloo_net::websocket::futures::WebSocket;
use gloo_timers::future::TimeoutFuture;
use serde::de::DeserializeOwned;

use self::backoff::Backoff;

/// A connection that has missed this many heartbeats is dead, whatever the browser says.
const SILENCE_MILLIS: u32 = 3 * HEARTBEAT.millis() as u32;

pub enum LiveEvent {
    Update(Update),
    /// What the page shows may be out of date until the next update.
    Offline,
}

/// What the page's own scripts listen for.
#[derive(Clone, Copy)]
pub enum Cue {
    /// The server may be another than before.
    Connected,
    /// The last tap has asked for something, so a second tap is a slip.
    Acted,
    /// What was asked for has been done.
    Saved,
}

impl Cue {
    pub fn give(self) {
        let name = match self {
            Self::Connected => "figurines:connected",
            Self::Acted => "figurines:acted",
            Self::Saved => "figurines:saved",
        };
        if let (Some(window), Ok(event)) = (web_sys::window(), web_sys::Event::new(name)) {
            _ = window.dispatch_event(&event);
        }
    }
}

/// Follows `watch` until the future is dropped.
pub async fn follow(watch: Watch, on_event: impl FnMut(LiveEvent)) {
    follow_as::<Update>(watch, on_event).await;
}

/// The same for a watch whose updates are all among those of `Few`.
pub async fn follow_as<Few: DeserializeOwned + Into<Update>>(
    watch: Watch,
    mut on_event: impl FnMut(LiveEvent),
) {
    let mut backoff = Backoff::default();
    loop {
        let mut was_refused = false;
        listen(&watch, &mut |update: Few| {
            let update = update.into();
            was_refused = matches!(update, Update::Refused);
            backoff = Backoff::after(&update);
            on_event(LiveEvent::Update(update));
        })
        .await;
        if !was_refused {
            on_event(LiveEvent::Offline);
        }
        TimeoutFuture::new(backoff.next_millis()).await;
    }
}

/// Returns when the connection breaks.
async fn listen<T: DeserializeOwned>(watch: &Watch, on_update: &mut dyn FnMut(T)) -> Option<()> {
    let origin = web_sys::window()?.location().origin().ok()?;
    let mut socket =
        WebSocket::open(&format!("{}{LIVE}", origin.replacen("http", "ws", 1))).ok()?;
    in_time(socket.send(Message::Text(serde_json::to_string(watch).ok()?))).await?.ok()?;
    Cue::Connected.give();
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
