//! When a run is open: the town's schedule, with the venue's changes.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use figurines_core::protocol::figures::{counted, roughly};
use figurines_core::rules::Setup;
use figurines_core::run::Run;
use figurines_core::time::{Calendar, TimeOfDay, WallTime, Zone};
use figurines_core::town::{Release, Schedule, SpecialDay, Weekday};
use jiff::civil::Date;
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Settings;

/// What the venue changes in the schedule's dates and hours.
#[derive(Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Dates {
    #[schemars(with = "Option<String>", extend("format" = "date"))]
    first_day: Option<Date>,
    #[schemars(range(min = 1, max = 366))]
    days: Option<u16>,
    opens: Option<TimeOfDay>,
    closes: Option<TimeOfDay>,
    closed_on: Option<Vec<Weekday>>,
    special_day: Vec<SpecialDay>,
}

impl Settings {
    /// Play times count from tomorrow. The demo has none, but shows all that a longer run has.
    pub fn offers_play_times(&self, calendar: &Calendar, now: WallTime) -> bool {
        let day = |at| calendar.zone().day(at);
        self.demo || calendar.sessions().last().is_some_and(|it| day(it.opens) > day(now))
    }

    pub fn new_run(&self, release: Arc<Release>, now: WallTime) -> Result<Run> {
        let (schedule, calendar) = self.plan(&release, now)?;
        ensure!(
            calendar.last_closing() > now,
            "the run's last day is past; change `first_day` in figurines.toml"
        );
        let seed = self.seed.map_or_else(crate::secrets::random_seed, Ok)?;
        Ok(Run::new(release, Setup { calendar, tuning: schedule.tuning, seed, now }))
    }

    /// When a run is open. It fails if these settings would now give other dates or hours.
    pub fn describe_calendar(&self, release: &Release, calendar: &Calendar) -> Result<String> {
        let sessions = calendar.sessions();
        let zone = self.zone()?;
        let (first, last) =
            sessions.first().zip(sessions.last()).context("the run has no open day")?;
        let moment = |at: WallTime| {
            let local = at.timestamp().map(|it| it.to_zoned_datetime(zone.clone()));
            local.map(|it| it.strftime("%a %-d %b %Y at %H:%M %Z").to_string()).unwrap_or_default()
        };
        let words = format!(
            "open on {}, for about {} a day, from {} to {}",
            counted(sessions.len() as u64, "day"),
            roughly(calendar.open_day()),
            moment(first.opens),
            moment(last.closes)
        );
        let planned = self.plan(release, first.opens);
        ensure!(
            planned.is_ok_and(|(_, planned)| planned.sessions() == sessions),
            "the run keeps the calendar that it began with, though the settings now differ: it is \
             {words}. Open and close it from the console, or begin again in a new folder"
        );
        Ok(words)
    }

    pub(crate) fn plan(&self, release: &Release, now: WallTime) -> Result<(Schedule, Calendar)> {
        let usual = release.schedule(self.schedule.as_ref()).with_context(|| {
            let known = release.town.schedules.iter().map(|it| format!("`{}`", it.id));
            let known = Vec::from_iter(known).join(", ");
            format!("the town has no such `schedule` as figurines.toml names; it has: {known}")
        })?;
        let dates = &self.calendar;
        ensure!(
            usual.lasts.is_none() || *dates == Dates::default(),
            "the schedule `{}` opens at once, so `[calendar]` cannot move it; remove that from \
             figurines.toml, or name another `schedule`",
            usual.id
        );
        let schedule = Schedule {
            first_day: dates.first_day.or(usual.first_day),
            days: dates.days.unwrap_or(usual.days),
            opens: dates.opens.unwrap_or(usual.opens),
            closes: dates.closes.unwrap_or(usual.closes),
            closed_on: dates.closed_on.clone().unwrap_or(usual.closed_on),
            special_days: [dates.special_day.clone(), usual.special_days].concat(),
            ..usual
        };
        let zone =
            Zone::record(&self.zone()?, now.timestamp().context("the clock is out of range")?);
        let calendar = schedule.calendar(zone, now)?;
        Ok((schedule, calendar))
    }

    pub(super) fn zone(&self) -> Result<TimeZone> {
        let Some(name) = &self.time_zone else { return Ok(TimeZone::system()) };
        TimeZone::get(name.trim())
            .map_err(|_| anyhow!("`{name}` is no `time_zone`; write it like \"Europe/London\""))
    }
}
