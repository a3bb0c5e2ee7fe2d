//! The card that a visitor takes home. Each side is A6.

use std::sync::Arc;

use anyhow::Result;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query};
use axum::response::{Html, Redirect};
use figurines_core::ids::{GroupId, PlayerId};
use figurines_core::protocol::{Access, Token, TownView};
use figurines_core::rules::Profile;
use figurines_core::town::card::Back;
use figurines_core::town::{Edition, Phrase, Release};
use maud::{Markup, html};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{card_game, queries};
use crate::db::Db;
use crate::engine::EngineHandle;
use crate::features::{groups, play};
use crate::http::{Answer, Api, Caller, Failure, Route, markup};
use crate::messaging::ContactId;
use crate::messaging::contacts::{self, Medium};
use crate::settings::Settings;
use crate::towns;

const TO_A_SHEET: usize = 4;

#[derive(Deserialize, JsonSchema)]
struct Whose {
    /// With neither, a sheet of blank cards.
    player: Option<PlayerId>,
    group: Option<GroupId>,
    /// The deck of spare cards, for the game on their backs.
    #[serde(default)]
    spares: bool,
}

#[derive(Deserialize, JsonSchema)]
struct SignUpKey {
    key: String,
}

struct Owner {
    player: PlayerId,
    profile: Profile,
    /// Signs them in.
    path: String,
    has_number: bool,
    /// As on their group's list.
    listed_as: String,
}

pub fn routes(api: &mut Api) {
    let summary = "The card of the visitor whose sign-up has this key.";
    api.add(Route::get("/card/{key}", Access::Anyone, summary).path::<SignUpKey>(), own_card);
    let summary = "Signs that visitor in, as the code on their card does.";
    api.add(Route::get("/card/{key}/play", Access::Anyone, summary).path::<SignUpKey>(), enter);
    let summary = "A player's card, a group's, blank ones, or the spares.";
    api.add(Route::get("/cards", Access::Operators, summary).query::<Whose>(), any_card);
}

async fn own_card(
    db: Db,
    engine: EngineHandle,
    settings: Arc<Settings>,
    caller: Caller,
    Path(key): Path<SignUpKey>,
) -> Answer<Html<String>> {
    caller.refuse_kiosk()?;
    let owner = owner(&db, &engine, signed_up_with(&db, key).await?).await?.ok_or_else(no_card)?;
    page(&engine.release(), &settings, &caller.site(), &[owner])
}

async fn enter(db: Db, caller: Caller, Path(key): Path<SignUpKey>) -> Answer<Redirect> {
    Ok(Redirect::to(&play::card_path(&db, signed_up_with(&db, key).await?, caller.now()).await?))
}

async fn signed_up_with(db: &Db, SignUpKey { key }: SignUpKey) -> Answer<PlayerId> {
    let contact = ContactId::of_key(&Token::try_from(key).map_err(|_| no_card())?);
    queries::find(db, &contact).await?.and_then(|it| it.player).ok_or_else(no_card)
}

fn no_card() -> Failure {
    Failure::not_found("There is no card at this address.")
}

async fn any_card(
    db: Db,
    engine: EngineHandle,
    settings: Arc<Settings>,
    caller: Caller,
    whose: Result<Query<Whose>, QueryRejection>,
) -> Answer<Html<String>> {
    let Query(Whose { player, group, spares }) = whose?;
    if spares {
        return card_game::spares(&engine.release());
    }
    let listed = match &group {
        Some(group) => groups::members(&db, group).await?,
        None => Vec::from_iter(player.map(|it| (it, String::new()))),
    };
    let mut owners = Vec::new();
    for (player, listed_as) in listed {
        owners.extend(owner(&db, &engine, player).await?.map(|it| Owner { listed_as, ..it }));
    }
    if group.is_some() || player.is_some() {
        owners.first().ok_or_else(no_card)?;
        let did = if group.is_some() {
            "opened a group's cards"
        } else {
            "opened a card, which signs its player in"
        };
        caller.act(did)?.to(player).note(&db).await?;
    }
    page(&engine.release(), &settings, &caller.site(), &owners)
}

async fn owner(db: &Db, engine: &EngineHandle, player: PlayerId) -> Result<Option<Owner>> {
    let Some(profile) = engine.profile(player).await? else { return Ok(None) };
    Ok(Some(Owner {
        player,
        profile,
        path: play::card_path(db, player, engine.now()).await?,
        has_number: contacts::of_player(db, player).await?.medium != Some(Medium::Page),
        listed_as: String::new(),
    }))
}

/// With no owner, a sheet of fronts and a sheet of backs.
fn page(
    release: &Release,
    settings: &Settings,
    site: &str,
    owners: &[Owner],
) -> Answer<Html<String>> {
    let edition =
        release.edition(owners.first().map_or(&release.language, |it| &it.profile.language));
    let body = html! {
        h1.unseen { "Cards" }
        @for sheet in owners.chunks(TO_A_SHEET / 2) {
            div.sheet { @for owner in sheet { @for side in sides(edition, settings, site, Some(owner))? { (side) } } }
        }
        @if owners.is_empty() {
            @for side in sides(edition, settings, site, None)? { div.sheet { @for _ in 0..TO_A_SHEET { (side) } } }
        }
    };
    let title = format!("{}: card", edition.town.title());
    Ok(Html(markup::printable(Some(edition), &title, &["map", "cards"], body)))
}

fn sides(
    edition: &Edition,
    settings: &Settings,
    site: &str,
    owner: Option<&Owner>,
) -> Result<[Markup; 2]> {
    let town = TownView::at_first(edition);
    let phrases = towns::phrases(edition);
    let link = [site, owner.map_or("", |it| &it.path)].concat();
    let card = &edition.town.card;
    let front = html! {
        section.card {
            header {
                (markup::silhouette(town.figurine(owner.and_then(|it| it.profile.figurine.as_ref()))))
                div {
                    p.town { (town.title()) }
                    @if let Some(Owner { player, profile, .. }) = owner {
                        h2 { (profile.nickname) }
                        p { (phrases.get(Phrase::CardNumber)) " " (player) ", " (profile.description) }
                    } @else {
                        p.blank { (phrases.get(Phrase::CardName)) }
                        p.blank { (phrases.get(Phrase::CardNumber)) }
                    }
                }
            }
            @if let Some(owner) = owner { (card_game::traits(card, &card.of_player(owner.player))) }
            (markup::keywords(edition))
            footer {
                div {
                    @if let Some(Owner { listed_as, .. }) = owner.filter(|it| !it.listed_as.is_empty()) {
                        p.number dir="auto" { (phrases.fill(Phrase::CardFor, &[("name", listed_as)])) }
                    }
                    @if settings.has_gateway() && owner.is_none_or(|it| it.has_number) {
                        p.sender { (settings.signed(Phrase::TextsFrom, edition)) }
                        @if let Some(number) = &settings.gateway.from {
                            p { (phrases.get(Phrase::TextTo)) }
                            p.number { (number) }
                        }
                    }
                    @if owner.is_some() { p { (phrases.get(Phrase::CardScan)) } }
                    p { (site.rsplit("//").next().unwrap_or_default()) }
                }
                a href=(link) { (markup::qr(&markup::qr_code(&link)?, phrases.get(Phrase::MyFigurine))) }
            }
        }
    };
    let back = html! {
        section.card.back {
            @if card.back != Back::Off {
                div.brand { (markup::logo(&town.theme)) h2 { (town.title()) } }
                @if card.back == Back::Map { (markup::map(&town, phrases.get(Phrase::Map), html! {})) }
                (card_game::rules(card))
                (markup::credits(&town.theme))
            }
        }
    };
    Ok([front, back])
}
