//! What a text from a phone is for. Only a player's goes any further than this.

use anyhow::Result;
use figurines_core::town::parser::{MAX_TEXT_LENGTH, Preference};

use super::storing::PhoneText;
use crate::address::Address;
use crate::messaging::channels::Incoming;
use crate::messaging::handle::{Messaging, Shared};

#[derive(Debug, PartialEq)]
pub enum Origin {
    Known,
    Stranger,
}

/// How a gateway's text was learnt of.
#[derive(Clone, Copy, PartialEq)]
pub enum HeardBy {
    Webhook,
    /// From the gateway's list, which has texts that have been seen to already.
    List,
    /// From that list, of the time that a restore has lost. Only STOP and START still count.
    LostTime,
}

impl Messaging {
    /// Returns once all that the text calls for is on disk.
    pub async fn receive_simulated(
        &self,
        from: &Address,
        delivery: &str,
        text: String,
    ) -> Result<Origin> {
        let sent = self.0.engine.now();
        let text = PhoneText { from: from.clone(), delivery: delivery.to_owned(), text, sent };
        self.sort(text, None, HeardBy::Webhook).await
    }

    /// The same for a gateway's.
    pub(super) async fn receive(&self, incoming: Incoming, heard_by: HeardBy) -> Result<()> {
        let Incoming { id, from, words, sent, preference } = incoming;
        // A sender that is no number, such as a carrier's name, cannot be a player or be answered.
        let Some(from) = Address::from_gateway(&from, self.0.settings.region()) else {
            return Ok(());
        };
        let now = self.0.engine.now();
        let text = words.chars().take(MAX_TEXT_LENGTH).collect();
        let text = PhoneText { from, delivery: id, text, sent: sent.map_or(now, |it| it.min(now)) };
        if heard_by == HeardBy::Webhook || !text.was_heard(&self.0.db).await? {
            self.sort(text, preference, heard_by).await?;
        }
        Ok(())
    }

    async fn sort(
        &self,
        text: PhoneText,
        given: Option<Preference>,
        heard_by: HeardBy,
    ) -> Result<Origin> {
        let Shared { db, engine, interceptor, storing, .. } = &*self.0;
        let preference = given.or_else(|| engine.release().preference_in(&text.text));
        if heard_by == HeardBy::LostTime
            && !matches!(preference, Some(Preference::Stop | Preference::Start))
        {
            return Ok(Origin::Known);
        }
        let origin = if self.see_to_consent(&text, preference).await?
            || interceptor(db, self, &text).await?
        {
            Origin::Known
        } else if heard_by == HeardBy::LostTime || storing.store(text.clone()).await? {
            return Ok(Origin::Known);
        } else {
            // One in the list may be from someone who has been erased since.
            if heard_by == HeardBy::Webhook {
                self.answer_stranger(&text.from).await?;
            }
            Origin::Stranger
        };
        text.note_heard(db, engine.now()).await.map(|()| origin)
    }
}
