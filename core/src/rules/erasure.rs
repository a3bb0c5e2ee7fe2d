//! Forgetting a person. The host does the same to all that it has stored.

use serde::{Deserialize, Serialize};

use super::{Consent, Game, Happening, Profile, Status};
use crate::ids::PlayerId;
use crate::town::parser::{mentions, name_key};

/// What stands for the words of someone who has been erased.
pub const BLANK: &str = "[...]";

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

    pub fn blank_happening(&self, what: &mut Happening) {
        if let Happening::Said { words }
        | Happening::HelpAsked { words }
        | Happening::Reported { words, .. }
        | Happening::WroteToStaff { words }
        | Happening::NotUnderstood { text: words, .. }
        | Happening::UnknownName { text: words }
        | Happening::Stumped { words, .. }
        | Happening::StaffWrote { text: words, .. }
        | Happening::StaffBroadcast { text: words, .. } = what
        {
            self.blank_name(words);
        }
    }
}

pub(super) fn erase(game: &mut Game, player: PlayerId) {
    let mut names = std::mem::take(&mut game.players.edit(player).former_names);
    // A name that they gave up may be someone else's by now.
    names.retain(|it| !game.index.names.contains_key(it));
    names.extend(game.players[player].profile.name_keys());
    game.index.names.retain(|_, named| *named != player);
    let longer = game.index.names.keys().filter(|it| names.iter().any(|name| it.contains(name)));
    let erasure = Erasure { player, longer_names: longer.cloned().collect(), names };
    let record = game.players.edit(player);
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
    record.keeps_to_group = false;
    record.is_erased = true;
    record.hours = Default::default();
    if record.is_out() {
        record.status = Status::Gone;
        game.emit(player, Happening::Erased);
    } else {
        game.leave_town(player, Happening::Erased);
    }
    // Anyone may have named them, and erasure is rare.
    for other in (1..=game.world.last.player.0).map(PlayerId) {
        let Profile { description, answers, .. } = &game.players[other].profile;
        if answers.values().chain([description]).any(|words| erasure.is_named_in(words)) {
            let Profile { description, answers, .. } = &mut game.players.edit(other).profile;
            answers.values_mut().chain([description]).for_each(|it| erasure.blank_name(it));
        }
    }
    game.turn.erasure = Some(erasure);
}
