//! The features' routes, within the layers that every answer passes through.

use std::sync::{Arc, OnceLock};

use anyhow::anyhow;
use axum::extract::Request;
use axum::http::{HeaderMap, HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use figurines_core::protocol::Access;
use headers::{HeaderMapExt, Host};
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::compression::CompressionLayer;
use tower_http::compression::predicate::{NotForContentType, Predicate, SizeAbove};
use tower_http::timeout::RequestBodyTimeoutLayer;

use super::{Api, Failure, Route, Services, assets, connections, error_pages, openapi};

const POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; object-src 'none'; \
    img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'self'";

pub fn router(services: Services, features: &[fn(&mut Api)]) -> Router {
    let mut api = Api::new(services.clone());
    features.iter().for_each(|routes| routes(&mut api));
    // The description is of all routes, its own included.
    let routes = Arc::new(OnceLock::<Vec<Route>>::new());
    let described = routes.clone();
    let route = Route::get("/api/v1/openapi.json", Access::Anyone, "This description.");
    api.add(route, async move || Json(openapi::document(described.wait())));
    _ = routes.set(api.routes);
    let is_worth_compressing = SizeAbove::new(1_000)
        .and(NotForContentType::const_new("font/"))
        .and(NotForContentType::const_new("application/wasm"));
    api.router
        .fallback(assets::serve)
        .layer(RequestBodyTimeoutLayer::new(connections::IDLE_FOR))
        .layer(CatchPanicLayer::custom(|_| Failure::from(anyhow!("it panicked")).into_response()))
        .layer(axum::middleware::from_fn_with_state(services.clone(), error_pages::for_people))
        .layer(axum::middleware::from_fn(guard))
        .layer(CompressionLayer::new().compress_when(is_worth_compressing))
        .with_state(services)
}

/// Safari 15 knows no `wasm-unsafe-eval`, and before 15.4 `'self'` did not cover its WebSockets.
fn policy_for_safari_15(request: &HeaderMap) -> Option<HeaderValue> {
    let browser = request.get(header::USER_AGENT)?.to_str().ok()?;
    [" OS 15_", "Version/15."].iter().find(|&it| browser.contains(it))?;
    let host = request.typed_get::<Host>()?;
    let policy = POLICY.replace("wasm-unsafe-eval", "unsafe-eval");
    format!("{policy}; connect-src 'self' ws://{host} wss://{host}").try_into().ok()
}

async fn guard(request: Request, next: Next) -> Response {
    let policy =
        policy_for_safari_15(request.headers()).unwrap_or(HeaderValue::from_static(POLICY));
    let path = request.uri().path();
    // A policy means nothing on a part of a page, and would outweigh some of them. A worker has its own.
    let is_part = path.starts_with("/assets/")
        && !path.ends_with("worker.js")
        && [".css", ".js", ".txt", ".wasm", ".woff2"].iter().any(|it| path.ends_with(it));
    let mut response = next.run(request).await;
    let is_found = response.status().as_u16() < 400;
    let headers = response.headers_mut();
    if !(is_part && is_found) {
        headers.entry(header::CONTENT_SECURITY_POLICY).or_insert(policy);
    }
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}
