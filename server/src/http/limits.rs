//! How often strangers may try things. What is over a limit is refused before any work is done.

use std::hash::Hash;
use std::net::IpAddr;
use std::num::NonZeroU32;
use std::time::Duration;

use axum::http::StatusCode;
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota};

use super::{Answer, Failure};

pub struct Limits {
    /// Guesses at one name from one address, at one name from anywhere, and from one address.
    pub(super) guesses: Limit<(String, IpAddr)>,
    pub(super) guesses_at: Limit<String>,
    pub(super) guesses_from: Limit<IpAddr>,
    /// A whole venue may share one address.
    pub(super) sign_ups: Limit<IpAddr>,
    pub(super) codes: Limit<IpAddr>,
    pub(super) plays: Limit<figurines_core::ids::PlayerId>,
    pub(super) previews: Limit<IpAddr>,
}

pub(super) struct Limit<K: Hash + Eq + Clone>(DefaultKeyedRateLimiter<K>);

impl Default for Limits {
    fn default() -> Self {
        Self {
            guesses: Limit::new(5, Duration::from_secs(30)),
            guesses_at: Limit::new(30, Duration::from_secs(10)),
            guesses_from: Limit::new(30, Duration::from_secs(2)),
            sign_ups: Limit::new(100, Duration::from_secs(2)),
            codes: Limit::new(30, Duration::from_secs(5)),
            plays: Limit::new(30, Duration::from_secs(2)),
            previews: Limit::new(300, Duration::from_millis(50)),
        }
    }
}

impl Limits {
    pub fn forget_the_idle(&self) {
        self.guesses.0.retain_recent();
        self.guesses_at.0.retain_recent();
        self.plays.0.retain_recent();
        for limit in [&self.guesses_from, &self.sign_ups, &self.codes, &self.previews] {
            limit.0.retain_recent();
        }
    }
}

impl<K: Hash + Eq + Clone> Limit<K> {
    /// So many at once, and then one in each period.
    fn new(burst: u32, period: Duration) -> Self {
        let quota =
            Quota::with_period(period).zip(NonZeroU32::new(burst)).expect("limits are not zero");
        Self(DefaultKeyedRateLimiter::keyed(quota.0.allow_burst(quota.1)))
    }

    pub fn count(&self, key: &K) -> Answer<()> {
        self.0.check_key(key).map_err(|refusal| {
            let seconds = refusal.wait_time_from(self.0.clock().now()).as_secs() + 1;
            Failure::new(
                StatusCode::TOO_MANY_REQUESTS,
                format!("Too many tries. Please wait {seconds} s."),
            )
        })
    }
}
