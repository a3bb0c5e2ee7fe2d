//! The operator's side of the desk.

use anyhow::Result;
use figurines_core::protocol::console::{NEEDS_A_PAGE, Need};
use figurines_core::protocol::sign_up::{
    AddCharacter, Applicant, Approve, Decline, Entry, GetApplicant, Placement,
};
use figurines_core::rules::{Alert, Consent, Profile, Registration};
use figurines_core::sms;

use super::admission::{admit, admit_simulated, placement};
use super::queries::{self, Stage, gone};
use crate::db::{Db, sql};
use crate::engine::EngineHandle;
use crate::http::{Answer, Api, Caller, Failure};
use crate::messaging::{ContactId, Messaging, consent};

pub fn routes(api: &mut Api) {
    api.call(applicant).call(approve).call(decline).call(add_character);
}

/// A page of those who wait for an operator, the longest waiting first, and how many there are.
pub async fn waiting(db: &Db, page: u32) -> Result<(Vec<Need>, u64)> {
    let query = "SELECT id, at, version, body FROM sign_ups WHERE stage = $1 ORDER BY at LIMIT $2 OFFSET $3";
    let needs =
        db.all(sql!(query, Stage::Proved, NEEDS_A_PAGE, NEEDS_A_PAGE * u64::from(page)), |row| {
            let Entry { registration, .. } = row.body()?;
            Ok(Need {
                kind: Alert::SignUp,
                player: None,
                sign_up: row.get::<ContactId>("id")?.token(),
                name: sms::tidy(&registration.nickname),
                words: sms::tidy(&registration.description),
                since: row.get("at")?,
                count: 1,
                taken_by: None,
            })
        });
    Ok((needs.await?, queries::count(db, Stage::Proved).await?))
}

async fn applicant(db: Db, GetApplicant { id }: GetApplicant) -> Answer<Applicant> {
    let sign_up = queries::find(&db, &(&id).into()).await?;
    let sign_up = sign_up.filter(|it| it.stage == Stage::Proved).ok_or_else(gone)?;
    Ok(Applicant {
        has_stopped: consent::is_stopped(&db, &sign_up.address).await?,
        entry: sign_up.entry,
        number_ends: sign_up.address.ending().unwrap_or_default(),
    })
}

async fn approve(
    db: Db,
    messaging: Messaging,
    engine: EngineHandle,
    caller: Caller,
    Approve { id, registration }: Approve,
) -> Answer<Placement> {
    let contact = ContactId::from(&id);
    let sign_up =
        queries::find(&db, &contact).await?.filter(|it| it.stage.is_proved()).ok_or_else(gone)?;
    let Entry { registration: given, guardian } = sign_up.entry;
    // Once it is approved, only the game has what they gave.
    let consent = if sign_up.stage == Stage::Approved {
        Consent { play: true, ..given.consent }
    } else {
        given.consent
    };
    // An operator mends the wording, but cannot consent for anyone or change their age.
    let registration = Registration { consent, age: given.age, is_staff: false, ..registration };
    // A refusal must not reach the journal, where the entry would outlast being declined.
    let asked = registration.clone();
    if let Err(error) = engine.ask(move |game| game.vet(&asked)).await?
        && queries::find(&db, &contact).await?.is_none_or(|it| it.player.is_none())
    {
        return Err(error.into());
    }
    let wanted = registration.profile(&engine.release());
    let player = admit(&db, &engine, &messaging, &contact, registration).await??;
    let admitted = engine.profile(player).await?.ok_or_else(gone)?;
    let words = |it: Profile| (it.nickname, it.description, it.pronouns, it.answers, it.figurine);
    if wanted.ok().map(words) != Some(words(admitted.clone())) {
        return Err(Failure::conflict(format!(
            "someone else has just approved this sign-up, as {}, No. {player}, so your changes were \
             not saved. You can rename them on their page",
            admitted.nickname
        )));
    }
    queries::note_approval(&db, &contact, guardian, &caller.act("approved a sign-up")?.to(player))
        .await?;
    Ok(placement(&engine, player).await?)
}

async fn decline(db: Db, caller: Caller, Decline { id }: Decline) -> Answer<()> {
    let contact = ContactId::from(&id);
    queries::decline(&db, &contact, &caller.act("declined a sign-up")?).await?;
    match queries::find(&db, &contact).await? {
        Some(_) => Err(Failure::conflict(
            "someone else has just approved this sign-up. You can remove them on their page",
        )),
        None => Ok(()),
    }
}

async fn add_character(
    db: Db,
    messaging: Messaging,
    engine: EngineHandle,
    caller: Caller,
    AddCharacter { id, mut registration }: AddCharacter,
) -> Answer<Placement> {
    registration.is_staff = true;
    registration.consent.play = true;
    registration.profile(&engine.release())?;
    let player = admit_simulated(&db, &engine, &messaging, &id, registration).await??;
    caller.act("added a staff character")?.to(player).with_id(id).note(&db).await?;
    Ok(placement(&engine, player).await?)
}
