//! Which texts go to a phone, and which only to their player's page.

use std::collections::HashMap;

use anyhow::Result;
use figurines_core::ids::PlayerId;
use figurines_core::narrator::{Prominence, TextKind};
use figurines_core::protocol::console::Reach;
use figurines_core::time::{Span, WallTime};

use super::outgoing::{Outgoing, Queued};
use crate::db::{Db, columns, listed, sql};
use crate::engine::history;
use crate::messaging::Messaging;
use crate::messaging::contacts::Contact;
use crate::messaging::handle::Shared;
use crate::messaging::push::subscriptions;

/// How long after a text from their phone a player who reads on the web is answered there too.
const SAFETY_FOLLOWS_WITHIN: Span = Span::minutes(1);
const STAFF_FOLLOW_WITHIN: Span = Span::hours(7 * 24);

/// A text that has yet to be written.
pub struct Intended {
    pub player: PlayerId,
    pub kind: TextKind,
    pub segments: u32,
}

/// Whether it is for SMS, notifications aside. The server's own notes always are.
pub(super) async fn is_wanted(
    Shared { db, settings, .. }: &Shared,
    text: &Outgoing,
) -> Result<bool> {
    let Queued { player: Some(player), kind, .. } = text.queued else { return Ok(true) };
    Ok(text.channel.unwrap_or(settings.play.channel).texts(kind, text.prominence())
        || was_asked_by_phone(db, player, kind, text.at).await?)
}

/// Whatever their channel, someone who texts for help is answered where they asked.
pub(super) async fn was_asked_by_phone(
    db: &Db,
    player: PlayerId,
    kind: TextKind,
    at: WallTime,
) -> Result<bool> {
    let within = match kind {
        TextKind::Safety => SAFETY_FOLLOWS_WITHIN,
        TextKind::Staff => STAFF_FOLLOW_WITHIN,
        _ => return Ok(false),
    };
    history::has_texted(db, player, at - within).await
}

impl Messaging {
    /// Where these would go, if they were sent now.
    pub async fn reach(&self, texts: &[Intended]) -> Result<Reach> {
        let Shared { db, settings, .. } = &*self.0;
        let players = listed(texts.iter().map(|it| it.player.0));
        let query = format!(
            "SELECT player, address, channel, is_stopped, medium FROM contacts WHERE player IN ({players})"
        );
        let contacts = db.all(sql!(query).once(), |row| {
            Ok((
                row.get("player")?,
                columns!(row, Contact { address, channel, is_stopped, medium }),
            ))
        });
        let contacts = HashMap::<PlayerId, _>::from_iter(contacts.await?);
        let notified =
            subscriptions::of_players(db, texts.iter().map(|it| it.player), &settings.push).await?;
        let mut reach = Reach::default();
        for &Intended { player, kind, segments } in texts {
            let contact = contacts.get(&player);
            // The demo's bots stand for people with phones.
            let has_phone = contact.map_or(settings.demo, |it| {
                it.address.as_ref().is_some_and(|to| settings.can_text(to))
            });
            let chosen = contact.and_then(|it| it.channel).unwrap_or(settings.play.channel);
            let is_wanted = (chosen.texts(kind, Prominence::Usual)
                && !notified.contains_key(&player))
                || was_asked_by_phone(db, player, kind, self.now()).await?;
            if !has_phone || !is_wanted {
                reach.to_pages += 1;
            } else if contact.is_some_and(|it| it.is_stopped) {
                reach.stopped += 1;
            } else {
                reach.to_phones += 1;
                reach.segments += u64::from(segments);
            }
        }
        Ok(reach)
    }
}
