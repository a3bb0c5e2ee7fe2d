//! The routes. Handlers check, call and answer; the game is in `core`.

mod accounts;
mod api;
mod board;
mod console;
mod documents;
mod error;
mod gate;
mod help_desk;
mod holds;
mod home;
mod limits;
mod live;
mod monitoring;
mod pages;
mod play;
mod player_sessions;
mod players;
mod screen;
mod sessions;
mod sign_up;
mod simulator;
mod studio;
mod traffic;
mod webhooks;

use api::{Api, Route};
use axum::Router;
use axum::http::{HeaderValue, header};
use axum::response::{IntoResponse, Response};
use error::{Answer, Failure};
use figurines_core::api::{GetTown, TownView};
use gate::Caller;
pub use limits::Limits;
pub use pages::ARE_BUILT as PAGES_ARE_BUILT;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::compression::predicate::{NotForContentType, Predicate, SizeAbove};
use tower_http::timeout::RequestBodyTimeoutLayer;

use crate::host::Host;

/// Far above the longest text, even with every character escaped.
const MOST_BODY_BYTES: usize = 64 << 10;
const POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; object-src 'none'; \
                      base-uri 'none'; form-action 'self'; frame-ancestors 'self'";

pub fn router(host: Host) -> Router {
    let mut api = Api::new(host.clone());
    api.call(town);
    for routes in [
        accounts::routes,
        board::routes,
        console::routes,
        documents::routes,
        help_desk::routes,
        holds::routes,
        home::routes,
        live::routes,
        monitoring::routes,
        play::routes,
        player_sessions::routes,
        players::routes,
        screen::routes,
        sessions::routes,
        sign_up::routes,
        simulator::routes,
        studio::routes,
        traffic::routes,
        webhooks::routes,
    ] {
        routes(&mut api);
    }
    api.into_router("/api/v1/openapi.json")
        .fallback(pages::serve)
        .layer(RequestBodyTimeoutLayer::new(crate::connections::IDLE_FOR))
        .layer(CatchPanicLayer::custom(|_| {
            Failure::from(anyhow::anyhow!("it panicked")).into_response()
        }))
        .layer(axum::middleware::map_response(guard))
        .layer(
            tower_http::compression::CompressionLayer::new().compress_when(
                SizeAbove::new(1_000)
                    .and(NotForContentType::const_new("font/"))
                    .and(NotForContentType::const_new("application/wasm")),
            ),
        )
        .with_state(host)
}

async fn guard(mut response: Response) -> Response {
    let headers = response.headers_mut();
    // A policy means nothing on a part of a page, and would outweigh some of them.
    let kind = headers.get(header::CONTENT_TYPE).map_or(&[][..], HeaderValue::as_bytes);
    if !["text/css", "font/", "application/wasm"].iter().any(|it| kind.starts_with(it.as_bytes())) {
        headers.entry(header::CONTENT_SECURITY_POLICY).or_insert(HeaderValue::from_static(POLICY));
    }
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}

async fn town(host: Host, _: Caller, _: GetTown) -> Answer<TownView> {
    Ok(TownView::of(&host.release()))
}
