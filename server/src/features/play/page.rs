//! The pages of a player's site as they first arrive, and what makes it an app. The latest of the
//! story is in the markup, to be read while the WebAssembly is still on its way.

use std::time::Duration;

use axum::Json;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use figurines_core::ids::LanguageId;
use figurines_core::protocol::play::{GetNow, Now, SiteWords, Story};
use figurines_core::protocol::{Access, Direction};
use figurines_core::town::{Edition, Phrase, Style};
use maud::{Markup, html};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tokio::time::timeout;

use super::{site, story};
use crate::engine::EngineHandle;
use crate::http::{Answer, Api, Caller, Route, Services, build_fingerprint, markup};
use crate::towns;

/// All of the site's styles, which `build.rs` puts in one file.
const STYLES: &str = "/assets/site.css";
/// After this the page goes without its story, as the browser may have a copy.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Deserialize, JsonSchema)]
struct Installing {
    /// A handover code. The app on an iPhone has none of Safari's cookies, and signs in with this.
    app: Option<u64>,
}

#[derive(Deserialize, JsonSchema)]
struct Wanted {
    language: Option<LanguageId>,
}

impl Installing {
    fn query(&self) -> String {
        self.app.map(|code| format!("?app={code}")).unwrap_or_default()
    }
}

pub fn routes(api: &mut Api) {
    api.add(
        Route::get("/play", Access::Public, "A player's page: where they are, and their story."),
        own,
    );
    for path in ["/play/journey", "/play/settings"] {
        api.add(Route::get(path, Access::Public, "Another of a player's pages."), other);
    }
    let summary =
        "The same with nobody's story in it, for a browser to keep for when it has no signal.";
    api.add(Route::get("/play/shell", Access::Public, summary).query::<Wanted>(), shell);
    let summary = "What a browser installs the player's site as an app by.";
    api.add(
        Route::get("/play/manifest.json", Access::Public, summary).query::<Installing>(),
        manifest,
    );
}

async fn own(
    State(services): State<Services>,
    caller: Caller,
    headers: HeaderMap,
    Query(app): Query<Installing>,
) -> Response {
    let release = services.engine.release();
    let has_buttons = release.town.stage.as_ref().is_some_and(|it| it.buttons);
    let (bundle, edition, body) = match timeout(PATIENCE, latest(&services, &caller)).await {
        Ok(Ok(Some((language, now, story)))) => {
            let edition = release.edition(&language);
            if has_buttons {
                return handset(edition).into_response();
            }
            ("play", edition, preview(edition, &now, &story))
        }
        Ok(Ok(None)) if has_buttons && release.town.joining.is_some() => {
            return Redirect::to(markup::WAY_IN).into_response();
        }
        _ if has_buttons && release.town.joining.is_some() => {
            return handset(caller.edition(&release)).into_response();
        }
        Ok(Ok(None)) => ("account", caller.edition(&release), waiting(caller.edition(&release))),
        _ => ("play", caller.edition(&release), waiting(caller.edition(&release))),
    };
    // The fonts would be a quarter of a first visit, which does with the phone's own. A later one
    // comes through the service worker.
    let fonts = if headers.contains_key("figurines-visit") {
        fonts()
    } else {
        html! {}
    };
    document(edition, bundle, &app, fonts, body).into_response()
}

/// In place of the whole site, for a piece that is played with buttons.
fn handset(edition: &Edition) -> Html<String> {
    let head = html! { script type="module" src="/assets/start.js" data-bundle="handset" {} };
    let phrases = towns::phrases(edition);
    let body = html! {
        (waiting(edition))
        footer { a href="/play/settings" { (phrases.get(Phrase::Settings)) } }
    };
    Html(markup::document(
        edition.language.as_str(),
        edition.town.title(),
        &["handset"],
        head,
        body,
    ))
}

async fn other(
    engine: EngineHandle,
    caller: Caller,
    Query(app): Query<Installing>,
) -> Html<String> {
    let release = engine.release();
    let edition = caller.edition(&release);
    document(edition, "account", &app, fonts(), waiting(edition))
}

async fn shell(engine: EngineHandle, Query(Wanted { language }): Query<Wanted>) -> Html<String> {
    let release = engine.release();
    let edition = release.edition(language.as_ref().unwrap_or(&release.language));
    document(edition, "play", &Installing { app: None }, html! {}, waiting(edition))
}

/// None for someone who is not signed in.
async fn latest(services: &Services, caller: &Caller) -> Answer<Option<(LanguageId, Now, Story)>> {
    let Services { db, engine, messaging, settings, .. } = services.clone();
    let caller = caller.admit(&db, Access::Anyone).await?;
    let Some(player) = caller.player else { return Ok(None) };
    let Some(profile) = engine.profile(player).await? else { return Ok(None) };
    let story = story::lines(&db, &engine, player, None, story::LINES_A_PAGE).await?;
    Ok(Some((
        profile.language,
        site::now(db, engine, messaging, settings, caller, GetNow {}).await?,
        story,
    )))
}

fn fonts() -> Markup {
    html! { link rel="stylesheet" href="/assets/fonts.css"; }
}

fn waiting(edition: &Edition) -> Markup {
    html! { p #status.waiting role="status" { (towns::phrases(edition).get(Phrase::Loading)) } }
}

/// It is laid out as the page that takes its place, and begins at its end. That page starts from the
/// same data, which costs next to nothing once both are compressed.
fn preview(edition: &Edition, now @ Now { situation, .. }: &Now, story: &Story) -> Markup {
    html! {
        meta #latest itemprop="latest" content=(json!((now, story)));
        div #preview.site {
            header {
                svg.figurine viewBox="0 0 100 100" aria-hidden="true" { path d=(situation.shape) {} }
                div.who {
                    h1 dir="auto" { (situation.name) }
                    p dir="auto" { (situation.place.as_ref().map_or("", |it| &it.0)) }
                }
                p { b { (situation.clock.time) } }
            }
            main.latest-first tabindex="0" {
                div.texts {
                    ol {
                        @for (time, line) in &story.lines {
                            li.sent[line.direction == Direction::In] {
                                time { (time) }
                                p.bubble dir="auto" { (line.text) @if let Some(more) = &line.more { i { (more) } } }
                            }
                        }
                    }
                }
            }
            (waiting(edition))
        }
    }
}

fn document(
    edition: &Edition,
    bundle: &str,
    app: &Installing,
    fonts: Markup,
    body: Markup,
) -> Html<String> {
    let words =
        (bundle == "play").then(|| json!(SiteWords::of(&towns::phrases(edition))).to_string());
    let style = edition.town.theme.style;
    let [_, _, (_, accent), ..] = style.colours();
    let head = html! {
        link rel="stylesheet" href=(STYLES);
        @if style != Style::default() { link rel="stylesheet" href=(markup::THEME); }
        (fonts)
        @if let Some(words) = words { meta #words name="figurines-words" content=(words); }
        meta name="figurines-build" content=(build_fingerprint());
        link rel="manifest" href={ "/play/manifest.json" (app.query()) };
        link rel="apple-touch-icon" href="/assets/icon-192.png";
        meta name="theme-color" content=(accent);
        script type="module" src="/assets/start.js" data-bundle=(bundle) {}
        script type="module" src="/assets/installing.js" {}
    };
    Html(markup::unstyled(edition.language.as_str(), edition.town.title(), head, body))
}

async fn manifest(
    engine: EngineHandle,
    caller: Caller,
    Query(app): Query<Installing>,
) -> impl IntoResponse {
    let release = engine.release();
    let edition = caller.edition(&release);
    let icons = [192, 512].map(|side| {
        let src = format!("/assets/icon-{side}.png");
        json!({ "src": src, "sizes": format!("{side}x{side}"), "type": "image/png", "purpose": "any maskable" })
    });
    let [(_, paper), _, (_, accent), ..] = edition.town.theme.style.colours();
    let manifest = json!({
        "id": "/play",
        "name": edition.town.title(),
        "lang": edition.language,
        "start_url": format!("/play{}", app.query()),
        "scope": "/",
        "display": "standalone",
        "theme_color": accent,
        "background_color": paper,
        "icons": icons,
    });
    ([(header::CONTENT_TYPE, "application/manifest+json")], Json(manifest))
}
