//! When the run is open, and changing that.

mod edits;
mod following;

use std::sync::Arc;

use anyhow::Result;
use edits::Present;
use figurines_core::protocol::calendar::{
    CalendarView, ChangeCalendar, Edit, GetCalendar, Moves, OpenDay, PreviewCalendar, Stage,
};
use figurines_core::protocol::settings::{Key, Kind};
use figurines_core::rules::{Game, StaffAction};
use figurines_core::time::{Calendar, GameTime, WallTime};
use figurines_core::town::{Release, Tuning};
pub use following::{BASIS, Basis, Decision, REMAKE, retuned};

use crate::db::Db;
use crate::engine::EngineHandle;
use crate::features::settings;
use crate::http::{Answer, Api, Caller, Failure, sentence};
use crate::notifier::Notifier;
use crate::settings::{Planned, Settings};

pub fn routes(api: &mut Api) {
    api.call(view).call(preview).call(change);
}

/// A run, and what its calendar was made from.
struct Standing<'a> {
    basis: Basis,
    game: &'a Game,
    now: WallTime,
}

async fn consider<T: Send + 'static>(
    db: &Db,
    engine: &EngineHandle,
    question: impl FnOnce(Standing<'_>) -> Answer<T> + Send + 'static,
) -> Answer<T> {
    let basis = BASIS.get(db).await?;
    let now = engine.now();
    engine.ask(move |game| question(Standing { basis, game, now })).await?
}

fn refusal(why: anyhow::Error) -> Failure {
    why.downcast::<crate::settings::Fault>().map_or_else(Failure::conflict, Failure::from)
}

impl Standing<'_> {
    /// If the settings are at fault, the page must still open, so that they can be mended.
    fn planned(&self, settings: &Settings) -> Answer<Planned> {
        let release = self.game.release();
        let planned = self.basis.plan(self.game, settings, release);
        planned.or_else(|why| self.basis.planned.clone().ok_or(why)).map_err(refusal)
    }

    /// The calendar that the page is about, unless that is of a next run whose dates are past.
    fn calendar(&self, planned: &Planned) -> Option<Calendar> {
        match self.basis.stage(self.game) {
            Stage::Next => planned.calendar(self.now).ok(),
            _ => Some(self.game.calendar().clone()),
        }
    }

    fn days(&self, calendar: &Calendar, is_new: bool) -> Vec<OpenDay> {
        let is_new = is_new || self.basis.stage(self.game) == Stage::Next;
        let told = if is_new { GameTime(0) } else { self.game.game_time_at(self.now) };
        OpenDay::all(calendar, self.game.release(), told, self.now)
    }

    fn edited(&self, settings: &Settings, edit: &Edit) -> Answer<(Settings, String)> {
        let planned = &self.planned(settings)?;
        let calendar = self.calendar(planned);
        let calendar = calendar.as_ref().unwrap_or(self.game.calendar());
        Present { settings, release: self.game.release(), planned, calendar, now: self.now }.edited(
            edit,
            |planned| {
                let calendar = match self.basis.stage(self.game) {
                    Stage::Next => planned.calendar(self.now),
                    _ => planned
                        .timetable(self.now)
                        .and_then(|it| Ok(self.game.calendar_under(&it, self.now)?)),
                };
                calendar.map_err(refusal)
            },
        )
    }

    /// What these settings would have the run do, and the days that it would then have.
    fn under(&self, settings: &Settings) -> Result<(Decision, Vec<OpenDay>)> {
        let planned = self.basis.plan(self.game, settings, self.game.release())?;
        let decision = match self.basis.stage(self.game) {
            Stage::Ahead if self.game.has_ended() => Decision::Remake,
            _ => self.basis.decide(self.game, self.game.release(), planned.clone(), self.now)?,
        };
        let days = match &decision {
            Decision::Change(change) => self.days(&change.calendar, false),
            Decision::Keep if self.basis.stage(self.game) != Stage::Next => {
                self.days(self.game.calendar(), false)
            }
            Decision::Keep | Decision::Remake => self.days(&planned.calendar(self.now)?, true),
        };
        Ok((decision, days))
    }
}

async fn view(
    db: Db,
    engine: EngineHandle,
    settings: Arc<Settings>,
    _: GetCalendar,
) -> Answer<CalendarView> {
    consider(&db, &engine, move |it| {
        let Standing { game, now, .. } = it;
        let planned = it.planned(&settings)?;
        let own = it.calendar(&planned);
        let calendar = own.as_ref().unwrap_or(game.calendar());
        let release = game.release();
        let first_day =
            Present { settings: &settings, release, planned: &planned, calendar, now }.first_day();
        let keys = Key::ALL.iter().filter(|it| it.kind() == Kind::Calendar);
        let dark = planned.schedule.special_days.iter().filter(|it| it.closed);
        let objection = match own {
            _ if settings.sources.demo_lock().is_some() => None,
            Some(_) => it.basis.decide_unasked(game, &settings, now).err(),
            None => planned.calendar(now).err(),
        };
        Ok(CalendarView {
            stage: it.basis.stage(game),
            now,
            zone: calendar.zone().clone(),
            pattern: edits::pattern(&planned.schedule, first_day),
            schedules: release
                .town
                .schedules
                .iter()
                .map(|it| edits::pattern(it, first_day))
                .collect(),
            locks: keys.filter_map(|&key| Some((key, settings.sources.lock(key)?))).collect(),
            days: own.as_ref().map(|own| it.days(own, false)).unwrap_or_default(),
            dark_days: dark.map(|it| it.date.into()).collect(),
            closed_until: planned.closures.iter().find(|it| it.holds(now)).map(|it| it.until),
            objection: objection.map(sentence),
        })
    })
    .await
}

async fn preview(
    db: Db,
    engine: EngineHandle,
    settings: Arc<Settings>,
    call: PreviewCalendar,
) -> Answer<Moves> {
    consider(&db, &engine, move |it| {
        let (proposed, _) = it.edited(&settings, &call.edit)?;
        let before = it.calendar(&it.planned(&settings)?).map(|own| it.days(&own, false));
        let (_, after) = it.under(&proposed).map_err(refusal)?;
        Ok(Moves {
            revision: settings.sources.stored.revision,
            before: before.unwrap_or_default(),
            after,
        })
    })
    .await
}

async fn change(
    db: Db,
    engine: EngineHandle,
    notifier: Notifier,
    settings: Arc<Settings>,
    caller: Caller,
    ChangeCalendar { edit, revision }: ChangeCalendar,
) -> Answer<()> {
    if revision != settings.sources.stored.revision {
        return Err(settings::overtaken());
    }
    let (proposed, did, decision) = consider(&db, &engine, move |it| {
        let (proposed, did) = it.edited(&settings, &edit)?;
        let (decision, _) = it.under(&proposed).map_err(refusal)?;
        Ok((proposed, did, decision))
    })
    .await?;
    let mut tx = db.begin().await?;
    settings::write(&mut tx, &proposed).await?;
    match decision {
        Decision::Change(change) => drop(change.submit(&mut tx, caller.now()).await?),
        Decision::Remake => REMAKE.change(&mut tx, |is_due| *is_due = true).await?,
        Decision::Keep => {}
    }
    caller.act(did)?.commit(tx).await?;
    notifier.restart();
    Ok(())
}

/// Refuses other settings that the run could not follow.
pub async fn vet(db: &Db, engine: &EngineHandle, proposed: Settings) -> Answer<Settings> {
    consider(db, engine, move |it| {
        let planned = it.basis.plan(it.game, &proposed, it.game.release()).map_err(refusal)?;
        let decision = it.basis.decide(it.game, it.game.release(), planned, it.now);
        decision
            .map(|_| proposed)
            .map_err(|why| Failure::in_field(Key::TimeZone.to_string(), sentence(why)))
    })
    .await
}

/// What a release's changes to the schedule would do to this run, for its authors. It fails with
/// the reason why the run could not follow them.
pub fn impact(
    basis: Basis,
    game: &Game,
    settings: &Settings,
    release: &Release,
    now: WallTime,
) -> Result<Vec<String>> {
    if game.release().town.schedules == release.town.schedules {
        return Ok(Vec::new());
    } else if basis.stage(game) == Stage::Next || settings.sources.demo_lock().is_some() {
        return Ok(vec!["The changed schedule counts from the next run.".to_owned()]);
    }
    let planned = basis.plan(game, settings, release)?;
    let usual = release.schedule(Some(&planned.schedule.id)).unwrap_or_default();
    let mut schedules = game.release().town.schedules.iter();
    let was = schedules.find(|it| *release.renames.followed(&it.id) == planned.schedule.id);
    let was = was.cloned().unwrap_or_default();
    let own = &settings.calendar;
    let overridden = [
        ("first day", own.first_day.is_some() && was.first_day != usual.first_day),
        ("number of days", own.days.is_some() && was.days != usual.days),
        ("opening time", own.opens.is_some() && was.opens != usual.opens),
        ("closing time", own.closes.is_some() && was.closes != usual.closes),
        ("closed weekdays", own.closed_on.is_some() && was.closed_on != usual.closed_on),
    ];
    let kept = overridden.into_iter().filter(|it| it.1);
    let mut words = Vec::from_iter(kept.map(|(what, _)| {
        format!("This run keeps its own {what}. Change that under Calendar, in the console.")
    }));
    let moves = |calendar: &Calendar| format!("The run will be {}.", Settings::describe(calendar));
    match basis.decide(game, release, planned.clone(), now)? {
        Decision::Keep => {}
        Decision::Remake => words.push(moves(&planned.calendar(now)?)),
        Decision::Change(change) => {
            words.extend(change.actions.iter().map(|action| match action {
                StaffAction::Tune(_) => "The run takes up the changes of pace.".to_owned(),
                _ => moves(&change.calendar),
            }));
        }
    }
    Ok(words)
}

/// The run that the set-up is for: this one, or during a rehearsal or after the ending, the next.
pub struct Coming {
    pub release: Arc<Release>,
    pub calendar: Calendar,
    pub tuning: Tuning,
}

impl Coming {
    /// It fails if the run cannot be as the settings have it.
    pub fn of(basis: &Basis, game: &Game, settings: &Settings, now: WallTime) -> Result<Self> {
        let release = game.release().clone();
        let decision = match settings.sources.demo_lock() {
            Some(_) => Decision::Keep,
            None => basis.decide_unasked(game, settings, now)?,
        };
        let (calendar, tuning) = match decision {
            Decision::Change(change) => (change.calendar, game.tuning().clone()),
            Decision::Keep if basis.stage(game) != Stage::Next => {
                (game.calendar().clone(), game.tuning().clone())
            }
            Decision::Keep | Decision::Remake => {
                let planned = basis.plan(game, settings, &release)?;
                (planned.calendar(now)?, planned.schedule.tuning)
            }
        };
        Ok(Self { release, calendar, tuning })
    }
}

pub async fn coming(
    db: &Db,
    engine: &EngineHandle,
    settings: Arc<Settings>,
) -> Answer<Result<Coming>> {
    consider(db, engine, move |it| Ok(Coming::of(&it.basis, it.game, &settings, it.now))).await
}
