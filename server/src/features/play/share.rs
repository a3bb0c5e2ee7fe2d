//! The link by which a player shares their keepsake.

use anyhow::Result;
use figurines_core::ids::PlayerId;
use figurines_core::protocol::Token;
use figurines_core::protocol::play::Share;
use figurines_core::time::WallTime;

use super::pace::PLAYS;
use crate::db::{Db, SECRET, sql};
use crate::http::passes::{Holder, PassKind};
use crate::http::{Answer, Caller};
use crate::secrets;

pub async fn share(db: Db, caller: Caller, Share { on }: Share) -> Answer<Option<String>> {
    let player = caller.player()?;
    PLAYS.count(&player)?;
    let now = caller.now();
    let token = token(&db, player, now + PassKind::Share.lasts()).await?;
    let mut tx = db.begin().await?;
    tx.run(PassKind::Share.withdraw_from(player)).await?;
    if on {
        tx.run(PassKind::Share.grant(&token, Holder::Player(player), now)).await?;
    }
    tx.commit().await?;
    Ok(on.then(|| address(&caller, &token)))
}

/// Whether there is one, and what it is if that can be worked out.
pub async fn link(db: &Db, caller: &Caller, player: PlayerId) -> Result<Option<Option<String>>> {
    let query = "SELECT hash, expires FROM passes WHERE player = $1 AND kind = $2";
    let Some(pass) = db.first(sql!(query, player, PassKind::Share)).await? else { return Ok(None) };
    let token = token(db, player, pass.get("expires")?).await?;
    Ok(Some(
        (secrets::hash(&token) == pass.get::<String>("hash")?).then(|| address(caller, &token)),
    ))
}

/// As with a card, only its hash is kept. It is made from when it expires, so that each differs.
async fn token(db: &Db, player: PlayerId, expires: WallTime) -> Result<Token> {
    let seed = format!("share:{}:{player}:{}", SECRET.get_or_make(db).await?.as_str(), expires.0);
    Token::try_from(secrets::digest(&seed)[..32].to_owned()).map_err(anyhow::Error::msg)
}

fn address(caller: &Caller, token: &Token) -> String {
    format!("{}/keepsake/{}", caller.site(), token.as_str())
}
