//! The spectator screen, and keeping it fit for a public room.

mod lines;

use std::sync::Arc;

use anyhow::Result;
use figurines_core::protocol::TownClock;
use figurines_core::protocol::screen::{
    ApproveFirst, Clearance, GetModeration, GetScreen, Moderate, Moderation, Screen,
};
use figurines_core::protocol::stage::{StageView, WayIn};
use figurines_core::protocol::story::Bulletin;
pub use lines::{count_flagged, forget_old_lines, on_commit};

use crate::db::{Db, Fact};
use crate::engine::{EngineHandle, Outline};
use crate::http::{Answer, Api, Caller, Failure, markup};
use crate::settings::Settings;

const SHOWN: u32 = 40;
const LISTED: u32 = 15;
/// Whether every line waits for an operator.
const APPROVES_EVERYTHING: Fact<bool> = Fact::named("approves_everything");

pub fn routes(api: &mut Api) {
    api.call(screen).call(moderation).call(moderate).call(approve_first);
}

async fn screen(
    db: Db,
    engine: EngineHandle,
    settings: Arc<Settings>,
    caller: Caller,
    _: GetScreen,
) -> Answer<Screen> {
    Ok(view(&db, &engine, &settings, &caller).await?)
}

pub async fn view(
    db: &Db,
    engine: &EngineHandle,
    settings: &Settings,
    caller: &Caller,
) -> Result<Screen> {
    let also =
        if APPROVES_EVERYTHING.get(db).await? { Clearance::Approved } else { Clearance::Unflagged };
    let lines = lines::shown(db, also, SHOWN).await?;
    let now = engine.now();
    let Outline { release_id, release, scene, .. } = &*engine.outline();
    let town = &release.town;
    let asking = engine.ask(move |game| {
        (TownClock::of(game, now), Bulletin::of(game, game.release()), StageView::of(game, now))
    });
    let (clock, bulletin, mut stage) = asking.await?;
    if let Some((stage, joining)) = stage.as_mut().zip(town.joining.as_ref()) {
        let link = caller.site() + markup::WAY_IN;
        // No phone can text a demo.
        let number =
            settings.gateway.from.clone().filter(|_| settings.has_gateway() && !settings.demo);
        stage.way_in = Some(WayIn {
            call: joining.call.to_string(),
            code: markup::qr_code(&link)?,
            address: link.rsplit("//").next().unwrap_or_default().to_owned(),
            by_text: number.as_ref().and(joining.by_text.as_deref()).map(String::from),
            number,
        });
    }
    let has_a_story_to_draw =
        town.map.dark || !town.map.changing.is_empty() || !town.characters.is_empty();
    Ok(Screen {
        town: town.title().to_owned(),
        release: *release_id,
        clock,
        bulletin,
        stage,
        map: has_a_story_to_draw.then(|| scene.address(*release_id, release)),
        lines: lines.into_iter().rev().collect(),
    })
}

async fn moderation(db: Db, GetModeration { up_to }: GetModeration) -> Answer<Moderation> {
    let up_to = up_to.unwrap_or(u64::MAX);
    Ok(Moderation {
        approves_everything: APPROVES_EVERYTHING.get(&db).await?,
        lines: lines::listed(&db, up_to, LISTED, SHOWN).await?,
        newer: lines::count_after(&db, up_to).await?,
    })
}

async fn moderate(db: Db, caller: Caller, Moderate { line, show }: Moderate) -> Answer<()> {
    let clearance = if show { Clearance::Approved } else { Clearance::Hidden };
    let act =
        caller.act(if show { "let a line on the screen" } else { "hid a line from the screen" })?;
    let mut tx = db.begin().await?;
    if tx.run(lines::decide(line, clearance)).await? == 0 {
        return Err(Failure::conflict("that line has gone"));
    }
    Ok(act.commit(tx).await?)
}

async fn approve_first(db: Db, caller: Caller, call: ApproveFirst) -> Answer<()> {
    APPROVES_EVERYTHING.set(&db, &call.everything).await?;
    let which = if call.everything { "every line" } else { "only flagged lines" };
    Ok(caller.act(format!("had {which} of the screen wait"))?.note(&db).await?)
}
