//! The front page, which needs no script to be read, and the map that it shares with players' pages.

mod sketch;
mod theme;

use figurines_core::protocol::story::Bulletin;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::timeout;

use axum::extract::Query;
use axum::http::{Uri, header};
use axum::response::{Html, IntoResponse};
use figurines_core::protocol::{Access, GetTown, ThemeView, TownView};
use figurines_core::town::{Edition, Medium, Phrase, Release};
use maud::{PreEscaped, html};
use serde::Deserialize;

use crate::db::{Db, Fact};
use crate::engine::{EngineHandle, Outline};
use crate::features::calendar::BASIS;
use crate::http::{Answer, Api, Caller, Route, markup};
use crate::settings::Settings;
use crate::towns;

/// The demo's other pages: each one's title, and the path that signs in to it.
pub const DEMO_LINKS: Fact<Vec<(String, String)>> = Fact::named("demo_links");

const PATIENCE: Duration = Duration::from_millis(300);

/// A picture has no page's style sheets, so it brings its own. Nor has it the page's narrow font.
const MAP_STYLE: [&str; 3] = [
    include_str!("../../../../style/tokens.css"),
    include_str!("../../../../style/map.css"),
    ".map { font-family: var(--sans); } .map .labels { font-size: 33px; }",
];

#[derive(Deserialize)]
struct Wanted {
    language: Option<String>,
}

impl Wanted {
    fn edition<'a>(&self, caller: &Caller, release: &'a Release) -> &'a Edition {
        let asked_for = self.language.as_deref().map(|it| release.edition(&it.into()));
        asked_for.unwrap_or_else(|| caller.edition(release))
    }
}

pub fn routes(api: &mut Api) {
    api.call(town);
    theme::routes(api);
    let summary = "The front page. `language` chooses a translation.";
    api.add(Route::get("/", Access::Public, summary), page);
    let summary = "The map, light enough for a phone. It changes with the story.";
    api.add(Route::get("/map.svg", Access::Public, summary), map);
}

async fn town(engine: EngineHandle, _: GetTown) -> Answer<TownView> {
    Ok(engine.outline().town())
}

async fn page(
    db: Db,
    engine: EngineHandle,
    settings: Arc<Settings>,
    caller: Caller,
    Query(wanted): Query<Wanted>,
) -> Answer<Html<String>> {
    let Outline { release_id: id, release, calendar, ends, scene } = &*engine.outline();
    let edition = wanted.edition(&caller, release);
    let about = &edition.town.about;
    let phrases = towns::phrases(edition);
    let zone = calendar.zone();
    let date = |at| markup::date(&edition.grammar.months, zone.day(at));
    let when = calendar
        .sessions()
        .first()
        .zip(calendar.sessions().last())
        .filter(|_| calendar.hosted().is_none())
        .map(|(first, last)| {
            let [from, to] = [first, last].map(|it| date(it.opens));
            let day = calendar.days().next().and_then(<[_]>::last).unwrap_or(first);
            let [opens, closes] = [first.opens, day.closes].map(|it| zone.time(it).to_string());
            let phrase = if from == to { Phrase::Date } else { Phrase::Dates };
            let values = [("first", &*from), ("last", &to), ("opens", &opens), ("closes", &closes)];
            phrases.fill(phrase, &values)
        });
    // Only `figurines demo` has them, and its database is never away.
    let links =
        if settings.demo && !db.is_shared() { DEMO_LINKS.get(&db).await? } else { Vec::new() };
    let language = edition.language.clone();
    let asking = engine.ask(move |game| Bulletin::of(game, game.release().edition(&language)));
    // The page stays up while the engine waits for its database.
    let bulletin = timeout(PATIENCE, asking).await.ok().and_then(Result::ok).unwrap_or_default();
    let basis = timeout(PATIENCE, BASIS.get(&db)).await;
    let is_rehearsal = basis.is_ok_and(|it| it.is_ok_and(|it| it.is_rehearsal()));
    let theme = ThemeView::of(&edition.town);
    let is_open_to_all = edition.town.joining.is_some();
    let is_to_try = settings.demo && !is_open_to_all;
    let has_buttons = edition.town.stage.as_ref().is_some_and(|it| it.buttons);
    let picture = html! {
        @if !has_buttons { img.plan src=(scene.address(*id, edition)) alt=(phrases.get(Phrase::Map)); }
    };
    let body = html! {
        main {
            div.home.to-try[is_to_try].bare[has_buttons] {
                header.masthead {
                    (markup::logo(&theme))
                    h1 { (edition.town.title()) }
                    p { (about.invitation.as_deref().unwrap_or_default()) }
                    @if is_rehearsal { p { b { (phrases.get(Phrase::Rehearsal)) } } }
                    @if is_open_to_all {
                        @let join = phrases.fill(Phrase::JoinTown, &[("town", &about.name)]);
                        div.ways-in { a.button.primary href=(markup::WAY_IN) { (join) } }
                    } @else if !settings.demo {
                        div.ways-in {
                            a.button.primary href="/play" { (phrases.get(Phrase::MyFigurine)) }
                            @if !settings.sign_up.kiosk_only && ends.is_some() {
                                a.button href={ "/join?language=" (edition.language) } { (phrases.get(Phrase::SignUp)) }
                            }
                        }
                    }
                }
                @if is_to_try { div #mount { p #status.waiting role="status" { "Loading…" } } } @else { (picture) }
            }
            div.about {
                @if !links.is_empty() {
                    nav lang="en" aria-label="The demo's other pages" {
                        h2 { "Behind the scenes" }
                        div.ways-in {
                            @for (title, path) in &links { a.button href=(path) { (title) } }
                        }
                    }
                }
                section hidden[has_buttons] {
                    h2 { (phrases.get(Phrase::HowToPlay)) }
                    @if !is_open_to_all {
                        @let how = if settings.has_gateway() { Phrase::HowToJoin } else { Phrase::HowToJoinWeb };
                        p { (phrases.get(how)) }
                    }
                    @if let Some(number) = settings.gateway.from.as_ref().filter(|_| settings.has_gateway()) {
                        p { (phrases.get(Phrase::TextTo)) " " b { (number) } }
                    }
                    (markup::keywords(edition))
                }
                section {
                    (markup::bulletin(&bulletin, &phrases))
                    @for (heading, text) in [(Phrase::When, &when), (Phrase::Where, &settings.venue)] {
                        @if let Some(text) = text { h2 { (phrases.get(heading)) } p { (text) } }
                    }
                    @if !about.hints.is_empty() {
                        h2 { (phrases.get(Phrase::Hints)) }
                        @for hint in &about.hints { p { (&**hint) } }
                    }
                    (markup::credits(&theme))
                    div.ways-in {
                        a.button.quiet href={ "/privacy?language=" (edition.language) } {
                            (phrases.get(Phrase::Privacy))
                        }
                        @for other in release.editions().filter(|it| it.language != edition.language) {
                            a.button.quiet lang=(other.language)
                                href={ "/?language=" (other.language) } {
                                (other.grammar.name)
                            }
                        }
                    }
                }
                @if is_to_try { (picture) }
            }
        }
    };
    let head = html! { @if is_to_try { script type="module" src="/assets/start.js" data-bundle="app" {} } };
    let styles: &[&str] = if is_to_try { &["forms", "home", "phone"] } else { &["home"] };
    Ok(Html(markup::document(edition.language.as_str(), edition.town.title(), styles, head, body)))
}

async fn map(
    engine: EngineHandle,
    caller: Caller,
    uri: Uri,
    wanted: Query<Wanted>,
) -> impl IntoResponse {
    let Outline { release_id, release, scene, .. } = &*engine.outline();
    let edition = wanted.edition(&caller, release);
    // Under any other address, it would be kept after the town had changed.
    let is_current =
        uri.path_and_query().is_some_and(|it| *it == *scene.address(*release_id, edition));
    let mut town = TownView::of(edition, scene);
    town.theme = town.theme.holding(&edition.town.pictures);
    sketch::thin_out(&mut town.map);
    let style = (MAP_STYLE.concat() + &town.theme.style.css(Medium::Page))
        .replace('&', "&amp;")
        .replace('<', "&lt;");
    let svg = markup::map(&town, &town.name, html! { style { (PreEscaped(style)) } });
    let headers = [
        (header::CONTENT_TYPE, "image/svg+xml"),
        (
            header::CONTENT_SECURITY_POLICY,
            "default-src 'none'; style-src 'unsafe-inline'; img-src data:",
        ),
        (header::CACHE_CONTROL, if is_current { "max-age=86400" } else { "no-cache" }),
    ];
    (headers, svg.into_string())
}
