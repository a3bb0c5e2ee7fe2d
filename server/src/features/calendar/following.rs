//! Keeping a run's calendar and pace as its settings and its town have them, wherever they were
//! changed: in the console, the file or the studio.

use anyhow::{Result, ensure};
use figurines_core::protocol::calendar::Stage;
use figurines_core::rules::{Game, StaffAction};
use figurines_core::run::Input;
use figurines_core::time::{Calendar, WallTime};
use figurines_core::town::{Release, Tuning};
use serde_json::{Value, json};

use crate::db::{Act, Db, Fact, Tx};
use crate::engine::{Arrival, InputKey, inbox};
use crate::messaging::outbox::spending;
use crate::settings::{Planned, Settings};

pub const BASIS: Fact<Basis> = Fact::named("calendar_basis");
/// Whether the run is to be made anew when the server next restarts.
pub const REMAKE: Fact<bool> = Fact::named("remake");

/// What a run's calendar was last made from.
#[derive(Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Basis {
    /// None for a run of an earlier version, until its settings are seen to agree with it.
    pub planned: Option<Planned>,
    /// During a dress rehearsal, the pacing of the run that it stands in for.
    pub set_aside: Option<Tuning>,
}

pub enum Decision {
    Keep,
    /// Nobody has joined, and only a new run can be as planned.
    Remake,
    Change(Box<Change>),
}

pub struct Change {
    from: Basis,
    planned: Planned,
    /// What it will be.
    pub calendar: Calendar,
    pub actions: Vec<StaffAction>,
    days_left: u64,
}

impl Basis {
    pub fn is_rehearsal(&self) -> bool {
        self.set_aside.is_some()
    }

    pub fn stage(&self, game: &Game) -> Stage {
        match game.has_players() {
            _ if self.is_rehearsal() => Stage::Next,
            true if game.has_ended() => Stage::Next,
            true if game.has_opened() => Stage::Playing,
            _ => Stage::Ahead,
        }
    }

    /// A run that has players keeps its schedule, even if the town puts another first.
    pub fn plan(&self, game: &Game, settings: &Settings, release: &Release) -> Result<Planned> {
        let is_bound = game.has_players() && self.stage(game) != Stage::Next;
        let kept = self.planned.as_ref().filter(|_| is_bound).map(|it| &it.schedule.id);
        Ok(settings.planned(release, kept)?)
    }

    /// It fails with the reason why the run cannot follow the plan.
    pub fn decide(
        &self,
        game: &Game,
        release: &Release,
        planned: Planned,
        now: WallTime,
    ) -> Result<Decision> {
        let stage = self.stage(game);
        if stage == Stage::Next || self.planned.as_ref() == Some(&planned) {
            return Ok(Decision::Keep);
        }
        let has_new_seed = planned.seed.is_some_and(|it| it != game.seed());
        let mut timetable = planned.timetable(now)?;
        if self.planned.as_ref().is_some_and(|it| it.time_zone.is_some()) {
            timetable.zone = Some(planned.zone(now)?);
        }
        let calendar = game.calendar_under(&timetable, now);
        let is_as_it_was =
            calendar.as_ref().is_ok_and(|it| it.sessions() == game.calendar().sessions());
        if !game.has_players()
            && (has_new_seed || game.has_ended() || (game.has_opened() && !is_as_it_was))
        {
            return planned.calendar(now).map(|_| Decision::Remake);
        }
        ensure!(!has_new_seed, "people have joined, so the `seed` cannot change");
        let before = self.planned.as_ref().map(|it| &it.schedule);
        let is_another =
            before.is_some_and(|it| *release.renames.followed(&it.id) != planned.schedule.id);
        ensure!(
            stage == Stage::Ahead || !is_another,
            "the run has opened, so its schedule cannot change"
        );
        let calendar = calendar?;
        let tuning = before.map(|it| retuned(game.tuning(), &it.tuning, &planned.schedule.tuning));
        let tuning = tuning.transpose()?.filter(|it| it != game.tuning());
        let was_closed_by = |it| self.planned.as_ref().is_some_and(|old| old.closures.contains(it));
        let is_to_close = planned.closures.iter().any(|it| it.holds(now) && !was_closed_by(it));
        let actions = [
            // Staff may have opened it outside its hours.
            (is_to_close && game.is_open())
                .then_some(StaffAction::Close { silently: false, until: None }),
            (!is_as_it_was || calendar.zone().time(now) != game.calendar().zone().time(now))
                .then(|| StaffAction::Reschedule(Box::new(timetable))),
            tuning.map(|it| StaffAction::Tune(Box::new(it))),
        ];
        Ok(Decision::Change(Box::new(Change {
            from: self.clone(),
            planned,
            calendar,
            actions: actions.into_iter().flatten().collect(),
            days_left: game.calendar().days_left(now),
        })))
    }

    /// The same for a change that nobody has been shown. Earlier versions ignored such changes, so
    /// one that was made under them may be long forgotten.
    pub fn decide_unasked(
        &self,
        game: &Game,
        settings: &Settings,
        now: WallTime,
    ) -> Result<Decision> {
        if self.stage(game) == Stage::Next || (self.planned.is_none() && game.has_ended()) {
            return Ok(Decision::Keep);
        }
        let decision =
            self.decide(game, game.release(), self.plan(game, settings, game.release())?, now)?;
        let is_quiet = matches!(&decision, Decision::Change(it) if it.actions.is_empty());
        ensure!(
            self.planned.is_some() || is_quiet,
            "they were changed under an earlier version, which ignored that. Look them over under Calendar"
        );
        Ok(decision)
    }
}

impl Change {
    /// Puts it in the inbox, unless another server has.
    pub async fn submit(self, tx: &mut Tx, at: WallTime) -> Result<bool> {
        let adopt = |basis: &mut Basis| {
            let is_ours = *basis == self.from;
            basis.planned = if is_ours { Some(self.planned) } else { basis.planned.take() };
            is_ours
        };
        if !BASIS.change(tx, adopt).await? || self.actions.is_empty() {
            return Ok(false);
        }
        spending::renumber_today(tx, self.days_left, self.calendar.days_left(at)).await?;
        for action in self.actions {
            let key = InputKey::order(&crate::secrets::token()?);
            inbox::add(tx, &key, Arrival::at(at), Input::Staff(action)).await?;
        }
        Ok(true)
    }

    /// The same, in the server's own name.
    pub async fn carry_out(self, db: &Db, at: WallTime) -> Result<()> {
        let words = Settings::describe(&self.calendar);
        let mut tx = db.begin().await?;
        if self.submit(&mut tx, at).await? {
            Act::new("The server", format!("followed the schedule: {words}"), at)?
                .write(&mut tx)
                .await?;
        }
        tx.commit().await
    }
}

/// The pacing that staff have set, but for what has changed in the schedule.
pub fn retuned(own: &Tuning, before: &Tuning, after: &Tuning) -> Result<Tuning> {
    fn merged(own: &Value, before: &Value, after: &Value) -> Value {
        match (own.as_object(), after.as_object()) {
            (Some(ours), Some(theirs)) => {
                let keys = ours.keys().chain(theirs.keys());
                keys.map(|key| (key.clone(), merged(&own[key], &before[key], &after[key])))
                    .collect()
            }
            _ => if before == after { own } else { after }.clone(),
        }
    }
    Ok(serde_json::from_value(merged(&json!(own), &json!(before), &json!(after)))?)
}
