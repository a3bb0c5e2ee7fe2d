//! The town's words at full length, for a player's own page.

use super::OutgoingText;
use super::page::Page;
use crate::game::{Game, Place};
use crate::ids::PlayerId;
use crate::time::Phase;

impl Game {
    /// The description that a text had no room for, nor any of those `sent_with` it, itself included.
    pub fn left_out_of(&self, text: &OutgoingText, sent_with: &[OutgoingText]) -> Option<String> {
        let place = Place::At(text.scene.clone()?);
        let wordings = self.describe(text.player, &place, text.game)?;
        let is_told =
            |words: &str| sent_with.iter().any(|it| it.prose.as_str().contains(words.trim()));
        let whole = wordings.first().filter(|_| !wordings.iter().any(|it| is_told(it)))?;
        // A short description is often a part of the long one.
        let rest = String::from_iter(whole.split_inclusive(". ").filter(|it| !is_told(it)));
        (!rest.is_empty()).then(|| rest.trim_end().to_owned())
    }

    /// How a place looks to a player at a time, in each of its wordings.
    pub fn describe(
        &self,
        reader: PlayerId,
        place: &Place,
        time: crate::time::GameTime,
    ) -> Option<Vec<String>> {
        let (Place::At(spot), Some(_)) = (place, self.player(reader)) else { return None };
        let page = Page::new(self, reader, place, 0);
        let description = page
            .edition
            .destination(&spot.destination)?
            .description_at(self.release().day(), time)?;
        Some(
            description
                .long(spot.side)?
                .iter()
                .map(|it| page.sentence(it).prose.as_str().to_owned())
                .collect(),
        )
    }

    /// The question that a player has open, and what their mission asks of them.
    pub fn reminders(&self, reader: PlayerId) -> [Option<String>; 2] {
        let (Some(player), place) = (self.player(reader), self.place(reader)) else {
            return [None, None];
        };
        let page = Page::new(self, reader, &place, 0).player(reader).subject(player.in_need());
        let question =
            player.dilemma.as_ref().and_then(|id| page.edition.dilemma(id)?.opening.text.as_ref());
        let errand = player
            .mission
            .as_ref()
            .and_then(|it| Some(&page.edition.mission(&it.mission)?.reminder));
        [question, errand].map(|wordings| Some(page.tell(wordings?).prose.as_str().to_owned()))
    }

    /// While the town is closed, when it opens.
    pub fn closed_notice(&self, reader: PlayerId) -> Option<String> {
        let (Phase::Closed { reopens, .. }, Some(_)) = (self.phase(), self.player(reader)) else {
            return None;
        };
        let place = self.place(reader);
        Some(Page::new(self, reader, &place, 0).closed_until(reopens).prose.as_str().to_owned())
    }
}
