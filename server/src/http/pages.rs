//! The pages, styles, fonts and bundles, which `build.rs` puts into the binary.

use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, include_dir};

use super::Failure;

static PAGES: Dir<'_> = include_dir!("$OUT_DIR/pages");

/// It changes whenever any of the files does, so browsers may keep them until then.
const TAG: &str = concat!("\"", env!("FIGURINES_PAGES_TAG"), "\"");

/// A plain `cargo build` leaves the bundles out, to keep the edit loop short.
pub const ARE_BUILT: bool = cfg!(bundles);

pub async fn serve(method: Method, uri: Uri, headers: HeaderMap) -> Response {
    let name = match uri.path().trim_end_matches('/') {
        "/play" | "/play/story" | "/play/journey" | "/play/settings" => "play.html",
        "/board" => "board.html",
        "/spectate" => "spectate.html",
        "/author" => "studio.html",
        "/join" => "join.html",
        "/operate" | "/sign-in" | "/invitation" | "/password" => "staff.html",
        path if path.starts_with("/operate/") => "staff.html",
        path => path.strip_prefix("/assets/").unwrap_or_default(),
    };
    let Some(file) = PAGES.get_file(name).filter(|_| matches!(method, Method::GET | Method::HEAD))
    else {
        return Failure::new(StatusCode::NOT_FOUND, "There is nothing at this address.")
            .into_response();
    };
    let caching = [(header::ETAG, TAG), (header::CACHE_CONTROL, "no-cache")];
    if headers.get(header::IF_NONE_MATCH).is_some_and(|tag| tag == TAG) {
        return (StatusCode::NOT_MODIFIED, caching).into_response();
    }
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("wasm") => "application/wasm",
        Some("woff2") => "font/woff2",
        Some("svg") => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    };
    let accepted =
        headers.get(header::ACCEPT_ENCODING).and_then(|it| it.to_str().ok()).unwrap_or_default();
    let packed = [("br", "br"), ("gzip", "gz")].into_iter().find_map(|(encoding, ending)| {
        let file = PAGES.get_file(format!("{name}.{ending}"))?;
        accepted
            .split(',')
            .any(|it| it.trim() == encoding)
            .then_some(([(header::CONTENT_ENCODING, encoding)], file))
    });
    let (encoding, file) = packed.map_or((None, file), |(encoding, file)| (Some(encoding), file));
    (
        caching,
        encoding,
        [(header::CONTENT_TYPE, kind), (header::VARY, "accept-encoding")],
        file.contents(),
    )
        .into_response()
}
