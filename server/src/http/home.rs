//! The front page, which needs no script to be read, and the map that it shares with players' pages.

use axum::Extension;
use axum::extract::{Query, State};
use axum::http::header;
use axum::response::{Html, IntoResponse};
use figurines_core::api::{Access, TownView};
use figurines_core::town::{Edition, Phrase, Release};
use maud::{PreEscaped, html};
use serde::Deserialize;

use super::{Answer, Api, Caller, Route};
use crate::host::{Host, Outline};
use crate::store::Fact;
use crate::{markup, sketch, towns};

/// A picture has no page's style sheets, so it brings its own. Nor has it the page's narrow font.
const MAP_STYLE: [&str; 3] = [
    include_str!("../../../style/tokens.css"),
    include_str!("../../../style/map.css"),
    ".map { font-family: var(--sans); } .map .labels { font-size: 33px; }",
];

#[derive(Deserialize)]
struct Asked {
    language: Option<String>,
}

impl Asked {
    fn edition<'a>(&self, caller: &Caller, release: &'a Release) -> &'a Edition {
        self.language
            .as_deref()
            .map_or_else(|| caller.edition(release), |it| release.edition(&it.into()))
    }
}

pub fn routes(api: &mut Api) {
    api.add(
        Route::get("/", Access::Public, "The front page. `language` chooses a translation."),
        page,
    );
    api.add(
        Route::get(
            "/map.svg",
            Access::Public,
            "The map, light enough for a phone. Give `release`, as it is cached.",
        ),
        map,
    );
}

async fn page(
    State(host): State<Host>,
    Extension(caller): Extension<Caller>,
    Query(asked): Query<Asked>,
) -> Answer<Html<String>> {
    let outline = host.outline();
    let Outline { release_id: id, release, calendar, ends } = &*outline;
    let (edition, settings) = (asked.edition(&caller, release), host.settings());
    let (about, phrases, zone) = (&edition.town.about, towns::phrases(edition), calendar.zone());
    let date = |at| {
        let date = zone.day(at).date();
        edition
            .grammar
            .months
            .get(date.month() as usize - 1)
            .map_or(date.to_string(), |month| format!("{} {month} {}", date.day(), date.year()))
    };
    let when = calendar.sessions().first().zip(calendar.sessions().last()).map(|(first, last)| {
        let values = [
            date(first.opens),
            date(last.opens),
            zone.time(first.opens).to_string(),
            zone.time(first.closes).to_string(),
        ];
        phrases.fill(
            if values[0] == values[1] { Phrase::Date } else { Phrase::Dates },
            &Vec::from_iter(
                ["first", "last", "opens", "closes"]
                    .into_iter()
                    .zip(values.iter().map(String::as_str)),
            ),
        )
    });
    // Only `figurines demo` has them, and its database is never away.
    let links: Vec<(String, String)> = if settings.demo && !host.store().is_shared() {
        host.store().fact(Fact::DemoLinks).await?.unwrap_or_default()
    } else {
        Vec::new()
    };
    let picture = html! { img.plan src={ "/map.svg?release=" (id) "&language=" (edition.language) } alt=(phrases.get(Phrase::Map)); };
    let body = html! {
        main {
            div.home.to-try[settings.demo] {
                header.masthead {
                    h1 { (&*about.name) }
                    p { (about.invitation.as_deref().unwrap_or_default()) }
                    @if !settings.demo {
                        div.ways-in {
                            a.button.primary href="/play" { (phrases.get(Phrase::MyFigurine)) }
                            @if !settings.sign_up.kiosk_only && ends.is_some() { a.button href="/join" { (phrases.get(Phrase::SignUp)) } }
                        }
                    }
                }
                @if settings.demo { div #mount { p #status.waiting role="status" { "Loading…" } } } @else { (picture) }
            }
            div.about {
                @if !links.is_empty() {
                    nav lang="en" aria-label="The demo's other pages" { h2 { "Behind the scenes" } div.ways-in { @for (title, path) in &links { a.button href=(path) { (title) } } } }
                }
                section {
                    h2 { (phrases.get(Phrase::HowToPlay)) }
                    p { (phrases.get(if settings.has_gateway() { Phrase::HowToJoin } else { Phrase::HowToJoinWeb })) }
                    @if let Some(number) = settings.gateway.from.as_ref().filter(|_| settings.has_gateway()) { p { (phrases.get(Phrase::TextTo)) " " b { (number) } } }
                    (markup::keywords(edition))
                }
                section {
                    @for (heading, text) in [(Phrase::When, &when), (Phrase::Where, &settings.venue)] {
                        @if let Some(text) = text { h2 { (phrases.get(heading)) } p { (text) } }
                    }
                    @if !about.hints.is_empty() { h2 { (phrases.get(Phrase::Hints)) } @for hint in &about.hints { p { (&**hint) } } }
                    div.ways-in {
                        @for other in release.editions().filter(|it| it.language != edition.language) {
                            a.button.quiet lang=(other.language) href={ "/?language=" (other.language) } { (other.grammar.name) }
                        }
                    }
                }
                @if settings.demo { (picture) }
            }
        }
    };
    let head = html! { @if settings.demo { script type="module" src="/assets/start.js" data-bundle="app" {} } };
    let styles: &[&str] = if settings.demo { &["forms", "home", "phone"] } else { &["home"] };
    Ok(Html(markup::document(edition.language.as_str(), &about.name, styles, head, body)))
}

async fn map(
    State(host): State<Host>,
    Extension(caller): Extension<Caller>,
    Query(asked): Query<Asked>,
) -> Answer<impl IntoResponse> {
    let release = host.release();
    let mut town = TownView::of(asked.edition(&caller, &release));
    sketch::thin_out(&mut town.map);
    let svg = markup::map(
        &town,
        &town.name,
        html! { style { (PreEscaped(MAP_STYLE.concat().replace('&', "&amp;").replace('<', "&lt;"))) } },
    );
    let headers = [
        (header::CONTENT_TYPE, "image/svg+xml"),
        (header::CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'"),
        (header::CACHE_CONTROL, "max-age=86400"),
    ];
    Ok((headers, svg.into_string()))
}
