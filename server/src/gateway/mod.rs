//! The routes by which texts reach real phones. Each adapter only translates: the outbox decides
//! what is sent and when, and `inbound` what a text means.

mod android;
mod kannel;
mod settings;
mod twilio;
mod wire;

use std::sync::Arc;

use anyhow::Result;
use axum::http::{HeaderMap, Uri};
use figurines_core::time::WallTime;
pub use settings::{GatewayKind, GatewaySettings, Secret};

use crate::settings::Settings;
use crate::store::Reference;

pub trait Gateway: Send + Sync {
    /// It blocks until the gateway answers, or for the `timeout` setting.
    fn send(&self, parcel: &Parcel) -> Outcome;

    fn hear(&self, hook: &Hook<'_>) -> Result<Heard, Unheard>;

    /// Tries the credentials, and sends nothing.
    fn check(&self) -> Result<()>;

    /// What to tell the gateway about this server.
    fn instructions(&self) -> String;
}

#[derive(Debug)]
pub struct Parcel {
    pub reference: Reference,
    pub to: crate::address::Address,
    pub words: String,
}

/// What a gateway says of one text, in its answer or in a report.
#[derive(Debug, Clone, PartialEq)]
pub enum Outcome {
    Accepted,
    Delivered,
    /// It may or may not have gone.
    Unknown(String),
    /// It has not gone, and may if it is tried again.
    Later(String),
    /// It left and did not arrive, and is worth one more try.
    Missed(String),
    /// It will never go.
    Refused(String),
    /// The carrier has had STOP from this number.
    OptedOut,
    /// Nothing will go until staff mend the account or the settings.
    Misconfigured(String),
}

/// A request that claims to be from the gateway.
pub struct Hook<'a> {
    pub uri: &'a Uri,
    pub headers: &'a HeaderMap,
    pub body: &'a [u8],
    pub now: WallTime,
}

impl Hook<'_> {
    fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

#[derive(Debug, PartialEq)]
pub enum Heard {
    Text { id: String, from: String, words: String },
    Report(Reference, Outcome),
    Nothing,
}

#[derive(Debug, PartialEq)]
pub enum Unheard {
    Unsigned,
    /// It lacks this field.
    Incomplete(&'static str),
}

/// None if texts go no further than this server.
pub fn of(settings: &Settings) -> Option<Arc<dyn Gateway>> {
    let wire = || wire::Wire::new(settings);
    match settings.gateway.kind {
        GatewayKind::Twilio => Some(Arc::new(twilio::Twilio(wire()))),
        GatewayKind::Kannel => Some(Arc::new(kannel::Kannel(wire()))),
        GatewayKind::Android => Some(Arc::new(android::Android(wire()))),
        GatewayKind::Simulator | GatewayKind::None => None,
    }
}
