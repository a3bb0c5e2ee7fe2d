//! How long to wait before connecting again.

use figurines_core::protocol::Update;

const SHORTEST_MILLIS: u32 = 250;
const LONGEST_MILLIS: u32 = 4_000;

pub struct Backoff(u32);

impl Default for Backoff {
    fn default() -> Self {
        Self(SHORTEST_MILLIS)
    }
}

impl Backoff {
    /// A refusal is not likely to be lifted soon. Any other update shows that the way is good.
    pub fn after(update: &Update) -> Self {
        if matches!(update, Update::Refused) { Self(LONGEST_MILLIS) } else { Self::default() }
    }

    pub fn next_millis(&mut self) -> u32 {
        let wait = self.0;
        self.0 = (2 * wait).min(LONGEST_MILLIS);
        wait
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_double_up_to_a_limit() {
        let mut backoff = Backoff::default();
        assert_eq!([(); 6].map(|()| backoff.next_millis()), [250, 500, 1_000, 2_000, 4_000, 4_000]);
    }

    #[test]
    fn a_refused_page_waits_longest_and_a_served_one_least() {
        assert_eq!(Backoff::after(&Update::Refused).next_millis(), LONGEST_MILLIS);
        assert_eq!(Backoff::after(&Update::Heartbeat).next_millis(), SHORTEST_MILLIS);
    }
}
