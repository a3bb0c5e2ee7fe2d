//! Remembering where hosts are. The client would look each up for every request, in a new thread.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use ureq::Agent;
use ureq::config::Config;
use ureq::http::Uri;
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{DefaultConnector, NextTimeout};

/// Short, so that a host which moves is soon followed.
const KEPT_FOR: Duration = Duration::from_secs(5);

pub fn agent(config: Config) -> Agent {
    Agent::with_parts(config, DefaultConnector::default(), Lookups::default())
}

#[derive(Debug, Default)]
struct Lookups(Mutex<HashMap<String, (Instant, ResolvedSocketAddrs)>>);

impl Resolver for Lookups {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let host = format!("{:?} {:?}", uri.scheme_str(), uri.authority());
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.retain(|_, (at, _)| at.elapsed() < KEPT_FOR);
        if let Some((_, addresses)) = known.get(&host) {
            return Ok(addresses.clone());
        }
        drop(known);
        let addresses = DefaultResolver::default().resolve(uri, config, timeout)?;
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.insert(host, (Instant::now(), addresses.clone()));
        Ok(addresses)
    }
}
