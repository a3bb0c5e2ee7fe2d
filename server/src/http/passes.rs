//! The secrets that sign a browser in. Only their hashes are kept.

use anyhow::Result;
use figurines_core::ids::{AccountId, PlayerId};
use figurines_core::protocol::accounts::{Account, Standing};
use figurines_core::protocol::{Role, Token};
use figurines_core::time::{Span, WallTime};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::db::{Db, Query, Row, columns, sql, words};
use crate::secrets;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PassKind {
    /// Lets a person choose their password, once.
    Invitation,
    /// Signs a display in, any number of times.
    Link,
    /// In a person's cookie.
    Session,
    /// In a display's cookie.
    Display,
    /// The rest are held by players: in a cookie, on a card, and in a link to a keepsake.
    Player,
    Card,
    Share,
    /// A short code that signs a player in somewhere else, once.
    Handover,
    /// It signs nobody in. It is kept so that the next card differs from it.
    CancelledCard,
}

words!(PassKind);

#[derive(Clone, Copy)]
pub enum Holder {
    Account(AccountId),
    Player(PlayerId),
}

/// One browser, signed in as one account.
#[derive(Clone)]
pub struct Session {
    pub token: Token,
    pub account: Account,
}

impl PassKind {
    pub fn lasts(self) -> Span {
        let days = match self {
            Self::Handover => return Span::hours(1),
            Self::Invitation => 7,
            Self::Session => 30,
            Self::Player => 120,
            Self::Card | Self::CancelledCard | Self::Share => 3_650,
            Self::Link | Self::Display => 400,
        };
        Span::DAY.share(days, 1)
    }

    pub fn session_of(role: Role) -> Self {
        if role.is_display() { Self::Display } else { Self::Session }
    }

    /// The statement that makes `token` a pass.
    pub fn grant(self, token: &Token, holder: Holder, now: WallTime) -> Query {
        let (account, player) = match holder {
            Holder::Account(account) => (Some(account), None),
            Holder::Player(player) => (None, Some(player)),
        };
        let insert = "INSERT INTO passes (hash, kind, account, player, expires)
            VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING";
        sql!(insert, secrets::hash(token), self, account, player, now + self.lasts())
    }

    /// The statement that withdraws all that a player has of this kind.
    pub fn withdraw_from(self, player: PlayerId) -> Query {
        sql!("DELETE FROM passes WHERE player = $1 AND kind = $2", player, self)
    }

    /// Whose pass this is, if it is of this kind and still good.
    pub async fn account(self, db: &Db, token: &Token, now: WallTime) -> Result<Option<Account>> {
        let query = "SELECT id, name, role, standing FROM passes JOIN accounts ON id = account
             WHERE hash = $1 AND kind = $2 AND expires > $3 AND standing <> $4";
        let query = sql!(query, secrets::hash(token), self, now, Standing::Disabled);
        db.first(query).await?.as_ref().map(account).transpose()
    }

    pub async fn player(self, db: &Db, token: &Token, now: WallTime) -> Result<Option<PlayerId>> {
        let query = "SELECT player FROM passes WHERE hash = $1 AND kind = $2 AND expires > $3";
        db.value(sql!(query, secrets::hash(token), self, now)).await
    }

    pub async fn count(self, db: &Db, player: PlayerId) -> Result<u64> {
        let query = "SELECT COUNT(*) FROM passes WHERE player = $1 AND kind = $2";
        db.count(sql!(query, player, self)).await
    }
}

pub async fn issue(db: &Db, kind: PassKind, holder: Holder, now: WallTime) -> Result<Token> {
    let token = secrets::token()?;
    db.run(kind.grant(&token, holder, now)).await.map(|_| token)
}

/// Of a row of `accounts`.
pub fn account(row: &Row) -> Result<Account> {
    Ok(columns!(row, Account { id, name, role, standing }))
}

/// The statement that withdraws one pass.
pub fn withdraw(token: &Token) -> Query {
    sql!("DELETE FROM passes WHERE hash = $1", secrets::hash(token))
}

pub async fn forget_expired(db: &Db, now: WallTime) -> Result<()> {
    db.run(sql!("DELETE FROM passes WHERE expires <= $1", now)).await.map(drop)
}

/// The `{token}` in a link.
#[derive(Deserialize, JsonSchema)]
pub struct InLink {
    token: String,
}

impl InLink {
    /// None for one that has been mangled.
    pub fn token(&self) -> Option<Token> {
        self.token.clone().try_into().ok()
    }

    pub async fn account(self, db: &Db, kind: PassKind, now: WallTime) -> Result<Option<Account>> {
        let Some(token) = self.token() else { return Ok(None) };
        kind.account(db, &token, now).await
    }

    pub async fn player(self, db: &Db, kind: PassKind, now: WallTime) -> Result<Option<PlayerId>> {
        let Some(token) = self.token() else { return Ok(None) };
        kind.player(db, &token, now).await
    }
}
