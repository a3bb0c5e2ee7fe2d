//! The pages, styles, fonts and bundles, which `build.rs` gathers.

use std::sync::LazyLock;

use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use fly_accept_encoding::Encoding;
use headers::{HeaderMapExt, IfNoneMatch};

use super::error::{Answer, Failure};

#[derive(rust_embed::Embed)]
#[folder = "$OUT_DIR/pages"]
struct Assets;

/// A plain `cargo build` leaves the bundles out, to keep the edit loop short.
pub const ARE_BUILT: bool = cfg!(bundles);

/// Open pages read it, to learn that they are out of date.
const BUILD: &str = "/assets/build.txt";
static FINGERPRINT: LazyLock<String> = LazyLock::new(|| {
    let files = Assets::iter().filter_map(|name| Assets::get(&name));
    let hashes = String::from_iter(files.map(|it| hex::encode(it.metadata.sha256_hash())));
    crate::secrets::digest(&hashes)
});

pub fn fingerprint() -> &'static str {
    &FINGERPRINT
}

pub async fn serve(method: Method, uri: Uri, headers: HeaderMap) -> Answer<Response> {
    let name = match uri.path().trim_end_matches('/') {
        BUILD => return Ok(fingerprint().into_response()),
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
    let packed = [(Encoding::Brotli, "br"), (Encoding::Gzip, "gz")]
        .into_iter()
        .filter(|&(encoding, _)| accepts(&headers, encoding))
        .find_map(|(encoding, ending)| {
            let packed = Assets::get(&format!("{name}.{ending}"))?;
            Some(([(header::CONTENT_ENCODING, encoding.to_header_value())], packed))
        });
    let (encoding, packed) = packed.unzip();
    let about = [(header::CONTENT_TYPE, kind), (header::VARY, "accept-encoding".to_owned())];
    // It lies among the assets, and serves the player's pages.
    let scope = (name == "service-worker.js").then_some([("service-worker-allowed", "/play")]);
    Ok((caching, scope, encoding, about, packed.unwrap_or(file).data).into_response())
}

fn accepts(headers: &HeaderMap, encoding: Encoding) -> bool {
    let mut named = fly_accept_encoding::encodings_iter(headers).flatten();
    named.any(|(it, weight)| it == Some(encoding) && weight > 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_encoding_is_accepted_with_any_weight_but_none() {
        for (header, is_accepted) in [
            ("gzip, deflate, br, zstd", true),
            ("br;q=1.0, gzip;q=0.8", true),
            ("gzip, br;q=0", false),
            ("gzip", false),
        ] {
            let headers =
                HeaderMap::from_iter([(header::ACCEPT_ENCODING, header.parse().unwrap())]);
            assert_eq!(accepts(&headers, Encoding::Brotli), is_accepted, "{header}");
        }
    }
}
