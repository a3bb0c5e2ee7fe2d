//! A visitor proves that a number is theirs by texting a code from it.

use anyhow::Result;
use figurines_core::protocol::sign_up::Entry;
use figurines_core::time::WallTime;
use unicode_normalization::UnicodeNormalization;

use super::queries::Stage;
use crate::address::{Address, western_digit};
use crate::db::{Db, sql};
use crate::messaging::incoming::PhoneText;
use crate::messaging::{ContactId, Messaging, old_stops};

pub const CODE_DIGITS: u32 = 5;
/// People put a word or two around a code.
const LONGEST_WITH_CODE: usize = 40;

/// Says whether the text was the code of a sign-up with its number, which then counts as proved.
pub async fn take_code(db: &Db, messaging: &Messaging, text: &PhoneText) -> Result<bool> {
    let Some(code) = code_in(&text.text) else { return Ok(false) };
    let query = "SELECT id, stage FROM sign_ups JOIN contacts USING (id)
        WHERE address = $1 AND code = $2 ORDER BY at DESC";
    let Some(found) = db.first(sql!(query, text.from, code)).await? else { return Ok(false) };
    if found.get::<Stage>("stage")? == Stage::Unproved
        && let Some(entry) = prove(db, &found.get("id")?, &text.from, messaging.now()).await?
    {
        messaging.greet(&text.from, entry.registration.language.as_ref()).await?;
    }
    Ok(true)
}

/// None if it was proved meanwhile, or the number has a figurine already.
async fn prove(db: &Db, id: &ContactId, from: &Address, now: WallTime) -> Result<Option<Entry>> {
    // Someone who signs up again before they are approved means the later entry.
    const EARLIER: &str = "FROM contacts
        WHERE address = $1 AND is_proved = 1 AND input IS NULL AND player IS NULL AND id <> $2";
    let old_stop = old_stops::carried_over(db, from).await?;
    let mut tx = db.begin().await?;
    tx.run(sql!(format!("DELETE FROM sign_ups WHERE id IN (SELECT id {EARLIER})"), from, id))
        .await?;
    tx.run(sql!(format!("DELETE {EARLIER}"), from, id)).await?;
    let prove = "UPDATE contacts SET is_proved = 1 WHERE address = $1 AND id = $2
                 AND NOT EXISTS (SELECT 1 FROM contacts WHERE address = $1 AND is_proved = 1)";
    let is_theirs = tx.run(sql!(prove, from, id)).await? == 1;
    if let Some(stop) = old_stop {
        tx.run(stop).await?;
    }
    let stage = if is_theirs { Stage::Proved } else { Stage::AlreadyPlaying };
    let advance = "UPDATE sign_ups SET at = $1, stage = $2 WHERE id = $3 AND stage = $4 RETURNING version, body";
    let advanced = tx.first(sql!(advance, now, stage, id, Stage::Unproved)).await?;
    tx.commit().await?;
    advanced.filter(|_| is_theirs).map(|row| row.body()).transpose()
}

fn code_in(text: &str) -> Option<String> {
    let text = Some(text).filter(|text| text.chars().count() <= LONGEST_WITH_CODE)?;
    let digits: String = text.nfkc().map(western_digit).filter(char::is_ascii_digit).collect();
    (digits.len() == CODE_DIGITS as usize).then_some(digits)
}
