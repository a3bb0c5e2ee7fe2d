//! A keepsake, typeset.

use axum::response::Html;
use figurines_core::protocol::{Direction, TownView};
use figurines_core::town::{Edition, Phrase, Phrases};
use maud::{Markup, html};
use serde::{Deserialize, Serialize};

use super::making::{Keepsake, Shown};
use crate::engine::Outline;
use crate::http::markup;
use crate::towns;

/// What all the keepsakes of one language share.
#[derive(Serialize, Deserialize)]
pub struct Backdrop {
    pub town: TownView,
    pub phrases: Phrases,
    /// For a past run, the date until which they are kept.
    pub kept_until: String,
}

impl Backdrop {
    pub fn of(outline: &Outline, edition: &Edition) -> Self {
        let town = TownView { characters: Vec::new(), ..TownView::of(edition, &outline.scene) };
        Self { town, phrases: towns::phrases(edition), kept_until: String::new() }
    }
}

pub fn page(
    keepsake: &Keepsake,
    Backdrop { town, phrases, .. }: &Backdrop,
    footer: Markup,
) -> Html<String> {
    let Keepsake { language, title, description, figurine, ending, last_words, way, health, lines } =
        keepsake;
    let body = html! {
        article.keepsake {
            header {
                (markup::silhouette(town.figurine(figurine.as_ref())))
                h1 dir="auto" { (title) }
                p dir="auto" { (description) }
            }
            @if let Some(ending) = ending {
                section.ending {
                    h2 dir="auto" { (ending) }
                    @for words in last_words { p dir="auto" { (words) } }
                }
            }
            (markup::map(town, phrases.get(Phrase::Map), html! { polyline.way points=(way) {} }))
            (markup::chart(phrases.get(Phrase::Health), &health.0, &health.1))
            div.hours {
                @for hour in lines.chunk_by(|a, b| a.hour == b.hour) {
                    h2 { (hour[0].hour) ":00" }
                    @for Shown { direction, text, more, .. } in hour {
                        p.own[*direction == Direction::In] dir="auto" {
                            (text) @if let Some(more) = more { " " i { (more) } }
                        }
                    }
                }
            }
            @if town.theme.title.is_some() || town.theme.logo.is_some() || !town.theme.credits.is_empty() {
                footer.colophon { (markup::logo(&town.theme)) h2 { (town.title()) } (markup::credits(&town.theme)) }
            }
        }
        (footer)
    };
    let styles = ["map", "charts", "keepsake"];
    Html(markup::printable_in(
        language.as_str(),
        phrases.get(Phrase::Print),
        title,
        &styles,
        town.theme.style,
        body,
    ))
}
