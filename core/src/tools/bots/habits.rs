//! What kind of player a bot is, and when it plays.

use serde::Serialize;

use crate::dice::Dice;
use crate::protocol::word_for;
use crate::rules::{Game, PlayTimes};
use crate::time::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Temperament {
    Explorer,
    Talker,
    Helper,
    Troublemaker,
    Lurker,
}

/// How much a temperament is drawn to each thing that it might do.
pub struct Leanings {
    pub travel: u32,
    pub talk: u32,
    pub take: u32,
    pub use_it: u32,
    pub look: u32,
    /// The chance, in percent, that it takes a mission seriously, or tends a stranger.
    pub dutiful: u32,
    /// The chance that it answers someone who speaks.
    pub chatty: u32,
    /// The pause between its episodes, in percent of the usual.
    pub absence: u32,
}

impl Temperament {
    pub fn name(self) -> String {
        word_for(self)
    }

    pub(super) fn draw(dice: &mut Dice) -> Self {
        let shares = [
            (Self::Explorer, 30),
            (Self::Talker, 22),
            (Self::Helper, 23),
            (Self::Troublemaker, 10),
            (Self::Lurker, 15),
        ];
        dice.weighted(&shares).unwrap_or(Self::Explorer)
    }

    pub(super) fn leanings(self) -> Leanings {
        let [travel, talk, take, use_it, look, dutiful, chatty, absence] = match self {
            Self::Explorer => [14, 2, 4, 3, 1, 55, 8, 90],
            Self::Talker => [7, 10, 2, 2, 1, 45, 40, 100],
            Self::Helper => [10, 3, 4, 2, 2, 95, 15, 90],
            Self::Troublemaker => [8, 3, 7, 10, 1, 15, 15, 90],
            Self::Lurker => [5, 1, 1, 1, 6, 15, 2, 210],
        };
        Leanings { travel, talk, take, use_it, look, dutiful, chatty, absence }
    }
}

/// The bots' sense of time, which follows the schedule so that they suit a month or an evening.
#[derive(Debug, Clone, Copy)]
pub struct Tempo {
    /// The open time in which a player sends about five texts: a day, in a run of 24.
    pub day: Span,
    /// How long a quiet journey takes. Thought between texts is measured in these.
    pub beat: Span,
}

impl Tempo {
    pub fn of(game: &Game) -> Self {
        let beat = game.tuning().delays.quiet.max(Span::seconds(1));
        let usual = game.calendar().open_time().share(1, 24);
        Self { day: usual.max(beat.share(30, 1)).min(game.calendar().open_day()), beat }
    }
}

/// A part of a long day's opening hours, for the one bot in five that keeps play times.
pub fn draw_play_times(dice: &mut Dice, game: &Game) -> Option<PlayTimes> {
    let session = *game.calendar().sessions().first()?;
    let hours = ((session.closes - session.opens).millis() / Span::hours(1).millis()) as u32;
    if hours < 6 || game.calendar().sessions().len() < 2 || !dice.chance(20) {
        return None;
    }
    let length = 3 + dice.below(3);
    let opens = game.calendar().zone().time(session.opens);
    let from = opens.after(Span::hours(dice.below(hours - length + 1).into()));
    Some(PlayTimes { from, to: from.after(Span::hours(length.into())), also: Vec::new() })
}
