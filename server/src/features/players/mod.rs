//! What staff see of a player, and putting their number or their card right.

mod reasons;

use std::sync::Arc;

use figurines_core::ids::PlayerId;
use figurines_core::protocol::Line;
use figurines_core::protocol::players::{
    CancelCard, CorrectNumber, Dossier, FindPlayers, Found, GetDossier, GetTexts, RevealNumber,
};

use crate::db::{Db, sql};
use crate::engine::{EngineHandle, history};
use crate::features::play;
use crate::http::{Answer, Api, Caller, Failure};
use crate::messaging::contacts::{ContactRole, Medium};
use crate::messaging::{ContactId, Messaging, contacts, old_stops};
use crate::settings::Settings;

const LINES_A_PAGE: u32 = 40;

pub fn routes(api: &mut Api) {
    api.call(find).call(dossier).call(texts).call(reasons::reasons);
    api.call(correct_number).call(reveal_number).call(cancel_card);
}

async fn find(engine: EngineHandle, search: FindPlayers) -> Answer<Found> {
    Ok(engine.ask(move |game| search.answer(game)).await?)
}

async fn dossier(db: Db, engine: EngineHandle, call: GetDossier) -> Answer<Dossier> {
    let contact = contacts::of_player(&db, call.player).await?;
    let dossier = look_up(&engine, call.player).await?;
    Ok(Dossier { number_ends: contact.number_ends(), has_stopped: contact.is_stopped, ..dossier })
}

async fn look_up(engine: &EngineHandle, player: PlayerId) -> Answer<Dossier> {
    let dossier = engine.ask(move |game| Dossier::of(game, player)).await?;
    dossier.ok_or_else(|| Failure::not_found("There is no such player."))
}

async fn texts(db: Db, GetTexts { player, before }: GetTexts) -> Answer<Vec<Line>> {
    Ok(history::story(&db, player, before, LINES_A_PAGE).await?)
}

async fn correct_number(
    db: Db,
    engine: EngineHandle,
    messaging: Messaging,
    settings: Arc<Settings>,
    caller: Caller,
    CorrectNumber { player, number }: CorrectNumber,
) -> Answer<()> {
    let address = settings.textable(&number)?;
    look_up(&engine, player).await?;
    let profile = engine.profile(player).await?;
    let profile = profile.ok_or_else(|| Failure::conflict("this player has been erased"))?;
    let old_stop = old_stops::carried_over(&db, &address).await?;
    let mut tx = db.begin().await?;
    let taken = "SELECT 1 FROM contacts WHERE address = $1 AND is_proved = 1 AND player IS DISTINCT FROM $2";
    if tx.has(sql!(taken, address, player)).await? {
        return Err(Failure::in_field("number", "That number has another figurine."));
    }
    let correct = sql!(
        "INSERT INTO contacts (id, role, medium, address, is_proved, player) VALUES ($1, $2, $3, $4, 1, $5)
         ON CONFLICT (player) DO UPDATE SET medium = excluded.medium, address = excluded.address,
         is_stopped = CASE WHEN contacts.address = excluded.address THEN contacts.is_stopped ELSE 0 END",
        ContactId::random()?, ContactRole::Visitor, Medium::Phone, address, player
    );
    for statement in [correct].into_iter().chain(old_stop) {
        tx.run(statement).await?;
    }
    caller.act("corrected a number")?.to(player).write(&mut tx).await?;
    messaging.commit_reading(tx, [player]).await?;
    // Nobody has proved it, so whoever has it must learn what these texts are.
    Ok(messaging.greet(&address, Some(&profile.language)).await?)
}

async fn cancel_card(
    db: Db,
    engine: EngineHandle,
    messaging: Messaging,
    caller: Caller,
    call: CancelCard,
) -> Answer<()> {
    look_up(&engine, call.player).await?;
    let act = caller.act("cancelled a card")?.to(call.player);
    Ok(play::cancel_card(&db, &messaging, call.player, &act).await?)
}

async fn reveal_number(db: Db, caller: Caller, call: RevealNumber) -> Answer<Option<String>> {
    caller.act("looked at a whole number")?.to(call.player).note(&db).await?;
    let contact = contacts::of_player(&db, call.player).await?;
    Ok(contact.address.and_then(|it| it.number().map(str::to_owned)))
}
