//! REST and preferred play times.

use super::Occurrence;
use crate::game::{Game, Happening, PlayTimes, Status, TimerKind};
use crate::ids::PlayerId;
use crate::time::{LocalDay, Phase, Span, TimeOfDay, WallTime};

/// How many changes between resting, playing, open and closed are looked through for a waking time.
const LOOK_AHEAD: usize = 32;

impl Game {
    pub(super) fn rest(&mut self, player: PlayerId, length: Option<Span>) {
        let delays = &self.tuning().delays;
        let until = self.now() + length.unwrap_or(delays.rest).min(delays.longest_rest);
        let hours = &mut self.players.edit(player).hours;
        (hours.rest_until, hours.extra_until) = (until, WallTime::default());
        self.begin_rest(player);
        self.await_change_of_rest(player);
    }

    /// A text ends any REST, and outside the player's times buys them a while to play.
    pub(super) fn wake_by_text(&mut self, player: PlayerId) {
        let (now, extra) = (self.now(), self.tuning().delays.extra_play);
        let is_outside = !self.is_play_time(player, now);
        let hours = &mut self.players.edit(player).hours;
        hours.rest_until = WallTime::default();
        if is_outside {
            hours.extra_until = now + extra;
        }
        if self.players[player].status == Status::Resting {
            self.wake(player);
        }
        self.await_change_of_rest(player);
    }

    pub(in crate::game) fn set_play_times(&mut self, player: PlayerId, times: Option<PlayTimes>) {
        let today = self.calendar.zone().day(self.now());
        let current = self.play_times_on(player, today);
        let hours = &mut self.players.edit(player).hours;
        (hours.play_times, hours.change) = (current, Some((today.next(), times)));
        self.emit(player, Happening::PlayTimesChanged(times));
        self.await_change_of_rest(player);
    }

    /// Rests or wakes a player, as their hours now have it.
    pub(in crate::game) fn review_rest(&mut self, player: PlayerId) {
        match (self.players[player].status, self.should_rest(player, self.now())) {
            (Status::Active, true) => {
                if matches!(self.phase(), Phase::Open { closes } if self.waking_time(player) >= closes)
                {
                    self.end_day_for(player);
                }
                self.begin_rest(player);
            }
            (Status::Resting, false) => self.wake(player),
            _ => {}
        }
        self.await_change_of_rest(player);
    }

    fn begin_rest(&mut self, player: PlayerId) {
        let witnesses =
            if self.players[player].is_active() { self.company(player) } else { Vec::new() };
        self.emit_before(
            player,
            witnesses,
            Happening::RestBegan { wakes: self.waking_time(player) },
        );
        self.players.edit(player).status = Status::Resting;
        self.travel_alone(player);
        self.freeze_timer(player, TimerKind::Hub);
        // The dilemma is asked again on waking, with its full time.
        self.stop_timer(player, TimerKind::Dilemma);
        self.review_healing(player);
    }

    fn wake(&mut self, player: PlayerId) {
        // A rest that the player asked for was no silence.
        if std::mem::take(&mut self.players.edit(player).hours.rest_until) != WallTime::default() {
            self.end_dormancy(player);
        }
        self.players.edit(player).status = Status::Active;
        self.begin_day_for(player);
        self.emit_in_silo(player, Happening::Woke);
        self.thaw_timer(player, TimerKind::Hub);
        self.thaw_timer(player, TimerKind::Rescue);
        self.review_healing(player);
        self.tell_helpers(player, &Occurrence::InNeedWoke);
        self.ask_dilemma_again(player);
        self.carry_out_verdicts(player);
        self.catch_local_events(player);
    }

    fn await_change_of_rest(&mut self, player: PlayerId) {
        match self.next_change(player, self.now()).filter(|_| self.players[player].is_playing()) {
            Some(at) => self.start_timer(player, TimerKind::Rest, at - self.now()),
            None => self.stop_timer(player, TimerKind::Rest),
        }
    }

    pub(super) fn should_rest(&self, player: PlayerId, at: WallTime) -> bool {
        let hours = &self.players[player].hours;
        at < hours.rest_until || (at >= hours.extra_until && !self.is_play_time(player, at))
    }

    fn is_play_time(&self, player: PlayerId, at: WallTime) -> bool {
        let zone = self.calendar.zone();
        self.play_times_on(player, zone.day(at)).is_none_or(|times| times.contains(zone.time(at)))
    }

    pub fn play_times_on(&self, player: PlayerId, day: LocalDay) -> Option<PlayTimes> {
        let hours = &self.players[player].hours;
        hours.change.filter(|(from, _)| *from <= day).map_or(hours.play_times, |(_, times)| times)
    }

    /// The first moment after `after` at which [`should_rest`](Self::should_rest) may change.
    fn next_change(&self, player: PlayerId, after: WallTime) -> Option<WallTime> {
        let (zone, hours) = (self.calendar.zone(), &self.players[player].hours);
        let today = zone.day(after);
        let edges = [today, today.next()].into_iter().flat_map(|day| {
            let times = self.play_times_on(player, day).into_iter();
            times.flat_map(move |times| [zone.at(day, times.from), zone.at(day, times.to)])
        });
        let new_times = hours.change.map(|(day, _)| zone.at(day, TimeOfDay::default()));
        let changes = edges.chain(new_times).chain([hours.rest_until, hours.extra_until]);
        changes.filter(|&at| at > after).min()
    }

    /// When the player will next be awake in an open game, if they send no text.
    fn waking_time(&self, player: PlayerId) -> WallTime {
        let mut at = self.now().max(self.players[player].hours.rest_until);
        for _ in 0..LOOK_AHEAD {
            let is_open = matches!(self.phase(), Phase::Open { closes } if at < closes);
            let opens = self.calendar.current_or_next(at).map(|session| session.opens);
            let later = match opens.filter(|&opens| opens > at && !is_open) {
                None if self.should_rest(player, at) => self.next_change(player, at),
                opens => opens,
            };
            let Some(later) = later else { break };
            at = later;
        }
        at
    }
}
