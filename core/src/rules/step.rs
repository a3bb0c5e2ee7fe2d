//! One turn of the state machine, and the order in which due things are done.

use super::questions::Occasion;
use crate::town::Fact;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::state::Alarm;
use super::{
    Cause, Erasure, Game, GameEvent, Happening, Occurrence, Place, TimerKind, days, health, hub,
    local_events, players, questions, tallies, turning_points,
};
use crate::ids::PlayerId;
use crate::time::{GameTime, WallTime};

/// What one rule did, with all that followed from it.
#[derive(Debug, Clone, Default)]
pub(crate) struct Turn {
    pub events: Vec<GameEvent>,
    pub erasure: Option<Erasure>,
    /// The player for whom the town has just closed.
    pub closed_for: Option<PlayerId>,
    pub(super) cause: Cause,
    /// A turning point ends the story, once all that led to it is done.
    pub(super) is_the_end: bool,
    /// What helpers' missions have yet to be judged on.
    pub(super) occurrences: VecDeque<(PlayerId, Occurrence)>,
    /// What turning points have yet to be tested on.
    pub(super) changed: BTreeSet<Fact>,
    /// Who may now be due an event or a question.
    pub(super) unreviewed: BTreeMap<PlayerId, Occasion>,
}

/// In the order in which they are done, when they fall due together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum RuleDue {
    Round,
    Calendar,
    Scopes(GameTime),
    Alarm { order: u64, alarm: Alarm },
}

/// Missions can set each other off in a circle, so their chain is cut. All else comes only once.
const LONGEST_CHAIN: usize = 10_000;

impl Game {
    /// Applies a rule and all that follows from it.
    pub(crate) fn act<T>(&mut self, cause: Cause, rule: impl FnOnce(&mut Self) -> T) -> T {
        self.turn.cause = cause;
        let result = rule(self);
        let mut links = 0..LONGEST_CHAIN;
        loop {
            if let Some((helper, occurrence)) = self.turn.occurrences.pop_front() {
                links.next().inspect(|_| self.judge(helper, &occurrence));
            } else if let Some(changed) = self.turn.changed.pop_first() {
                turning_points::follow(self, &changed);
            } else if let Some((player, occasion)) = self.turn.unreviewed.pop_first() {
                questions::review(self, player, occasion);
            } else if std::mem::take(&mut self.turn.is_the_end) && !self.has_ended() {
                days::end(self);
            } else {
                return result;
            }
        }
    }

    pub(crate) fn take_turn(&mut self) -> Turn {
        std::mem::take(&mut self.turn)
    }

    /// Moves the time on. It never goes back.
    pub(crate) fn wait_until(&mut self, at: WallTime) {
        self.world.now = self.world.now.max(at);
    }

    /// The rule that is next due of its own accord, and when.
    pub(crate) fn next_rule_due(&self) -> Option<(WallTime, RuleDue)> {
        if self.world.round.is_some()
            || (self.is_open() && !self.world.story.announcements.is_empty())
        {
            return Some((self.world.now, RuleDue::Round));
        }
        let calendar = days::calendar_deadline(self).map(|at| (at, RuleDue::Calendar));
        let (at, due) = calendar.into_iter().chain(next_of_story(self)).min()?;
        Some((at.max(self.world.now), due))
    }

    /// Does the one thing that is next due, which the time must have come to.
    pub(crate) fn do_next(&mut self, due: RuleDue) {
        match due {
            RuleDue::Round => days::continue_round(self),
            RuleDue::Calendar => self.act(Cause::Schedule, days::follow_calendar),
            RuleDue::Scopes(start) => {
                self.act(Cause::Story, |game| local_events::start_scopes(game, start));
            }
            RuleDue::Alarm { alarm, .. } => ring(self, alarm),
        }
    }

    /// Passes over it instead.
    pub(crate) fn pass_next(&mut self, due: RuleDue) {
        match due {
            RuleDue::Round => drop(days::next_in_round(self)),
            RuleDue::Calendar => days::pass_calendar(self),
            RuleDue::Scopes(start) => local_events::pass_scopes(self, start),
            RuleDue::Alarm { alarm, .. } => self.cancel(alarm),
        }
    }

    /// Whether more of the story is due at this very moment.
    pub(crate) fn has_more_story_now(&self) -> bool {
        next_of_story(self).is_some_and(|(at, _)| at <= self.world.now)
    }

    /// Records what happened to a player, unseen by others.
    pub(super) fn emit(&mut self, player: PlayerId, what: Happening) {
        self.emit_before(player, Vec::new(), what);
    }

    /// Records what happened to a player in view of their silo.
    pub(super) fn emit_in_silo(&mut self, player: PlayerId, what: Happening) {
        self.emit_before(player, self.witnesses(player), what);
    }

    pub(super) fn emit_before(
        &mut self,
        player: PlayerId,
        witnesses: Vec<PlayerId>,
        what: Happening,
    ) {
        self.record(Some(player), self.place(player), witnesses, what);
    }

    /// Records what happened to the whole game.
    pub(crate) fn announce(&mut self, what: Happening) {
        self.record(None, Place::Offboard, Vec::new(), what);
    }

    pub(super) fn record(
        &mut self,
        player: Option<PlayerId>,
        place: Place,
        witnesses: Vec<PlayerId>,
        what: Happening,
    ) {
        let event = GameEvent {
            game: self.game_time(),
            id: self.world.last.event.advance(),
            wall: self.world.now,
            release: self.world.release,
            cause: self.turn.cause,
            player,
            place,
            witnesses,
            what,
        };
        tallies::count_event(self, &event);
        self.turn.events.push(event);
    }
}

/// The next scopes to start, or timer to ring.
fn next_of_story(game: &Game) -> Option<(WallTime, RuleDue)> {
    let clock = &game.world.clock;
    let start = game.release.next_moment(game.world.scopes_from);
    let scopes = start.and_then(|start| Some((clock.wall_at_game(start)?, RuleDue::Scopes(start))));
    let alarm = game.index.timers.next(clock);
    let alarm = alarm.map(|(at, order, alarm)| (at, RuleDue::Alarm { order, alarm }));
    scopes.into_iter().chain(alarm).min()
}

fn ring(game: &mut Game, alarm: Alarm) {
    game.cancel(alarm);
    let (player, kind) = match alarm {
        Alarm::Player(player, kind) => (player, kind),
        Alarm::Abandoned(id) => return game.act(Cause::Story, |game| game.destroy(id, None)),
    };
    game.act(Cause::Timer(player, kind), |game| match kind {
        TimerKind::Welcome => players::welcome(game, player),
        TimerKind::Hub => hub::end_of_the_road(game, player),
        TimerKind::Dilemma => {
            game.default_dilemma(player);
            game.review_later(player);
        }
        TimerKind::Mission => game.judge(player, &Occurrence::TimeRanOut),
        TimerKind::Healing => health::heal(game, player),
        TimerKind::Rescue => health::rescue(game, player),
        TimerKind::Rest => game.review_rest(player),
    });
}
