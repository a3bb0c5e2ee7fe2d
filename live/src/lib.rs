//! A page's way to the server: its requests, and its one WebSocket. After a break that reconnects,
//! and the server sends all that the page needs.

mod backoff;
mod presence;
pub mod server;
mod socket;

use std::pin::pin;

use figurines_core::protocol::{HEARTBEAT, LIVE, Update, Watch};
use figurines_core::time::Span;
use figurines_core::town::{Medium, Style};
use futures_util::future::{Either, select};
use gloo_timers::future::TimeoutFuture;
use serde::de::DeserializeOwned;
use web_sys::wasm_bindgen::JsCast;

use self::backoff::Backoff;
use self::socket::Socket;

/// A connection that has missed this many heartbeats is dead, whatever the browser says.
const MISSED_HEARTBEATS: u32 = 3;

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
        let mut on_update = |update: Few| {
            let update = update.into();
            was_refused = matches!(update, Update::Refused);
            backoff = Backoff::after(&update);
            on_event(LiveEvent::Update(update));
        };
        if unless_cut_short(&watch, listen(&watch, &mut on_update)).await.is_some() {
            if !was_refused {
                on_event(LiveEvent::Offline);
            }
            // Ten thousand pages must not all come back at once.
            let pause = backoff.next_millis();
            let pause = pause / 2 + (f64::from(pause) * web_sys::js_sys::Math::random()) as u32;
            unless_cut_short(&watch, TimeoutFuture::new(pause)).await;
        }
        while watch == Watch::Story && presence::is_hidden() {
            presence::change().await;
        }
    }
}

/// A player's page hangs up when it is hidden, by which the server knows to notify them. Nor does it
/// wait for its slow heartbeat to learn that the signal has gone.
async fn unless_cut_short<T>(watch: &Watch, future: impl Future<Output = T>) -> Option<T> {
    let cut = async {
        if *watch == Watch::Story { presence::change().await } else { std::future::pending().await }
    };
    unless(future, cut).await
}

/// Returns when the connection breaks.
async fn listen<T: DeserializeOwned>(watch: &Watch, on_update: &mut dyn FnMut(T)) -> Option<()> {
    let origin = web_sys::window()?.location().origin().ok()?;
    let url = ["ws", origin.strip_prefix("http")?, LIVE].concat();
    let silence =
        |heartbeat: Span| TimeoutFuture::new(MISSED_HEARTBEATS * heartbeat.millis() as u32);
    let greeting = serde_json::to_string(watch).ok()?;
    let socket = unless(Socket::open(&url, &greeting), silence(HEARTBEAT)).await??;
    Cue::Connected.give();
    loop {
        let json = unless(socket.next(), silence(watch.heartbeat())).await??;
        on_update(serde_json::from_str(&json).ok()?);
    }
}

/// None if `first` comes first.
async fn unless<T>(future: impl Future<Output = T>, first: impl Future) -> Option<T> {
    match select(pin!(future), pin!(first)).await {
        Either::Left((value, _)) => Some(value),
        Either::Right(_) => None,
    }
}

/// Gives a display the piece's colours and type, in place of any that it had.
pub fn wear(style: &Style) -> Option<()> {
    let root = web_sys::window()?
        .document()?
        .document_element()?
        .unchecked_into::<web_sys::HtmlElement>()
        .style();
    root.set_css_text("");
    style
        .tokens(Medium::Display)
        .iter()
        .try_for_each(|(name, value)| root.set_property(name, value).ok())
}
