//! One step of the state machine, and the order in which due things are done.

use std::collections::VecDeque;
use std::sync::Arc;

use super::rules::Occurrence;
use super::state::Alarm;
use super::{
    Cause, Culprit, Erasure, Game, GameEvent, Happening, InUse, Input, Place, Rejection, TimerKind,
};
use crate::ids::PlayerId;
use crate::narrator::{self, OutgoingText};
use crate::time::{GameTime, WallTime};
use crate::town::Release;

/// What a step gave rise to. Nothing of it may be shown or sent before the changes are stored.
#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    pub events: Vec<GameEvent>,
    pub texts: Vec<OutgoingText>,
    pub rejection: Option<Rejection>,
    /// What the host must now take out of all that it has stored.
    pub erasure: Option<Erasure>,
}

#[derive(Debug, Default)]
pub(super) struct Turn {
    pub cause: Cause,
    /// What helpers' missions have yet to be judged on.
    pub occurrences: VecDeque<(PlayerId, Occurrence)>,
    /// Events that the narrator has yet to see.
    untold: Vec<GameEvent>,
    pub outcome: Outcome,
}

/// In the order in which they are done, when they fall due together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Due {
    Round,
    Calendar,
    Scopes(GameTime),
    Alarm { order: u64, alarm: Alarm },
}

/// Missions can set each other off in a circle, so each chain has an end.
const LONGEST_CHAIN: usize = 10_000;

impl Outcome {
    /// The player that an [`Input::Register`] made.
    pub fn registered(&self) -> Option<PlayerId> {
        self.events.iter().find(|event| event.what == Happening::Registered)?.player
    }
}

impl Game {
    /// Plays one input at `now`, or at the last step's time if that is later.
    ///
    /// All that is due by then is done first, each thing at its own time. A host that wants its
    /// steps short gives [`Input::Tick`] until [`next_deadline`](Self::next_deadline) is later.
    pub fn step(&mut self, now: WallTime, input: &Input) -> Outcome {
        let now = now.max(self.world.now);
        match *input {
            Input::Tick { limit } => self.catch_up(now, limit),
            Input::SetAside(culprit) => self.set_aside(now, culprit),
            Input::Resumed { since } => {
                self.catch_up(since.min(now), u32::MAX);
                self.act(Cause::Host, |game| game.resume(now));
            }
            Input::Restored => self.act(Cause::Host, |game| game.close_as_restored(now)),
            Input::ClockDoubted => self.act(Cause::Host, |game| game.hold(now)),
            Input::ClockTrusted => self.act(Cause::Host, |game| game.lift_hold(now)),
            _ => {
                self.catch_up(now, u32::MAX);
                self.turn.outcome.rejection = self.play(input).err();
            }
        }
        let outcome = self.take_outcome();
        self.keep_ledger(input, &outcome);
        outcome
    }

    /// Goes over to another version of the town, unless it lacks something that is in use.
    pub fn publish(&mut self, release: Arc<Release>) -> Result<Outcome, InUse> {
        self.act(Cause::Staff, |game| game.adopt(release))?;
        Ok(self.take_outcome())
    }

    pub(super) fn take_outcome(&mut self) -> Outcome {
        std::mem::take(&mut self.turn.outcome)
    }

    /// When the game next has something to do of its own accord.
    pub fn next_deadline(&self) -> Option<WallTime> {
        self.next_due().map(|(at, _)| at.max(self.world.now))
    }

    fn play(&mut self, input: &Input) -> Result<(), Rejection> {
        if let Some(player) =
            input.player().filter(|&id| self.player(id).is_none_or(|it| it.is_erased))
        {
            return Err(Rejection::NoSuchPlayer(player));
        }
        match input {
            Input::Text { player, text, received } => {
                self.act(Cause::Text(*player), |game| game.receive(*player, text, *received));
            }
            Input::Register(entry) => self.act(Cause::Host, |game| game.register(entry))?,
            Input::SetPlayTimes { player, times } => {
                self.act(Cause::Host, |game| game.set_play_times(*player, *times));
            }
            Input::DilemmaSent { player, dilemma } => self.start_dilemma_timer(*player, dilemma),
            Input::TextExpired { player, receipt, asked } => self.act(Cause::Host, |game| {
                narrator::take_back(game, *player, receipt);
                let record = &game.players[*player];
                if record.is_active() && asked.is_some() && record.dilemma == *asked {
                    game.ask_dilemma_again(*player);
                }
            }),
            Input::SetThrift(thrift) => self.act(Cause::Host, |game| {
                game.world.thrift = *thrift;
                game.announce(Happening::ThriftChanged(*thrift));
            }),
            Input::Staff(action) => self.act(Cause::Staff, |game| game.obey(action))?,
            Input::Tick { .. }
            | Input::SetAside(_)
            | Input::Resumed { .. }
            | Input::Restored
            | Input::ClockDoubted
            | Input::ClockTrusted => {}
        }
        Ok(())
    }

    /// Whether more of the story is due at this very moment, whose news could share a text.
    pub(crate) fn has_more_to_tell(&self) -> bool {
        let is_story = |alarm| !matches!(alarm, Alarm::Player(_, TimerKind::Telling));
        let alarms =
            self.index.timers.firsts(&self.world.clock).filter(|&(_, _, alarm)| is_story(alarm));
        alarms
            .map(|(at, ..)| at)
            .chain(self.next_scopes().map(|(at, _)| at))
            .any(|at| at <= self.world.now)
    }

    fn next_scopes(&self) -> Option<(WallTime, Due)> {
        let start = self.release.event_scopes.next_start(self.world.scopes_from)?;
        Some((self.world.clock.wall_at_game(start)?, Due::Scopes(start)))
    }

    fn next_due(&self) -> Option<(WallTime, Due)> {
        if self.world.round.is_some() {
            return Some((self.world.now, Due::Round));
        }
        let clock = &self.world.clock;
        let calendar = self.calendar_deadline().map(|at| (at, Due::Calendar));
        let alarm = self.index.timers.next(clock);
        let alarm = alarm.map(|(at, order, alarm)| (at, Due::Alarm { order, alarm }));
        [calendar, self.next_scopes(), alarm].into_iter().flatten().min()
    }

    fn catch_up(&mut self, until: WallTime, limit: u32) {
        for _ in 0..limit {
            let Some(due) = self.advance_to_due(until) else {
                self.world.now = self.world.now.max(until);
                return;
            };
            match due {
                Due::Round => self.continue_round(),
                Due::Calendar => self.act(Cause::Schedule, Self::follow_calendar),
                Due::Scopes(start) => self.act(Cause::Story, |game| game.start_scopes(start)),
                Due::Alarm { alarm, .. } => self.ring(alarm),
            }
        }
    }

    fn advance_to_due(&mut self, until: WallTime) -> Option<Due> {
        let (at, due) = self.next_due().filter(|(at, _)| *at <= until)?;
        self.world.now = self.world.now.max(at);
        Some(due)
    }

    fn ring(&mut self, alarm: Alarm) {
        self.cancel(alarm);
        let (player, kind) = match alarm {
            Alarm::Player(player, kind) => (player, kind),
            Alarm::Abandoned(id) => return self.act(Cause::Story, |game| game.destroy(id, None)),
        };
        self.act(Cause::Timer(player, kind), |game| match kind {
            TimerKind::Welcome => game.welcome(player),
            TimerKind::Hub => game.end_of_the_road(player),
            TimerKind::Dilemma => game.default_dilemma(player),
            TimerKind::Mission => game.judge(player, &Occurrence::TimeRanOut),
            TimerKind::Healing => game.heal(player),
            TimerKind::Rescue => game.rescue(player),
            TimerKind::Rest => game.review_rest(player),
            TimerKind::Telling => game.send_pending(player),
        });
    }

    fn set_aside(&mut self, until: WallTime, culprit: Culprit) {
        match (culprit == Culprit::Timer).then(|| self.advance_to_due(until)).flatten() {
            Some(Due::Round) => drop(self.next_in_round()),
            Some(Due::Scopes(start)) => self.pass_scopes(start),
            Some(Due::Alarm { alarm, .. }) => self.cancel(alarm),
            Some(Due::Calendar) => self.pass_calendar(),
            None => {}
        }
        self.act(Cause::Host, |game| game.announce(Happening::SetAside(culprit)));
    }

    /// Applies a rule and all that follows from it, then lets the narrator tell of it.
    pub(super) fn act<T>(&mut self, cause: Cause, rule: impl FnOnce(&mut Self) -> T) -> T {
        self.turn.cause = cause;
        let result = rule(self);
        for _ in 0..LONGEST_CHAIN {
            let Some((helper, occurrence)) = self.turn.occurrences.pop_front() else { break };
            self.judge(helper, &occurrence);
        }
        self.turn.occurrences.clear();
        let mut events = std::mem::take(&mut self.turn.untold);
        let texts = narrator::narrate(self, &events);
        self.turn.outcome.texts.extend(texts);
        self.turn.outcome.events.append(&mut events);
        result
    }

    pub(super) fn send_pending(&mut self, player: PlayerId) {
        let texts = narrator::flush(self, player);
        self.turn.outcome.texts.extend(texts);
    }

    /// Records what happened to a player, unseen by others.
    pub(super) fn emit(&mut self, player: PlayerId, what: Happening) {
        self.emit_before(player, Vec::new(), what);
    }

    /// Records what happened to a player in view of their silo.
    pub(super) fn emit_in_silo(&mut self, player: PlayerId, what: Happening) {
        self.emit_before(player, self.company(player), what);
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
    pub(super) fn announce(&mut self, what: Happening) {
        self.record(None, Place::Offboard, Vec::new(), what);
    }

    pub(super) fn record(
        &mut self,
        player: Option<PlayerId>,
        place: Place,
        witnesses: Vec<PlayerId>,
        what: Happening,
    ) {
        self.turn.untold.push(GameEvent {
            game: self.world.clock.game_time(self.world.now),
            id: self.world.last.event.advance(),
            wall: self.world.now,
            release: self.world.release,
            cause: self.turn.cause,
            player,
            place,
            witnesses,
            what,
        });
    }
}
