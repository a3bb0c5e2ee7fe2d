//! Who wants no texts, and who has been asked whether they do.

use anyhow::Result;
use figurines_core::narrator::TextKind;
use figurines_core::rules::Alert;
use figurines_core::time::{Span, WallTime};
use figurines_core::town::Phrase;
use figurines_core::town::parser::Preference;

use super::contacts::{self, ContactId, ContactRole};
use super::handle::{Messaging, Shared};
use super::incoming::storing::PhoneText;
use super::ledger::Stop;
use super::{notes, old_stops};
use crate::address::Address;
use crate::db::{Act, Db, sql};
use crate::engine::{InputKey, inbox};
use crate::notifier::{Bell, Topic};
use crate::secrets;

/// How long a yes or a no is taken as the answer to the question about stopping.
const TIME_TO_ANSWER: Span = Span::hours(1);

pub async fn is_stopped(db: &Db, address: &Address) -> Result<bool> {
    let query = "SELECT 1 FROM contacts WHERE address = $1 AND is_proved = 1 AND is_stopped = 1";
    Ok(db.has(sql!(query, address)).await? || old_stops::holds(db, address).await?)
}

impl Messaging {
    /// Says whether the text was about being texted, and so is not for the game.
    pub(super) async fn see_to_consent(
        &self,
        text: &PhoneText,
        preference: Option<Preference>,
    ) -> Result<bool> {
        let Shared { db, engine, .. } = &*self.0;
        let from = &text.from;
        let answer = engine.release().yes_or_no(&text.text);
        if preference.is_none() && answer.is_none() {
            return Ok(false);
        } else if text.was_heard(db).await? {
            return Ok(true);
        } else if preference != Some(Preference::Stop)
            && let Some(player) = contacts::player_at(db, from).await?
            && inbox::has(db, &InputKey::text(player, &text.delivery)).await?
        {
            // A repeat of a YES that went to the game is no answer to a question asked since.
            // A stop counts even so: the list, which may have come first, lacks `OptOutType`.
            return Ok(true);
        }
        let asked = "SELECT 1 FROM contacts WHERE address = $1 AND is_proved = 1 AND is_asked = 1 AND asked_at > $2";
        let since = engine.now() - TIME_TO_ANSWER;
        let is_asked = answer.is_some() && db.has(sql!(asked, from, since)).await?;
        let wants_none = match (preference, answer) {
            (Some(Preference::Stop), _) => true,
            (Some(Preference::Start), _) if is_stopped(db, from).await? => false,
            (_, Some(true)) if is_asked => true,
            (_, Some(false)) if is_asked => {
                let drop_question =
                    "UPDATE contacts SET is_asked = 0 WHERE address = $1 AND is_proved = 1";
                return db.run(sql!(drop_question, from)).await.map(|_| true);
            }
            // A simulated phone shows only the game's own texts.
            (Some(Preference::MaybeStop), _) if from.number().is_some() => {
                return self.ask_about_stopping(text).await;
            }
            _ => return Ok(false),
        };
        self.set_stopped(from, wants_none, text.sent, &text.delivery).await.map(|()| true)
    }

    /// `sent` is when the phone said so. What it said before its latest wish does not count.
    pub(super) async fn set_stopped(
        &self,
        address: &Address,
        is_stopped: bool,
        sent: WallTime,
        cause: &str,
    ) -> Result<()> {
        let Shared { db, engine, notifier, ledger, .. } = &*self.0;
        let player = contacts::player_at(db, address).await?;
        let digest = secrets::digest(&format!("{player:?} {cause}"));
        let id = digest.try_into().map_err(anyhow::Error::msg)?;
        let did = if is_stopped { "texted STOP" } else { "texted START" };
        let act = Act::new("A phone", did, engine.now())?.to(player).with_id(id);
        let known = "SELECT id, SUBSTR(address, LENGTH(address) - 2) AS ending FROM contacts
            WHERE address = $1 AND role <> $2";
        let stops = db.all(sql!(known, address, ContactRole::Stranger), |row| {
            Ok(Stop { contact: row.get("id")?, ending: row.get("ending")?, is_stopped, at: sent })
        });
        let stops = stops.await?;
        let old_stop = old_stops::find(db, address).await?.filter(|_| !is_stopped);
        let mut tx = db.begin().await?;
        if let Some(lift) = old_stop {
            tx.run(lift).await?;
        }
        let mut counts = false;
        for stop in stops {
            counts |= stop.apply(&mut tx).await?;
        }
        let update = "UPDATE contacts SET is_stopped = $1 WHERE address = $2 AND role = $3";
        tx.run(sql!(update, is_stopped, address, ContactRole::Stranger)).await?;
        // A repeat of `act` does nothing, so a late copy of STOP cannot undo START.
        if counts && !act.write(&mut tx).await? {
            return Ok(());
        }
        tx.commit().await?;
        ledger.write().await;
        notifier.ring(Bell::Outbox);
        notifier.announce(player);
        player.into_iter().for_each(|it| notifier.pages().refresh(it));
        Ok(())
    }

    /// Asks once in a day. A player who says such a thing again goes before staff. It says whether
    /// the number is one that is texted at all.
    async fn ask_about_stopping(&self, text: &PhoneText) -> Result<bool> {
        let Shared { db, engine, notifier, .. } = &*self.0;
        let player = contacts::player_at(db, &text.from).await?;
        let language =
            engine.ask(move |game| Some(game.player(player?)?.profile.language.clone())).await?;
        let now = engine.now();
        let mut tx = db.begin().await?;
        let lock = "UPDATE contacts SET asked_at = asked_at
            WHERE address = $1 AND is_proved = 1 RETURNING id, is_stopped, asked_at";
        let Some(row) = tx.first(sql!(lock, text.from)).await? else { return Ok(false) };
        if row.get("is_stopped")? {
            return Ok(true);
        } else if row.get::<Option<WallTime>>("asked_at")?.is_none_or(|at| now - at >= Span::DAY) {
            let contact: ContactId = row.get("id")?;
            let update = "UPDATE contacts SET asked_at = $1, is_asked = 1 WHERE id = $2";
            tx.run(sql!(update, now, contact)).await?;
            let question = self.signed(Phrase::StopQuestion, language.as_ref());
            notes::queue(&mut tx, &contact, TextKind::Safety, &question, now).await?;
        } else if player.is_some() {
            let topic = Topic { kind: Alert::MayWantOut, player };
            topic.raise(&mut tx, now.0.unsigned_abs(), now, &text.text, &[]).await?;
        }
        tx.commit().await?;
        notifier.ring(Bell::Outbox);
        notifier.announce([]);
        Ok(true)
    }
}
