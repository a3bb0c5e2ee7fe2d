//! The routes by which texts reach real phones. Each adapter only translates: the outbox decides
//! what is sent and when, and `incoming` what a text means.

mod android;
mod client;
mod kannel;
mod reference;
mod twilio;

use std::sync::Arc;

use anyhow::Result;
use axum::http::{HeaderMap, Uri};
use figurines_core::time::{Span, WallTime};
use figurines_core::town::parser::Preference;
pub use reference::{OutgoingId, Reference};

use crate::settings::{GatewayKind, Settings};

pub trait Gateway: Send + Sync {
    /// It blocks until the gateway answers, or for the `timeout` setting.
    fn send(&self, request: &SendRequest) -> SendResult;

    /// What became of a text that it was given at `attempted_at`, or may have been.
    fn enquire(&self, _request: &SendRequest, _attempted_at: WallTime) -> Finding {
        Finding::CannotSay
    }

    /// Takes a text back out of the gateway's own queue, and says whether it could.
    fn recall(&self, _reference: Reference) -> bool {
        false
    }

    /// How many texts may be on their way to it, or in its own queue.
    fn most_at_once(&self) -> usize {
        usize::MAX
    }

    fn hear(&self, webhook: &Webhook<'_>) -> Result<Heard, Unheard>;

    /// For a gateway that soon gives up on a webhook, its list of what has come in.
    fn list(&self) -> Option<&dyn IncomingList> {
        None
    }

    /// Tries the credentials, and sends nothing. It fails for an account that cannot stage a run.
    fn check(&self) -> Result<()>;

    /// Whether texts would reach this server. None if it cannot be asked.
    fn check_webhooks(&self) -> Option<Result<()>> {
        None
    }

    /// What to tell the gateway about this server.
    fn instructions(&self) -> String;
}

pub trait IncomingList {
    /// Oldest first.
    fn since(&self, time: WallTime) -> Result<Vec<Incoming>>;
}

#[derive(Debug, Clone)]
pub struct SendRequest {
    pub reference: Reference,
    pub to: crate::address::Address,
    pub words: String,
    /// After this it is better never delivered.
    pub valid_for: Span,
}

#[derive(Debug)]
pub enum Finding {
    Has(SendResult),
    NeverHad,
    CannotSay,
}

/// A text from a phone.
#[derive(Debug, PartialEq)]
pub struct Incoming {
    /// The same for every repeat of it.
    pub id: String,
    pub from: String,
    pub words: String,
    /// When it was sent, if the gateway says.
    pub sent: Option<WallTime>,
    /// What the gateway took it for, and has acted on.
    pub preference: Option<Preference>,
}

impl Incoming {
    /// One of which the gateway says no more than this.
    fn new(id: String, from: String, words: String) -> Self {
        Self { id, from, words, sent: None, preference: None }
    }
}

/// What a gateway says of one text, in its answer or in a report.
#[derive(Debug, Clone, PartialEq)]
pub enum SendResult {
    Accepted,
    Delivered,
    /// It is in the gateway's own queue, and has yet to leave.
    Queued,
    /// The same, and nothing leaves that queue just now.
    Stuck(String),
    /// It may or may not have gone.
    Unknown(String),
    /// It has not gone, and may if it is tried again.
    Later(String),
    /// It left and did not arrive, and is worth one more try.
    Missed(String),
    /// It will never go.
    Refused(String),
    /// The sender may not text this number, and perhaps none.
    Barred(String),
    /// The carrier has had STOP from this number.
    OptedOut,
    /// Nothing will go until staff mend the account or the settings.
    Misconfigured(String),
}

impl SendResult {
    /// What is wrong, if anything is.
    pub fn fault(self) -> Option<String> {
        match self {
            Self::Accepted | Self::Delivered | Self::Queued => None,
            Self::OptedOut => Some("that phone has texted STOP; text START from it first".into()),
            Self::Stuck(why)
            | Self::Unknown(why)
            | Self::Later(why)
            | Self::Missed(why)
            | Self::Refused(why)
            | Self::Barred(why)
            | Self::Misconfigured(why) => Some(why),
        }
    }

    pub fn into_result(self) -> Result<()> {
        self.fault().map_or(Ok(()), |why| Err(anyhow::anyhow!(why)))
    }
}

/// A request that claims to be from the gateway.
pub struct Webhook<'a> {
    pub uri: &'a Uri,
    pub headers: &'a HeaderMap,
    pub body: &'a [u8],
    pub now: WallTime,
}

impl Webhook<'_> {
    fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

#[derive(Debug, PartialEq)]
pub enum Heard {
    Text(Incoming),
    Report(Reference, SendResult),
    Nothing,
}

impl Heard {
    /// Nothing, for a text that this server did not name.
    fn report(reference: &str, result: SendResult) -> Self {
        Reference::read(reference).map_or(Self::Nothing, |it| Self::Report(it, result))
    }
}

#[derive(Debug, PartialEq)]
pub enum Unheard {
    Unsigned,
    /// It lacks this field.
    Incomplete(&'static str),
    /// A text's id is empty, or has more bytes than this.
    LongId {
        most: usize,
    },
}

/// None if texts go no further than this server.
pub fn of(settings: &Settings) -> Option<Arc<dyn Gateway>> {
    let client = || client::GatewayClient::new(settings);
    match settings.gateway_kind() {
        GatewayKind::Twilio => Some(Arc::new(twilio::Twilio(client()))),
        GatewayKind::Kannel => Some(Arc::new(kannel::Kannel(client()))),
        GatewayKind::Android => Some(Arc::new(android::Android(client()))),
        GatewayKind::Simulator | GatewayKind::None => None,
    }
}
