//! The pages, styles, fonts and bundles, which `build.rs` gathers.

use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use headers::{HeaderMapExt, IfNoneMatch};

use super::error::{Answer, Failure};

#[derive(rust_embed::Embed)]
#[folder = "$OUT_DIR/pages"]
struct Assets;

/// A plain `cargo build` leaves the bundles out, to keep the edit loop short.
pub const ARE_BUILT: bool = cfg!(bundles);

pub async fn serve(method: Method, uri: Uri, headers: HeaderMap) -> Answer<Response> {
    let name = match uri.path().trim_end_matches('/') {
        "/play" => "play.html",
        "/board" => "board.html",
        "/spectate" => "spectate.html",
        "/author" => "studio.html",
        "/join" => "join.html",
        "/operate" | "/sign-in" | "/invitation" | "/password" => "staff.html",
        path if path.starts_with("/operate/") => "staff.html",
        path => path.strip_prefix("/assets/").unwrap_or_default(),
    };
    let file = Assets::get(name).filter(|_| matches!(method, Method::GET | Method::HEAD));
    let file = file.ok_or_else(|| Failure::not_found("There is nothing at this address."))?;
    let tag = format!("\"{}\"", hex::encode(&file.metadata.sha256_hash()[..8]));
    let known = headers.typed_get::<IfNoneMatch>().zip(tag.parse().ok());
    let is_known = known.is_some_and(|(known, tag)| !known.precondition_passes(&tag));
    let caching = [(header::ETAG, tag), (header::CACHE_CONTROL, "no-cache".to_owned())];
    if is_known {
        return Ok((StatusCode::NOT_MODIFIED, caching).into_response());
    }
    let kind = match file.metadata.mimetype() {
        text if text.starts_with("text/") => format!("{text}; charset=utf-8"),
        other => other.to_owned(),
    };
    let accepted =
        headers.get(header::ACCEPT_ENCODING).and_then(|it| it.to_str().ok()).unwrap_or_default();
    let packed = [("br", "br"), ("gzip", "gz")]
        .into_iter()
        .filter(|(encoding, _)| accepted.split(',').any(|it| it.trim() == *encoding))
        .find_map(|(encoding, ending)| {
            let packed = Assets::get(&format!("{name}.{ending}"))?;
            Some(([(header::CONTENT_ENCODING, encoding)], packed))
        });
    let (encoding, packed) = packed.unzip();
    let about = [(header::CONTENT_TYPE, kind), (header::VARY, "accept-encoding".to_owned())];
    Ok((caching, encoding, about, packed.unwrap_or(file).data).into_response())
}
