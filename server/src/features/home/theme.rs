//! A piece's style sheet and its pictures.

use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query};
use axum::http::header;
use axum::response::IntoResponse;
use base64::prelude::{BASE64_STANDARD, Engine};
use figurines_core::protocol::Access;
use figurines_core::town::{Medium, Picture, Style};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::engine::EngineHandle;
use crate::http::{Answer, Api, Failure, Route, markup};

/// With a medium, the style is the one that is given here. So a keepsake can outlast its town.
#[derive(Deserialize, JsonSchema)]
struct Styling {
    medium: Option<Medium>,
    #[serde(flatten)]
    style: Style,
}

#[derive(Deserialize, JsonSchema)]
struct Named {
    /// `logo` or `ground`.
    name: String,
}

#[derive(Deserialize, JsonSchema)]
struct Versioned {
    version: Option<u64>,
}

pub fn routes(api: &mut Api) {
    let summary = "The piece's colours and type, as CSS.";
    api.add(Route::get(markup::THEME, Access::Public, summary).query::<Styling>(), styles);
    let route = Route::get("/pictures/{name}", Access::Public, "One of the piece's pictures.");
    api.add(route.path::<Named>().query::<Versioned>(), picture);
}

async fn styles(
    engine: EngineHandle,
    query: Result<Query<Styling>, QueryRejection>,
) -> Answer<impl IntoResponse> {
    let css = match query?.0 {
        Styling { medium: Some(medium), style } => style.css(medium),
        _ => engine.release().town.theme.style.css(Medium::Page),
    };
    Ok((
        [(header::CONTENT_TYPE, "text/css; charset=utf-8"), (header::CACHE_CONTROL, "no-cache")],
        css,
    ))
}

async fn picture(
    engine: EngineHandle,
    Path(Named { name }): Path<Named>,
    query: Result<Query<Versioned>, QueryRejection>,
) -> Answer<impl IntoResponse> {
    let release = engine.release();
    let pictures = &release.town.pictures;
    let picture = match &*name {
        "logo" => pictures.logo.as_ref(),
        "ground" => pictures.ground.as_ref(),
        _ => None,
    };
    let missing = || Failure::not_found("The town has no such picture.");
    let (kind, bytes) = picture.and_then(|it| Picture::parts(&it.0)).ok_or_else(missing)?;
    let is_current = query?.version == picture.map(Picture::version);
    let caching = if is_current { "max-age=86400" } else { "no-cache" };
    let headers =
        [(header::CONTENT_TYPE, kind.to_owned()), (header::CACHE_CONTROL, caching.to_owned())];
    Ok((headers, BASE64_STANDARD.decode(bytes).map_err(|_| missing())?))
}
