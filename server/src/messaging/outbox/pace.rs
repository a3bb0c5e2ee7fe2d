//! Keeping to a gateway's rate, and backing off when it fails.

use std::time::Duration;

use tokio::time::Instant;

use super::outgoing::Queued;
use super::queue::{LaneId, lane_of};

/// A quiet spell earns no more than this much of a burst.
const BURST: Duration = Duration::from_millis(250);
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// Fewer failures in a row than this are a blip.
const FAILURES_TO_BE_DOWN: u32 = 5;

pub fn back_off(tries: u32) -> Duration {
    FIRST_PAUSE.saturating_mul(2_u32.saturating_pow(tries)).min(LONGEST_PAUSE)
}

pub struct Pace {
    a_segment: Duration,
    /// When the next text may leave.
    next: Instant,
    paused_until: Instant,
    /// In a row. All the requests that were in flight at one count as that one.
    failures: u32,
    failed_at: Instant,
    suspect: Suspect,
}

/// Whose fault the failures in a row may be.
#[derive(Clone, Copy, PartialEq)]
enum Suspect {
    Nobody,
    Lane(LaneId),
    Gateway,
}

impl Pace {
    pub fn new(segments_a_second: f64, now: Instant) -> Self {
        Self {
            a_segment: Duration::from_secs_f64(1.0 / segments_a_second),
            next: now,
            paused_until: now,
            failures: 0,
            failed_at: now,
            suspect: Suspect::Nobody,
        }
    }

    pub fn next(&self) -> Instant {
        self.next.max(self.paused_until)
    }

    pub fn spend(&mut self, segments: u32, now: Instant) {
        self.next =
            self.next.max(now.checked_sub(BURST).unwrap_or(now)) + self.a_segment * segments;
    }

    /// For a text that turned out not to need sending.
    pub fn refund(&mut self, segments: u32) {
        self.next = self.next.checked_sub(self.a_segment * segments).unwrap_or(self.next);
    }

    /// For a request that `left` then. Says whether that shows the gateway to be well.
    pub fn succeed(&mut self, left: Instant) -> bool {
        let is_news = left >= self.failed_at;
        if is_news {
            self.failures = 0;
            self.suspect = Suspect::Nobody;
            self.paused_until = left;
        }
        is_news
    }

    pub fn fail(&mut self, queued: Queued, left: Instant, now: Instant) {
        let lane = Suspect::Lane(lane_of(queued));
        self.suspect =
            if [Suspect::Nobody, lane].contains(&self.suspect) { lane } else { Suspect::Gateway };
        self.count_failure(left, now);
    }

    /// For a fault that is known to be the whole gateway's.
    pub fn fail_for_all(&mut self, left: Instant, now: Instant) {
        self.suspect = Suspect::Gateway;
        self.failures = self.failures.max(FAILURES_TO_BE_DOWN - 1);
        self.count_failure(left, now);
    }

    fn count_failure(&mut self, left: Instant, now: Instant) {
        if left >= self.failed_at {
            self.failures += 1;
            self.failed_at = now;
            if self.is_down() {
                self.paused_until = now + back_off(self.failures - FAILURES_TO_BE_DOWN);
            }
        }
    }

    pub fn is_failing(&self) -> bool {
        self.failures >= FAILURES_TO_BE_DOWN
    }

    /// One number's failures hold up no other.
    pub fn is_down(&self) -> bool {
        self.is_failing() && self.suspect == Suspect::Gateway
    }
}

#[cfg(test)]
mod tests {
    use figurines_core::narrator::TextKind;

    use super::*;
    use crate::messaging::channels::OutgoingId;

    #[test]
    fn the_rate_is_in_segments() {
        let start = Instant::now();
        let mut pace = Pace::new(2.0, start);
        for segments in [1, 3, 2] {
            pace.spend(segments, pace.next());
        }
        assert_eq!(pace.next() - start, Duration::from_secs(3));
    }

    #[test]
    fn requests_that_fail_together_count_once_and_one_number_pauses_no_other() {
        let queued = |id| Queued {
            id: OutgoingId::Note(id),
            player: None,
            kind: TextKind::Reply,
            segments: 1,
        };
        let start = Instant::now();
        let tick = Duration::from_millis(1);
        let mut pace = Pace::new(100.0, start);
        (1..=100).for_each(|id| pace.fail(queued(id), start, start + tick));
        assert!(!pace.is_down() && pace.next() == start);
        assert!(!pace.succeed(start) && pace.succeed(start + tick));

        (2..100).for_each(|nth| pace.fail(queued(1), start + tick * nth, start + tick * nth));
        assert!(pace.is_failing() && !pace.is_down() && pace.next() == start + tick);
    }
}
