//! For load balancers and Prometheus.

use std::sync::Arc;

use anyhow::Result;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use figurines_core::protocol::traffic::Trouble;
use figurines_core::protocol::{Access, HEARTBEAT, word_for};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::registry::Registry;

use crate::db::Db;
use crate::engine::{EngineHandle, inbox, state};
use crate::features::privacy;
use crate::http::{Answer, Api, Caller, Failure, Route};
use crate::messaging::Messaging;
use crate::messaging::outbox::{outgoing, spending};
use crate::notifier::Notifier;
use crate::settings::Settings;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub fn routes(api: &mut Api) {
    let summary = "Whether the engine and the database answer.";
    api.add(Route::get("/healthz", Access::Public, summary), health);
    let summary = "Whether this server can store texts.";
    api.add(Route::get("/readyz", Access::Public, summary), readiness);
    let summary =
        "For Prometheus. It wants `metrics_token` as a bearer token, or an admin's session.";
    api.add(Route::get("/metrics", Access::Public, summary), metrics);
}

async fn health(db: Db, engine: EngineHandle) -> (StatusCode, &'static str) {
    let check = async { engine.ask(|_| ()).await.and(state::exists(&db).await) };
    match tokio::time::timeout(HEARTBEAT.into(), check).await {
        Ok(Ok(_)) => (StatusCode::OK, "ok\n"),
        _ => (StatusCode::SERVICE_UNAVAILABLE, "the engine or the database does not answer\n"),
    }
}

async fn readiness(db: Db, engine: EngineHandle, notifier: Notifier) -> (StatusCode, &'static str) {
    match notifier.troubles().all().contains_key(&Trouble::Database) {
        true => (StatusCode::SERVICE_UNAVAILABLE, "nothing can be stored; the log says why\n"),
        false => health(db, engine).await,
    }
}

async fn metrics(
    db: Db,
    engine: EngineHandle,
    messaging: Messaging,
    settings: Arc<Settings>,
    caller: Caller,
) -> Answer<impl IntoResponse> {
    let has_token =
        settings.metrics_token.as_ref().is_some_and(|it| caller.has_bearer(it.reveal()));
    if !has_token && caller.admit(&db, Access::Admins).await.is_err() {
        let words = "Set `metrics_token` in figurines.toml, and give it as a bearer token.";
        return Err(Failure::new(StatusCode::UNAUTHORIZED, words));
    }
    let troubles = messaging.troubles().await;
    let mut registry = Registry::with_prefix("figurines");
    engine.register_metrics(&mut registry);
    messaging.register_metrics(&mut registry);
    let mut gauge = |name, help, value: Result<u64>| {
        value.into_iter().for_each(|it| registry.register(name, help, ConstGauge::new(it)));
    };
    gauge("leader", "1 if this server runs the engine", Ok(engine.leads().into()));
    // What the database cannot say just now is left out, so that the trouble is still seen.
    if !troubles.contains_key(&Trouble::Database) {
        gauge("inbox", "Inputs that wait to be played", inbox::count(&db).await);
        gauge("outbox", "Texts that wait to be sent", outgoing::count(&db).await);
        let help = "Segments that the run has been charged for";
        gauge("segments_spent", help, spending::total(&db).await);
        let help = "1 until an erasure has reached the histories and the files";
        gauge("erasure_pending", help, privacy::is_erasing(&db).await.map(u64::from));
    }
    let wrong = Family::<[(&str, String); 1], Gauge>::default();
    troubles.keys().for_each(|it| _ = wrong.get_or_create(&[("kind", word_for(it))]).set(1));
    registry.register("trouble", "What is wrong, while it is", wrong);
    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, &registry).map_err(anyhow::Error::from)?;
    Ok(([(header::CONTENT_TYPE, OPEN_METRICS)], text))
}
