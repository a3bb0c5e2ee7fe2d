//! The card that a visitor takes home. Each side is A6.

use anyhow::Result;
use figurines_core::api::TownView;
use figurines_core::ids::PlayerId;
use figurines_core::town::Phrase;
use maud::html;

use crate::host::Host;
use crate::{markup, towns};

const TO_A_SHEET: usize = 4;

/// A player's card, or with none a sheet of fronts and a sheet of backs. Gives none for a player
/// who isn't there.
pub async fn page(host: &Host, site: &str, player: Option<PlayerId>) -> Result<Option<String>> {
    let found = host.ask(move |game| {
        let record = player.and_then(|id| game.player(id)).filter(|it| !it.is_erased);
        (game.release().clone(), record.map(|it| it.profile.clone()))
    });
    let (release, profile) = found.await?;
    if player.is_some() && profile.is_none() {
        return Ok(None);
    }
    let edition = release.edition(profile.as_ref().map_or(&release.language, |it| &it.language));
    let path = match player {
        Some(player) => host.store().card_path(player, host.now()).await?,
        None => String::new(),
    };
    let (town, phrases, qr) = (
        TownView::of(edition),
        towns::phrases(edition),
        markup::qr_code(&format!("{site}{path}"))?,
    );
    let settings = host.settings();
    let front = html! {
        section.card {
            header {
                (markup::silhouette(town.figurine(profile.as_ref().and_then(|it| it.figurine.as_ref()))))
                div {
                    p.town { (town.name) }
                    @if let Some((id, profile)) = player.zip(profile.as_ref()) {
                        h2 { (profile.nickname) }
                        p { (phrases.get(Phrase::CardNumber)) " " (id) ", " (profile.description) }
                    } @else {
                        p.blank { (phrases.get(Phrase::CardName)) }
                        p.blank { (phrases.get(Phrase::CardNumber)) }
                    }
                }
            }
            (markup::keywords(edition))
            footer {
                div {
                    @if settings.has_gateway() { p.sender { (settings.signed(Phrase::TextsFrom, edition)) } }
                    @if let Some(number) = settings.gateway.from.as_ref().filter(|_| settings.has_gateway()) { p { (phrases.get(Phrase::TextTo)) } p.number { (number) } }
                    @if player.is_some() { p { (phrases.get(Phrase::CardScan)) } }
                    p { (site.rsplit("//").next().unwrap_or_default()) }
                }
                a href={ (site) (path) } { (markup::qr(&qr, phrases.get(Phrase::MyFigurine))) }
            }
        }
    };
    let back = html! { section.card.back { h2 { (town.name) } (markup::map(&town, phrases.get(Phrase::Map), html! {})) } };
    let body = html! {
        h1.unseen { "Cards" }
        @if player.is_some() {
            div.sheet { (front) (back) }
        } @else {
            @for side in [front, back] { div.sheet { @for _ in 0..TO_A_SHEET { (side) } } }
        }
    };
    Ok(Some(markup::printable(
        Some(edition),
        &format!("{}: card", town.name),
        &["map", "cards"],
        body,
    )))
}
