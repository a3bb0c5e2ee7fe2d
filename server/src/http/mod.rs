//! The routes. Handlers check, call and answer; the game is in `core`.

mod error;
mod live;
mod openapi;
mod pages;
mod simulator;

use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::Response;
use axum::routing::get;
use axum::{Json, Router};
use error::Failure;
use figurines_core::api::{self, BoardView, Join, Joined, PhoneView, SimulatedText, TownView};
use openapi::{Api, Route};
pub use pages::ARE_BUILT as PAGES_ARE_BUILT;

use crate::host::Host;

/// Far above the longest text, even with every character escaped.
const MOST_BODY_BYTES: usize = 64 << 10;

const POLICY: &str =
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; frame-ancestors 'self'";

pub fn router(host: Host) -> Router {
    Api::default()
        .add(
            Route::get(api::TOWN, "The town's name, map, figurines and questions")
                .gives::<TownView>(),
            town,
        )
        .add(Route::get(api::BOARD, "Where everyone is").gives::<BoardView>(), board)
        .add(
            Route::post(api::PHONE, "Join with a simulated phone")
                .takes::<Join>()
                .gives::<Joined>(),
            simulator::join,
        )
        .add(
            Route::get(api::PHONE, "A simulated phone's texts; its key is the bearer token")
                .gives::<PhoneView>(),
            simulator::phone,
        )
        .add(
            Route::post(api::SIMULATOR, "Send a text; it is on disk once this answers")
                .takes::<SimulatedText>(),
            simulator::receive,
        )
        .add(
            Route::get(api::LIVE, "A WebSocket: send one Watch, then receive Updates")
                .mentions::<api::Watch>()
                .mentions::<api::Update>(),
            live::connect,
        )
        .into_router("/api/v1/openapi.json")
        .route("/healthz", get(health))
        .fallback(pages::serve)
        .layer(DefaultBodyLimit::max(MOST_BODY_BYTES))
        .layer(axum::middleware::map_response(guard))
        .with_state(host)
}

async fn guard(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

/// Healthy means that the engine answers, and so does the database.
async fn health(State(host): State<Host>) -> (StatusCode, &'static str) {
    let check = async { host.ask(|_| ()).await.and(host.store().has_run().await) };
    match tokio::time::timeout(api::HEARTBEAT.into(), check).await {
        Ok(Ok(_)) => (StatusCode::OK, "ok\n"),
        _ => (StatusCode::SERVICE_UNAVAILABLE, "the engine or the database does not answer\n"),
    }
}

async fn town(State(host): State<Host>) -> Result<Json<TownView>, Failure> {
    Ok(Json(host.ask(|game| TownView::of(game.release())).await?))
}

async fn board(State(host): State<Host>) -> Result<Json<BoardView>, Failure> {
    let now = host.now();
    Ok(Json(host.ask(move |game| BoardView::of(game, now)).await?))
}
