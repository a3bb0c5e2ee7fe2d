//! The link on a player's card, which signs them in.

use anyhow::Result;
use figurines_core::ids::PlayerId;
use figurines_core::protocol::Token;
use figurines_core::time::WallTime;

use crate::db::{Act, Db, sql};
use crate::http::passes::{Holder, PassKind};
use crate::messaging::Messaging;
use crate::messaging::push::subscriptions;
use crate::secrets;

/// It is the same each time that the card is printed.
pub async fn card_path(db: &Db, player: PlayerId, now: WallTime) -> Result<String> {
    let cancelled = PassKind::CancelledCard.count(db, player).await?;
    let seed =
        format!("card:{}:{player}:{cancelled}", crate::db::SECRET.get_or_make(db).await?.as_str());
    let token =
        Token::try_from(secrets::digest(&seed)[..24].to_owned()).map_err(anyhow::Error::msg)?;
    if PassKind::Card.player(db, &token, now).await?.is_none() {
        db.run(PassKind::Card.grant(&token, Holder::Player(player), now)).await?;
    }
    Ok(format!("/play/enter/{}", token.as_str()))
}

/// Whoever has found the card may have signed in with it, so every browser is signed out too.
pub async fn cancel_card(
    db: &Db,
    messaging: &Messaging,
    player: PlayerId,
    act: &Act,
) -> Result<()> {
    let mut tx = db.begin().await?;
    let cancel = "UPDATE passes SET kind = $1 WHERE player = $2 AND kind = $3";
    tx.run(sql!(cancel, PassKind::CancelledCard, player, PassKind::Card)).await?;
    tx.run(PassKind::Player.withdraw_from(player)).await?;
    tx.run(PassKind::Handover.withdraw_from(player)).await?;
    subscriptions::remove_all(&mut tx, player).await?;
    act.write(&mut tx).await?;
    messaging.commit_reading(tx, [player]).await
}
