//! The plan or photograph under the map editor.

use axum::http::header;
use axum::response::IntoResponse;
use base64::prelude::{BASE64_STANDARD, Engine};
use figurines_core::protocol::studio::{SetUnderlay, Upload};
use figurines_core::time::WallTime;
use figurines_core::town::SourceFile;

use crate::db::{Db, Fact};
use crate::http::{Answer, Caller, Failure};

const PICTURE: Fact<Option<Upload>> = Fact::named("underlay");
pub const SINCE: Fact<Option<WallTime>> = Fact::named("underlay_since");
/// A picture is shown as one, and can do nothing else even at its own address.
const POLICY: &str = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:";

pub fn decoded(Upload { name, base64 }: &Upload) -> Answer<SourceFile> {
    let mangled = |_| Failure::in_field("files", "A file's bytes are written in Base64.");
    Ok(SourceFile::new(name, BASE64_STANDARD.decode(base64).map_err(mangled)?))
}

pub async fn set(db: Db, caller: Caller, SetUnderlay { picture }: SetUnderlay) -> Answer<()> {
    if let Some(picture) = &picture
        && picture_type(&decoded(picture)?.bytes).is_none()
    {
        return Err(Failure::in_field("picture", "Give a PNG, JPEG, WebP or SVG picture."));
    }
    PICTURE.set(&db, &picture).await?;
    Ok(SINCE.set(&db, &picture.map(|_| caller.now())).await?)
}

pub async fn picture(db: Db) -> Answer<impl IntoResponse> {
    let picture =
        PICTURE.get(&db).await?.ok_or_else(|| Failure::not_found("There is no underlay."))?;
    let bytes = decoded(&picture)?.bytes;
    let kind = picture_type(&bytes).unwrap_or("image/png");
    Ok(([(header::CONTENT_TYPE, kind), (header::CONTENT_SECURITY_POLICY, POLICY)], bytes))
}

fn picture_type(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        [0xff, 0xd8, ..] => Some("image/jpeg"),
        _ if bytes.get(8..12) == Some(b"WEBP") => Some("image/webp"),
        _ => bytes.windows(4).take(4_096).any(|it| it == b"<svg").then_some("image/svg+xml"),
    }
}
