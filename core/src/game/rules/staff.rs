//! What staff can do to a running game.

use crate::game::{Arrival, Game, Happening, Health, Rejection, Spot, StaffAction, Status};
use crate::ids::PlayerId;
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
            StaffAction::Remove { player } => match self.players[player].status {
                Status::Gone | Status::Dead => return Err(Rejection::NotPlaying(player)),
                _ => self.leave_town(player, Happening::Removed),
            },
            StaffAction::Write { player, ref text } => {
                let text = sms::tidy(text);
                if !(1..=MAX_TEXT_LENGTH).contains(&text.chars().count()) {
                    return Err(Rejection::TextOutOfRange);
                }
                self.emit(player, Happening::StaffWrote { text });
            }
        }
        Ok(())
    }

    fn open_by_hand(&mut self, silently: bool, until: Option<WallTime>) -> Result<(), Rejection> {
        self.ensure_not_ended()?;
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
