//! Players, events and texts as CSV, for research.

mod participants;
mod tables;

use axum::body::Body;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query};
use axum::http::header;
use axum::response::IntoResponse;
use figurines_core::protocol::{Access, from_word, word_for};
use participants::Participants;
use schemars::JsonSchema;
use serde::Deserialize;
use tables::Table;

use crate::db::Db;
use crate::engine::EngineHandle;
use crate::http::{Answer, Api, Caller, Failure, Route};

#[derive(Deserialize, JsonSchema)]
struct Wanted {
    file: String,
}

#[derive(Deserialize, JsonSchema)]
struct Naming {
    /// Everyone, with their names and numbers, in place of those who agreed to research, under pseudonyms.
    #[serde(default)]
    identified: bool,
}

pub fn routes(api: &mut Api) {
    let summary = "`players.csv`, `events.csv` or `texts.csv`.";
    let route = Route::get("/api/v1/export/{file}", Access::Admins, summary);
    api.add(route.path::<Wanted>().query::<Naming>(), export);
}

async fn export(
    db: Db,
    engine: EngineHandle,
    caller: Caller,
    Path(Wanted { file }): Path<Wanted>,
    naming: Result<Query<Naming>, QueryRejection>,
) -> Answer<impl IntoResponse> {
    let table = file.strip_suffix(".csv").and_then(|name| from_word::<Table>(name).ok());
    let table = table
        .ok_or_else(|| Failure::not_found("There are players.csv, events.csv and texts.csv."))?;
    let is_identified = naming?.identified;
    let name = word_for(table);
    let how = if is_identified { "identified" } else { "pseudonymous" };
    caller.act(format!("exported {name}, {how}"))?.note(&db).await?;
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8".to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}-{how}.csv\"")),
    ];
    let participants = Participants::of(&db, &engine, is_identified).await?;
    Ok((headers, Body::from_stream(table.stream(db, participants))))
}
