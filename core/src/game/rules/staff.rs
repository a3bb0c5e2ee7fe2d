//! What staff can do to a running game.

use crate::game::state::{Broadcast, RoundKind};
use crate::game::{Arrival, Game, Happening, Health, Rejection, Spot, StaffAction, Status};
use crate::ids::{DestinationId, PlayerId};
use crate::parser::MAX_TEXT_LENGTH;
use crate::sms;
use crate::time::{Phase, Span, WallTime};
use crate::town::Side;

/// How far ahead staff may move an opening or a closing.
const FURTHEST_OVERRIDE: Span = Span::hours(7 * 24);

impl Game {
    pub(in crate::game) fn obey(&mut self, action: &StaffAction) -> Result<(), Rejection> {
        match *action {
            StaffAction::Open { silently, until } => self.open_by_hand(silently, until)?,
            StaffAction::Close { silently, until } => {
                self.ensure_not_ended()?;
                let reopens = self.override_time(until)?.or(self.next_opening());
                if !self.is_open() {
                    return Err(Rejection::AlreadyClosed);
                }
                self.close(silently, reopens);
            }
            StaffAction::End => {
                self.ensure_not_ended()?;
                self.end();
            }
            StaffAction::Tune(ref tuning) => {
                self.world.tuning.clone_from(tuning);
                self.announce(Happening::Tuned);
            }
            StaffAction::Approve { player } => self.approve(player)?,
            StaffAction::SetHealth { player, health } => {
                self.ensure_playing(player)?;
                self.set_health(
                    player,
                    Health::new(health).ok_or(Rejection::HealthOutOfRange)?,
                    None,
                );
            }
            StaffAction::Move { player, ref to } => self.move_by_hand(player, to)?,
            StaffAction::SetMuted { player, muted } => {
                self.players.edit(player).is_muted = muted;
                self.emit(player, Happening::MutedChanged { muted });
            }
            StaffAction::SetGroup { player, ref group } => self.supervise(player, group.clone()),
            StaffAction::Remove { player } => match self.players[player].status {
                Status::Gone | Status::Dead => return Err(Rejection::NotPlaying(player)),
                _ => self.leave_town(player, Happening::Removed),
            },
            StaffAction::Write { player, ref text } => {
                self.emit(player, Happening::StaffWrote { text: staff_text(text)? });
            }
            StaffAction::Broadcast { ref at, ref text } => {
                if let Some(unknown) =
                    at.as_ref().filter(|at| self.release.destination(at).is_none())
                {
                    return Err(Rejection::NoSuchDestination(unknown.clone()));
                }
                self.world.broadcast = Some(Broadcast { at: at.clone(), text: staff_text(text)? });
                self.start_round(RoundKind::Broadcast);
            }
            StaffAction::Erase { player } => self.erase(player),
        }
        Ok(())
    }

    /// Whether a broadcast to `at`, or with none to everyone, is for this player.
    pub fn hears_broadcast(&self, player: PlayerId, at: Option<&DestinationId>) -> bool {
        self.players[player].is_playing()
            && at.is_none_or(|at| self.spot(player).is_some_and(|spot| spot.destination == *at))
    }

    pub(super) fn broadcast_to(&mut self, player: PlayerId) {
        let broadcast = self.world.broadcast.as_ref();
        if let Some(Broadcast { text, .. }) =
            broadcast.filter(|it| self.hears_broadcast(player, it.at.as_ref()))
        {
            self.emit(player, Happening::StaffBroadcast { text: text.clone() });
        }
    }

    fn open_by_hand(&mut self, silently: bool, until: Option<WallTime>) -> Result<(), Rejection> {
        self.ensure_not_ended()?;
        if self.is_held() {
            return Err(Rejection::ClockInDoubt);
        }
        let scheduled = self.calendar.current_or_next(self.now()).map(|session| session.closes);
        let closes = self.override_time(until)?.or(scheduled).ok_or(Rejection::TimeOutOfRange)?;
        if matches!(self.phase(), Phase::Open { .. }) {
            self.world.clock.start(self.world.now, closes, &self.calendar);
        } else {
            self.open(silently, closes);
        }
        Ok(())
    }

    fn override_time(&self, until: Option<WallTime>) -> Result<Option<WallTime>, Rejection> {
        match until {
            Some(at) if at <= self.now() || at - self.now() > FURTHEST_OVERRIDE => {
                Err(Rejection::TimeOutOfRange)
            }
            _ => Ok(until),
        }
    }

    fn move_by_hand(&mut self, player: PlayerId, to: &Spot) -> Result<(), Rejection> {
        self.ensure_playing(player)?;
        let id = || to.destination.clone();
        let destination = self
            .release
            .destination(&to.destination)
            .ok_or_else(|| Rejection::NoSuchDestination(id()))?;
        if to.side == Side::Inside && !destination.has_inside() {
            return Err(Rejection::NoInside(id()));
        }
        if self.spot(player) != Some(to) {
            self.shift(player, to, Arrival::Moved);
        }
        Ok(())
    }

    fn ensure_playing(&self, player: PlayerId) -> Result<(), Rejection> {
        self.players[player].is_playing().then_some(()).ok_or(Rejection::NotPlaying(player))
    }
}

/// What staff typed, as it will be sent.
pub fn staff_text(typed: &str) -> Result<String, Rejection> {
    let text = sms::tidy(typed);
    (1..=MAX_TEXT_LENGTH)
        .contains(&text.chars().count())
        .then_some(text)
        .ok_or(Rejection::TextOutOfRange)
}
