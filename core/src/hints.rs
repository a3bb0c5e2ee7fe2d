//! Commands that make sense for a player just now, as they would type them.

use crate::game::{Game, Stage};
use crate::ids::PlayerId;
use crate::town::{Edition, Keyword};

/// How many things, and how many destinations, are suggested.
const OF_EACH: usize = 2;

impl Edition {
    /// A command in the words that the game teaches: "PICK UP ladder".
    pub fn command(&self, keyword: Keyword, target: &str) -> String {
        let keyword = self.keyword(keyword).unwrap_or_default().to_uppercase();
        if target.is_empty() { keyword } else { [&keyword, &self.grammar.space, target].concat() }
    }
}

impl Game {
    /// A hint that ends in a space is for the player to finish.
    pub fn hints(&self, id: PlayerId) -> Vec<String> {
        let Some(player) = self.player(id).filter(|it| it.is_playing() && self.is_open()) else {
            return Vec::new();
        };
        let edition = self.release().edition(&player.profile.language);
        let plain = |keyword| edition.command(keyword, "");
        if let Some(dilemma) = player.dilemma.as_ref().and_then(|it| edition.dilemma(it)) {
            return dilemma.letters().map(|letter| plain(letter.keyword())).collect();
        }
        let mut hints = Vec::new();
        if !self.company(id).is_empty() {
            hints.push(plain(Keyword::Say) + " ");
        }
        if !player.is_incapacitated()
            && !matches!(player.stage(), Some(Stage::Waiting | Stage::Meeting { .. }))
        {
            let things = self.things_by(id).filter(|(thing, _)| Some(*thing) != self.held(id));
            let things = things.filter_map(|(thing, _)| edition.thing(thing)).take(OF_EACH);
            hints.extend(things.map(|thing| edition.command(Keyword::PickUp, &thing.name)));
            hints.extend(player.held.map(|_| plain(Keyword::Use)));
        }
        if let Some(here) = self.spot(id).filter(|_| !player.is_incapacitated()) {
            let all = &edition.town.destinations;
            let onward = all.iter().cycle().skip_while(|it| it.id != here.destination).skip(1);
            let onward = onward.take(OF_EACH.min(all.len().saturating_sub(1)));
            hints.extend(onward.map(|it| edition.command(Keyword::Go, it.label())));
        }
        hints.push(plain(Keyword::Update));
        hints
    }
}
