//! One real text out, and its reply back in.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use anyhow::{Context, Result};
use figurines_core::protocol::set_up::{GetTestText, SendTestText, TestText, Trial};
use figurines_core::time::{Span, WallTime};

use crate::address::Address;
use crate::db::{Db, Fact};
use crate::http::limits::Limit;
use crate::http::{Answer, Caller, Failure, sentence};
use crate::messaging::Messaging;
use crate::messaging::channels::{self, OutgoingId, Reference, SendRequest};
use crate::messaging::consent;
use crate::messaging::incoming::PhoneText;
use crate::secrets;
use crate::settings::Settings;

/// One fewer than a sign-up's.
const CODE_DIGITS: u32 = 4;
const TIME_TO_REPLY: Span = Span::hours(1);

/// With a digest of the settings that it tried.
const LAST: Fact<Option<(String, Trial)>> = Fact::named("test_text");

static SENDS: LazyLock<Limit<()>> = LazyLock::new(|| Limit::new(10, Duration::from_mins(5)));

fn route_of(settings: &Settings) -> String {
    let gateway = &settings.gateway;
    let account = gateway.credentials().user;
    let route = (gateway.kind, &gateway.from, &gateway.base_url, account, settings.public_url());
    secrets::digest(&serde_json::json!(route).to_string())
}

/// It blocks until the gateway answers.
pub fn send(settings: &Settings, to: Address, words: String, now: WallTime) -> Result<()> {
    let gateway = channels::of(settings).context("choose a gateway first")?;
    let reference = Reference { id: OutgoingId::Note(0), at: now, round: 0 };
    gateway.send(&SendRequest { reference, to, words, valid_for: Span::minutes(10) }).into_result()
}

pub async fn last(db: &Db, settings: &Settings) -> Result<Option<Trial>> {
    Ok(LAST.get(db).await?.filter(|(route, _)| *route == route_of(settings)).map(|it| it.1))
}

pub async fn standing(db: Db, settings: Arc<Settings>, _: GetTestText) -> Answer<TestText> {
    let instructions = channels::of(&settings).map(|it| it.instructions());
    Ok(TestText { instructions, last: last(&db, &settings).await? })
}

pub async fn send_from_console(
    db: Db,
    settings: Arc<Settings>,
    caller: Caller,
    call: SendTestText,
) -> Answer<()> {
    let to = settings.textable(&call.number)?;
    if consent::is_stopped(&db, &to).await? {
        return Err(Failure::in_field(
            "number",
            "That phone has texted STOP. Text START from it first.",
        ));
    }
    SENDS.count(&())?;
    let mut tx = db.begin().await?;
    if !caller.act("sent a test text")?.with_id(call.id).write(&mut tx).await? {
        return Ok(());
    }
    let code = secrets::code(CODE_DIGITS)?;
    let words = format!("Figurines can reach this phone. Reply {code} to try the way back.");
    let sent = caller.now();
    let trial = Trial { number_ends: to.ending().unwrap_or_default(), sent, code, answered: None };
    LAST.change(&mut tx, |it| *it = Some((route_of(&settings), trial))).await?;
    tx.commit().await?;
    let sending = tokio::task::spawn_blocking(move || send(&settings, to, words, sent));
    if let Err(why) = sending.await.map_err(anyhow::Error::from)? {
        LAST.set(&db, &None).await?;
        return Err(Failure::conflict(format!("the gateway did not take it. {}", sentence(why))));
    }
    Ok(())
}

/// Says whether the text was the reply.
pub async fn take_reply(db: &Db, messaging: &Messaging, text: &PhoneText) -> Result<bool> {
    let code = text.text.trim_matches(|it: char| !it.is_alphanumeric());
    let now = messaging.now();
    let is_awaited = |it: &Trial| {
        it.code == code
            && now - it.sent < TIME_TO_REPLY
            && text.from.ending().as_ref() == Some(&it.number_ends)
    };
    // Most texts need no look at the database.
    let is_a_code =
        code.len() == CODE_DIGITS as usize && code.bytes().all(|it| it.is_ascii_digit());
    if !is_a_code || !LAST.get(db).await?.is_some_and(|(_, trial)| is_awaited(&trial)) {
        return Ok(false);
    }
    LAST.update(db, None, |last| last.iter_mut().for_each(|(_, it)| it.answered = Some(now)))
        .await?;
    Ok(true)
}
