//! Texts on their way: where a gateway brings them, and all of them with their cost.

mod webhooks;

use std::sync::Arc;

use anyhow::Result;
use figurines_core::protocol::traffic::{Bill, GetTraffic, Passage, Traffic};
use figurines_core::protocol::{Direction, Line};

use crate::db::{Db, Row, sql};
use crate::engine::EngineHandle;
use crate::engine::archive::{Filed, Played, Written};
use crate::http::{Answer, Api};
use crate::messaging::channels::OutgoingId;
use crate::messaging::outbox::spending;
use crate::settings::{GatewayKind, Settings};

const LISTED: u32 = 100;

pub fn routes(api: &mut Api) {
    api.call(traffic);
    webhooks::routes(api);
}

async fn traffic(
    db: Db,
    engine: EngineHandle,
    settings: Arc<Settings>,
    _: GetTraffic,
) -> Answer<Traffic> {
    let spent = spending::total(&db).await?;
    let budget = settings.budget();
    let now = engine.now();
    let bill = engine.ask(move |game| Bill::of(game, spent, budget, now));
    let is_simulated = settings.gateway_kind() == GatewayKind::Simulator;
    Ok(Traffic { texts: latest(&db).await?, bill: bill.await?, is_simulated })
}

/// Newest first.
async fn latest(db: &Db) -> Result<Vec<Passage>> {
    let texts_in = format!(
        "SELECT {} FROM inputs WHERE seq IS NOT NULL AND delivery IS NOT NULL ORDER BY seq DESC LIMIT $1",
        Played::COLUMNS
    );
    let texts_out = format!("SELECT {} FROM outbox ORDER BY id DESC LIMIT $1", Written::COLUMNS);
    let texts_in =
        db.all(sql!(texts_in, LISTED), Played::read).await?.into_iter().filter_map(Played::line);
    let texts = texts_in.chain(
        db.all(sql!(texts_out, LISTED), Written::read).await?.into_iter().map(Written::line),
    );
    let mut passages =
        Vec::from_iter(texts.map(|(player, line)| Passage { player: Some(player), line }));
    let notes = "SELECT id, version, body, at, status, reason FROM notes ORDER BY at DESC LIMIT $1";
    passages.extend(db.all(sql!(notes, LISTED), note).await?);
    passages.sort_by_key(|it| std::cmp::Reverse((it.line.at, it.line.direction)));
    passages.truncate(LISTED as usize);
    Ok(passages)
}

fn note(row: &Row) -> Result<Passage> {
    let line = Line {
        id: OutgoingId::Note(row.get("id")?).to_string(),
        direction: Direction::Out,
        at: row.get("at")?,
        game: None,
        text: row.body()?,
        delivery: row.get("status")?,
        reason: row.get("reason")?,
        more: None,
    };
    Ok(Passage { player: None, line })
}
