//! How often strangers may try things. What is over a limit is refused before any work is done.
//! A whole venue may share one address, so only what is wrong counts much against one.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use governor::clock::Clock as _;
use governor::{DefaultKeyedRateLimiter, Quota};

use super::error::{Answer, Failure};

/// After this many tries, those who have been idle are forgotten.
const TIDY_EVERY: u32 = 4_096;

/// So many at once, and then one in each period.
pub struct Limit<K: Hash + Eq + Clone> {
    limiter: DefaultKeyedRateLimiter<K>,
    tries: AtomicU32,
}

impl<K: Hash + Eq + Clone> Limit<K> {
    pub fn new(burst: u32, period: Duration) -> Self {
        let quota = Quota::with_period(period).zip(NonZeroU32::new(burst));
        let quota = quota.map(|(it, burst)| it.allow_burst(burst)).expect("limits are not zero");
        Self { limiter: DefaultKeyedRateLimiter::keyed(quota), tries: AtomicU32::new(0) }
    }

    pub fn count(&self, key: &K) -> Answer<()> {
        if self.tries.fetch_add(1, Ordering::Relaxed).is_multiple_of(TIDY_EVERY) {
            self.limiter.retain_recent();
        }
        self.limiter
            .check_key(key)
            .map_err(|refusal| too_many(refusal.wait_time_from(self.limiter.clock().now())))
    }
}

/// The same for wrong guesses. A right one costs nothing.
pub struct Guesses<K> {
    burst: u32,
    period: Duration,
    /// When each guesser's wrong guesses will all have been forgotten.
    owed_until: BTreeMap<K, Instant>,
}

impl<K: Ord> Guesses<K> {
    pub const fn new(burst: u32, period: Duration) -> Self {
        Self { burst, period, owed_until: BTreeMap::new() }
    }

    pub fn allow(&self, key: &K) -> Answer<()> {
        let owed = self.owed_until.get(key).map(|it| it.saturating_duration_since(Instant::now()));
        owed.and_then(|it| it.checked_sub(self.period * (self.burst - 1)))
            .map_or(Ok(()), |wait| Err(too_many(wait)))
    }

    pub fn count_wrong(&mut self, key: K) {
        let now = Instant::now();
        self.owed_until.retain(|_, until| *until > now);
        *self.owed_until.entry(key).or_insert(now) += self.period;
    }

    /// For guesses that turn out to have been right, or slips of the thumb.
    pub fn forgive(&mut self, key: &K, guesses: u32) {
        if let Some(until) = self.owed_until.get_mut(key) {
            *until = until.checked_sub(self.period * guesses).unwrap_or(*until);
        }
    }
}

fn too_many(wait: Duration) -> Failure {
    let words = format!("Too many tries. Please wait {} s.", wait.as_secs() + 1);
    Failure::new(StatusCode::TOO_MANY_REQUESTS, words)
}
