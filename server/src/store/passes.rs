//! The secrets that sign a browser in.

use anyhow::Result;
use figurines_core::api::accounts::Account;
use figurines_core::api::{Token, word_for};
use figurines_core::ids::PlayerId;
use figurines_core::time::{Span, WallTime};
use serde::Serialize;
use sqlx::AnyConnection;

use super::accounts::account_from;
use super::{Act, Store, player_from};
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
    /// The rest are held by players: in a cookie, on a card, and in a link to a keepsake.
    Player,
    Card,
    Share,
    /// It signs nobody in. It is kept so that the next card differs from it.
    CancelledCard,
}

impl PassKind {
    pub fn lasts(self) -> Span {
        let days = match self {
            Self::Invitation => 7,
            Self::Session => 30,
            Self::Player => 120,
            Self::Card | Self::CancelledCard | Self::Share => 3_650,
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

    pub async fn player_with(
        &self,
        kind: PassKind,
        token: &Token,
        now: WallTime,
    ) -> Result<Option<PlayerId>> {
        let query = sqlx::query_scalar(
            "SELECT holder FROM passes WHERE hash = $1 AND kind = $2 AND expires > $3",
        );
        query
            .bind(secrets::hash(token))
            .bind(word_for(kind))
            .bind(now.0)
            .fetch_optional(&self.readers)
            .await?
            .map(player_from)
            .transpose()
    }

    /// The path that a player's card leads to. It is the same each time that the card is printed.
    pub async fn card_path(&self, player: PlayerId, now: WallTime) -> Result<String> {
        let cancelled = self.count_passes(PassKind::CancelledCard, player).await?;
        let seed = format!("card:{}:{player}:{cancelled}", self.secret().await?.as_str());
        let token =
            Token::try_from(secrets::digest(&seed)[..24].to_owned()).map_err(anyhow::Error::msg)?;
        if self.player_with(PassKind::Card, &token, now).await?.is_none() {
            keep(&mut *self.writers.acquire().await?, &token, PassKind::Card, player.0, now)
                .await?;
        }
        Ok(format!("/play/enter/{}", token.as_str()))
    }

    /// Whoever has found the card may have signed in with it, so every browser is signed out too.
    pub async fn cancel_card(&self, player: PlayerId, act: &Act) -> Result<()> {
        let mut transaction = self.begin().await?;
        act.write(&mut transaction).await?;
        for statement in [
            "UPDATE passes SET kind = 'cancelled_card' WHERE holder = $1 AND kind = 'card'",
            "DELETE FROM passes WHERE holder = $1 AND kind = 'player'",
        ] {
            sqlx::query(statement).bind(i64::from(player.0)).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    pub async fn has_pass(&self, kind: PassKind, player: PlayerId) -> Result<bool> {
        Ok(self.count_passes(kind, player).await? > 0)
    }

    async fn count_passes(&self, kind: PassKind, player: PlayerId) -> Result<i64> {
        let query =
            sqlx::query_scalar("SELECT COUNT(*) FROM passes WHERE holder = $1 AND kind = $2");
        Ok(query.bind(i64::from(player.0)).bind(word_for(kind)).fetch_one(&self.readers).await?)
    }

    pub async fn withdraw_all(&self, kind: PassKind, player: PlayerId) -> Result<()> {
        let query = sqlx::query("DELETE FROM passes WHERE holder = $1 AND kind = $2")
            .bind(i64::from(player.0))
            .bind(word_for(kind));
        Ok(query.execute(&self.writers).await.map(drop)?)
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
    keep(connection, &token, kind, holder, now).await.map(|()| token)
}

async fn keep(
    connection: &mut AnyConnection,
    token: &Token,
    kind: PassKind,
    holder: u32,
    now: WallTime,
) -> Result<()> {
    sqlx::query("INSERT INTO passes (hash, kind, holder, expires) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING").bind(secrets::hash(token))
        .bind(word_for(kind))
        .bind(i64::from(holder))
        .bind((now + kind.lasts()).0)
        .execute(connection)
        .await?;
    Ok(())
}
