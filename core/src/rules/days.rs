//! Opening, closing, outages and the end.

use super::state::{Broadcast, Round, RoundKind};
use super::{Cause, Game, Happening, Occurrence, Rejection, Status, turning_points};
use crate::ids::PlayerId;
use crate::time::{GameTime, Phase, Span, WallTime};

const HOUR: i64 = Span::hours(1).millis();
/// A day that lost a few minutes to an outage still opens and closes with the text of its hour.
const SLACK: Span = Span::minutes(15);

impl Game {
    /// When the story ends by itself, unless it has.
    pub fn ends(&self) -> Option<WallTime> {
        match self.world.held.unwrap_or(self.phase()) {
            _ if self.has_ended() => None,
            Phase::Open { closes } => Some(closes.max(self.calendar.last_closing())),
            // It would wait for its host for ever.
            _ if self.is_hosted() => Some(WallTime(i64::MAX)),
            _ => Some(self.calendar.last_closing()),
        }
    }

    /// Whether it waits to be told what the time is.
    pub fn is_held(&self) -> bool {
        self.world.held.is_some()
    }

    pub(super) fn ensure_not_ended(&self) -> Result<(), Rejection> {
        if self.has_ended() { Err(Rejection::Ended) } else { Ok(()) }
    }

    pub(super) fn begin_day_for(&mut self, player: PlayerId) {
        let day = self.world.day;
        if self.players[player].hours.began < day.id {
            self.players.edit(player).hours.began = day.id;
            self.emit(player, Happening::DayBegan { hour: day.hour });
        }
    }

    pub(super) fn end_day_for(&mut self, player: PlayerId) {
        let day = self.world.day;
        let record = &self.players[player];
        if record.is_active() && record.hours.began == day.id && record.hours.ended < day.id {
            self.players.edit(player).hours.ended = day.id;
            let hour = hour_of(self, self.game_time() - SLACK).max(day.hour);
            self.emit(player, Happening::DayEnded { hour });
        }
    }
}

pub(super) fn calendar_deadline(game: &Game) -> Option<WallTime> {
    match game.phase() {
        _ if game.is_held() => None,
        Phase::Open { closes } => Some(next_day(game).map_or(closes, |at| at.min(closes))),
        Phase::Closed { .. } if game.is_hosted() => None,
        Phase::Closed { reopens, .. } => Some(reopens.unwrap_or(game.calendar.last_closing())),
        Phase::Ended { .. } => None,
    }
}

/// The first scheduled opening whose text has yet to go out.
fn next_day(game: &Game) -> Option<WallTime> {
    game.calendar.opening_from(game.world.day.until).first().map(|session| session.opens)
}

pub(super) fn follow_calendar(game: &mut Game) {
    match (game.phase(), game.calendar.current_or_next(game.now())) {
        // Staff had opened early, and now the day proper begins.
        (Phase::Open { closes }, _) if game.now() < closes => open(game, false, closes),
        (Phase::Open { .. }, _) => match next_opening(game) {
            None if game.now() >= game.calendar.last_closing() => end(game),
            reopens => close(game, false, reopens),
        },
        (Phase::Closed { .. }, Some(session)) if session.opens <= game.now() => {
            open(game, !game.world.day.is_over, session.closes);
        }
        (Phase::Closed { .. }, Some(session)) => {
            game.world.clock.stop(game.world.now, Some(session.opens));
        }
        (Phase::Closed { .. }, None) => end(game),
        (Phase::Ended { .. }, _) => {}
    }
}

/// In place of a step of the calendar that made the engine panic. It moves the clock, tells
/// nobody, and leaves the next step in the future.
pub(super) fn pass_calendar(game: &mut Game) {
    let now = game.now();
    let is_closing = matches!(game.phase(), Phase::Open { closes } if closes <= now);
    match game.calendar.current_or_next(now) {
        Some(session) if session.opens == now || (session.opens < now && !is_closing) => {
            game.world.clock.start(now, session.closes, &game.calendar);
            game.world.day.until = session.closes;
            game.world.day.is_over = false;
            game.world.day.id.advance();
            start_round(game, RoundKind::Opening { silently: true });
        }
        Some(_) => game.world.clock.stop(now, next_opening(game)),
        None => {
            game.world.clock.end(now);
            start_round(game, RoundKind::Ending);
        }
    }
}

pub(crate) fn hold(game: &mut Game, now: WallTime) {
    if !game.has_ended() && !game.is_held() {
        game.world.held = Some(game.phase());
        game.world.now = now;
        game.world.clock.stop(now, None);
        game.announce(Happening::Closed { silently: true });
    }
}

pub(crate) fn lift_hold(game: &mut Game, now: WallTime) {
    resume(game, now);
    game.world.now = now;
    match game.world.held.take() {
        Some(Phase::Open { closes }) if now < closes => open(game, true, closes),
        Some(Phase::Open { .. }) => game.world.clock.stop(now, Some(now)),
        Some(Phase::Closed { reopens, .. }) => game.world.clock.stop(now, reopens),
        Some(Phase::Ended { .. }) | None => {}
    }
}

pub(super) fn next_opening(game: &Game) -> Option<WallTime> {
    game.calendar
        .opening_from(game.now())
        .first()
        .filter(|_| !game.is_hosted())
        .map(|session| session.opens)
}

/// A scheduled day that has begun unannounced is announced even by a silent opening.
pub(super) fn open(game: &mut Game, silently: bool, closes: WallTime) {
    let now = game.now();
    let silently = silently && next_day(game).is_none_or(|opens| now < opens);
    game.world.clock.start(now, closes, &game.calendar);
    game.world.day.is_over = false;
    if !silently {
        let scheduled = game.calendar.current_or_next(now).map(|session| session.closes);
        game.world.day.hour = hour_of(game, game.game_time() + SLACK);
        game.world.day.until = scheduled.map_or(closes, |scheduled| scheduled.min(closes));
        game.world.day.id.advance();
    }
    game.announce(Happening::Opened { silently });
    turning_points::keep_time(game);
    start_round(game, RoundKind::Opening { silently });
}

pub(super) fn close(game: &mut Game, silently: bool, reopens: Option<WallTime>) {
    game.world.clock.stop(game.world.now, reopens);
    game.world.day.is_over = !silently;
    game.announce(Happening::Closed { silently });
    start_round(game, RoundKind::Closing { silently });
}

pub(super) fn end(game: &mut Game) {
    game.world.held = None;
    game.world.clock.end(game.world.now);
    turning_points::conclude(game);
    game.announce(Happening::Ended);
    start_round(game, RoundKind::Ending);
}

/// The host is back after being down since the last step. Openings and closings that it missed
/// are passed over, as their texts would be stale.
pub(crate) fn resume(game: &mut Game, now: WallTime) {
    let since = game.now();
    if now - since <= game.tuning().delays.outage {
        return;
    }
    if let Phase::Open { closes } = game.phase() {
        // A host picks it up again, with the room.
        game.world.clock.stop(since, Some(now).filter(|_| !game.is_hosted()));
        if now < closes && !game.is_hosted() {
            game.world.clock.start(now, closes, &game.calendar);
        }
    }
    game.world.now = now;
    game.announce(Happening::Resumed { since });
}

pub(crate) fn close_as_restored(game: &mut Game, now: WallTime) {
    let since = game.now();
    if !game.has_ended() {
        game.world.clock.stop(since, game.calendar.opening_from(now).first().map(|it| it.opens));
    }
    game.world.round = None;
    game.world.story.announcements.clear();
    game.world.held = None;
    game.world.now = now;
    game.announce(Happening::Resumed { since });
}

pub(super) fn start_round(game: &mut Game, kind: RoundKind) {
    game.world.round = Some(Round { kind, cursor: PlayerId(0) });
}

pub(super) fn next_in_round(game: &mut Game) -> Option<(PlayerId, RoundKind)> {
    let announcement = Round { kind: RoundKind::Announcement, cursor: PlayerId(0) };
    let Round { kind, mut cursor } = game.world.round.take().unwrap_or(announcement);
    let player = cursor.advance();
    if player > game.world.last.player {
        match kind {
            RoundKind::Announcement => drop(game.world.story.announcements.pop_front()),
            RoundKind::Ending => game.world.story.announcements.clear(),
            _ => game.world.broadcast = None,
        }
        return None;
    }
    game.world.round = Some(Round { kind, cursor });
    Some((player, kind))
}

pub(super) fn continue_round(game: &mut Game) {
    let Some((player, kind)) = next_in_round(game) else { return };
    let cause = match kind {
        RoundKind::Broadcast => Cause::Staff,
        RoundKind::Announcement => Cause::Story,
        _ => Cause::Schedule,
    };
    game.act(cause, |game| match kind {
        RoundKind::Opening { silently } => open_for(game, player, silently),
        RoundKind::Closing { silently: false } => game.end_day_for(player),
        RoundKind::Closing { silently: true } => {}
        RoundKind::Ending => end_story_for(game, player),
        RoundKind::Broadcast => broadcast_to(game, player),
        RoundKind::Announcement => {
            if let Some(first) = game.world.story.announcements.front().cloned() {
                turning_points::announce_to(game, player, first);
            }
        }
    });
    let is_closing = matches!(kind, RoundKind::Closing { .. });
    game.turn.closed_for = (is_closing && game.players[player].is_active()).then_some(player);
}

fn broadcast_to(game: &mut Game, player: PlayerId) {
    let broadcast = game.world.broadcast.as_ref();
    if let Some(Broadcast { text, translations, speaker, .. }) =
        broadcast.filter(|it| game.hears_broadcast(player, it.at.as_ref()))
    {
        let text = translations.get(&game.players[player].profile.language).unwrap_or(text);
        game.emit(
            player,
            Happening::StaffBroadcast { text: text.clone(), speaker: speaker.clone() },
        );
    }
}

fn open_for(game: &mut Game, player: PlayerId, silently: bool) {
    let was_active = game.players[player].is_active();
    game.review_rest(player);
    // One who has just woken has had all this already.
    if was_active && game.players[player].is_active() && !silently {
        game.begin_day_for(player);
        game.ask_dilemma_again(player);
    }
}

fn end_story_for(game: &mut Game, player: PlayerId) {
    if game.players[player].status == Status::Resting {
        game.players.edit(player).status = Status::Active;
        game.carry_out_verdicts(player);
    }
    game.judge(player, &Occurrence::TimeRanOut);
    for announcement in game.world.story.announcements.clone() {
        turning_points::announce_to(game, player, announcement);
    }
    if matches!(game.players[player].status, Status::Active | Status::Dead) {
        game.emit(player, Happening::StoryEnded);
    }
}

/// The start of the game hour that holds `time`.
fn hour_of(game: &Game, time: GameTime) -> GameTime {
    GameTime(time.0.clamp(0, game.release.day().ends().0 - 1) / HOUR * HOUR)
}
