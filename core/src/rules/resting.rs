//! Resting and waking, and preferred play times.

use super::{Game, Happening, Occurrence, PlayTimes, Rejection, Status, TimerKind};
use crate::ids::PlayerId;
use crate::time::{LocalDay, Phase, TimeOfDay, WallTime};

/// How many changes between resting, playing, open and closed are looked through for a waking time.
const LOOK_AHEAD: usize = 32;

impl Game {
    /// A text ends any REST, and outside the player's times buys them a while to play.
    pub(super) fn wake_by_text(&mut self, player: PlayerId) {
        let now = self.now();
        let extra = self.tuning().delays.extra_play;
        let is_outside = !is_play_time(self, player, now);
        let hours = &mut self.players.edit(player).hours;
        hours.rest_until = WallTime::default();
        if is_outside {
            hours.extra_until = now + extra;
        }
        if self.players[player].status == Status::Resting {
            wake(self, player);
        }
        await_change_of_rest(self, player);
    }

    /// Rests or wakes a player, as their hours now have it.
    pub(super) fn review_rest(&mut self, player: PlayerId) {
        match (self.players[player].status, self.should_rest(player, self.now())) {
            (Status::Active, true) => {
                if matches!(self.phase(), Phase::Open { closes } if waking_time(self, player) >= closes)
                {
                    self.end_day_for(player);
                }
                begin_rest(self, player);
            }
            (Status::Resting, false) => wake(self, player),
            _ => {}
        }
        await_change_of_rest(self, player);
    }

    pub(crate) fn should_rest(&self, player: PlayerId, at: WallTime) -> bool {
        let hours = &self.players[player].hours;
        at < hours.rest_until || (at >= hours.extra_until && !is_play_time(self, player, at))
    }

    pub fn play_times_on(&self, player: PlayerId, day: LocalDay) -> Option<&PlayTimes> {
        let hours = &self.players[player].hours;
        let change = hours.change.as_ref().filter(|(from, _)| *from <= day);
        change.map_or(&hours.play_times, |(_, times)| times).as_ref()
    }
}

pub(crate) fn set_play_times(
    game: &mut Game,
    player: PlayerId,
    times: Option<PlayTimes>,
) -> Result<(), Rejection> {
    if times.as_ref().is_some_and(PlayTimes::has_too_many) {
        return Err(Rejection::TooManyPeriods);
    }
    let today = game.calendar.zone().day(game.now());
    let current = game.play_times_on(player, today).cloned();
    let hours = &mut game.players.edit(player).hours;
    hours.play_times = current;
    hours.change = Some((today.next(), times.clone()));
    game.emit(player, Happening::PlayTimesChanged(times));
    await_change_of_rest(game, player);
    Ok(())
}

pub(super) fn begin_rest(game: &mut Game, player: PlayerId) {
    game.emit_in_silo(player, Happening::RestBegan { wakes: waking_time(game, player) });
    game.players.edit(player).status = Status::Resting;
    game.travel_alone(player);
    game.freeze_timer(player, TimerKind::Hub);
    // The dilemma is asked again on waking, with its full time.
    game.stop_timer(player, TimerKind::Dilemma);
    game.review_healing(player);
}

fn wake(game: &mut Game, player: PlayerId) {
    // A rest that the player asked for was no silence.
    if std::mem::take(&mut game.players.edit(player).hours.rest_until) != WallTime::default() {
        game.end_dormancy(player);
    }
    game.players.edit(player).status = Status::Active;
    game.begin_day_for(player);
    game.emit_in_silo(player, Happening::Woke);
    game.thaw_timer(player, TimerKind::Hub);
    game.thaw_timer(player, TimerKind::Rescue);
    game.review_healing(player);
    game.tell_helpers(player, &Occurrence::InNeedWoke);
    game.ask_dilemma_again(player);
    game.carry_out_verdicts(player);
    game.catch_local_events(player);
    game.review_later(player);
}

pub(super) fn await_change_of_rest(game: &mut Game, player: PlayerId) {
    match next_change(game, player, game.now()).filter(|_| game.players[player].is_playing()) {
        Some(at) => game.start_timer(player, TimerKind::Rest, at - game.now()),
        None => game.stop_timer(player, TimerKind::Rest),
    }
}

fn is_play_time(game: &Game, player: PlayerId, at: WallTime) -> bool {
    let zone = game.calendar.zone();
    game.play_times_on(player, zone.day(at)).is_none_or(|times| times.contains(zone.time(at)))
}

/// The first moment after `after` at which [`should_rest`](Game::should_rest) may change.
fn next_change(game: &Game, player: PlayerId, after: WallTime) -> Option<WallTime> {
    let zone = game.calendar.zone();
    let hours = &game.players[player].hours;
    let today = zone.day(after);
    let edges = [today, today.next()].into_iter().flat_map(|day| {
        let times = game.play_times_on(player, day).into_iter().flat_map(PlayTimes::periods);
        times.flat_map(move |times| [zone.at(day, times.from), zone.at(day, times.to)])
    });
    let new_times = hours.change.as_ref().map(|(day, _)| zone.at(*day, TimeOfDay::default()));
    let changes = edges.chain(new_times).chain([hours.rest_until, hours.extra_until]);
    changes.filter(|&at| at > after).min()
}

/// When the player will next be awake in an open game, if they send no text.
fn waking_time(game: &Game, player: PlayerId) -> WallTime {
    let mut at = game.now().max(game.players[player].hours.rest_until);
    for _ in 0..LOOK_AHEAD {
        let is_open = matches!(game.phase(), Phase::Open { closes } if at < closes);
        let opens = game.calendar.current_or_next(at).map(|session| session.opens);
        let later = match opens.filter(|&opens| opens > at && !is_open) {
            None if game.should_rest(player, at) => next_change(game, player, at),
            opens => opens,
        };
        let Some(later) = later else { break };
        at = later;
    }
    at
}
