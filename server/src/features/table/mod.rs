//! The table with the model town: its projectors, and bringing its figurines up to date.

pub mod plan;

use std::collections::BTreeMap;

use anyhow::Result;
use axum::http::header;
use axum::response::IntoResponse;
use figurines_core::ids::PlayerId;
use figurines_core::protocol::board::{Calibration, Census, Look, TIME_A_MOVE, Table};
use figurines_core::protocol::table::{
    BatchView, Calibrate, Command, Control, Direct, GetBoard, GetControl, Light, SetLook, Subject,
};
use figurines_core::protocol::{Access, BoardView, Role};
use figurines_core::time::{Span, WallTime};

use crate::db::{Db, Fact, Tx};
use crate::engine::EngineHandle;
use crate::http::{Answer, Api, Caller, Failure, Route};

const MOST_CALIBRATIONS: usize = 200;
const MAX_SCREEN_LENGTH: usize = 40;

const TABLE: Fact<Table> = Fact::named("table");
const LOOK: Fact<Look> = Fact::named("look");
/// What is lit, and until when.
const SPOTLIGHT: Fact<Option<(Subject, WallTime)>> = Fact::named("spotlight");
const CALIBRATIONS: Fact<BTreeMap<String, Calibration>> = Fact::named("calibrations");

pub fn routes(api: &mut Api) {
    api.call(board).call(calibrate).call(direct).call(control).call(set_look).call(light);
    api.add(Route::get("/plan.svg", Access::Staff, "The table's plan, at true scale."), plan);
}

async fn board(db: Db, engine: EngineHandle, caller: Caller, _: GetBoard) -> Answer<BoardView> {
    Ok(view(&db, &engine, &caller, None, "").await?)
}

pub async fn view(
    db: &Db,
    engine: &EngineHandle,
    caller: &Caller,
    follow: Option<PlayerId>,
    screen: &str,
) -> Result<BoardView> {
    let now = engine.now();
    // A player's own view of the town has nothing to do with the table.
    if follow.is_some() {
        return engine.ask(move |game| BoardView::of(game, now, follow)).await;
    }
    let table = TABLE.get(db).await?;
    let look = LOOK.get(db).await?;
    let spotlight = spotlight(db, now).await?;
    let mut calibrations = CALIBRATIONS.get(db).await?;
    let calibration = projector(caller, screen).and_then(|it| calibrations.remove(&it));
    let view = engine.ask(move |game| {
        let lit = spotlight.map(|it| it.lit(&table, game)).unwrap_or_default();
        let batch = BatchView::of(&table, game);
        BoardView { look, batch, lit, calibration, ..BoardView::of(game, now, None) }
    });
    view.await
}

async fn spotlight(db: &Db, now: WallTime) -> Result<Option<Subject>> {
    Ok(SPOTLIGHT.get(db).await?.filter(|(_, until)| now < *until).map(|(subject, _)| subject))
}

/// What its calibration is kept under.
fn projector(caller: &Caller, screen: &str) -> Option<String> {
    let projector = caller.sessions.iter().find(|it| it.account.role == Role::Projector);
    Some(format!("{}/{screen}", projector.or(caller.sessions.first())?.account.id))
}

async fn calibrate(db: Db, engine: EngineHandle, caller: Caller, call: Calibrate) -> Answer<()> {
    let Calibrate { screen, calibration } = call;
    let fits = screen.chars().count() <= MAX_SCREEN_LENGTH;
    let Some(name) = projector(&caller, &screen).filter(|_| fits) else {
        let words = format!("A screen's name has up to {MAX_SCREEN_LENGTH} characters.");
        return Err(Failure::in_field("screen", words));
    };
    if let Some(calibration) = &calibration {
        let homography = calibration.homography(engine.release().town.map.size);
        homography.map_err(|error| Failure::in_field("calibration", error.to_string()))?;
    }
    let save = |all: &mut BTreeMap<_, _>| {
        all.remove(&name);
        all.extend(calibration.map(|it| (name, it)));
        let too_many =
            || Failure::conflict(format!("a run can have up to {MOST_CALIBRATIONS} projectors"));
        (all.len() <= MOST_CALIBRATIONS).then_some(()).ok_or_else(too_many)
    };
    CALIBRATIONS.amend(&db, Some(&caller.act("calibrated a projector")?), save).await?
}

async fn direct(db: Db, engine: EngineHandle, caller: Caller, call: Direct) -> Answer<()> {
    let changed = match call.command {
        Command::Project { on } => {
            return Ok(LOOK.update(&db, None, |look| look.projection = on).await?);
        }
        Command::Start { minutes } => {
            let census = engine.ask(|game| Census::of(game)).await?;
            let batch_size = LOOK.get(&db).await?.batch_size.into();
            let moves_in = |minutes: Span| (minutes.millis() / TIME_A_MOVE.millis()) as usize;
            let most = minutes.map_or(usize::MAX, |it| moves_in(Span::minutes(it.max(1).into())));
            let act = caller.act("started an update of the table")?;
            TABLE.amend(&db, Some(&act), |it| it.start(&census, most, batch_size)).await
        }
        Command::Show { update, batch } => {
            TABLE.amend(&db, None, |it| it.show(update, batch as usize)).await
        }
        Command::Mark { update, player, done } => {
            TABLE.amend(&db, None, |it| it.mark(update, &[player], done)).await
        }
        Command::MarkBatch { update, batch, done } => {
            TABLE.amend(&db, None, |it| it.mark_batch(update, batch as usize, done)).await
        }
        Command::Finish { update } => {
            let act = caller.act("finished an update of the table")?;
            return Ok(TABLE.update(&db, Some(&act), |it| it.finish(update)).await?);
        }
    };
    changed?.map_err(Failure::conflict)
}

async fn control(db: Db, engine: EngineHandle, _: GetControl) -> Answer<Control> {
    let table = TABLE.get(&db).await?;
    let look = LOOK.get(&db).await?;
    let spotlight = spotlight(&db, engine.now()).await?;
    let control = engine.ask(move |game| Control {
        look,
        standing: table.standing.len() as u32,
        waiting: table.count_moves(&Census::of(game)) as u32,
        batch: BatchView::of(&table, game),
        lit: spotlight.as_ref().map(|it| it.lit(&table, game)).unwrap_or_default(),
        spotlight,
    });
    Ok(control.await?)
}

async fn set_look(db: Db, SetLook { look }: SetLook) -> Answer<()> {
    if let Some((field, range)) = look.misfit() {
        let words = format!("Give a number from {} to {}.", range.start(), range.end());
        return Err(Failure::in_field(field, words));
    }
    Ok(LOOK.set(&db, &look).await?)
}

async fn light(db: Db, engine: EngineHandle, Light { on }: Light) -> Answer<()> {
    if let Some(Subject::Newcomer(player)) = on {
        let census = engine.ask(|game| Census::of(game)).await?;
        TABLE.amend(&db, None, |it| it.place(player, &census)).await?.map_err(Failure::conflict)?;
    }
    let lit = on.map(|subject| (subject.clone(), engine.now() + subject.lasts()));
    Ok(SPOTLIGHT.set(&db, &lit).await?)
}

async fn plan(engine: EngineHandle) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "image/svg+xml")], plan::svg(&engine.release()))
}

/// For a new run. The look and the calibrations stay.
pub async fn clear(tx: &mut Tx) -> Result<()> {
    TABLE.clear(tx).await?;
    SPOTLIGHT.clear(tx).await
}

pub async fn count_calibrations(db: &Db) -> Result<usize> {
    Ok(CALIBRATIONS.get(db).await?.len())
}
