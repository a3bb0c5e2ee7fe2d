//! Opening, closing, outages and the end.

use super::Occurrence;
use crate::game::state::{Round, RoundKind};
use crate::game::{Cause, Game, Happening, Rejection, Status, Thrift};
use crate::ids::PlayerId;
use crate::narrator;
use crate::time::{GameTime, Phase, Span, WallTime};

const HOUR: i64 = Span::hours(1).millis();
/// A day that lost a few minutes to an outage still opens and closes with the text of its hour.
const SLACK: Span = Span::minutes(15);

/// After an outage this long, replies that were waiting are no longer worth sending.
const STALE: Span = Span::hours(1);

/// How many players would be sent a text by each way of changing the day, if it were done now.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    serde::Serialize,
    serde::Deserialize,
    schemars::JsonSchema,
)]
pub struct DayTexts {
    pub open: u32,
    pub close: u32,
    /// Replies that were waiting go out first.
    pub pause: u32,
    pub end: u32,
}

impl Game {
    pub fn day_texts(&self, now: WallTime) -> DayTexts {
        let (mut texts, today) = (DayTexts::default(), self.world.day.id);
        for (id, player) in self.players() {
            let is_awaiting = player.is_active() && player.mind.has_pending();
            let gets_closing = player.is_active()
                && player.hours.began == today
                && player.hours.ended < today
                && self.thrift() < Thrift::NoClosingTexts
                && !self.is_dormant(id);
            let is_up = player.is_playing() && !self.should_rest(id, now);
            texts.open += u32::from(is_up || player.status == Status::Approved);
            texts.close += u32::from(gets_closing || is_awaiting);
            texts.pause += u32::from(is_awaiting);
            texts.end += u32::from(player.is_playing() || player.status == Status::Dead);
        }
        texts
    }

    pub(in crate::game) fn calendar_deadline(&self) -> Option<WallTime> {
        match self.phase() {
            _ if self.is_held() => None,
            Phase::Open { closes } => Some(self.next_day().map_or(closes, |at| at.min(closes))),
            Phase::Closed { reopens, .. } => Some(reopens.unwrap_or(self.calendar.last_closing())),
            Phase::Ended { .. } => None,
        }
    }

    /// When the story ends by itself, unless it has.
    pub fn ends(&self) -> Option<WallTime> {
        match self.world.held.unwrap_or(self.phase()) {
            _ if self.has_ended() => None,
            Phase::Open { closes } => Some(closes.max(self.calendar.last_closing())),
            _ => Some(self.calendar.last_closing()),
        }
    }

    /// The first scheduled opening whose text has yet to go out.
    fn next_day(&self) -> Option<WallTime> {
        self.calendar.opening_from(self.world.day.until).first().map(|session| session.opens)
    }

    pub(in crate::game) fn follow_calendar(&mut self) {
        match (self.phase(), self.calendar.current_or_next(self.now())) {
            // Staff had opened early, and now the day proper begins.
            (Phase::Open { closes }, _) if self.now() < closes => self.open(false, closes),
            (Phase::Open { .. }, _) => match self.next_opening() {
                None if self.now() >= self.calendar.last_closing() => self.end(),
                reopens => self.close(false, reopens),
            },
            (Phase::Closed { .. }, Some(session)) if session.opens <= self.now() => {
                self.open(!self.world.day.is_over, session.closes);
            }
            (Phase::Closed { .. }, Some(session)) => {
                self.world.clock.stop(self.world.now, Some(session.opens));
            }
            (Phase::Closed { .. }, None) => self.end(),
            (Phase::Ended { .. }, _) => {}
        }
    }

    /// In place of a step of the calendar that made the engine panic. It moves the clock, tells
    /// nobody, and leaves the next step in the future.
    pub(in crate::game) fn pass_calendar(&mut self) {
        let now = self.now();
        let is_closing = matches!(self.phase(), Phase::Open { closes } if closes <= now);
        match self.calendar.current_or_next(now) {
            Some(session) if session.opens == now || (session.opens < now && !is_closing) => {
                self.world.clock.start(now, session.closes, &self.calendar);
                (self.world.day.until, self.world.day.is_over) = (session.closes, false);
                self.world.day.id.advance();
                self.start_round(RoundKind::Opening { silently: true });
            }
            Some(_) => self.world.clock.stop(now, self.next_opening()),
            None => {
                self.world.clock.end(now);
                self.start_round(RoundKind::Ending);
            }
        }
    }

    /// Whether it waits to be told what the time is.
    pub fn is_held(&self) -> bool {
        self.world.held.is_some()
    }

    pub(in crate::game) fn hold(&mut self, now: WallTime) {
        if !self.has_ended() && !self.is_held() {
            self.world.held = Some(self.phase());
            self.world.now = now;
            self.world.clock.stop(now, None);
            self.announce(Happening::Closed { silently: true });
        }
    }

    pub(in crate::game) fn lift_hold(&mut self, now: WallTime) {
        self.resume(now);
        self.world.now = now;
        match self.world.held.take() {
            Some(Phase::Open { closes }) if now < closes => self.open(true, closes),
            Some(Phase::Open { .. }) => self.world.clock.stop(now, Some(now)),
            Some(Phase::Closed { reopens, .. }) => self.world.clock.stop(now, reopens),
            Some(Phase::Ended { .. }) | None => {}
        }
    }

    pub(super) fn next_opening(&self) -> Option<WallTime> {
        self.calendar.opening_from(self.now()).first().map(|session| session.opens)
    }

    /// A scheduled day that has begun unannounced is announced even by a silent opening.
    pub(super) fn open(&mut self, silently: bool, closes: WallTime) {
        let now = self.now();
        let silently = silently && self.next_day().is_none_or(|opens| now < opens);
        self.world.clock.start(now, closes, &self.calendar);
        self.world.day.is_over = false;
        if !silently {
            let scheduled = self.calendar.current_or_next(now).map(|session| session.closes);
            self.world.day.hour = self.hour_of(self.game_time() + SLACK);
            self.world.day.until = scheduled.map_or(closes, |scheduled| scheduled.min(closes));
            self.world.day.id.advance();
        }
        self.announce(Happening::Opened { silently });
        self.start_round(RoundKind::Opening { silently });
    }

    pub(super) fn close(&mut self, silently: bool, reopens: Option<WallTime>) {
        self.world.clock.stop(self.world.now, reopens);
        self.world.day.is_over = !silently;
        self.announce(Happening::Closed { silently });
        self.start_round(RoundKind::Closing { silently });
    }

    pub(super) fn end(&mut self) {
        self.world.held = None;
        self.world.clock.end(self.world.now);
        self.announce(Happening::Ended);
        self.start_round(RoundKind::Ending);
    }

    pub(super) fn ensure_not_ended(&self) -> Result<(), Rejection> {
        if self.has_ended() { Err(Rejection::Ended) } else { Ok(()) }
    }

    /// The host is back after being down since the last step. Openings and closings that it missed
    /// are passed over, as their texts would be stale.
    pub(in crate::game) fn resume(&mut self, now: WallTime) {
        let since = self.now();
        if now - since <= self.tuning().delays.outage {
            return;
        }
        if let Phase::Open { closes } = self.phase() {
            self.world.clock.stop(since, Some(now));
            if now < closes {
                self.world.clock.start(now, closes, &self.calendar);
            }
        }
        if now - since > STALE {
            for player in self.index.timers.awaiting_texts() {
                narrator::give_up_pending(self, player);
            }
        }
        self.world.now = now;
        self.announce(Happening::Resumed { since });
    }

    /// What was about to be told may have been told since the backup, so it is given up.
    pub(in crate::game) fn close_as_restored(&mut self, now: WallTime) {
        let since = self.now();
        if !self.has_ended() {
            self.world
                .clock
                .stop(since, self.calendar.opening_from(now).first().map(|it| it.opens));
        }
        (self.world.round, self.world.held) = (None, None);
        for player in self.index.timers.awaiting_texts() {
            narrator::give_up_pending(self, player);
        }
        self.world.now = now;
        self.announce(Happening::Resumed { since });
    }

    pub(super) fn start_round(&mut self, kind: RoundKind) {
        self.world.round = Some(Round { kind, cursor: PlayerId(0) });
    }

    pub(in crate::game) fn next_in_round(&mut self) -> Option<(PlayerId, RoundKind)> {
        let Round { kind, mut cursor } = self.world.round.take()?;
        let player = Some(cursor.advance()).filter(|&next| next <= self.world.last.player)?;
        self.world.round = Some(Round { kind, cursor });
        Some((player, kind))
    }

    pub(in crate::game) fn continue_round(&mut self) {
        let Some((player, kind)) = self.next_in_round() else {
            self.world.broadcast = None;
            return;
        };
        let cause = if kind == RoundKind::Broadcast { Cause::Staff } else { Cause::Schedule };
        self.act(cause, |game| match kind {
            RoundKind::Opening { silently } => game.open_for(player, silently),
            RoundKind::Closing { silently: false } => game.end_day_for(player),
            RoundKind::Closing { silently: true } => {}
            RoundKind::Ending => game.end_story_for(player),
            RoundKind::Broadcast => game.broadcast_to(player),
        });
        if matches!(kind, RoundKind::Closing { .. }) && self.players[player].is_active() {
            self.send_pending(player);
        }
    }

    fn open_for(&mut self, player: PlayerId, silently: bool) {
        let was_active = self.players[player].is_active();
        self.review_rest(player);
        // One who has just woken has had all this already.
        if was_active && self.players[player].is_active() && !silently {
            self.begin_day_for(player);
            self.ask_dilemma_again(player);
        }
    }

    pub(super) fn begin_day_for(&mut self, player: PlayerId) {
        let day = self.world.day;
        if self.players[player].hours.began < day.id {
            self.players.edit(player).hours.began = day.id;
            self.emit(player, Happening::DayBegan { hour: day.hour });
        }
    }

    pub(super) fn end_day_for(&mut self, player: PlayerId) {
        let (day, record) = (self.world.day, &self.players[player]);
        if record.is_active() && record.hours.began == day.id && record.hours.ended < day.id {
            self.players.edit(player).hours.ended = day.id;
            let hour = self.hour_of(self.game_time() - SLACK).max(day.hour);
            self.emit(player, Happening::DayEnded { hour });
        }
    }

    fn end_story_for(&mut self, player: PlayerId) {
        if self.players[player].status == Status::Resting {
            self.players.edit(player).status = Status::Active;
            self.carry_out_verdicts(player);
        }
        self.judge(player, &Occurrence::TimeRanOut);
        if matches!(self.players[player].status, Status::Active | Status::Dead) {
            self.emit(player, Happening::StoryEnded);
        }
    }

    /// The start of the game hour that holds `time`.
    fn hour_of(&self, time: GameTime) -> GameTime {
        GameTime(time.0.clamp(0, self.release.day().ends().0 - 1) / HOUR * HOUR)
    }
}
