//! From a contact to a player.

use anyhow::{Context, Result};
use figurines_core::ids::PlayerId;
use figurines_core::protocol::Token;
use figurines_core::protocol::sign_up::Placement;
use figurines_core::rules::{Registration, Rejection, StaffAction};
use figurines_core::run::Input;

use crate::db::{Db, Tx, sql};
use crate::engine::{Arrival, Commit, EngineHandle, InputKey, inbox};
use crate::messaging::{ContactId, Messaging, contacts};
use crate::secrets;

/// Registers and approves a player. For a contact who has one already, it gives that one.
pub async fn admit(
    db: &Db,
    engine: &EngineHandle,
    messaging: &Messaging,
    contact: &ContactId,
    registration: Registration,
) -> Result<Result<PlayerId, Rejection>> {
    let new = InputKey::new("sign-up", secrets::token()?.as_str());
    let mut tx = db.begin().await?;
    let take = "UPDATE contacts SET input = COALESCE(input, $1) WHERE id = $2 AND is_proved = 1 RETURNING input";
    let key = tx.value(sql!(take, new.as_str(), contact)).await?;
    let key = InputKey::stored(key.context("the sign-up has gone")?);
    if key == new {
        let input = Input::Register(Box::new(registration));
        inbox::add(&mut tx, &key, Arrival::at(engine.now()), input).await?;
    }
    tx.commit().await?;
    let player = match engine.result(&key).await? {
        Ok(player) => player.context("a registration made no player")?,
        Err(rejection) => return Ok(Err(rejection)),
    };
    // Before their welcome is written.
    messaging.review_reading(Some(player)).await?;
    let approval = InputKey::new("approval", player);
    engine.submit(&approval, Input::Staff(StaffAction::Approve { player })).await?;
    Ok(engine.result(&approval).await?.map(|_| player))
}

/// The same for the simulated phone that has this key.
pub async fn admit_simulated(
    db: &Db,
    engine: &EngineHandle,
    messaging: &Messaging,
    key: &Token,
    registration: Registration,
) -> Result<Result<PlayerId, Rejection>> {
    admit(db, engine, messaging, &contacts::add_simulated(db, key).await?, registration).await
}

/// Ties each new player to their contact. A registration that failed leaves that free for another try.
pub async fn on_commit(tx: &mut Tx, commit: &Commit<'_>) -> Result<()> {
    for step in commit.steps {
        if let Some(key) = &step.key
            && (matches!(step.entry.input(), Some(Input::Register(_))) || step.fault.is_some())
        {
            let player = step.outcome.registered();
            let tie = "UPDATE contacts SET player = $1, input = $2 WHERE input = $3";
            tx.run(sql!(tie, player, player.map(|_| key.as_str()), key.as_str())).await?;
        }
    }
    Ok(())
}

pub async fn placement(engine: &EngineHandle, player: PlayerId) -> Result<Placement> {
    let found = engine.ask(move |game| {
        let record = game.player(player)?;
        let nickname = record.profile.nickname.clone();
        Some(Placement { player, nickname, at: record.entry.clone() })
    });
    found.await?.context("a contact's player has no record")
}
