//! The one table that ties a phone to a player.

use std::collections::HashMap;

use anyhow::Result;
use figurines_core::ids::PlayerId;
use figurines_core::protocol::Token;
use figurines_core::rules::Channel;
use serde::{Deserialize, Serialize};

use crate::address::Address;
use crate::db::{Cell, Db, FromCell, Query, Row, ToCell, Tx, columns, sql, words};
use crate::secrets;

/// Whose an address is, before there is a player to name.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ContactId(String);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ContactRole {
    /// Someone who has signed up, or is a player.
    Visitor,
    /// Whoever is texted about each report.
    Duty,
    /// A number that has texted without signing up.
    Stranger,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Medium {
    Phone,
    Simulator,
    /// They joined with a group, and have no address.
    Page,
}

words!(ContactId, ContactRole, Medium);

/// What is kept of a player's phone.
#[derive(Debug, Default)]
pub struct Contact {
    /// None once it has been purged.
    pub address: Option<Address>,
    /// None if they have not chosen.
    pub channel: Option<Channel>,
    pub is_stopped: bool,
    pub medium: Option<Medium>,
}

impl ContactId {
    /// Whoever holds this key. The key cannot be had back from it.
    pub fn of_key(key: &Token) -> Self {
        Self(secrets::hash(key))
    }

    pub fn random() -> Result<Self> {
        Ok(Self::from(&secrets::token()?))
    }

    /// How staff pages name a sign-up.
    pub fn token(&self) -> Option<Token> {
        self.0.clone().try_into().ok()
    }
}

impl From<&Token> for ContactId {
    fn from(id: &Token) -> Self {
        Self(id.as_str().to_owned())
    }
}

impl Medium {
    pub fn of(address: &Address) -> Self {
        if address.number().is_some() { Self::Phone } else { Self::Simulator }
    }
}

impl Contact {
    /// All that an operator sees of the number.
    pub fn number_ends(&self) -> Option<String> {
        self.address.as_ref()?.ending()
    }
}

pub async fn player_at(db: &Db, address: &Address) -> Result<Option<PlayerId>> {
    Ok(players_at(db, &[address]).await?.remove(address))
}

pub async fn players_at(db: &Db, addresses: &[&Address]) -> Result<HashMap<Address, PlayerId>> {
    // Few sizes of statement, so that each is prepared only once.
    let size = addresses.len().next_power_of_two();
    let sql = format!(
        "SELECT address, player FROM contacts WHERE is_proved = 1 AND player IS NOT NULL AND address IN ({})",
        db.places(size)
    );
    let query = Query::new(sql, addresses.iter().cycle().take(size).map(ToCell::cell).collect());
    let players = db.all(query, |row| Ok((row.get("address")?, row.get("player")?))).await?;
    Ok(HashMap::from_iter(players))
}

/// A bot of a rehearsal has no row, and so the default.
pub async fn of_player(db: &Db, player: PlayerId) -> Result<Contact> {
    let query =
        sql!("SELECT address, channel, is_stopped, medium FROM contacts WHERE player = $1", player);
    let Some(row) = db.first(query).await? else { return Ok(Contact::default()) };
    Ok(columns!(row, Contact { address, channel, is_stopped, medium }))
}

/// Gives a simulated phone a contact, which needs no proof.
pub async fn add_simulated(db: &Db, key: &Token) -> Result<ContactId> {
    let id = ContactId::of_key(key);
    let insert =
        "INSERT INTO contacts (id, role, medium, address, is_proved) VALUES ($1, $2, $3, $4, 1)
        ON CONFLICT DO NOTHING";
    let insert = sql!(insert, id, ContactRole::Visitor, Medium::Simulator, Address::simulated(key));
    db.run(insert).await.map(|_| id)
}

/// Forgets a contact, and every other with its number but the one on duty.
pub async fn forget(tx: &mut Tx, id: &ContactId) -> Result<()> {
    const ALIKE: &str = "SELECT id FROM contacts
        WHERE role <> $2 AND (id = $1 OR address = (SELECT address FROM contacts WHERE id = $1))";
    for rows in
        ["notes WHERE contact", "sign_ups WHERE id", "stops WHERE contact", "contacts WHERE id"]
    {
        tx.run(sql!(format!("DELETE FROM {rows} IN ({ALIKE})"), id, ContactRole::Duty)).await?;
    }
    Ok(())
}

impl ToCell for Address {
    const NULL: Cell = String::NULL;

    fn cell(&self) -> Cell {
        self.reveal().cell()
    }
}

impl FromCell for Address {
    fn read(row: &Row, column: usize) -> Result<Option<Self>> {
        Ok(String::read(row, column)?.map(Self::stored))
    }
}
