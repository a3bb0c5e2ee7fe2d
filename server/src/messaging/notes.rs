//! Texts that the server writes itself. The game never sees them.

use anyhow::Result;
use figurines_core::ids::LanguageId;
use figurines_core::narrator::TextKind;
use figurines_core::protocol::Delivery;
use figurines_core::sms;
use figurines_core::time::{Span, WallTime};
use figurines_core::town::Phrase;

use super::contacts::{ContactId, ContactRole, Medium};
use super::handle::{Messaging, Shared};
use super::old_stops;
use crate::address::Address;
use crate::db::{Db, Tx, VERSION, body, sql};
use crate::notifier::Bell;
use crate::secrets;

/// So that nobody can run up the bill from many numbers.
const MOST_STRANGERS_A_DAY: u32 = 200;

/// Whoever calls it rings the outbox's bell once it is committed.
pub async fn queue(
    tx: &mut Tx,
    to: &ContactId,
    kind: TextKind,
    words: &str,
    now: WallTime,
) -> Result<()> {
    // Any server may write one, so they are not numbered in order.
    let id = secrets::random_seed()? >> 12;
    let insert = "INSERT INTO notes (id, contact, kind, segments, version, body, at, status)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8)";
    let segments = sms::segments(words);
    tx.run(sql!(insert, id, to, kind, segments, VERSION, body(&words)?, now, Delivery::Queued))
        .await
        .map(drop)
}

impl Messaging {
    /// The first text to a number says who it is from and how to stop. It also finds out, while the
    /// visitor is still at the desk, whether the carrier blocks texts after an earlier STOP.
    pub async fn greet(&self, to: &Address, language: Option<&LanguageId>) -> Result<()> {
        let Shared { db, engine, notifier, .. } = &*self.0;
        let query = sql!("SELECT id FROM contacts WHERE address = $1 AND is_proved = 1", to);
        if let Some(contact) = db.value(query).await?.filter(|_| to.number().is_some()) {
            let mut tx = db.begin().await?;
            let greeting = self.signed(Phrase::FirstText, language);
            queue(&mut tx, &contact, TextKind::Reply, &greeting, engine.now()).await?;
            tx.commit().await?;
            notifier.ring(Bell::Outbox);
        }
        notifier.announce([]);
        Ok(())
    }

    /// Does nothing for a number that has been answered within a day.
    pub(super) async fn answer_stranger(&self, from: &Address) -> Result<()> {
        let Shared { db, engine, notifier, settings, .. } = &*self.0;
        if from.number().is_none()
            || settings.vet(from).is_err()
            || old_stops::holds(db, from).await?
        {
            return Ok(());
        }
        let contact = ContactId::random()?;
        let insert = sql!(
            "INSERT INTO contacts (id, role, medium, address, is_proved, seen_at) SELECT $1, $2, $3, $4, 0, $5
             WHERE (SELECT COUNT(*) FROM contacts WHERE role = $2) < $6
             AND NOT EXISTS (SELECT 1 FROM contacts WHERE address = $4 AND (is_proved = 1 OR role = $2))
             ON CONFLICT DO NOTHING",
            contact, ContactRole::Stranger, Medium::Phone, from, engine.now(), MOST_STRANGERS_A_DAY
        );
        let mut tx = db.begin().await?;
        if tx.run(insert).await? == 1 {
            let answer = self.signed(Phrase::StrangerText, None);
            queue(&mut tx, &contact, TextKind::Closing, &answer, engine.now()).await?;
        }
        tx.commit().await?;
        notifier.ring(Bell::Outbox);
        Ok(())
    }

    /// With no language, in the town's own.
    pub(super) fn signed(&self, phrase: Phrase, language: Option<&LanguageId>) -> String {
        let release = self.0.engine.release();
        self.0.settings.signed(phrase, release.edition(language.unwrap_or(&release.language)))
    }
}

/// A stranger is remembered for a day.
pub async fn forget_strangers(db: &Db, now: WallTime) -> Result<()> {
    const OLD: &str = "FROM contacts WHERE role = $1 AND seen_at < $2";
    for rows in [&format!("FROM notes WHERE contact IN (SELECT id {OLD})"), OLD] {
        db.run(sql!(format!("DELETE {rows}"), ContactRole::Stranger, now - Span::DAY)).await?;
    }
    Ok(())
}
