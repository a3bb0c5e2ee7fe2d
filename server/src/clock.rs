//! A wall clock that a run can trust. The machine's may be set wrongly, and the game cannot take
//! back time that has passed.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use figurines_core::time::{Span, WallTime};

/// A server may be off overnight, and that is played as an outage.
const LONGEST_ABSENCE: Span = Span::DAY;
/// While it runs, only a laptop's sleep can explain a leap.
const LONGEST_LEAP: Span = Span::hours(1);
/// Less is a clock being put right.
const SHORTEST_JUMP: Span = Span::minutes(1);

pub type Clock = Arc<dyn Timekeeper>;

pub trait Timekeeper: Send + Sync {
    fn now(&self) -> WallTime;

    /// The machine's time, while that has jumped too far ahead to be believed.
    fn doubt(&self) -> Option<WallTime> {
        None
    }

    /// Goes over to the machine's time, whatever that is.
    fn trust(&self) {}

    /// When the story ends, unless it has. No jump past that is believed.
    fn set_ending(&self, _ending: Option<WallTime>) {}
}

/// Tests bring their own.
impl<F: Fn() -> WallTime + Send + Sync> Timekeeper for F {
    fn now(&self) -> WallTime {
        self()
    }
}

pub fn machine_time() -> WallTime {
    jiff::Timestamp::now().into()
}

/// It goes on from `floor`, which is the last time that the run knew, and never reads earlier.
pub fn steady(floor: Option<WallTime>) -> Clock {
    let steady = Steady::starting(floor.unwrap_or_else(machine_time));
    Arc::new(Machine { started: Instant::now(), steady: Mutex::new(steady) })
}

struct Machine {
    started: Instant,
    steady: Mutex<Steady>,
}

impl Machine {
    fn lock(&self) -> MutexGuard<'_, Steady> {
        self.steady.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read(&self) -> MutexGuard<'_, Steady> {
        let mut steady = self.lock();
        steady.read(machine_time(), Span::from_millis(self.started.elapsed().as_millis() as i64));
        steady
    }
}

impl Timekeeper for Machine {
    fn now(&self) -> WallTime {
        self.read().reading
    }

    fn doubt(&self) -> Option<WallTime> {
        self.read().doubt
    }

    fn trust(&self) {
        let mut steady = self.read();
        steady.reading = steady.doubt.unwrap_or(steady.reading);
    }

    fn set_ending(&self, ending: Option<WallTime>) {
        self.lock().ending = ending;
    }
}

struct Steady {
    reading: WallTime,
    /// When it was taken, on the monotonic clock.
    at: Span,
    /// Whether it has agreed with the machine since the server started.
    has_followed: bool,
    ending: Option<WallTime>,
    doubt: Option<WallTime>,
}

impl Steady {
    fn starting(reading: WallTime) -> Self {
        Self { reading, at: Span::ZERO, has_followed: false, ending: None, doubt: None }
    }

    fn read(&mut self, machine: WallTime, at: Span) {
        let before = std::mem::replace(&mut self.at, at).millis();
        let passed = at.millis() - before;
        let own = self.reading + Span::from_millis(passed);
        self.doubt = self.is_jump(own, machine).then_some(machine);
        self.reading = if machine < self.reading {
            // It loses a tenth until the machine has caught up.
            self.reading + Span::from_millis(passed - (at.millis() / 10 - before / 10))
        } else if self.doubt.is_some() {
            own
        } else {
            self.has_followed = true;
            machine
        };
    }

    fn is_jump(&self, own: WallTime, machine: WallTime) -> bool {
        let leap = machine - own;
        let would_end = self.ending.is_some_and(|ending| own < ending && ending <= machine);
        match (self.has_followed, self.ending) {
            _ if would_end => leap > SHORTEST_JUMP,
            (true, _) => leap > LONGEST_LEAP,
            (false, Some(_)) => leap > LONGEST_ABSENCE,
            // A run that is over may lie for years, and its numbers are due to be purged.
            (false, None) => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What it reads at each of these machine times, which are 100 seconds apart in truth.
    fn readings<const N: usize>(ending: Option<i64>, machine: [i64; N]) -> [i64; N] {
        let ending = ending.map(|seconds| WallTime(seconds * 1_000));
        let mut steady = Steady { ending, ..Steady::starting(WallTime(0)) };
        let mut at = 0;
        machine.map(|seconds| {
            at += 100;
            steady.read(WallTime(seconds * 1_000), Span::seconds(at));
            steady.reading.0 / 1_000
        })
    }

    #[test]
    fn it_follows_the_machine_but_never_backwards_or_by_a_wild_leap() {
        let month = Some(2_000_000);
        assert_eq!(readings(month, [100, 200, 3_900]), [100, 200, 3_900]);
        assert_eq!(readings(month, [100, -3_400, -3_300, 400]), [100, 190, 280, 400]);
        assert_eq!(readings(month, [100, 9_000, 9_100, 400]), [100, 200, 300, 400]);
    }

    #[test]
    fn a_start_believes_a_night_but_not_a_week_nor_the_ending() {
        assert_eq!(readings(Some(2_000_000), [50_000]), [50_000]);
        assert_eq!(readings(Some(2_000_000), [600_000, 600_100, 50_000]), [100, 200, 50_000]);
        assert_eq!(readings(Some(1_000), [1_200]), [100]);
        assert_eq!(readings(None, [9_000_000]), [9_000_000]);
    }
}
