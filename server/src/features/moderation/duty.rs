//! The phone that is texted about each report.

use std::sync::Arc;

use anyhow::Result;
use figurines_core::ids::PlayerId;
use figurines_core::narrator::TextKind;
use figurines_core::protocol::console::SetDuty;
use figurines_core::rules::Alert;
use figurines_core::time::WallTime;

use crate::address::Address;
use crate::db::{Db, Tx, sql};
use crate::http::{Answer, Caller};
use crate::messaging::contacts::{ContactRole, Medium};
use crate::messaging::{ContactId, notes};
use crate::settings::Settings;

pub async fn on_duty(db: &Db) -> Result<Option<Address>> {
    db.value(sql!("SELECT address FROM contacts WHERE role = $1", ContactRole::Duty)).await
}

pub async fn set_duty(
    db: Db,
    settings: Arc<Settings>,
    caller: Caller,
    SetDuty { number }: SetDuty,
) -> Answer<()> {
    let address = (!number.trim().is_empty()).then(|| settings.textable(&number)).transpose()?;
    let did = if address.is_some() { "put a number on duty" } else { "took the number off duty" };
    let act = caller.act(did)?;
    let mut tx = db.begin().await?;
    // The id stays, so that a text that waits goes to whoever has taken over.
    let relieve = sql!("DELETE FROM contacts WHERE role = $1 RETURNING id", ContactRole::Duty);
    let earlier = tx.value(relieve).await?;
    if let Some(address) = address {
        let id = earlier.map_or_else(ContactId::random, Ok)?;
        let insert = "INSERT INTO contacts (id, role, medium, address, is_proved) VALUES ($1, $2, $3, $4, 0)";
        tx.run(sql!(insert, id, ContactRole::Duty, Medium::Phone, address)).await?;
    }
    Ok(act.commit(tx).await?)
}

/// Only a player's first open report is texted, so that nobody can run up the bill with them.
pub async fn tell_of_report(tx: &mut Tx, player: PlayerId, at: WallTime) -> Result<()> {
    let query = "SELECT id FROM contacts
        WHERE role = $1 AND NOT EXISTS (SELECT 1 FROM needs WHERE kind = $2 AND player = $3)";
    if let Some(duty) = tx.value(sql!(query, ContactRole::Duty, Alert::Report, player)).await? {
        let words =
            format!("Figurines: player {player} has sent a report. Please open the console.");
        notes::queue(tx, &duty, TextKind::Safety, &words, at).await?;
    }
    Ok(())
}
