//! The projectors, and updating the table.

use std::collections::BTreeMap;

use anyhow::Result;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use figurines_core::api::board::{
    BatchView, Calibrate, Command, Control, Direct, GetBoard, GetControl, Light, SetLook, Subject,
};
use figurines_core::api::{Access, BoardView, Role};
use figurines_core::board::{Calibration, Census, Look, TIME_A_MOVE, Table};
use figurines_core::ids::PlayerId;
use figurines_core::time::{Span, WallTime};

use super::{Answer, Api, Caller, Failure, Route};
use crate::host::Host;
use crate::paper::plan;
use crate::store::Fact;

const MOST_CALIBRATIONS: usize = 200;
const MAX_SCREEN_LENGTH: usize = 40;

type Calibrations = BTreeMap<String, Calibration>;
/// What is lit, and until when.
type Spotlight = Option<(Subject, WallTime)>;

pub fn routes(api: &mut Api) {
    api.call(board).call(calibrate).call(direct).call(control).call(set_look).call(light);
    api.add(Route::get("/plan.svg", Access::Staff, "The table's plan, at true scale."), plan);
}

async fn board(host: Host, caller: Caller, _: GetBoard) -> Answer<BoardView> {
    Ok(view(&host, &caller, None, "").await?)
}

pub async fn view(
    host: &Host,
    caller: &Caller,
    follow: Option<PlayerId>,
    screen: &str,
) -> Result<BoardView> {
    let ((table, look, spotlight), now) = (stored(host).await?, host.now());
    let mut calibrations: Calibrations =
        host.store().fact(Fact::Calibrations).await?.unwrap_or_default();
    let calibration = projector(caller, screen).and_then(|it| calibrations.remove(&it));
    let view = host.ask(move |game| {
        let living = BoardView::of(game, now, follow);
        // A player's own view of the town has nothing to do with the table.
        if follow.is_some() {
            return living;
        }
        let lit = spotlight.map(|it| it.lit(&table, game)).unwrap_or_default();
        BoardView { look, batch: BatchView::of(&table, game), lit, calibration, ..living }
    });
    view.await
}

async fn stored(host: &Host) -> Result<(Table, Look, Option<Subject>)> {
    let store = host.store();
    let spotlight: Spotlight = store.fact(Fact::Spotlight).await?.flatten();
    let subject = spotlight.filter(|(_, until)| host.now() < *until).map(|(subject, _)| subject);
    Ok((
        store.fact(Fact::Table).await?.unwrap_or_default(),
        store.fact(Fact::Look).await?.unwrap_or_default(),
        subject,
    ))
}

/// What its calibration is kept under.
fn projector(caller: &Caller, screen: &str) -> Option<String> {
    let session = caller
        .sessions
        .iter()
        .find(|it| it.account.role == Role::Projector)
        .or(caller.sessions.first())?;
    Some(format!("{}/{screen}", session.account.id))
}

async fn calibrate(
    host: Host,
    caller: Caller,
    Calibrate { screen, calibration }: Calibrate,
) -> Answer<()> {
    let name = projector(&caller, &screen).filter(|_| screen.chars().count() <= MAX_SCREEN_LENGTH);
    let name = name.ok_or_else(|| {
        Failure::in_field(
            "screen",
            format!("A screen's name has up to {MAX_SCREEN_LENGTH} characters."),
        )
    })?;
    let table = host.release().town.map.size;
    if let Some(Err(error)) = calibration.as_ref().map(|it| it.homography(table)) {
        return Err(Failure::in_field("calibration", error.to_string()));
    }
    let save = |all: &mut Calibrations| {
        all.remove(&name);
        all.extend(calibration.map(|it| (name, it)));
        (all.len() <= MOST_CALIBRATIONS)
            .then_some(())
            .ok_or(format!("a run can have up to {MOST_CALIBRATIONS} projectors"))
    };
    host.store()
        .amend(Fact::Calibrations, Some(&caller.act(&host, "calibrated a projector")?), save)
        .await?
        .map_err(Failure::conflict)
}

async fn direct(host: Host, caller: Caller, Direct { command }: Direct) -> Answer<()> {
    let store = host.store();
    let changed = match command {
        Command::Project { on } => {
            let switch = |look: &mut Look| {
                look.projection = on;
                Ok(())
            };
            store.amend(Fact::Look, None, switch).await?
        }
        Command::Start { minutes } => {
            let (census, look) = (
                host.ask(Census::of).await?,
                store.fact::<Look>(Fact::Look).await?.unwrap_or_default(),
            );
            let most = minutes.map_or(usize::MAX, |it| {
                (Span::minutes(it.max(1).into()).millis() / TIME_A_MOVE.millis()) as usize
            });
            let act = caller.act(&host, "started an update of the table")?;
            store
                .amend(Fact::Table, Some(&act), |it: &mut Table| {
                    it.start(&census, most, look.batch_size.into())
                })
                .await?
        }
        Command::Show { update, batch } => {
            store.amend(Fact::Table, None, |it: &mut Table| it.show(update, batch as usize)).await?
        }
        Command::Mark { update, player, done } => {
            store
                .amend(Fact::Table, None, |it: &mut Table| it.mark(update, &[player], done))
                .await?
        }
        Command::MarkBatch { update, batch, done } => {
            store
                .amend(Fact::Table, None, |it: &mut Table| {
                    it.mark_batch(update, batch as usize, done)
                })
                .await?
        }
        Command::Finish { update } => {
            let finish = |table: &mut Table| {
                table.finish(update);
                Ok(())
            };
            store
                .amend(
                    Fact::Table,
                    Some(&caller.act(&host, "finished an update of the table")?),
                    finish,
                )
                .await?
        }
    };
    changed.map_err(Failure::conflict)
}

async fn control(host: Host, _: Caller, _: GetControl) -> Answer<Control> {
    let (table, look, spotlight) = stored(&host).await?;
    let control = host.ask(move |game| Control {
        look,
        standing: table.standing.len() as u32,
        waiting: table.count_moves(&Census::of(game)) as u32,
        batch: BatchView::of(&table, game),
        lit: spotlight.as_ref().map(|it| it.lit(&table, game)).unwrap_or_default(),
        spotlight,
    });
    Ok(control.await?)
}

async fn set_look(host: Host, _: Caller, SetLook { look }: SetLook) -> Answer<()> {
    match look.misfit() {
        Some((field, range)) => Err(Failure::in_field(
            field,
            format!("Give a number from {} to {}.", range.start(), range.end()),
        )),
        None => Ok(host.store().set_fact(Fact::Look, &look).await?),
    }
}

async fn light(host: Host, _: Caller, Light { on }: Light) -> Answer<()> {
    if let Some(Subject::Newcomer(player)) = on {
        let census = host.ask(Census::of).await?;
        host.store()
            .amend(Fact::Table, None, |it: &mut Table| it.place(player, &census))
            .await?
            .map_err(Failure::conflict)?;
    }
    let spotlight: Spotlight = on.map(|subject| (subject.clone(), host.now() + subject.lasts()));
    Ok(host.store().set_fact(Fact::Spotlight, &spotlight).await?)
}

async fn plan(State(host): State<Host>) -> Answer<impl IntoResponse> {
    Ok(([(header::CONTENT_TYPE, "image/svg+xml")], plan::svg(&host.release())))
}
