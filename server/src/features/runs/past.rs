//! What is left of a run once another has begun: its report, and for a time its keepsakes.

use anyhow::{Context, Result};
use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use axum::response::Html;
use figurines_core::protocol::runs::{EraseKeepsakes, PastRun, RunId};
use figurines_core::time::{Phase, Span, WallTime};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::db::{Db, VERSION, body, scrubbing, sql};
use crate::engine::EngineHandle;
use crate::features::{play, privacy, statistics};
use crate::http::{Answer, Caller, Failure};
use crate::messaging::Messaging;
use crate::settings::Settings;

#[derive(Deserialize, JsonSchema)]
pub struct Which {
    run: RunId,
}

/// If it is cut short, the next call finishes it.
pub async fn put_away(
    db: &Db,
    engine: &EngineHandle,
    settings: &Settings,
    run: RunId,
) -> Result<()> {
    let asking = engine.ask(|game| {
        let Phase::Ended { since } = game.phase() else { return None };
        Some((since, Vec::from_iter(game.players().map(|(id, _)| id))))
    });
    let (ended, players) = asking.await?.context("the story is not over")?;
    let kept_until = ended + Span::DAY.share(settings.play.keep_keepsakes_days, 1);
    if kept_until > engine.now() {
        play::keep_keepsakes(db, engine, run, &players).await?;
    }
    let outline = engine.outline();
    let backdrops = body(&play::backdrops(&outline, kept_until))?;
    let Html(report) = statistics::report(db, engine, settings).await?;
    let insert =
        "INSERT INTO past_runs (id, town, ended_at, players, report, kept_until, version, body)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING";
    let town = &*outline.release.town.about.name;
    let players = players.len() as u64;
    db.run(sql!(insert, run, town, ended, players, report, kept_until, VERSION, backdrops))
        .await
        .map(drop)
}

/// The latest first.
pub async fn all(db: &Db, present: RunId) -> Result<Vec<PastRun>> {
    let query = "SELECT id, town, ended_at, players, kept_until,
        (SELECT COUNT(*) FROM keepsakes WHERE run = past_runs.id AND keepsakes.body IS NOT NULL) AS kept
        FROM past_runs WHERE id <> $1 ORDER BY id DESC";
    db.all(sql!(query, present), |row| {
        Ok(PastRun {
            id: row.get("id")?,
            town: row.get("town")?,
            ended: row.get("ended_at")?,
            players: row.get("players")?,
            keepsakes: row.get("kept")?,
            kept_until: row.get("kept_until")?,
        })
    })
    .await
}

pub async fn report(db: Db, which: Result<Query<Which>, QueryRejection>) -> Answer<Html<String>> {
    let report = db.value(sql!("SELECT report FROM past_runs WHERE id = $1", which?.run)).await?;
    report.map(Html).ok_or_else(|| Failure::not_found("There was no such run."))
}

pub async fn erase(
    db: Db,
    messaging: Messaging,
    caller: Caller,
    call: EraseKeepsakes,
) -> Answer<()> {
    let mut tx = db.begin().await?;
    let erased = privacy::erase_keepsakes(&mut tx, call.run, call.player).await?;
    if erased == 0 {
        return Err(Failure::not_found("No such keepsake is kept."));
    }
    caller.act(format!("erased {erased} of a past run's keepsakes"))?.commit(tx).await?;
    Ok(privacy::see_erased(&db, &messaging).await?)
}

pub async fn forget_expired(db: &Db, now: WallTime) -> Result<()> {
    const EXPIRED: &str = "WHERE run IN (SELECT id FROM past_runs WHERE kept_until <= $1)";
    let mut tx = db.begin().await?;
    tx.run(sql!(format!("DELETE FROM keepsake_passes {EXPIRED}"), now)).await?;
    if tx.run(sql!(format!("DELETE FROM keepsakes {EXPIRED}"), now)).await? > 0 {
        scrubbing::call_for(&mut tx).await?;
    }
    tx.commit().await
}
