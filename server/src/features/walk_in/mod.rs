//! Joining with no desk, by one tap or one text. A birth month chooses a word here, and is not stored.

mod months;
mod page;

use anyhow::{Context, Result};
use figurines_core::ids::PlayerId;
use figurines_core::rules::{Registration, Rejection};
use figurines_core::run::Run;
use figurines_core::time::Span;
use figurines_core::town::parser::Supposed;
pub use page::routes;

use crate::db::{Db, sql};
use crate::features::sign_up;
use crate::messaging::Messaging;
use crate::messaging::contacts::{self, ContactId, ContactRole, Medium};
use crate::messaging::incoming::PhoneText;

/// Nobody vouches for them, so this bounds what a stranger can make the server hold and send.
const MOST_PLAYERS: usize = 5_000;
/// A text that a gateway has kept for longer is from someone who has given up.
const FRESH: Span = Span::minutes(5);

/// A question's answers may be given as 1, 2 and 3.
const LETTERS: u8 = 3;

async fn has_room(messaging: &Messaging) -> Result<bool> {
    messaging
        .engine()
        .ask(|game| !game.has_ended() && game.players().nth(MOST_PLAYERS - 1).is_none())
        .await
}

async fn admit(
    db: &Db,
    messaging: &Messaging,
    contact: &ContactId,
    registration: Registration,
) -> Result<Result<PlayerId, Rejection>> {
    sign_up::admit(db, messaging.engine(), messaging, contact, registration).await
}

/// Says whether the text has been seen to: it has let its sender in, or is their month once more.
pub async fn take_text(db: &Db, messaging: &Messaging, text: &PhoneText) -> Result<bool> {
    let release = messaging.engine().release();
    let Some(joining) = &release.town.joining else { return Ok(false) };
    if let Some(player) = contacts::player_at(db, &text.from).await? {
        let is_month =
            joining.sorts.is_some() && is_month_again(messaging, player, &text.text).await?;
        return Ok(is_month || text.was_heard(db).await?);
    }
    let Ok(words) = release.lexicon().own_words(&text.text) else { return Ok(false) };
    if messaging.now() - text.sent > FRESH
        || text.was_heard(db).await?
        || !messaging.may_text(&text.from).await?
        || !has_room(messaging).await?
    {
        return Ok(false);
    }
    let add = "INSERT INTO contacts (id, role, medium, address, is_proved)
        VALUES ($1, $2, $3, $4, 1) ON CONFLICT DO NOTHING";
    let is_new = db
        .run(sql!(
            add,
            ContactId::random()?,
            ContactRole::Visitor,
            Medium::of(&text.from),
            text.from
        ))
        .await?
        == 1;
    // Someone who has signed up under a name of their own waits for an operator.
    let find = "SELECT id FROM contacts WHERE address = $1 AND is_proved = 1 AND role = $2
        AND id NOT IN (SELECT id FROM sign_ups)";
    let Some(contact) = db.value(sql!(find, text.from, ContactRole::Visitor)).await? else {
        return Ok(false);
    };
    if is_new {
        messaging.greet(&text.from, None).await?;
    }
    let registration = Registration::walking_in(&release.town, months::named_in(&release, &words));
    let admitted =
        admit(db, messaging, &contact, registration).await.context("letting in a text's sender")?;
    Ok(admitted.is_ok())
}

/// People send it again when the first answer is slow. What is also a command, or an answer, is the game's.
async fn is_month_again(messaging: &Messaging, player: PlayerId, text: &str) -> Result<bool> {
    let release = messaging.engine().release();
    let Some(month) = months::named_in(&release, text) else { return Ok(false) };
    if text.chars().any(char::is_alphabetic) {
        return Ok(months::is_only_a_name(&release, text)
            || release.lexicon().read(text, &Supposed::default()).command().is_none());
    }
    let has_no_question = move |game: &Run| {
        game.uncast_vote(player).is_none()
            && game.player(player).is_none_or(|it| it.dilemma.is_none())
    };
    Ok(month > LETTERS || messaging.engine().ask(has_no_question).await?)
}
