//! What is printed or downloaded.

use axum::Extension;
use axum::body::Body;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::{Html, IntoResponse, Redirect, Response};
use figurines_core::api::{Access, Token, from_word, word_for};
use figurines_core::ids::PlayerId;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Answer, Api, Caller, Failure, Route};
use crate::export::{Export, Table};
use crate::host::Host;
use crate::paper::{cards, funder};
use crate::store::Owner;

#[derive(Deserialize, JsonSchema)]
struct Whose {
    /// Without one, a sheet of blank cards.
    player: Option<PlayerId>,
}

#[derive(Deserialize, JsonSchema)]
struct Naming {
    /// Everyone, with their names and numbers, in place of those who agreed to research, under pseudonyms.
    #[serde(default)]
    identified: bool,
}

pub fn routes(api: &mut Api) {
    api.add(
        Route::get(
            "/card/{key}",
            Access::Anyone,
            "The card of the visitor whose sign-up has this key.",
        ),
        own_card,
    );
    let summary = "Signs that visitor in, as the code on their card does.";
    api.add(Route::get("/card/{key}/play", Access::Anyone, summary), play);
    api.add(
        Route::get("/cards", Access::Operators, "A player's card, or blank ones.").takes::<Whose>(),
        any_card,
    );
    api.add(Route::get("/report", Access::Operators, "The report for the funder."), report);
    let summary = "`players.csv`, `events.csv` or `texts.csv`.";
    api.add(Route::get("/api/v1/export/{file}", Access::Admins, summary).takes::<Naming>(), export);
}

async fn own_card(
    State(host): State<Host>,
    Extension(caller): Extension<Caller>,
    Path(key): Path<String>,
) -> Answer<Html<String>> {
    caller.refuse_kiosk(&host)?;
    let (player, site) = (signed_up_with(&host, key).await?, caller.knock.site(&host));
    cards::page(&host, &site, Some(player)).await?.map(Html).ok_or_else(no_card)
}

async fn play(State(host): State<Host>, Path(key): Path<String>) -> Answer<Redirect> {
    let player = signed_up_with(&host, key).await?;
    Ok(Redirect::to(&host.store().card_path(player, host.now()).await?))
}

async fn signed_up_with(host: &Host, key: String) -> Answer<PlayerId> {
    let owner = Owner::of_key(&Token::try_from(key).map_err(|_| no_card())?);
    host.store().sign_up(&owner).await?.and_then(|it| it.player).ok_or_else(no_card)
}

fn no_card() -> Failure {
    Failure::not_found("There is no card at this address.")
}

async fn any_card(
    State(host): State<Host>,
    Extension(caller): Extension<Caller>,
    whose: Result<Query<Whose>, QueryRejection>,
) -> Answer<Html<String>> {
    let player = whose?.player;
    let page = cards::page(&host, &caller.knock.site(&host), player).await?;
    if player.is_some() && page.is_some() {
        host.store()
            .note(&caller.act(&host, "opened a card, which signs its player in")?.to(player))
            .await?;
    }
    page.map(Html).ok_or_else(|| Failure::not_found("There is no such player."))
}

async fn report(State(host): State<Host>) -> Answer<Html<String>> {
    Ok(Html(funder::page(&host).await?))
}

async fn export(
    State(host): State<Host>,
    Extension(caller): Extension<Caller>,
    Path(file): Path<String>,
    naming: Result<Query<Naming>, QueryRejection>,
) -> Answer<Response> {
    let table = file.strip_suffix(".csv").and_then(|name| from_word::<Table>(name).ok());
    let table = table
        .ok_or_else(|| Failure::not_found("There are players.csv, events.csv and texts.csv."))?;
    let (is_identified, name) = (naming?.identified, word_for(table));
    let how = if is_identified { "identified" } else { "pseudonymous" };
    host.store().note(&caller.act(&host, format!("exported {name}, {how}"))?).await?;
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8".to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}-{how}.csv\"")),
    ];
    Ok((headers, Body::from_stream(Export::new(host, table, is_identified).await?.into_stream()))
        .into_response())
}
