//! The browsers that are notified of a player's texts. Each is known by the pass that signed it in.

use std::collections::HashMap;

use anyhow::Result;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine as _};
use figurines_core::ids::PlayerId;
use figurines_core::protocol::Token;
use figurines_core::protocol::play::{Subscription, SubscriptionKeys};
use figurines_core::time::WallTime;
use url::Url;
use web_push_native::Auth;
use web_push_native::p256::PublicKey;

use crate::db::{Db, Tx, listed, sql};
use crate::secrets;
use crate::settings::Push;

/// Beyond this, a player's oldest is forgotten.
const MOST_BROWSERS: u32 = 5;
/// Microsoft's are the longest, at some 500 bytes.
const LONGEST_ENDPOINT: usize = 2_000;

/// A subscription that has been checked. It is an address, so it is never printed.
#[derive(Clone)]
pub struct Browser {
    pub(super) endpoint: Url,
    pub(super) key: PublicKey,
    pub(super) auth: Auth,
    pub(super) site: String,
}

#[derive(Debug, thiserror::Error)]
pub enum Unusable {
    #[error("a subscription's address is a URL of up to {LONGEST_ENDPOINT} bytes")]
    Endpoint,
    #[error("this browser's push service is not one that this server sends to")]
    Service,
    #[error("a subscription has a P-256 key and a secret of 16 bytes, each in URL-safe Base64")]
    Keys,
}

impl Browser {
    /// `site` is where it reached this server.
    pub fn of(subscription: &Subscription, site: String, allowed: &Push) -> Result<Self, Unusable> {
        let Subscription { endpoint, keys } = subscription;
        let endpoint = Url::parse(endpoint).ok().filter(|it| it.as_str().len() <= LONGEST_ENDPOINT);
        let endpoint = endpoint.ok_or(Unusable::Endpoint)?;
        if !allowed.allows(&endpoint) {
            return Err(Unusable::Service);
        }
        let bytes = |text: &str| BASE64.decode(text.trim_end_matches('=')).ok();
        let key = bytes(&keys.p256dh).and_then(|it| PublicKey::from_sec1_bytes(&it).ok());
        let auth = bytes(&keys.auth).and_then(|it| <[u8; 16]>::try_from(it).ok());
        let (key, auth) = key.zip(auth).ok_or(Unusable::Keys)?;
        Ok(Self { endpoint, key, auth: auth.into(), site })
    }

    /// Says whether that is news.
    pub async fn forget(&self, tx: &mut Tx) -> Result<bool> {
        Ok(tx
            .run(sql!("DELETE FROM subscriptions WHERE endpoint = $1", self.endpoint.as_str()))
            .await?
            > 0)
    }
}

/// Gives the player, if there was one, whose texts that browser was getting until now.
pub async fn add(
    tx: &mut Tx,
    pass: &Token,
    player: PlayerId,
    browser: &Browser,
    now: WallTime,
) -> Result<Option<PlayerId>> {
    let Browser { endpoint, key, auth, site } = browser;
    let take = "DELETE FROM subscriptions WHERE endpoint = $1 RETURNING player";
    let before = tx.value(sql!(take, endpoint.as_str())).await?;
    remove(tx, pass).await?;
    let insert = "INSERT INTO subscriptions (pass, player, endpoint, key, auth, site, at)
        VALUES ($1, $2, $3, $4, $5, $6, $7)";
    let [key, auth] = [BASE64.encode(key.to_sec1_bytes()), BASE64.encode(auth)];
    tx.run(sql!(insert, secrets::hash(pass), player, endpoint.as_str(), key, auth, site, now))
        .await?;
    let trim = "DELETE FROM subscriptions WHERE player = $1
        AND pass NOT IN (SELECT pass FROM subscriptions WHERE player = $1 ORDER BY at DESC LIMIT $2)";
    tx.run(sql!(trim, player, MOST_BROWSERS)).await.map(|_| before)
}

/// Gives whose it was, if there was one.
pub async fn remove(tx: &mut Tx, pass: &Token) -> Result<Option<PlayerId>> {
    tx.value(sql!(
        "DELETE FROM subscriptions WHERE pass = $1 RETURNING player",
        secrets::hash(pass)
    ))
    .await
}

pub async fn remove_all(tx: &mut Tx, player: PlayerId) -> Result<()> {
    tx.run(sql!("DELETE FROM subscriptions WHERE player = $1", player)).await.map(drop)
}

/// For a browser whose player has signed in again.
pub async fn carry_over(tx: &mut Tx, player: PlayerId, from: &Token, to: &Token) -> Result<()> {
    let update = "UPDATE subscriptions SET pass = $1 WHERE pass = $2 AND player = $3";
    tx.run(sql!(update, secrets::hash(to), secrets::hash(from), player)).await.map(drop)
}

pub async fn has(db: &Db, pass: &Token) -> Result<bool> {
    db.has(sql!("SELECT 1 FROM subscriptions WHERE pass = $1", secrets::hash(pass))).await
}

/// For when the settings have changed.
pub async fn forget_disallowed(db: &Db, allowed: &Push) -> Result<()> {
    let endpoints = db
        .all(sql!("SELECT endpoint FROM subscriptions"), |row| row.get::<String>("endpoint"))
        .await?;
    for endpoint in
        endpoints.iter().filter(|it| !Url::parse(it).is_ok_and(|it| allowed.allows(&it)))
    {
        db.run(sql!("DELETE FROM subscriptions WHERE endpoint = $1", endpoint)).await?;
    }
    Ok(())
}

/// One whose service is no longer allowed is left out.
pub async fn of_players(
    db: &Db,
    players: impl IntoIterator<Item = PlayerId>,
    allowed: &Push,
) -> Result<HashMap<PlayerId, Vec<Browser>>> {
    let players = listed(players.into_iter().map(|it| it.0));
    let query = format!(
        "SELECT player, endpoint, key, auth, site FROM subscriptions WHERE player IN ({players})"
    );
    let rows = db.all(sql!(query).once(), |row| {
        let keys = SubscriptionKeys { p256dh: row.get("key")?, auth: row.get("auth")? };
        let stored = Subscription { endpoint: row.get("endpoint")?, keys };
        Ok((row.get("player")?, Browser::of(&stored, row.get("site")?, allowed).ok()))
    });
    let mut browsers = HashMap::<_, Vec<_>>::new();
    for (player, browser) in rows.await? {
        browsers.entry(player).or_default().extend(browser);
    }
    Ok(browsers)
}
