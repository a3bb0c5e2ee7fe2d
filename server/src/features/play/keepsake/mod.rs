//! A player's day, to print and to share.

mod kept;
mod making;
mod page;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query};
use axum::http::Uri;
use axum::response::{Html, IntoResponse, Redirect, Response};
use figurines_core::ids::PlayerId;
use figurines_core::protocol::Access;
use figurines_core::town::Phrase;
pub use kept::{Kept, backdrops, hand_down_passes, keep};
use making::{Keepsake, Reader};
use maud::html;
use page::Backdrop;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::db::{Act, Db};
use crate::engine::EngineHandle;
use crate::features::privacy;
use crate::http::passes::{InLink, PassKind};
use crate::http::{Answer, Api, Caller, Failure, PLAYER_COOKIE, Route, markup};
use crate::messaging::Messaging;
use crate::towns;

/// An old card leads here, with its secret in a cookie: an address gets passed on.
pub const BY_OLD_CARD: &str = "/play/keepsake/earlier";
pub const OLD_CARD_COOKIE: &str = "figurines_keepsake";

#[derive(Deserialize, JsonSchema)]
struct Wished {
    wish: Wish,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "KeepsakeWish")]
enum Wish {
    Withdraw,
    Erase,
}

pub fn routes(api: &mut Api) {
    for path in ["/play/keepsake", BY_OLD_CARD] {
        api.add(
            Route::get(path, Access::Anyone, "The story of one's own day, once that is over."),
            own,
        );
        let summary = "Erase one's keepsake of a past run, or withdraw its link.";
        api.add(Route::post(path, Access::Anyone, summary).query::<Wished>(), grant);
    }
    let summary = "A keepsake that its player has shared.";
    api.add(Route::get("/keepsake/{token}", Access::Anyone, summary).path::<InLink>(), linked);
}

async fn own(db: Db, engine: EngineHandle, caller: Caller, uri: Uri) -> Answer<Html<String>> {
    if let Some(kept) = kept_for(&db, &caller, &uri).await? {
        return Ok(kept.page(&db, uri.path()).await?);
    } else if uri.path() == BY_OLD_CARD {
        return Err(missing());
    }
    let page = of_this_run(&db, &engine, caller.player()?, Reader::Owner).await?;
    page.ok_or_else(|| Failure::not_found("Your keepsake is made when your day is over."))
}

async fn linked(
    db: Db,
    engine: EngineHandle,
    uri: Uri,
    Path(link): Path<InLink>,
) -> Answer<Html<String>> {
    if let Some(kept) =
        Kept::find(&db, link.token().as_ref(), engine.now()).await?.filter(|it| !it.is_owners())
    {
        return Ok(kept.page(&db, uri.path()).await?);
    }
    let player = link.player(&db, PassKind::Share, engine.now()).await?.ok_or_else(missing)?;
    let cast = engine.ask(|game| game.cast_list()).await?;
    of_this_run(&db, &engine, player, Reader::Anyone(&cast)).await?.ok_or_else(missing)
}

async fn kept_for(db: &Db, caller: &Caller, uri: &Uri) -> Answer<Option<Kept>> {
    let token =
        caller.cookie(if uri.path() == BY_OLD_CARD { OLD_CARD_COOKIE } else { PLAYER_COOKIE });
    Ok(Kept::find(db, token.as_ref(), caller.now()).await?.filter(Kept::is_owners))
}

fn missing() -> Failure {
    Failure::not_found(
        "There is no keepsake at this address. Its link may have been withdrawn, or its time may be up.",
    )
}

async fn of_this_run(
    db: &Db,
    engine: &EngineHandle,
    player: PlayerId,
    reader: Reader<'_>,
) -> Answer<Option<Html<String>>> {
    let outline = engine.outline();
    Ok(Keepsake::of(db, engine, player, reader).await?.map(|keepsake| {
        let backdrop = Backdrop::of(&outline, outline.release.edition(&keepsake.language));
        page::page(&keepsake, &backdrop, html! {})
    }))
}

async fn grant(
    db: Db,
    engine: EngineHandle,
    messaging: Messaging,
    caller: Caller,
    uri: Uri,
    wished: Result<Query<Wished>, QueryRejection>,
) -> Answer<Response> {
    let kept = kept_for(&db, &caller, &uri).await?.ok_or_else(missing)?;
    if let Wish::Withdraw = wished?.wish {
        kept.withdraw_link(&db).await?;
        return Ok(Redirect::to(uri.path()).into_response());
    }
    let mut tx = db.begin().await?;
    privacy::erase_keepsakes(&mut tx, kept.run, Some(kept.player)).await?;
    Act::new("A past player", "erased their keepsake", caller.now())?.commit(tx).await?;
    privacy::see_erased(&db, &messaging).await?;
    let release = engine.release();
    let edition = caller.edition(&release);
    let phrases = towns::phrases(edition);
    let done = phrases.get(Phrase::Erased);
    let body = html! { main.prose { h1 { (done) } } };
    Ok(Html(markup::document(edition.language.as_str(), done, &["prose"], html! {}, body))
        .into_response())
}
