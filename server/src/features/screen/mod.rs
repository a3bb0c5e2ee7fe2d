//! The spectator screen, and keeping it fit for a public room.

mod lines;

use anyhow::Result;
use figurines_core::protocol::TownClock;
use figurines_core::protocol::screen::{
    ApproveFirst, Clearance, GetModeration, GetScreen, Moderate, Moderation, Screen,
};
use figurines_core::protocol::story::Bulletin;
pub use lines::{count_flagged, forget_old_lines, on_commit};

use crate::db::{Db, Fact, sql};
use crate::engine::{EngineHandle, Outline};
use crate::http::{Answer, Api, Caller};

const SHOWN: u32 = 40;
const LISTED: u32 = 15;
/// Whether every line waits for an operator.
const APPROVES_EVERYTHING: Fact<bool> = Fact::named("approves_everything");

pub fn routes(api: &mut Api) {
    api.call(screen).call(moderation).call(moderate).call(approve_first);
}

async fn screen(db: Db, engine: EngineHandle, _: GetScreen) -> Answer<Screen> {
    Ok(view(&db, &engine).await?)
}

pub async fn view(db: &Db, engine: &EngineHandle) -> Result<Screen> {
    let also =
        if APPROVES_EVERYTHING.get(db).await? { Clearance::Approved } else { Clearance::Unflagged };
    let lines = lines::latest(db, [Clearance::Approved, also], SHOWN).await?;
    let now = engine.now();
    let Outline { release_id, release, scene, .. } = &*engine.outline();
    let town = &release.town;
    let asking =
        engine.ask(move |game| (TownClock::of(game, now), Bulletin::of(game, game.release())));
    let (clock, bulletin) = asking.await?;
    let has_a_story_to_draw = !town.map.changing.is_empty() || !town.characters.is_empty();
    Ok(Screen {
        town: town.about.name.to_string(),
        clock,
        bulletin,
        map: has_a_story_to_draw.then(|| scene.address(*release_id, release)),
        lines: lines.into_iter().rev().map(|(id, line, _)| (id, line)).collect(),
    })
}

async fn moderation(db: Db, _: GetModeration) -> Answer<Moderation> {
    let mut lines = lines::latest(&db, [Clearance::Flagged; 2], LISTED).await?;
    lines.extend(lines::latest(&db, [Clearance::Unflagged, Clearance::Approved], SHOWN).await?);
    Ok(Moderation { approves_everything: APPROVES_EVERYTHING.get(&db).await?, lines })
}

async fn moderate(db: Db, caller: Caller, Moderate { line, show }: Moderate) -> Answer<()> {
    let clearance = if show { Clearance::Approved } else { Clearance::Hidden };
    let act =
        caller.act(if show { "let a line on the screen" } else { "hid a line from the screen" })?;
    let mut tx = db.begin().await?;
    tx.run(sql!("UPDATE screen SET clearance = $1 WHERE id = $2", clearance, line)).await?;
    Ok(act.commit(tx).await?)
}

async fn approve_first(db: Db, caller: Caller, call: ApproveFirst) -> Answer<()> {
    APPROVES_EVERYTHING.set(&db, &call.everything).await?;
    let which = if call.everything { "every line" } else { "only flagged lines" };
    Ok(caller.act(format!("had {which} of the screen wait"))?.note(&db).await?)
}
