//! Joining and leaving the town.

use super::Occurrence;
use crate::game::{
    Arrival, Game, Happening, Player, Registration, RegistrationError, Rejection, Status, TimerKind,
};
use crate::ids::{DestinationId, PlayerId};

impl Game {
    pub(in crate::game) fn register(&mut self, entry: &Registration) -> Result<(), Rejection> {
        self.ensure_not_ended()?;
        let profile = entry.profile(&self.release)?;
        let keys = profile.name_keys();
        if keys.iter().any(|key| self.index.names.contains_key(key)) {
            return Err(RegistrationError::NicknameTaken.into());
        }
        let player = self.world.last.player.advance();
        self.index.names.extend(keys.map(|key| (key, player)));
        self.players.insert(player, Player::new(profile, entry.play_times));
        self.emit(player, Happening::Registered);
        Ok(())
    }

    pub(super) fn approve(&mut self, player: PlayerId) -> Result<(), Rejection> {
        self.ensure_not_ended()?;
        if self.players[player].status != Status::Registered {
            return Err(Rejection::NotAwaitingApproval(player));
        }
        let entry = self.draw_entry();
        let record = self.players.edit(player);
        (record.status, record.entry) = (Status::Approved, entry);
        self.emit(player, Happening::Approved);
        self.start_timer(player, TimerKind::Welcome, self.tuning().delays.welcome);
        Ok(())
    }

    fn draw_entry(&mut self) -> Option<DestinationId> {
        let entries: Vec<_> = self.release.town.destinations.iter().filter(|it| it.entry).collect();
        self.world.dice.pick(&entries).map(|entry| entry.id.clone())
    }

    pub(in crate::game) fn welcome(&mut self, player: PlayerId) {
        // A new release may have lost the entry that they were given.
        let given =
            self.players[player].entry.clone().filter(|it| self.release.destination(it).is_some());
        let Some(entry) = given.or_else(|| self.draw_entry()) else { return };
        let record = self.players.edit(player);
        record.status = Status::Active;
        // The welcome stands in for today's opening text.
        record.hours.began = self.world.day.id;
        self.end_dormancy(player);
        self.emit(player, Happening::Welcomed);
        // Someone who joins outside their play times can still take their first steps.
        self.wake_by_text(player);
        self.arrive(player, &entry, Arrival::Joined);
    }

    pub(super) fn leave_town(&mut self, player: PlayerId, how: Happening) {
        self.let_go(player);
        // A resting player is not seen, even going.
        let witnesses =
            if self.players[player].is_active() { self.company(player) } else { Vec::new() };
        self.emit_before(player, witnesses, how);
        self.go_offboard(player, Status::Gone, Occurrence::InNeedLeft);
    }

    /// Ends a player's game, and lets the missions that concern them react.
    pub(super) fn go_offboard(&mut self, player: PlayerId, status: Status, news: Occurrence) {
        self.end_journey(player);
        self.vacate(player);
        self.release_from_mission(player);
        self.tell_helpers(player, &news);
        let timers: Vec<TimerKind> = self.players[player].timers.keys().copied().collect();
        timers.into_iter().for_each(|kind| self.stop_timer(player, kind));
        self.index.incapacitated.remove(&player);
        let record = self.players.edit(player);
        (record.status, record.dilemma) = (status, None);
        record.verdicts.clear();
    }
}
