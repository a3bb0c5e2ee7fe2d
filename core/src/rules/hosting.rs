//! A run that a host starts, pauses and skips through. Its calendar follows them, so that the story
//! keeps its pace and a pause costs none of it.

use super::{Game, Happening, Rejection, days};
use crate::time::{Calendar, GameTime, Session, Span, WallTime};
use crate::town::Facts;

impl Game {
    pub fn is_hosted(&self) -> bool {
        self.calendar.hosted().is_some()
    }

    /// Whether nobody has started it yet.
    pub fn awaits_host(&self) -> bool {
        self.is_hosted() && self.world.day.id.0 == 0 && !self.has_ended()
    }

    /// How long it is open for between two times of the story, at its usual pace.
    pub fn real_time(&self, from: GameTime, to: GameTime) -> Span {
        let story = i128::from((to - from).millis().max(0));
        let millis = story * i128::from(self.calendar.open_time().millis())
            / i128::from(self.release.day().ends().0);
        Span::from_millis(millis as i64)
    }

    /// When a vote next opens or closes, or a turning point has its hour.
    pub fn next_cue(&self, after: GameTime) -> Option<GameTime> {
        let town = &self.release.town;
        let day = self.for_town().day();
        let votes = town.votes.iter().filter(|it| self.may_be_put(it));
        let votes = votes.flat_map(|it| <[_; 2]>::from(day.range(it.from, it.to).into_inner()));
        let is_told = |it: &&crate::town::TurningPoint| {
            it.outcome.text.is_some() || it.outcome.caption.is_some()
        };
        let points =
            town.turning_points.iter().filter(is_told).filter_map(|it| Some(day.time(it.at?)));
        votes.chain(points).filter(|&it| after < it && it < day.ends()).min()
    }
}

/// Gives the rest of the story its time from now, and says when that is up.
fn make_time(game: &mut Game) -> WallTime {
    let now = game.now();
    let opens =
        game.calendar.sessions().first().filter(|_| !game.awaits_host()).map_or(now, |it| it.opens);
    let closes = now + game.real_time(game.game_time(), game.release.day().ends());
    let calendar = Calendar::new(game.calendar.zone().clone(), vec![Session { opens, closes }]);
    game.calendar = calendar.hosted_for(game.calendar.hosted());
    game.is_calendar_unstored = true;
    closes
}

pub(super) fn go_on(game: &mut Game) {
    if !game.is_open() {
        let closes = make_time(game);
        days::open(game, !game.awaits_host(), closes);
    }
}

pub(super) fn skip(game: &mut Game) -> Result<(), Rejection> {
    game.ensure_not_ended()?;
    if !game.is_hosted() || !game.is_open() {
        return Err(Rejection::CannotSkip);
    }
    let cue = game.next_cue(game.game_time()).ok_or(Rejection::NothingToSkipTo)?;
    game.world.clock.skip_to(game.now(), cue);
    game.world.story.skipped_to = Some(cue);
    let closes = make_time(game);
    game.world.clock.start(game.world.now, closes, &game.calendar);
    game.announce(Happening::Rescheduled);
    Ok(())
}
