//! The game that is played with cards, in the queue.

use axum::response::Html;
use figurines_core::dice::Dice;
use figurines_core::town::Edition;
use figurines_core::town::card::{Card, deck};
use maud::{Markup, html};

use crate::http::{Answer, Failure, markup};

const TO_A_SHEET: usize = 9;

pub fn traits(card: &Card, values: &[usize]) -> Markup {
    html! {
        @if !values.is_empty() {
            ul.traits { @for (label, value) in card.words(values) { li { span { (label) } b { (value) } } } }
        }
    }
}

pub fn rules(card: &Card) -> Markup {
    html! {
        @if !card.rules.is_empty() {
            div.rules {
                @if let Some(heading) = &card.heading { h3 { (&**heading) } }
                @for paragraph in &card.rules { p { (&**paragraph) } }
            }
        }
    }
}

/// The size of playing cards, with a figurine on each.
pub fn spares(edition: &Edition) -> Answer<Html<String>> {
    let town = &edition.town;
    // Mixed already, so that a pile which has just been cut deals fairly.
    let mut cards = Vec::from_iter(deck(&town.card.spread()).into_iter().enumerate());
    Dice::new(1).shuffle(&mut cards);
    if cards.is_empty() {
        return Err(Failure::not_found(
            "This town's cards have no traits, so there are no spares.",
        ));
    }
    let body = html! {
        h1.unseen { "Spare cards" }
        @for sheet in cards.chunks(TO_A_SHEET) {
            div.sheet.spares {
                @for (nth, values) in sheet {
                    @let figurine = town.figurines.iter().cycle().nth(*nth);
                    section.card {
                        p.town { (town.title()) }
                        (markup::silhouette(figurine))
                        (traits(&town.card, values))
                    }
                }
            }
        }
    };
    Ok(Html(markup::printable(
        Some(edition),
        &format!("{}: spare cards", town.title()),
        &["cards"],
        body,
    )))
}
