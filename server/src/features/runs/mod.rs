//! One run after another. Accounts, the town and the set-up carry over, and players do not.

mod changeover;
mod past;

use std::sync::Arc;

use anyhow::Result;
use changeover::PENDING;
pub use changeover::{Changeover, Next, change_over};
use figurines_core::protocol::Access;
use figurines_core::protocol::runs::{
    ChangeOver, GetRuns, REHEARSAL_MINUTES, RunId, RunState, Runs, Successor,
};
use figurines_core::protocol::settings::Key;
use figurines_core::rules::Alert;
use figurines_core::time::Span;
pub use past::forget_expired;

use crate::db::{Db, sql};
use crate::engine::{EngineHandle, state};
use crate::features::calendar::{BASIS, REMAKE};
use crate::features::{settings, sign_up};
use crate::http::{Answer, Api, Caller, Failure, Route, sentence};
use crate::messaging::outbox::outgoing;
use crate::notifier::Notifier;
use crate::settings::Settings;

pub fn routes(api: &mut Api) {
    api.call(runs).call(call_for).call(past::erase);
    let route = Route::get("/report/past", Access::Admins, "A past run's report for the funder.");
    api.add(route.query::<past::Which>(), past::report);
}

pub async fn standing(db: &Db, engine: &EngineHandle) -> Result<(RunId, RunState)> {
    let (has_players, has_ended) =
        engine.ask(|game| (game.has_players(), game.has_ended())).await?;
    let state = match (has_players, has_ended) {
        _ if PENDING.get(db).await?.is_some() => RunState::ChangingOver,
        _ if BASIS.get(db).await?.is_rehearsal() => RunState::Rehearsal,
        (false, _) => RunState::Empty,
        (true, false) => RunState::Peopled,
        (true, true) => RunState::Over,
    };
    Ok((RunId(state::created_at(db).await?), state))
}

async fn runs(db: Db, engine: EngineHandle, settings: Arc<Settings>, _: GetRuns) -> Answer<Runs> {
    let (id, state) = standing(&db, &engine).await?;
    let first_day_lock = settings.sources.lock(Key::FirstDay);
    let has_dates = has_dates(&engine, &settings);
    let is_hosted =
        engine.release().schedule(settings.schedule.as_ref()).is_some_and(|it| it.hosted);
    Ok(Runs { id, state, has_dates, is_hosted, first_day_lock, past: past::all(&db, id).await? })
}

async fn call_for(
    db: Db,
    engine: EngineHandle,
    notifier: Notifier,
    settings: Arc<Settings>,
    caller: Caller,
    ChangeOver { from, to }: ChangeOver,
) -> Answer<()> {
    let (id, state) = standing(&db, &engine).await?;
    let (next, did) = match (&to, state) {
        _ if id != from => return Err(overtaken()),
        (&Successor::Rehearsal { minutes }, RunState::Empty)
            if REHEARSAL_MINUTES.contains(&minutes) =>
        {
            (Next::Rehearsal(Span::minutes(minutes.into())), "began a dress rehearsal")
        }
        (Successor::Rehearsal { .. }, RunState::Empty) => {
            let (least, most) = REHEARSAL_MINUTES.into_inner();
            return Err(Failure::in_field(
                "minutes",
                format!("Give from {least} to {most} minutes."),
            ));
        }
        (Successor::Real, RunState::Rehearsal) => {
            (Next::AfterRehearsal, "cleared a dress rehearsal away")
        }
        (Successor::Next { .. }, RunState::Over) => {
            (Next::AfterEnding { are_keepsakes_kept: false }, "began the next run")
        }
        (_, RunState::Peopled) => {
            return Err(Failure::conflict("people have joined this run, and it is not over"));
        }
        _ => return Err(overtaken()),
    };
    ensure_nothing_is_lost(&db, &next).await?;
    let mut stored = settings.sources.stored.clone();
    if let Successor::Next { first_day } = to {
        stored.forget_exceptions();
        let first_day = first_day.filter(|_| has_dates(&engine, &settings));
        stored.values.extend(first_day.map(|it| (Key::FirstDay, it.date().to_string().into())));
    }
    let proposed = settings::propose(&settings, stored)?;
    if !matches!(next, Next::Rehearsal(_)) {
        let planned = proposed.planned(&engine.release(), None)?;
        let refusal = |why| Failure::in_field(Key::FirstDay.to_string(), sentence(why));
        planned.calendar(caller.now()).map_err(refusal)?;
    }
    let mut tx = db.begin().await?;
    settings::write(&mut tx, &proposed).await?;
    if !(Changeover { from, to: next }).call_for(&mut tx).await? {
        return Err(overtaken());
    }
    caller.act(did)?.commit(tx).await?;
    notifier.restart();
    Ok(())
}

fn has_dates(engine: &EngineHandle, settings: &Settings) -> bool {
    engine.release().schedule(settings.schedule.as_ref()).is_none_or(|it| it.lasts.is_none())
}

async fn ensure_nothing_is_lost(db: &Db, next: &Next) -> Answer<()> {
    let reports = sql!("SELECT 1 FROM needs WHERE kind = $1", Alert::Report);
    let why = match next {
        Next::Rehearsal(_) if sign_up::waiting(db, 0).await?.1 > 0 => {
            "a sign-up is waiting, and would be cleared away with the rehearsal. See to it under Today"
        }
        Next::AfterEnding { .. } if db.has(reports).await? => {
            "a player's report is still open. Close it under Today"
        }
        Next::AfterEnding { .. } if outgoing::count(db).await? > 0 => {
            "this run's last texts are still waiting to be sent. Try again when Today shows none"
        }
        _ => return Ok(()),
    };
    Err(Failure::conflict(why))
}

pub fn overtaken() -> Failure {
    Failure::conflict(
        "the run is no longer as this page showed it, so nothing was done; look again",
    )
}

/// Whether the server must restart, for a changeover that is ready or one that another has made.
pub async fn is_outdated(db: &Db, run: RunId) -> Result<bool> {
    Ok(state::created_at(db).await? != run.0
        || REMAKE.get(db).await?
        || PENDING.get(db).await?.is_some_and(|it| it.is_ready()))
}

/// Puts the keepsakes away, if a changeover waits for that.
pub async fn prepare(db: &Db, engine: &EngineHandle, settings: &Settings) -> Result<()> {
    let Some(Changeover { from, .. }) = PENDING.get(db).await?.filter(|it| !it.is_ready()) else {
        return Ok(());
    };
    past::put_away(db, engine, settings, from).await?;
    let ready = |it: &mut Option<Changeover>| {
        it.iter_mut().for_each(|it| it.to = Next::AfterEnding { are_keepsakes_kept: true });
    };
    PENDING.update(db, None, ready).await
}
