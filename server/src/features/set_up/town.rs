//! Choosing the town, while nobody has joined.

use std::sync::{Arc, LazyLock};

use anyhow::Result;
use figurines_core::protocol::runs::RunState;
use figurines_core::protocol::set_up::{BundledTown, Choices, ChooseTown, GetChoices, TownChoice};
use figurines_core::protocol::settings::{Key, Lock};
use figurines_core::town::draft::Draft;
use figurines_core::town::{Release, SourceFile};

use crate::db::Db;
use crate::engine::EngineHandle;
use crate::features::runs::{self, Changeover, Next};
use crate::features::{settings, studio};
use crate::http::{Answer, Caller, Failure, sentence};
use crate::notifier::Notifier;
use crate::settings::Settings;
use crate::towns::{self, BASES};

static BUNDLED: LazyLock<Vec<BundledTown>> = LazyLock::new(|| {
    let each = towns::bundled().into_iter().filter_map(|id| {
        let town = figurines_core::town::load(&towns::embedded(&id), &BASES).town?;
        Some(BundledTown {
            id,
            name: town.about.name.to_string(),
            invitation: town.about.invitation.as_deref().unwrap_or_default().to_owned(),
            destinations: town.destinations.len() as u32,
        })
    });
    each.collect()
});

fn lock(settings: &Settings) -> Option<Lock> {
    settings.sources.demo_lock().or(settings.sources.has_town_folder.then_some(Lock::CommandLine))
}

pub async fn choices(
    db: Db,
    engine: EngineHandle,
    settings: Arc<Settings>,
    _: GetChoices,
) -> Answer<Choices> {
    let outline = engine.outline();
    let (draft, _) = studio::draft::whole(&db).await?;
    let is_named = |zone: &String| {
        zone == "UTC"
            || zone
                .split_once('/')
                .is_some_and(|(area, _)| !["Etc", "posix", "right", "US"].contains(&area))
    };
    let mut time_zones =
        Vec::from_iter(jiff::tz::db().available().map(|it| it.to_string()).filter(is_named));
    time_zones.sort();
    let countries = phonenumber::metadata::DATABASE.iter().map(|it| it.id().to_owned());
    Ok(Choices {
        release: outline.release_id,
        town_lock: lock(&settings),
        has_players: !matches!(runs::standing(&db, &engine).await?.1, RunState::Empty),
        has_unpublished: !Draft::of(outline.release.authored()).differences(&draft).is_empty(),
        towns: tokio::task::spawn_blocking(|| BUNDLED.clone())
            .await
            .map_err(anyhow::Error::from)?,
        time_zones,
        countries: countries.filter(|it| crate::address::region_named(it).is_some()).collect(),
    })
}

pub async fn choose(
    db: Db,
    engine: EngineHandle,
    notifier: Notifier,
    settings: Arc<Settings>,
    caller: Caller,
    ChooseTown { from, town }: ChooseTown,
) -> Answer<()> {
    let (run, state) = runs::standing(&db, &engine).await?;
    if let Some(lock) = lock(&settings) {
        return Err(Failure::conflict(lock.reason()));
    } else if state != RunState::Empty {
        return Err(Failure::conflict(
            "people have joined, so the town can now be changed only in the studio",
        ));
    } else if from != engine.outline().release_id {
        return Err(runs::overtaken());
    }
    let files = match town {
        TownChoice::Bundled(id) if towns::bundled().contains(&id) => towns::embedded(&id),
        TownChoice::Bundled(_) => return Err(Failure::not_found("No such town is bundled.")),
        TownChoice::Files(uploads) => uploads.iter().map(studio::decoded).collect::<Answer<_>>()?,
    };
    let release = tokio::task::spawn_blocking(move || read(&files)).await;
    let release =
        release.map_err(anyhow::Error::from)?.map_err(|why| Failure::in_field("files", why))?;
    let mut stored = settings.sources.stored.clone();
    if release.schedule(settings.schedule.as_ref()).is_none() {
        stored.values.remove(&Key::Schedule);
    }
    let proposed = settings::propose(&settings, stored)?;
    let calendar = proposed
        .planned(&release, None)
        .map_err(anyhow::Error::from)
        .and_then(|it| it.calendar(caller.now()));
    calendar.map_err(|why| {
        Failure::conflict(format!("the run's dates do not suit that town. {}", sentence(why)))
    })?;
    let mut tx = db.begin().await?;
    settings::write(&mut tx, &proposed).await?;
    let to = Next::Remade(Some(Box::new(release.authored().clone())));
    if !(Changeover { from: run, to }).call_for(&mut tx).await? {
        return Err(runs::overtaken());
    }
    caller.act(format!("chose the town {}", &*release.town.about.name))?.commit(tx).await?;
    notifier.restart();
    Ok(())
}

fn read(files: &[SourceFile]) -> Result<Arc<Release>, String> {
    let draft =
        studio::files::import(files, &Draft::default()).map_err(|faults| faults.join("\n"))?.draft;
    towns::playable(draft.load(&BASES)).map_err(sentence)
}
