//! The town's words at full length, for a player's own page.

use super::mind::Known;
use super::page::Page;
use super::{Mind, OutgoingText};
use crate::ids::{DestinationId, MissionId, PlayerId};
use crate::rules::{Game, Place};
use crate::time::{GameTime, Phase};
use crate::town::{Edition, Wording, Wordings};

/// A player, with what they have been told.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub(super) game: &'a Game,
    pub(super) id: PlayerId,
    pub(super) mind: &'a Mind,
}

impl Game {
    /// The town in the language that a player reads.
    pub(crate) fn edition_for(&self, player: PlayerId) -> &Edition {
        self.release().edition(&self.players[player].profile.language)
    }
}

impl Reader<'_> {
    /// The description that a text had no room for, nor any of those `sent_with` it, itself included.
    pub fn left_out_of(self, text: &OutgoingText, sent_with: &[OutgoingText]) -> Option<String> {
        let wordings = self.describe(&Place::At(text.scene.clone()?), text.game)?;
        let is_told =
            |words: &str| sent_with.iter().any(|it| it.prose.as_str().contains(words.trim()));
        let whole = wordings.first().filter(|_| !wordings.iter().any(|it| is_told(it)))?;
        // A short description is often a part of the long one.
        let rest = String::from_iter(whole.split_inclusive(". ").filter(|it| !is_told(it)));
        (!rest.is_empty()).then(|| rest.trim_end().to_owned())
    }

    /// How a place looks at a time, in each of its wordings.
    pub fn describe(self, place: &Place, time: GameTime) -> Option<Vec<String>> {
        let Place::At(spot) = place else { return None };
        let page = Page::new(self, place, 0);
        let destination = page.edition.destination(&spot.destination)?;
        let wordings = destination.description_at(time, &page.facts().at(time))?.long(spot.side)?;
        Some(wordings.iter().map(|it| page.sentence(it).into_text()).collect())
    }

    /// The question that they have open.
    pub fn question(self) -> Option<String> {
        let edition = self.game.edition_for(self.id);
        Some(self.remind(
            match &self.game.players[self.id].dilemma {
                Some(id) => edition.dilemma(id)?.opening.text.as_ref()?,
                None => {
                    let vote = edition.vote(&self.game.uncast_vote(self.id)?.id)?;
                    vote.reminder.as_ref().or(vote.text.as_ref())?
                }
            },
            self.game.players[self.id].in_need(),
        ))
    }

    /// What their mission asks of them.
    pub fn mission(self) -> Option<String> {
        let assignment = self.game.players[self.id].mission.as_ref()?;
        self.reminder(&assignment.mission, assignment.in_need)
    }

    /// The same, of any mission that they have had.
    pub fn reminder(self, mission: &MissionId, in_need: Option<PlayerId>) -> Option<String> {
        Some(self.remind(&self.game.edition_for(self.id).mission(mission)?.reminder, in_need))
    }

    /// While the town is closed, when it opens.
    pub fn closed_notice(self) -> Option<String> {
        let Phase::Closed { reopens, .. } = self.game.phase() else { return None };
        Some(Page::new(self, &self.game.place(self.id), 0).closed_until(reopens).into_text())
    }

    /// What others read on meeting them.
    pub fn introduction(self) -> String {
        Page::new(self, &Place::Offboard, 0).player(self.id).say(Wording::Met).into_text()
    }

    pub(crate) fn knows_of(self, destination: &DestinationId) -> bool {
        self.mind.knows(&Known::Place(destination.clone()))
    }

    fn remind(self, wordings: &Wordings, in_need: Option<PlayerId>) -> String {
        let place = self.game.place(self.id);
        Page::new(self, &place, 0).player(self.id).subject(in_need).tell(wordings).into_text()
    }
}
