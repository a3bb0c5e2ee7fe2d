//! Forgetting a person. The host does the same to all that it has stored.

use serde::{Deserialize, Serialize};

use crate::game::{Consent, Game, Happening, Input, Profile, StaffAction, Status};
use crate::ids::PlayerId;
use crate::narrator::{self, BLANK};
use crate::parser::{mentions, name_key};

/// Who has been erased, and how to know their name in what others wrote.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Erasure {
    pub player: PlayerId,
    /// The key of each spelling.
    names: Vec<String>,
    /// Other players' names that hold theirs, as Mary Ann does Ann.
    longer_names: Vec<String>,
}

impl Erasure {
    pub fn is_named_in(&self, words: &str) -> bool {
        let letters = name_key(words);
        self.names.iter().any(|name| letters.contains(name))
    }

    /// Blanks the name wherever it stands in someone else's words.
    pub fn blank_name(&self, words: &mut String) {
        if !self.is_named_in(words) {
            return;
        }
        let is_theirs = |key: &str| {
            let among = |names: &[String]| names.iter().any(|name| name == key);
            (among(&self.names) || among(&self.longer_names)).then(|| among(&self.names))
        };
        for (bytes, _) in mentions(words, is_theirs).into_iter().rev().filter(|it| it.1) {
            words.replace_range(bytes, BLANK);
        }
    }

    /// The same in another player's input, or in one from staff.
    pub fn blank_input(&self, input: &mut Input) {
        match input {
            Input::Text { text, .. }
            | Input::Staff(StaffAction::Write { text, .. } | StaffAction::Broadcast { text, .. }) =>
            {
                self.blank_name(text);
            }
            Input::Register(it) => {
                let words = it.answers.values_mut().chain([&mut it.description]);
                words.for_each(|words| self.blank_name(words));
            }
            Input::TextExpired { receipt, .. } => receipt.forget(self),
            _ => {}
        }
    }

    pub fn blank_happening(&self, what: &mut Happening) {
        if let Happening::Said { words }
        | Happening::HelpAsked { words }
        | Happening::Reported { words, .. }
        | Happening::WroteToStaff { words }
        | Happening::NotUnderstood { text: words, .. }
        | Happening::StaffWrote { text: words }
        | Happening::StaffBroadcast { text: words } = what
        {
            self.blank_name(words);
        }
    }
}

impl Game {
    pub(super) fn erase(&mut self, player: PlayerId) {
        let names = Vec::from(self.players[player].profile.name_keys());
        self.index.names.retain(|_, named| *named != player);
        let longer =
            self.index.names.keys().filter(|it| names.iter().any(|name| it.contains(name)));
        let erasure = Erasure { player, longer_names: longer.cloned().collect(), names };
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
        record.group = None;
        (record.is_erased, record.mind, record.hours) =
            (true, Default::default(), Default::default());
        match record.status {
            Status::Gone | Status::Dead => {
                record.status = Status::Gone;
                self.emit(player, Happening::Erased);
            }
            _ => self.leave_town(player, Happening::Erased),
        }
        // Anyone may have named them, or have a text waiting that does, and erasure is rare.
        for other in (1..=self.world.last.player.0).map(PlayerId) {
            narrator::forget(self, other, &erasure);
            let Profile { description, answers, .. } = &self.players[other].profile;
            if answers.values().chain([description]).any(|words| erasure.is_named_in(words)) {
                let Profile { description, answers, .. } = &mut self.players.edit(other).profile;
                answers.values_mut().chain([description]).for_each(|it| erasure.blank_name(it));
            }
        }
        self.turn.outcome.erasure = Some(erasure);
    }
}
