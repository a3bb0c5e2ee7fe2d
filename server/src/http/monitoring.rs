//! For load balancers and Prometheus.

use axum::Extension;
use axum::extract::State;
use axum::http::StatusCode;
use figurines_core::api::traffic::Trouble;
use figurines_core::api::{Access, HEARTBEAT, word_for};

use super::{Answer, Api, Caller, Failure, Route};
use crate::host::Host;
use crate::secrets::digest;
use crate::vitals::Counts;

pub fn routes(api: &mut Api) {
    api.add(
        Route::get("/healthz", Access::Public, "Whether the engine and the database answer."),
        health,
    );
    api.add(
        Route::get("/readyz", Access::Public, "Whether this server can store texts."),
        readiness,
    );
    api.add(
        Route::get(
            "/metrics",
            Access::Public,
            "For Prometheus. It wants `metrics_token` as a bearer token, or an admin's session.",
        ),
        metrics,
    );
}

async fn health(State(host): State<Host>) -> (StatusCode, &'static str) {
    let check = async { host.ask(|_| ()).await.and(host.store().has_run().await) };
    match tokio::time::timeout(HEARTBEAT.into(), check).await {
        Ok(Ok(_)) => (StatusCode::OK, "ok\n"),
        _ => (StatusCode::SERVICE_UNAVAILABLE, "the engine or the database does not answer\n"),
    }
}

async fn readiness(State(host): State<Host>) -> (StatusCode, &'static str) {
    match host.vitals().troubles(host.now()).iter().any(|(it, _)| *it == Trouble::Database) {
        true => (StatusCode::SERVICE_UNAVAILABLE, "nothing can be stored; the log says why\n"),
        false => health(State(host)).await,
    }
}

async fn metrics(State(host): State<Host>, Extension(caller): Extension<Caller>) -> Answer<String> {
    let given = caller.knock.header("authorization").and_then(|it| it.strip_prefix("Bearer "));
    let token = host.settings().metrics_token.as_ref();
    let has_token =
        given.zip(token).is_some_and(|(given, token)| digest(given) == digest(token.reveal()));
    if !has_token && caller.knock.admit(&host, Access::Admins).await.is_err() {
        return Err(Failure::new(
            StatusCode::UNAUTHORIZED,
            "Set `metrics_token` in figurines.toml, and give it as a bearer token.",
        ));
    }
    let (store, troubles) = (host.store(), host.troubles().await);
    let Counts { commits, texts_played, refused, texts_written, rows, webhooks_refused } =
        host.vitals().counts();
    // What the database cannot say just now is left out, so that the trouble is still seen.
    let has_database = troubles.iter().all(|(it, _)| *it != Trouble::Database);
    let stored = if has_database {
        [
            store.count_pending().await.ok(),
            store.count_queued().await.ok(),
            store.spent().await.ok(),
            store.is_erasing().await.ok().map(u64::from),
        ]
    } else {
        [None; 4]
    };
    let figures = [
        ("leader", "1 if this server runs the engine.", Some(u64::from(host.leads()))),
        ("commits_total", "Batches that this server's engine has committed.", Some(commits)),
        ("texts_played_total", "Players' texts in those batches.", Some(texts_played)),
        ("commands_refused_total", "Commands that the rules refused.", Some(refused)),
        ("texts_written_total", "Texts that the game has written.", Some(texts_written)),
        ("rows_written_total", "Rows that those batches have written.", Some(rows)),
        (
            "webhooks_refused_total",
            "Webhooks that were refused for their signature.",
            Some(webhooks_refused),
        ),
        ("inbox", "Inputs that wait to be played.", stored[0]),
        ("outbox", "Texts that wait to be sent.", stored[1]),
        ("segments_spent", "Segments that the run has been charged for.", stored[2]),
        (
            "erasure_pending",
            "1 until an erasure has reached the histories and the files.",
            stored[3],
        ),
    ];
    let figures = figures.into_iter().filter_map(|(name, help, value)| {
        let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
        Some(format!(
            "# HELP figurines_{name} {help}\n# TYPE figurines_{name} {kind}\nfigurines_{name} {}\n",
            value?
        ))
    });
    let troubles = troubles
        .iter()
        .map(|(it, _)| format!("figurines_trouble{{kind=\"{}\"}} 1\n", word_for(it)));
    let heading =
        "# HELP figurines_trouble What is wrong, while it is.\n# TYPE figurines_trouble gauge\n"
            .to_owned();
    Ok(figures.chain([heading]).chain(troubles).collect())
}
