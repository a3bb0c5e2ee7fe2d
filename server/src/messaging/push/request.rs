//! One notification, encrypted for one browser (RFC 8291) and handed to its service (RFC 8030).

use std::time::{Duration, SystemTime};

use anyhow::Result;
use figurines_core::ids::TextId;
use figurines_core::time::Span;
use serde::Serialize;
use ureq::Agent;
use ureq::http::HeaderMap;

use super::ServerKey;
use super::subscriptions::Browser;
use crate::clock::machine_time;
use crate::messaging::lookups;

const TIMEOUT: Duration = Duration::from_secs(10);
/// In bytes: what every service must take, less room for the rest; then, after a 413, a line or two.
const LENGTHS: [usize; 2] = [3_000, 200];
/// The size that is declared for the one record.
const RECORD_SIZE: u32 = 4_096;

/// What the service worker shows.
#[derive(Clone, Serialize)]
pub struct Notification {
    pub title: String,
    pub body: String,
    /// Where the story opens. A repeat of it takes the place of the first.
    pub line: TextId,
    /// After this it is better never shown.
    #[serde(skip)]
    pub valid_for: Span,
}

/// From the worst for its text to the best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PushResult {
    /// The subscription is no more.
    Gone,
    /// With this status. It will never go.
    Refused(u16),
    /// It may go if it is tried again, and no sooner than this.
    Later(Duration),
    Taken,
}

#[derive(Clone)]
pub struct PushClient {
    agent: Agent,
    pub key: ServerKey,
}

impl PushClient {
    pub const MOST_AT_ONCE: usize = 64;

    pub fn new(key: ServerKey) -> Self {
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_global(Some(TIMEOUT))
            .max_idle_connections(Self::MOST_AT_ONCE)
            .max_idle_connections_per_host(Self::MOST_AT_ONCE);
        Self { agent: lookups::agent(config.build()), key }
    }

    /// It blocks until the service answers.
    pub fn send(&self, browser: &Browser, notification: &Notification) -> PushResult {
        for length in LENGTHS {
            return match self.post(browser, &notification.cut_to(length)) {
                Ok((200..300, _)) => PushResult::Taken,
                Ok((404 | 410, _)) => PushResult::Gone,
                Ok((413, _)) => continue,
                Ok((408 | 429 | 500.., wait)) => PushResult::Later(wait),
                Ok((status, _)) => PushResult::Refused(status),
                Err(_) => PushResult::Later(Duration::ZERO),
            };
        }
        PushResult::Refused(413)
    }

    /// Gives the status, and how long the service asks to be left alone.
    fn post(&self, browser: &Browser, notification: &Notification) -> Result<(u16, Duration)> {
        let Browser { endpoint, site, .. } = browser;
        let request = self
            .agent
            .post(endpoint.as_str())
            .header("authorization", self.key.authorisation(endpoint, site, machine_time()))
            .header("content-encoding", "aes128gcm")
            .header("content-type", "application/octet-stream")
            .header("ttl", notification.valid_for.millis() / 1_000)
            // Any less, and a dozing phone hears of a question after its time is up.
            .header("urgency", "high");
        // A service that is reached without TLS is on this machine.
        let request = match endpoint.scheme() {
            "http" => request.config().proxy(None).build(),
            _ => request,
        };
        let mut response = request.send(encrypted(serde_json::to_vec(notification)?, browser)?)?;
        // The connection is used again only if its answer has been read.
        _ = response.body_mut().with_config().limit(RECORD_SIZE.into()).read_to_vec();
        Ok((response.status().as_u16(), retry_after(response.headers()).unwrap_or_default()))
    }
}

impl Notification {
    fn cut_to(&self, bytes: usize) -> Self {
        // JSON may double a character.
        let escapes = self.body.matches(['"', '\\', '\n']).count();
        let kept = &self.body[..self.body.floor_char_boundary(bytes - escapes.min(bytes / 2))];
        let body =
            if kept.len() < self.body.len() { format!("{kept}…") } else { kept.to_owned() };
        Self { body, ..self.clone() }
    }
}

fn encrypted(plain: Vec<u8>, browser: &Browser) -> Result<Vec<u8>> {
    let mut sealed = web_push_native::encrypt(plain, &browser.key, &browser.auth)?;
    // The library declares the record's exact length, where section 4 of the RFC asks for more.
    sealed[16..20].copy_from_slice(&RECORD_SIZE.to_be_bytes());
    Ok(sealed)
}

/// It is in seconds, or is a date.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = headers.get("retry-after")?.to_str().ok()?.trim();
    let until = || httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).ok();
    value.parse().ok().map(Duration::from_secs).or_else(until)
}
