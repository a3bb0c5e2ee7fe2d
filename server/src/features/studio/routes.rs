//! What the studio's pages ask for.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use axum::extract::Path;
use axum::http::header;
use axum::response::IntoResponse;
use figurines_core::ids::ReleaseId;
use figurines_core::protocol::Access;
use figurines_core::protocol::studio::{
    DraftNews, GetBases, GetDraft, GetImpact, GetRelease, GetReleases, Impact, Import, Imported,
    MAX_UPLOAD_BYTES, PreparePicture, Publish, Revised, Save, UNDERLAY,
};
use figurines_core::time::WallTime;
use figurines_core::tools::studio::Merged;
use figurines_core::town::draft::{Draft, Item, Key, Patch};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::sync::Mutex;

use super::underlay::{self, decoded};
use super::{draft, files, history, pictures};
use crate::db::{Db, sql};
use crate::engine::{EngineHandle, InputKey, JournalEntry, inbox, state};
use crate::features::calendar;
use crate::http::{Answer, Api, Caller, Failure, Route, sentence};
use crate::settings::Settings;
use crate::towns::{self, BASES};

/// These are taken one at a time, as each may need much memory.
static IMPORTS: Mutex<()> = Mutex::const_new(());

#[derive(Deserialize, JsonSchema)]
struct Wanted {
    file: String,
}

pub fn routes(api: &mut Api) {
    api.call(news).call(bases).call(impact).call(publish).call(releases).call(release);
    api.call(history::list).call(history::replaced);
    let summary = "The picture under the map editor.";
    api.add(Route::get(UNDERLAY, Access::Authors, summary), underlay::picture);
    let summary = "The draft as `town.json` or `town.zip`, or a sheet such as `events.xlsx`.";
    let route = Route::get("/api/v1/draft/export/{file}", Access::Authors, summary);
    api.add(route.path::<Wanted>(), export);
    // Base64 makes four bytes of three.
    api.allowing(MAX_UPLOAD_BYTES * 3 / 2, |api| {
        api.call(save).call(import).call(prepare_picture).call(underlay::set)
    });
}

async fn news(db: Db, engine: EngineHandle, GetDraft { since }: GetDraft) -> Answer<DraftNews> {
    let items = draft::since(&db, since).await?;
    let wall = engine.now();
    let now = engine
        .ask(move |game| Some(game.game_time_at(wall)).filter(|it| it.0 > 0 && !game.has_ended()));
    Ok(DraftNews {
        revision: items.iter().map(|it| it.revision).max().unwrap_or(since),
        items,
        now: now.await?,
        release: engine.outline().release_id,
        underlay: underlay::SINCE.get(&db).await?,
    })
}

async fn save(db: Db, caller: Caller, save: Save) -> Answer<Vec<Revised>> {
    if let Some(edit) = save.edits.iter().find(|it| it.key.shape().is_none()) {
        return Err(Failure::in_field("edits", format!("A town can have no item `{}`.", edit.key)));
    }
    Ok(draft::save(&db, &caller.session()?.account.name, save).await?)
}

async fn bases(_: GetBases) -> Answer<BTreeMap<String, String>> {
    let files = towns::embedded("base").into_iter();
    Ok(files.map(|file| (file.name, String::from_utf8_lossy(&file.bytes).into())).collect())
}

/// Checking a town takes long enough to hold up webhooks.
async fn aside<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    Ok(tokio::task::spawn_blocking(work).await?)
}

async fn impact(
    db: Db,
    engine: EngineHandle,
    settings: Arc<Settings>,
    _: GetImpact,
) -> Answer<Impact> {
    let (draft, _) = draft::whole(&db).await?;
    let release = aside(move || draft.load(&BASES).release).await?;
    let basis = calendar::BASIS.get(&db).await?;
    let now = engine.now();
    let impact = engine.ask(move |game| {
        let schedule = release.as_ref().map(|it| calendar::impact(basis, game, &settings, it, now));
        let schedule = schedule.unwrap_or(Ok(Vec::new()));
        let untimely = schedule.as_ref().err().map(|why| (sentence(why), None));
        let objection = release.as_ref().and_then(|it| game.objection_to(it));
        Impact {
            users: game.users(),
            objection: objection.map(|it| (sentence(&it), it.path())).or(untimely),
            schedule: schedule.unwrap_or_default(),
            qualities: release.map(|it| game.qualities_changed_by(&it)).unwrap_or_default(),
        }
    });
    Ok(impact.await?)
}

async fn publish(
    db: Db,
    engine: EngineHandle,
    settings: Arc<Settings>,
    caller: Caller,
    call: Publish,
) -> Answer<()> {
    let key = InputKey::order(&call.id);
    let (draft, latest) = draft::whole(&db).await?;
    if latest != call.revision && inbox::result(&db, &key).await?.is_none() {
        return Err(Failure::conflict(
            "someone has just changed the draft; look over the changes, and publish again",
        ));
    }
    let loaded = aside(move || draft.load(&BASES)).await?;
    let release = loaded.release.ok_or_else(|| {
        let first = loaded.problems.iter().find(|it| it.is_error());
        let first = first.map(|it| format!("{}: {}", it.path, it.message));
        Failure::conflict(format!("the town has errors, such as {}", first.unwrap_or_default()))
    })?;
    let entry = JournalEntry::Publish(Box::new(release.authored().clone()));
    let basis = calendar::BASIS.get(&db).await?;
    let now = engine.now();
    let impact = engine.ask(move |game| calendar::impact(basis, game, &settings, &release, now));
    impact.await?.map_err(Failure::conflict)?;
    engine.order(&key, entry, &caller.act("published the draft")?.with_id(call.id)).await??;
    Ok(())
}

async fn releases(db: Db, _: GetReleases) -> Answer<Vec<(ReleaseId, WallTime)>> {
    let query = sql!("SELECT id, published_at FROM releases ORDER BY id DESC");
    Ok(db.all(query, |row| Ok((row.get("id")?, row.get("published_at")?))).await?)
}

async fn release(db: Db, GetRelease { id }: GetRelease) -> Answer<Vec<(Key, Item)>> {
    let release = state::release(&db, id).await?;
    let release = release.ok_or_else(|| Failure::not_found("There is no such release."))?;
    let draft = Draft::of(release.authored());
    Ok(draft.iter().map(|(key, item)| (key.clone(), item.clone())).collect())
}

async fn import(db: Db, Import { files }: Import) -> Answer<Imported> {
    // It goes with the work, which outlasts a page that has stopped waiting.
    let turn = IMPORTS.lock().await;
    let files = files.into_iter().map(|it| decoded(&it)).collect::<Answer<Vec<_>>>()?;
    let (draft, _) = draft::whole(&db).await?;
    let imported = aside(move || {
        let _turn = turn;
        match files::import(&files, &draft) {
            Ok(Merged { draft: changed, conflicts }) => {
                let patch = Patch::of(&draft, draft.changes_to(&changed));
                Imported {
                    changes: Some(patch.changes()),
                    faults: None,
                    before: patch.before,
                    conflicts,
                }
            }
            Err(faults) => Imported { faults: Some(faults), ..Imported::default() },
        }
    });
    Ok(imported.await?)
}

async fn prepare_picture(PreparePicture { file, purpose }: PreparePicture) -> Answer<String> {
    let turn = IMPORTS.lock().await;
    let file = decoded(&file)?;
    let prepared = aside(move || {
        let _turn = turn;
        pictures::prepare(&file, purpose).map_err(|why| format!("{}: {why:#}.", file.name))
    });
    prepared.await?.map_err(|why| Failure::in_field("file", why))
}

async fn export(db: Db, Path(Wanted { file }): Path<Wanted>) -> Answer<impl IntoResponse> {
    let (draft, _) = draft::whole(&db).await?;
    let bytes = aside(move || files::export(&draft, &file))
        .await?
        .map_err(|error| Failure::not_found(&sentence(error)))?;
    let kind = (header::CONTENT_TYPE, "application/octet-stream");
    Ok(([kind, (header::CONTENT_DISPOSITION, "attachment")], bytes))
}
