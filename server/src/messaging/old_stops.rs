//! A STOP outlasts the purge of its number, and the run. All that is kept is a salted hash.

use anyhow::Result;
use figurines_core::protocol::Token;

use super::contacts::Medium;
use crate::address::Address;
use crate::db::{Db, Fact, Query, Tx, sql};
use crate::secrets;

const SALT: Fact<Option<Token>> = Fact::named("stop_salt");

fn digest(salt: &Token, address: &Address) -> String {
    secrets::digest(&format!("{} {}", salt.as_str(), address.reveal()))
}

/// Before numbers are deleted.
pub async fn remember(tx: &mut Tx) -> Result<()> {
    let query =
        "SELECT address FROM contacts WHERE is_stopped = 1 AND medium = $1 AND address IS NOT NULL";
    for address in tx.all(sql!(query, Medium::Phone), |row| row.get("address")).await? {
        let fresh = secrets::token()?;
        let salt = SALT.change(tx, |salt| salt.get_or_insert(fresh).clone()).await?;
        let insert = "INSERT INTO stopped_numbers (digest) VALUES ($1) ON CONFLICT DO NOTHING";
        tx.run(sql!(insert, digest(&salt, &address))).await?;
    }
    Ok(())
}

/// If the number is among them, the statement that takes it out.
pub(super) async fn find(db: &Db, address: &Address) -> Result<Option<Query>> {
    let Some(salt) = SALT.get(db).await? else { return Ok(None) };
    let digest = digest(&salt, address);
    let is_there = db.has(sql!("SELECT 1 FROM stopped_numbers WHERE digest = $1", digest)).await?;
    Ok(is_there.then(|| sql!("DELETE FROM stopped_numbers WHERE digest = $1", digest)))
}

pub async fn holds(db: &Db, address: &Address) -> Result<bool> {
    Ok(find(db, address).await?.is_some())
}

/// The statement for a number that has just been given a contact, if an old STOP holds for it.
pub async fn carried_over(db: &Db, address: &Address) -> Result<Option<Query>> {
    let stop = || sql!("UPDATE contacts SET is_stopped = 1 WHERE address = $1", address);
    Ok(holds(db, address).await?.then(stop))
}
