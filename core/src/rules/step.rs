//! One turn of the state machine, and the order in which due things are done.

use std::collections::VecDeque;

use super::state::Alarm;
use super::{
    Cause, Erasure, Game, GameEvent, Happening, Occurrence, Place, TimerKind, days, health, hub,
    local_events, players, tallies,
};
use crate::ids::PlayerId;
use crate::time::{GameTime, WallTime};

/// What one rule did, with all that followed from it.
#[derive(Debug, Default)]
pub(crate) struct Turn {
    pub events: Vec<GameEvent>,
    pub erasure: Option<Erasure>,
    /// The player for whom the town has just closed.
    pub closed_for: Option<PlayerId>,
    pub(super) cause: Cause,
    /// What helpers' missions have yet to be judged on.
    pub(super) occurrences: VecDeque<(PlayerId, Occurrence)>,
}

/// In the order in which they are done, when they fall due together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum RuleDue {
    Round,
    Calendar,
    Scopes(GameTime),
    Alarm { order: u64, alarm: Alarm },
}

/// Missions can set each other off in a circle, so each chain has an end.
const LONGEST_CHAIN: usize = 10_000;

impl Game {
    /// Applies a rule and all that follows from it.
    pub(crate) fn act<T>(&mut self, cause: Cause, rule: impl FnOnce(&mut Self) -> T) -> T {
        self.turn.cause = cause;
        let result = rule(self);
        for _ in 0..LONGEST_CHAIN {
            let Some((helper, occurrence)) = self.turn.occurrences.pop_front() else { break };
            self.judge(helper, &occurrence);
        }
        self.turn.occurrences.clear();
        result
    }

    pub(crate) fn take_turn(&mut self) -> Turn {
        std::mem::take(&mut self.turn)
    }

    /// Moves the time on. It never goes back.
    pub(crate) fn wait_until(&mut self, at: WallTime) {
        self.world.now = self.world.now.max(at);
    }

    /// When a rule is next due of its own accord.
    pub(crate) fn next_rule_due(&self) -> Option<WallTime> {
        next_due(self).map(|(at, _)| at.max(self.world.now))
    }

    /// Does the one thing that is next due, which the time must have come to.
    pub(crate) fn do_next(&mut self) {
        match next_due(self).map(|(_, due)| due) {
            Some(RuleDue::Round) => days::continue_round(self),
            Some(RuleDue::Calendar) => self.act(Cause::Schedule, days::follow_calendar),
            Some(RuleDue::Scopes(start)) => {
                self.act(Cause::Story, |game| local_events::start_scopes(game, start));
            }
            Some(RuleDue::Alarm { alarm, .. }) => ring(self, alarm),
            None => {}
        }
    }

    /// Passes over it instead.
    pub(crate) fn pass_next(&mut self) {
        match next_due(self).map(|(_, due)| due) {
            Some(RuleDue::Round) => drop(days::next_in_round(self)),
            Some(RuleDue::Calendar) => days::pass_calendar(self),
            Some(RuleDue::Scopes(start)) => local_events::pass_scopes(self, start),
            Some(RuleDue::Alarm { alarm, .. }) => self.cancel(alarm),
            None => {}
        }
    }

    /// Whether more of the story is due at this very moment.
    pub(crate) fn has_more_story_now(&self) -> bool {
        let alarm = self.index.timers.next(&self.world.clock).map(|(at, ..)| at);
        alarm.into_iter().chain(next_scopes(self).map(|(at, _)| at)).any(|at| at <= self.world.now)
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
            game: self.world.clock.game_time(self.world.now),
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

fn next_scopes(game: &Game) -> Option<(WallTime, RuleDue)> {
    let start = game.release.event_scopes.next_start(game.world.scopes_from)?;
    Some((game.world.clock.wall_at_game(start)?, RuleDue::Scopes(start)))
}

fn next_due(game: &Game) -> Option<(WallTime, RuleDue)> {
    if game.world.round.is_some() {
        return Some((game.world.now, RuleDue::Round));
    }
    let clock = &game.world.clock;
    let calendar = days::calendar_deadline(game).map(|at| (at, RuleDue::Calendar));
    let alarm = game.index.timers.next(clock);
    let alarm = alarm.map(|(at, order, alarm)| (at, RuleDue::Alarm { order, alarm }));
    [calendar, next_scopes(game), alarm].into_iter().flatten().min()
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
        TimerKind::Dilemma => game.default_dilemma(player),
        TimerKind::Mission => game.judge(player, &Occurrence::TimeRanOut),
        TimerKind::Healing => health::heal(game, player),
        TimerKind::Rescue => health::rescue(game, player),
        TimerKind::Rest => game.review_rest(player),
    });
}
