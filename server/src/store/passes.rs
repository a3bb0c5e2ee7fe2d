//! The secrets that sign a browser in.

use anyhow::Result;
use figurines_core::api::accounts::Account;
use figurines_core::api::{Token, word_for};
use figurines_core::time::{Span, WallTime};
use serde::Serialize;
use sqlx::AnyConnection;

use super::Store;
use super::accounts::account_from;
use crate::secrets;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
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
}

impl PassKind {
    pub fn lasts(self) -> Span {
        let days = match self {
            Self::Invitation => 7,
            Self::Session => 30,
            Self::Link | Self::Display => 400,
        };
        Span::DAY.share(days, 1)
    }

    pub fn session_of(account: &Account) -> Self {
        if account.role.is_display() { Self::Display } else { Self::Session }
    }
}

/// One browser, signed in as one account.
#[derive(Debug, Clone)]
pub struct Session {
    pub token: Token,
    pub account: Account,
}

impl Store {
    pub async fn issue(&self, kind: PassKind, holder: u32, now: WallTime) -> Result<Token> {
        issue(&mut *self.writers.acquire().await?, kind, holder, now).await
    }

    /// Signs a browser in.
    pub async fn open_session(&self, account: Account, now: WallTime) -> Result<Session> {
        let query = sqlx::query(
            "UPDATE accounts SET standing = 'active' WHERE id = $1 AND standing = 'invited'",
        );
        query.bind(i64::from(account.id.0)).execute(&self.writers).await?;
        Ok(Session {
            token: self.issue(PassKind::session_of(&account), account.id.0, now).await?,
            account,
        })
    }

    /// Whose pass this is, if it is of this kind and still good.
    pub async fn account_with(
        &self,
        kind: PassKind,
        token: &Token,
        now: WallTime,
    ) -> Result<Option<Account>> {
        let query = sqlx::query_as(
            "SELECT id, name, role, standing FROM passes JOIN accounts ON id = holder
             WHERE hash = $1 AND kind = $2 AND expires > $3 AND standing <> 'disabled'",
        );
        let row = query
            .bind(secrets::hash(token))
            .bind(word_for(kind))
            .bind(now.0)
            .fetch_optional(&self.readers);
        row.await?.map(account_from).transpose()
    }

    pub async fn withdraw(&self, token: &Token) -> Result<()> {
        sqlx::query("DELETE FROM passes WHERE hash = $1")
            .bind(secrets::hash(token))
            .execute(&self.writers)
            .await?;
        Ok(())
    }

    pub async fn forget_expired_passes(&self, now: WallTime) -> Result<()> {
        sqlx::query("DELETE FROM passes WHERE expires <= $1")
            .bind(now.0)
            .execute(&self.writers)
            .await?;
        Ok(())
    }
}

pub(super) async fn issue(
    connection: &mut AnyConnection,
    kind: PassKind,
    holder: u32,
    now: WallTime,
) -> Result<Token> {
    let token = secrets::token()?;
    sqlx::query("INSERT INTO passes (hash, kind, holder, expires) VALUES ($1, $2, $3, $4)")
        .bind(secrets::hash(&token))
        .bind(word_for(kind))
        .bind(i64::from(holder))
        .bind((now + kind.lasts()).0)
        .execute(connection)
        .await?;
    Ok(token)
}
