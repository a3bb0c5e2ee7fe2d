//! A wall clock that a run can trust. The machine's may be set wrongly, and the game cannot take
//! back time that has passed.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use figurines_core::time::{Span, WallTime};

/// A laptop may sleep this long, and that is played as an outage. A longer leap is a mistake.
const LONGEST_LEAP: Span = Span::DAY;

/// Tests bring their own.
pub type Clock = Arc<dyn Fn() -> WallTime + Send + Sync>;

pub fn machine_time() -> WallTime {
    jiff::Timestamp::now().into()
}

/// It never reads earlier than `floor`, which is the last time that the run knew.
pub fn steady(floor: Option<WallTime>) -> Clock {
    let (started, first) = (Instant::now(), machine_time().max(floor.unwrap_or_default()));
    let steady = Mutex::new(Steady { reading: first, at: Span::ZERO });
    Arc::new(move || {
        let mut steady = steady.lock().unwrap_or_else(PoisonError::into_inner);
        steady.read(machine_time(), Span::from_millis(started.elapsed().as_millis() as i64))
    })
}

struct Steady {
    reading: WallTime,
    /// When it was taken, on the monotonic clock.
    at: Span,
}

impl Steady {
    fn read(&mut self, machine: WallTime, at: Span) -> WallTime {
        let before = std::mem::replace(&mut self.at, at).millis();
        let passed = at.millis() - before;
        self.reading = if machine < self.reading {
            // It loses a tenth until the machine has caught up.
            self.reading + Span::from_millis(passed - (at.millis() / 10 - before / 10))
        } else if (machine - self.reading).millis() > LONGEST_LEAP.millis() + passed {
            self.reading + Span::from_millis(passed)
        } else {
            machine
        };
        self.reading
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What it reads at each of these machine times, which are 100 seconds apart in truth.
    fn readings<const N: usize>(machine: [i64; N]) -> [i64; N] {
        let (mut steady, mut at) = (Steady { reading: WallTime(0), at: Span::ZERO }, 0);
        machine.map(|seconds| {
            at += 100;
            steady.read(WallTime(seconds * 1_000), Span::seconds(at)).0 / 1_000
        })
    }

    #[test]
    fn it_follows_the_machine_but_never_backwards_or_by_a_wild_leap() {
        assert_eq!(readings([100, 200, 3_900]), [100, 200, 3_900]);
        assert_eq!(readings([100, -3_400, -3_300, 400]), [100, 190, 280, 400]);
        assert_eq!(readings([100, 9_000_000, 9_000_100, 400]), [100, 200, 300, 400]);
    }
}
