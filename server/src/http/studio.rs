//! The authors' draft, its files and its releases.

use std::collections::BTreeMap;

use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use base64::prelude::{BASE64_STANDARD, Engine};
use figurines_core::api::Access;
use figurines_core::api::studio::{
    DraftNews, GetBases, GetDraft, GetImpact, GetRelease, GetReleases, Impact, Import, Imported,
    MAX_UPLOAD_BYTES, Publish, Revised, Save, SetUnderlay, UNDERLAY, Upload,
};
use figurines_core::ids::ReleaseId;
use figurines_core::studio::{Draft, Item, Key};
use figurines_core::time::WallTime;
use figurines_core::town::SourceFile;

use super::error::sentence;
use super::{Answer, Api, Caller, Failure, Route};
use crate::exchange;
use crate::host::Host;
use crate::store::{Act, Entry, Fact, InputKey};
use crate::towns::{self, BASES};

/// A picture is shown as one, and can do nothing else even at its own address.
const PICTURE_POLICY: &str =
    "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:";

pub fn routes(api: &mut Api) {
    api.call(news).call(bases).call(impact).call(publish).call(releases).call(release);
    api.add(Route::get(UNDERLAY, Access::Authors, "The picture under the map editor."), underlay);
    let summary = "The draft as `town.json` or `town.zip`, or a sheet such as `events.csv`.";
    api.add(Route::get("/api/v1/draft/export/{file}", Access::Authors, summary), export);
    // Base64 makes four bytes of three.
    api.allowing(MAX_UPLOAD_BYTES * 3 / 2, |api| {
        _ = api.call(save).call(import).call(set_underlay);
    });
}

async fn news(host: Host, _: Caller, GetDraft { since }: GetDraft) -> Answer<DraftNews> {
    let (items, wall) = (host.store().draft_since(since).await?, host.now());
    let live = host.ask(move |game| {
        let now = Some(game.game_time_at(wall)).filter(|it| it.0 > 0 && !game.has_ended());
        (game.release_id(), now)
    });
    let ((release, now), underlay) =
        (live.await?, host.store().fact(Fact::UnderlaySince).await?.flatten());
    Ok(DraftNews {
        revision: items.iter().map(|it| it.revision).max().unwrap_or(since),
        items,
        release,
        now,
        underlay,
    })
}

async fn save(host: Host, caller: Caller, Save { writer, edits }: Save) -> Answer<Vec<Revised>> {
    if let Some(edit) = edits.iter().find(|it| it.key.shape().is_none()) {
        return Err(Failure::in_field("edits", format!("A town can have no item `{}`.", edit.key)));
    }
    host.store().draft_since(u64::MAX).await?;
    Ok(host
        .store()
        .save_draft(Some(writer.as_str()), &caller.session()?.account.name, edits)
        .await?)
}

async fn bases(_: Host, _: Caller, _: GetBases) -> Answer<BTreeMap<String, String>> {
    Ok(towns::bases()
        .into_iter()
        .map(|file| (file.name, String::from_utf8_lossy(&file.bytes).into()))
        .collect())
}

/// Checking a town takes long enough to hold up webhooks.
async fn aside<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Answer<T> {
    Ok(tokio::task::spawn_blocking(work).await.map_err(anyhow::Error::from)?)
}

async fn impact(host: Host, _: Caller, _: GetImpact) -> Answer<Impact> {
    let (draft, _) = host.store().draft().await?;
    let release = aside(move || draft.load(&BASES).release).await?;
    let impact = host.ask(move |game| {
        let objection = release.and_then(|release| game.objection_to(&release));
        Impact { users: game.users(), objection: objection.map(|it| (sentence(&it), it.path())) }
    });
    Ok(impact.await?)
}

async fn publish(host: Host, caller: Caller, Publish { id, revision }: Publish) -> Answer<()> {
    let (key, (draft, latest)) = (InputKey::order(&id), host.store().draft().await?);
    if latest != revision && host.store().verdict(&key).await?.is_none() {
        return Err(Failure::conflict(
            "someone has just changed the draft; look over the changes, and publish again",
        ));
    }
    let loaded = aside(move || draft.load(&BASES)).await?;
    let first = loaded
        .problems
        .iter()
        .find(|it| it.is_error())
        .map(|it| format!("{}: {}", it.path, it.message));
    let release = loaded.release.ok_or_else(|| {
        Failure::conflict(format!("the town has errors, such as {}", first.unwrap_or_default()))
    })?;
    let act = Act { id, ..caller.act(&host, "published the draft")? };
    host.order(&key, Entry::Publish(Box::new(release.authored().clone())), &act).await??;
    Ok(())
}

async fn releases(host: Host, _: Caller, _: GetReleases) -> Answer<Vec<(ReleaseId, WallTime)>> {
    Ok(host.store().releases().await?)
}

async fn release(host: Host, _: Caller, GetRelease { id }: GetRelease) -> Answer<Vec<(Key, Item)>> {
    if host.store().releases().await?.iter().all(|it| it.0 != id) {
        return Err(Failure::not_found("There is no such release."));
    }
    let draft = Draft::of(host.store().release(id).await?.authored());
    Ok(draft.iter().map(|(key, item)| (key.clone(), item.clone())).collect())
}

fn decoded(Upload { name, base64 }: &Upload) -> Answer<SourceFile> {
    let bytes = BASE64_STANDARD
        .decode(base64)
        .map_err(|_| Failure::in_field("files", "A file's bytes are written in Base64."))?;
    Ok(SourceFile::new(name, bytes))
}

async fn import(host: Host, _: Caller, Import { files }: Import) -> Answer<Imported> {
    // It goes with the work, which outlasts a page that has stopped waiting.
    let turn = host.limits().imports.clone().lock_owned().await;
    let files = files.into_iter().map(|it| decoded(&it)).collect::<Answer<Vec<_>>>()?;
    let (draft, _) = host.store().draft().await?;
    let imported = aside(move || {
        let _turn = turn;
        exchange::import(&files, &draft)
    });
    Ok(imported.await?.map_or_else(Imported::Faults, Imported::Changes))
}

async fn export(State(host): State<Host>, Path(file): Path<String>) -> Answer<impl IntoResponse> {
    let bytes = exchange::export(&host.store().draft().await?.0, &file)
        .map_err(|error| Failure::new(StatusCode::NOT_FOUND, sentence(error)))?;
    Ok((
        [
            (header::CONTENT_TYPE, "application/octet-stream"),
            (header::CONTENT_DISPOSITION, "attachment"),
        ],
        bytes,
    ))
}

fn picture_type(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        [0xff, 0xd8, ..] => Some("image/jpeg"),
        _ if bytes.get(8..12) == Some(b"WEBP") => Some("image/webp"),
        _ => bytes.windows(4).take(4_096).any(|it| it == b"<svg").then_some("image/svg+xml"),
    }
}

async fn set_underlay(host: Host, _: Caller, SetUnderlay { picture }: SetUnderlay) -> Answer<()> {
    if picture
        .as_ref()
        .map(decoded)
        .transpose()?
        .is_some_and(|file| picture_type(&file.bytes).is_none())
    {
        return Err(Failure::in_field("picture", "Give a PNG, JPEG, WebP or SVG picture."));
    }
    host.store().set_fact(Fact::Underlay, &picture).await?;
    Ok(host.store().set_fact(Fact::UnderlaySince, &picture.map(|_| host.now())).await?)
}

async fn underlay(State(host): State<Host>) -> Answer<impl IntoResponse> {
    let picture: Option<Upload> = host.store().fact(Fact::Underlay).await?.flatten();
    let bytes =
        decoded(&picture.ok_or_else(|| Failure::not_found("There is no underlay."))?)?.bytes;
    Ok((
        [
            (header::CONTENT_TYPE, picture_type(&bytes).unwrap_or("image/png")),
            (header::CONTENT_SECURITY_POLICY, PICTURE_POLICY),
        ],
        bytes,
    ))
}
