//! How often strangers may try things. What is over a limit is refused before any work is done.

use std::collections::HashMap;
use std::hash::Hash;
use std::net::IpAddr;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use figurines_core::ids::PlayerId;
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota};
use tokio::sync::{Mutex, Semaphore};

use super::{Answer, Failure};

/// A whole venue may share one address, so only what is wrong counts much against one.
pub struct Limits {
    /// Each is held while a guess is checked, so that many at once cannot slip past it.
    pub(super) passwords: Mutex<PasswordGuesses>,
    pub(super) codes: Mutex<Guesses<IpAddr>>,
    pub(super) sign_ups: Limit<IpAddr>,
    /// Each player has a far lower limit of their own.
    pub(super) code_requests: Limit<IpAddr>,
    pub(super) plays: Limit<PlayerId>,
    pub(super) previews: Limit<IpAddr>,
    pub(super) live_pages: Arc<Semaphore>,
    /// These are taken one at a time, as each may need much memory.
    pub(super) large_bodies: Mutex<()>,
    pub(super) imports: Arc<Mutex<()>>,
}

pub(super) struct Limit<K: Hash + Eq + Clone>(DefaultKeyedRateLimiter<K>);

/// Wrong guesses: so many at once, and then one in each period. A right one costs nothing.
pub(super) struct Guesses<K> {
    burst: u32,
    period: Duration,
    /// When each guesser's wrong guesses will all have been forgotten.
    owed_until: HashMap<K, Instant>,
}

/// At one name from one address, at one name from anywhere, and from one address.
pub(super) struct PasswordGuesses {
    pair: Guesses<(String, IpAddr)>,
    at: Guesses<String>,
    from: Guesses<IpAddr>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            passwords: Mutex::new(PasswordGuesses {
                pair: Guesses::new(5, Duration::from_secs(30)),
                at: Guesses::new(30, Duration::from_secs(10)),
                from: Guesses::new(30, Duration::from_secs(2)),
            }),
            codes: Mutex::new(Guesses::new(30, Duration::from_secs(5))),
            sign_ups: Limit::new(1_000, Duration::from_millis(400)),
            code_requests: Limit::new(1_000, Duration::from_millis(400)),
            plays: Limit::new(30, Duration::from_secs(2)),
            previews: Limit::new(10_000, Duration::from_millis(5)),
            live_pages: Arc::new(Semaphore::new(crate::files::room().live_pages)),
            large_bodies: Mutex::default(),
            imports: Arc::default(),
        }
    }
}

impl Limits {
    pub async fn forget_the_idle(&self) {
        self.plays.0.retain_recent();
        for limit in [&self.sign_ups, &self.code_requests, &self.previews] {
            limit.0.retain_recent();
        }
        self.codes.lock().await.forget_the_idle();
        let mut passwords = self.passwords.lock().await;
        passwords.pair.forget_the_idle();
        passwords.at.forget_the_idle();
        passwords.from.forget_the_idle();
    }
}

impl PasswordGuesses {
    pub fn allow(&self, name: &str, from: IpAddr) -> Answer<()> {
        self.from.allow(&from)?;
        self.pair.allow(&(name.to_owned(), from))?;
        self.at.allow(&name.to_owned())
    }

    pub fn count_wrong(&mut self, name: &str, from: IpAddr) {
        self.from.count_wrong(from);
        self.pair.count_wrong((name.to_owned(), from));
        self.at.count_wrong(name.to_owned());
    }

    pub fn forgive(&mut self, name: &str, from: IpAddr) {
        self.from.forgive(&from, 1);
        self.pair.forgive(&(name.to_owned(), from), 1);
        self.at.forgive(&name.to_owned(), 1);
    }
}

impl<K: Hash + Eq> Guesses<K> {
    fn new(burst: u32, period: Duration) -> Self {
        Self { burst, period, owed_until: HashMap::new() }
    }

    pub fn allow(&self, key: &K) -> Answer<()> {
        let owed = self.owed_until.get(key).map(|it| it.saturating_duration_since(Instant::now()));
        match owed.and_then(|it| it.checked_sub(self.period * (self.burst - 1))) {
            Some(wait) => Err(too_many(wait)),
            None => Ok(()),
        }
    }

    pub fn count_wrong(&mut self, key: K) {
        let now = Instant::now();
        let until = self.owed_until.entry(key).or_insert(now);
        *until = now.max(*until) + self.period;
    }

    /// For guesses that turn out to have been slips of the thumb.
    pub fn forgive(&mut self, key: &K, guesses: u32) {
        if let Some(until) = self.owed_until.get_mut(key) {
            *until = until.checked_sub(self.period * guesses).unwrap_or(*until);
        }
    }

    fn forget_the_idle(&mut self) {
        let now = Instant::now();
        self.owed_until.retain(|_, until| *until > now);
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
        self.0
            .check_key(key)
            .map_err(|refusal| too_many(refusal.wait_time_from(self.0.clock().now())))
    }
}

fn too_many(wait: Duration) -> Failure {
    let words = format!("Too many tries. Please wait {} s.", wait.as_secs() + 1);
    Failure::new(StatusCode::TOO_MANY_REQUESTS, words)
}
