//! Forgetting a person. The host does the same to all that it has stored.

use crate::game::{Consent, Game, Happening, Profile, Status};
use crate::ids::PlayerId;
use crate::narrator::{self, BLANK};

impl Game {
    pub(super) fn erase(&mut self, player: PlayerId) {
        for key in self.players[player].profile.name_keys() {
            self.index.names.remove(&key);
        }
        let record = self.players.edit(player);
        record.profile = Profile {
            figurine: None,
            nickname: BLANK.into(),
            spelling: BLANK.into(),
            description: BLANK.into(),
            pronouns: Default::default(),
            answers: Default::default(),
            age: Default::default(),
            consent: Consent::default(),
            ..record.profile.clone()
        };
        (record.is_erased, record.mind, record.hours) =
            (true, Default::default(), Default::default());
        match record.status {
            Status::Gone | Status::Dead => {
                record.status = Status::Gone;
                self.emit(player, Happening::Erased);
            }
            _ => self.leave_town(player, Happening::Erased),
        }
        // Anyone may have a text waiting that quotes them, and erasure is rare.
        for reader in (1..=self.world.last.player.0).map(PlayerId) {
            narrator::forget(self, reader, player);
        }
    }
}
