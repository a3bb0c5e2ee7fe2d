//! The game clock and the open clock, both of which run only while the game is open.

use serde::{Deserialize, Serialize};

use super::{Calendar, GameTime, OpenTime, Span, WallTime};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Closed { since: WallTime, reopens: Option<WallTime> },
    Open { closes: WallTime },
    Ended { since: WallTime },
}

/// Both clocks as they stood at one wall time, and how fast the story has run since.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Clock {
    phase: Phase,
    wall: WallTime,
    open: OpenTime,
    game: GameTime,
    /// The end of the town's day.
    story_ends: GameTime,
    /// The open time that is left for the rest of the story.
    open_left: Span,
}

impl Clock {
    pub fn new(now: WallTime, reopens: Option<WallTime>, story_ends: GameTime) -> Self {
        Self {
            phase: Phase::Closed { since: now, reopens },
            wall: now,
            open: OpenTime(0),
            game: GameTime(0),
            story_ends,
            open_left: Span::ZERO,
        }
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    pub fn is_open(&self) -> bool {
        matches!(self.phase, Phase::Open { .. })
    }

    pub fn open_time(&self, now: WallTime) -> OpenTime {
        self.open + self.run_since_anchor(now)
    }

    pub fn game_time(&self, now: WallTime) -> GameTime {
        let run = i128::from(self.run_since_anchor(now).millis());
        let told = (run * self.story_left()).checked_div(self.open_left.millis().into());
        self.game + Span::from_millis(told.unwrap_or(0) as i64)
    }

    /// When the open clock shows `time`, if the game stays open.
    pub fn wall_at_open(&self, time: OpenTime) -> Option<WallTime> {
        self.is_open().then(|| self.wall + (time - self.open))
    }

    /// When the game clock first shows `time` or later, if the game stays open.
    pub fn wall_at_game(&self, time: GameTime) -> Option<WallTime> {
        if !self.is_open() || time > self.story_ends {
            return None;
        }
        let ahead =
            i128::from((time - self.game).millis().max(0)) * i128::from(self.open_left.millis());
        let wait = ahead.unsigned_abs().div_ceil(self.story_left().unsigned_abs().max(1));
        Some(self.wall + Span::from_millis(wait as i64))
    }

    /// Runs until `closes`, at the rate that ends the story at the calendar's last closing.
    pub fn start(&mut self, now: WallTime, closes: WallTime, calendar: &Calendar) {
        self.enter(now, Phase::Open { closes });
        let later = calendar.opening_from(closes);
        // Closing early on the last day must not spend the rest of the story: it may open again.
        let today = if later.is_empty() { closes.max(calendar.last_closing()) } else { closes };
        self.open_left = later.iter().fold(today - now, |sum, day| sum + (day.closes - day.opens));
    }

    /// It must then be started again, as its rate is for the story that was left.
    pub fn skip_to(&mut self, now: WallTime, time: GameTime) {
        self.stop(now, None);
        self.game = time.clamp(self.game, self.story_ends.max(self.game));
    }

    pub fn stop(&mut self, now: WallTime, reopens: Option<WallTime>) {
        self.enter(now, Phase::Closed { since: now, reopens });
    }

    pub fn end(&mut self, now: WallTime) {
        self.enter(now, Phase::Ended { since: now });
    }

    fn enter(&mut self, now: WallTime, phase: Phase) {
        self.open = self.open_time(now);
        self.game = self.game_time(now);
        self.wall = now;
        self.phase = phase;
    }

    fn run_since_anchor(&self, now: WallTime) -> Span {
        match self.phase {
            Phase::Open { closes } => now.min(closes) - self.wall,
            Phase::Closed { .. } | Phase::Ended { .. } => Span::ZERO,
        }
    }

    fn story_left(&self) -> i128 {
        (self.story_ends - self.game).millis().into()
    }
}
