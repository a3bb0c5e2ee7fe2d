//! When a run is open: the town's schedule, with the venue's changes.

use std::sync::Arc;

use anyhow::{Context, Result};
use figurines_core::ids::ScheduleId;
use figurines_core::protocol::figures::{counted, roughly};
use figurines_core::protocol::settings::Key;
use figurines_core::rules::Setup;
use figurines_core::run::Run;
use figurines_core::time::{Calendar, TimeOfDay, WallTime, Zone};
use figurines_core::town::{Closure, Release, Schedule, SpecialDay, Timetable, Weekday};
use jiff::civil::Date;
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Fault, Settings};

/// What the venue changes in the schedule's dates and hours.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Dates {
    #[schemars(with = "Option<String>", extend("format" = "date"))]
    pub first_day: Option<Date>,
    #[schemars(range(min = 1, max = 366))]
    pub days: Option<u16>,
    pub opens: Option<TimeOfDay>,
    pub closes: Option<TimeOfDay>,
    pub closed_on: Option<Vec<Weekday>>,
    pub special_day: Vec<SpecialDay>,
}

/// All that the settings and the town say of a run's times and pace.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Planned {
    pub schedule: Schedule,
    pub closures: Vec<Closure>,
    pub time_zone: Option<String>,
    pub seed: Option<u64>,
}

impl Settings {
    /// Play times count from tomorrow. The demo has none, but shows all that a longer run has.
    pub fn offers_play_times(&self, calendar: &Calendar, now: WallTime) -> bool {
        let day = |at| calendar.zone().day(at);
        self.demo || calendar.sessions().last().is_some_and(|it| day(it.opens) > day(now))
    }

    /// The opening hours that play times must meet. The demo stands for a run on the town's usual schedule.
    pub fn hours_to_play(&self, release: &Release, calendar: &Calendar, now: WallTime) -> Calendar {
        let usual = || release.schedule(None)?.calendar(calendar.zone().clone(), now).ok();
        self.demo.then(usual).flatten().unwrap_or_else(|| calendar.clone())
    }

    pub fn new_run(&self, release: Arc<Release>, now: WallTime) -> Result<Run> {
        let planned = self.planned(&release, None)?;
        let calendar = planned.calendar(now)?;
        let seed = self.seed.map_or_else(crate::secrets::random_seed, Ok)?;
        Ok(Run::new(release, Setup { calendar, tuning: planned.schedule.tuning, seed, now }))
    }

    /// `kept` is the schedule to follow if the settings name none.
    pub fn planned(&self, release: &Release, kept: Option<&ScheduleId>) -> Result<Planned, Fault> {
        let usual = release.schedule(self.schedule.as_ref().or(kept)).ok_or_else(|| {
            let known = release.town.schedules.iter().map(|it| format!("`{}`", it.id));
            let known = Vec::from_iter(known).join(", ");
            Fault::new(Key::Schedule, format!("the town has no such schedule; it has: {known}"))
        })?;
        let dates = &self.calendar;
        if usual.lasts.is_some() && *dates != Dates::default() {
            let why = format!(
                "the schedule `{}` opens at once, so `[calendar]` cannot move it; remove that, or \
                 name another schedule",
                usual.id
            );
            return Err(Fault::new(Key::Schedule, why));
        }
        let schedule = Schedule {
            first_day: dates.first_day.or(usual.first_day),
            days: dates
                .days
                .unwrap_or(usual.days)
                .saturating_add_signed(self.sources.stored.day_change),
            opens: dates.opens.unwrap_or(usual.opens),
            closes: dates.closes.unwrap_or(usual.closes),
            closed_on: dates.closed_on.clone().unwrap_or(usual.closed_on),
            special_days: [dates.special_day.clone(), usual.special_days].concat(),
            ..usual
        };
        let closures = self.sources.stored.closures.clone();
        Ok(Planned { schedule, closures, time_zone: self.time_zone.clone(), seed: self.seed })
    }

    pub(super) fn zone(&self) -> Result<TimeZone, Fault> {
        zone_named(self.time_zone.as_deref())
    }

    pub fn describe(calendar: &Calendar) -> String {
        if let Some(length) = calendar.hosted() {
            return format!("open for {}, from when its host starts it", roughly(length));
        }
        let zone = calendar.zone();
        let moment =
            |at| format!("{} at {}", zone.day(at).date().strftime("%a %-d %b %Y"), zone.time(at));
        format!(
            "open on {}, for about {} a day, from {} to {}",
            counted(calendar.days().count() as u64, "day"),
            roughly(calendar.open_day()),
            calendar.sessions().first().map(|it| moment(it.opens)).unwrap_or_default(),
            moment(calendar.last_closing())
        )
    }
}

impl Planned {
    /// For a run that exists. With no zone named, it keeps the one that it has.
    pub fn timetable(&self, now: WallTime) -> Result<Timetable> {
        let zone = self.time_zone.as_ref().map(|_| self.zone(now)).transpose()?;
        Ok(Timetable { schedule: self.schedule.clone(), zone, closures: self.closures.clone() })
    }

    /// For a new run.
    pub fn calendar(&self, now: WallTime) -> Result<Calendar> {
        Ok(self.timetable(now)?.calendar(self.zone(now)?, now)?)
    }

    pub fn zone(&self, now: WallTime) -> Result<Zone> {
        let now = now.timestamp().context("the clock is out of range")?;
        Ok(Zone::record(&zone_named(self.time_zone.as_deref())?, now))
    }
}

fn zone_named(name: Option<&str>) -> Result<TimeZone, Fault> {
    let Some(name) = name else { return Ok(TimeZone::system()) };
    TimeZone::get(name.trim()).map_err(|_| {
        Fault::new(Key::TimeZone, format!("`{name}` is no time zone; write it like Europe/London"))
    })
}
