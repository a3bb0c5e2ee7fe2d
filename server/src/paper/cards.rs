//! The card that a visitor takes home. Each side is A6.

use anyhow::Result;
use figurines_core::api::TownView;
use figurines_core::ids::PlayerId;
use figurines_core::town::Keyword;
use maud::html;

use crate::host::Host;
use crate::markup;

const TO_A_SHEET: usize = 4;
const KEYWORDS: [(Keyword, &str); 11] = [
    (Keyword::Go, "to a place on the map"),
    (Keyword::Say, "something to whoever is there"),
    (Keyword::Find, "someone by name"),
    (Keyword::PickUp, "a thing"),
    (Keyword::Use, "what you carry"),
    (Keyword::Drop, "what you carry"),
    (Keyword::Update, "to look about you"),
    (Keyword::Rest, "for some hours"),
    (Keyword::Help, "to reach the staff"),
    (Keyword::Report, "anything that worries you"),
    (Keyword::LeaveTown, "to stop for good"),
];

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
    let (town, qr) = (TownView::of(edition), markup::qr_code(site)?);
    let front = html! {
        section.card {
            header {
                (markup::silhouette(town.figurine(profile.as_ref().and_then(|it| it.figurine.as_ref()))))
                div {
                    p.town { (town.name) }
                    @if let Some((id, profile)) = player.zip(profile.as_ref()) {
                        h2 { (profile.nickname) }
                        p { "No. " (id) ", " (profile.description) }
                    } @else {
                        p.blank { "Name" }
                        p.blank { "No." }
                    }
                }
            }
            dl { @for (keyword, gloss) in KEYWORDS { dt { (edition.command(keyword, "")) } dd { (gloss) } } }
            footer {
                div {
                    @if let Some(number) = &host.settings().gateway.from { p { "Send your texts to" } p.number { (number) } }
                    p { (site.rsplit("//").next().unwrap_or_default()) }
                }
                (markup::qr(&qr, "A code that leads to the town's site"))
            }
        }
    };
    let back = html! { section.card.back { h2 { (town.name) } (markup::map(&town, "A map of the town", html! {})) } };
    let body = html! {
        h1.unseen { "Cards" }
        @if player.is_some() {
            div.sheet { (front) (back) }
        } @else {
            @for side in [front, back] { div.sheet { @for _ in 0..TO_A_SHEET { (side) } } }
        }
    };
    Ok(Some(markup::printable(&format!("{}: card", town.name), &["map", "cards"], body)))
}
