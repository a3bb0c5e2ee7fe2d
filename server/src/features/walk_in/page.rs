//! The page that the code on the screen opens. It needs no script.

use std::net::IpAddr;
use std::sync::LazyLock;
use std::time::Duration;

use axum::response::{Html, IntoResponse, Redirect, Response};
use figurines_core::protocol::{Access, Token};
use figurines_core::rules::{Channel, Registration};
use figurines_core::town::Phrase;
use maud::html;
use serde::Deserialize;

use crate::db::{Db, sql};
use crate::engine::EngineHandle;
use crate::features::play;
use crate::http::limits::Limit;
use crate::http::markup::{self, WAY_IN};
use crate::http::{Answer, Api, Caller, Failure, Route};
use crate::messaging::Messaging;
use crate::messaging::contacts::{ContactId, ContactRole, Medium};
use crate::{secrets, towns};

/// A whole hall may share one address.
static ARRIVALS: LazyLock<Limit<IpAddr>> =
    LazyLock::new(|| Limit::new(1_000, Duration::from_millis(500)));

#[derive(Deserialize)]
struct Tap {
    /// The page's own, so that two taps make one player.
    key: Token,
    month: Option<u8>,
}

pub fn routes(api: &mut Api) {
    let summary = "The way into a town with open joining. Any other sends the visitor to sign up.";
    api.add(Route::get(WAY_IN, Access::Anyone, summary), page);
    let summary = "That page's form: its `key`, and perhaps a `month` from 1 to 12. It signs a new player in.";
    api.add(Route::post(WAY_IN, Access::Anyone, summary), come_in);
}

async fn page(engine: EngineHandle, caller: Caller) -> Answer<Response> {
    let release = engine.release();
    let edition = caller.edition(&release);
    let Some(joining) = edition.town.joining.as_ref().filter(|_| caller.player.is_none()) else {
        return Ok(
            Redirect::to(if caller.player.is_some() { "/play" } else { "/join" }).into_response()
        );
    };
    let phrases = towns::phrases(edition);
    let body = html! {
        main.way-in {
            h1 { (edition.town.title()) }
            @if engine.outline().ends.is_none() { p { (phrases.get(Phrase::Over)) } } @else {
                form method="post" action=(WAY_IN) {
                    input type="hidden" name="key" value=(secrets::token()?.as_str());
                    @if joining.sorts.is_some() {
                        fieldset {
                            legend { (&*joining.ask) }
                            @for (name, month) in edition.grammar.months.iter().zip(1..=12) {
                                button name="month" value=(month) { (name) }
                            }
                        }
                    } @else {
                        p { (edition.town.about.invitation.as_deref().unwrap_or_default()) }
                        button.primary { (&*joining.ask) }
                    }
                }
            }
            a href={ "/privacy?language=" (edition.language) } { (phrases.get(Phrase::Privacy)) }
        }
    };
    Ok(Html(markup::document(
        edition.language.as_str(),
        edition.town.title(),
        &["handset"],
        html! {},
        body,
    ))
    .into_response())
}

async fn come_in(db: Db, messaging: Messaging, caller: Caller, form: String) -> Answer<Response> {
    if caller.player.is_some() {
        return Ok(Redirect::to("/play").into_response());
    }
    caller.refuse_kiosk()?;
    ARRIVALS.count(&caller.address())?;
    let tap = serde_urlencoded::from_str::<Tap>(&form)
        .ok()
        .filter(|it| it.month.is_none_or(|it| (1..=12).contains(&it)));
    let Tap { key, month } = tap.ok_or_else(|| {
        Failure::in_field("month", "That was not this page's form. Scan the code again.")
    })?;
    let release = messaging.engine().release();
    if release.town.joining.is_none() {
        return Err(Failure::conflict("this town is joined by signing up"));
    } else if !super::has_room(&messaging).await? {
        return Err(Failure::conflict("nobody else can join: it is over, or full"));
    }
    // Not of the key itself, which another way of joining may have been given.
    let contact = ContactId::of_key(
        &Token::try_from(secrets::digest(&format!("walk-in:{}", key.as_str())))
            .map_err(anyhow::Error::msg)?,
    );
    let add = "INSERT INTO contacts (id, role, medium, is_proved, channel)
        VALUES ($1, $2, $3, 1, $4) ON CONFLICT DO NOTHING";
    db.run(sql!(add, contact, ContactRole::Visitor, Medium::Page, Channel::Web)).await?;
    let language = Some(caller.edition(&release).language.clone());
    let registration = Registration { language, ..Registration::walking_in(&release.town, month) };
    let player = super::admit(&db, &messaging, &contact, registration).await??;
    Ok((play::sign_in(&db, &messaging, &caller, player).await?, Redirect::to("/play"))
        .into_response())
}
