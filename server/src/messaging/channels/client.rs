//! What the adapters have in common.

use std::io::ErrorKind;

use anyhow::anyhow;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::DeserializeOwned;
use ureq::{Agent, Error, RequestBuilder, Timeout};

use super::SendResult;
use crate::messaging::lookups;
use crate::settings::{Credentials, GatewaySettings, Settings};

const MOST_ANSWER_BYTES: u64 = 8 << 20;

pub struct GatewayClient {
    pub agent: Agent,
    pub settings: GatewaySettings,
    pub public_url: String,
}

pub struct Reply {
    pub status: u16,
    pub body: String,
}

impl GatewayClient {
    pub fn new(settings: &Settings) -> Self {
        let gateway = settings.gateway.clone();
        let timeout = std::time::Duration::from(gateway.timeout);
        let mut config = Agent::config_builder().http_status_as_error(false).max_redirects(0);
        config = config.timeout_global(Some(timeout)).timeout_connect(Some(timeout / 2));
        // Each send in flight has a connection, and a new one costs a handshake.
        let kept = crate::open_files::shares().sends;
        config = config.max_idle_connections(kept).max_idle_connections_per_host(kept);
        // A gateway that is reached without TLS is on this network.
        if gateway.base_url.as_ref().is_some_and(|url| url.starts_with("http:")) {
            config = config.proxy(None);
        }
        let public_url = settings.public_url().unwrap_or_default().to_owned();
        Self { agent: lookups::agent(config.build()), settings: gateway, public_url }
    }

    pub fn url(&self, usual: &str, path: &str) -> String {
        let base = self.settings.base_url.as_deref().unwrap_or(usual);
        format!("{}{path}", base.trim().trim_end_matches('/'))
    }

    pub fn from(&self) -> &str {
        self.settings.from.as_deref().unwrap_or_default()
    }

    pub fn get(&self, url: &str) -> Result<Reply, SendResult> {
        reply(self.signed(self.agent.get(url)).call())
    }

    /// For a request whose only good answer is JSON of this shape.
    pub fn fetch<T: DeserializeOwned>(&self, url: &str) -> anyhow::Result<T> {
        let reply = self.get(url).map_err(|it| anyhow!(it.fault().unwrap_or_default()))?;
        reply.outcome().into_result()?;
        serde_json::from_str(&reply.body).map_err(|_| anyhow!("its answer is not as it documents"))
    }

    pub fn signed<Body>(&self, request: RequestBuilder<Body>) -> RequestBuilder<Body> {
        let Credentials { user, password, .. } = self.settings.credentials();
        let credentials = BASE64_STANDARD.encode(format!("{user}:{password}"));
        request.header("authorization", format!("Basic {credentials}"))
    }
}

/// Errors are put in our own words, as a URL may hold a password and a number.
pub fn reply(result: Result<ureq::http::Response<ureq::Body>, Error>) -> Result<Reply, SendResult> {
    let unreachable = || SendResult::Later("it cannot be reached".into());
    let mut response = result.map_err(|error| match error {
        Error::HostNotFound => {
            SendResult::Later("it cannot be reached, as its name is not known".into())
        }
        Error::ConnectionFailed | Error::Timeout(Timeout::Connect | Timeout::Resolve) => {
            unreachable()
        }
        Error::Io(error) if error.kind() == ErrorKind::InvalidData => {
            SendResult::Later("its certificate or its answer is not valid".into())
        }
        Error::Io(error) if !is_after_connecting(error.kind()) => unreachable(),
        _ => SendResult::Unknown("it did not answer".into()),
    })?;
    let limited = response.body_mut().with_config().limit(MOST_ANSWER_BYTES);
    let body = limited.read_to_string().unwrap_or_default();
    Ok(Reply { status: response.status().as_u16(), body })
}

fn is_after_connecting(kind: ErrorKind) -> bool {
    matches!(
        kind,
        ErrorKind::BrokenPipe
            | ErrorKind::ConnectionAborted
            | ErrorKind::ConnectionReset
            | ErrorKind::Interrupted
            | ErrorKind::TimedOut
            | ErrorKind::UnexpectedEof
            | ErrorKind::WouldBlock
    )
}

impl Reply {
    /// What its status means at any gateway.
    pub fn outcome(&self) -> SendResult {
        let status = self.status;
        match status {
            200..300 => SendResult::Accepted,
            401 | 403 => SendResult::Misconfigured("it refuses the credentials".into()),
            300..400 | 404 | 405 => {
                SendResult::Misconfigured(format!("it answers {status} at this `base_url`"))
            }
            408 | 429 | 503 => SendResult::Later(format!("it is busy ({status})")),
            400..500 => SendResult::Refused(format!("the gateway refused it ({status})")),
            _ => SendResult::Unknown(format!("it answers {status}")),
        }
    }
}
