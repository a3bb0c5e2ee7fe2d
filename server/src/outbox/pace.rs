//! Keeping to a gateway's rate, and backing off when it fails.

use std::time::Duration;

use tokio::time::Instant;

/// A quiet spell earns no more than this much of a burst.
const BURST: Duration = Duration::from_millis(250);
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// Fewer failures in a row than this may be one number's fault.
const FAILURES_TO_BE_DOWN: u32 = 5;

pub fn back_off(tries: u32) -> Duration {
    FIRST_PAUSE.saturating_mul(2_u32.saturating_pow(tries)).min(LONGEST_PAUSE)
}

pub struct Pace {
    a_segment: Duration,
    /// When the next text may leave.
    next: Instant,
    failures: u32,
}

impl Pace {
    pub fn new(segments_a_second: f64, now: Instant) -> Self {
        Self { a_segment: Duration::from_secs_f64(1.0 / segments_a_second), next: now, failures: 0 }
    }

    pub fn next(&self) -> Instant {
        self.next
    }

    pub fn spend(&mut self, segments: u32, now: Instant) {
        self.next =
            self.next.max(now.checked_sub(BURST).unwrap_or(now)) + self.a_segment * segments;
    }

    /// For a text that turned out not to need sending.
    pub fn refund(&mut self, segments: u32) {
        self.next = self.next.checked_sub(self.a_segment * segments).unwrap_or(self.next);
    }

    pub fn succeed(&mut self) {
        self.failures = 0;
    }

    pub fn fail(&mut self, now: Instant) {
        self.failures += 1;
        if let Some(over) = self.failures.checked_sub(FAILURES_TO_BE_DOWN) {
            self.next = self.next.max(now + back_off(over));
        }
    }

    pub fn is_down(&self) -> bool {
        self.failures >= FAILURES_TO_BE_DOWN
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_is_in_segments() {
        let start = Instant::now();
        let mut pace = Pace::new(2.0, start);
        for segments in [1, 3, 2] {
            pace.spend(segments, pace.next());
        }
        assert_eq!(pace.next() - start, Duration::from_secs(3));
    }
}
