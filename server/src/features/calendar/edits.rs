//! What each edit of the calendar does to the settings.

use figurines_core::protocol::calendar::{DayEdit, Edit, Pattern};
use figurines_core::protocol::settings::Key;
use figurines_core::time::{Calendar, LocalDay, Span, WallTime};
use figurines_core::town::{Closure, Release, Schedule, SpecialDay};
use serde_json::json;

use crate::features::settings::propose;
use crate::http::{Answer, Failure};
use crate::settings::{Planned, Settings, Stored};

const MOST_EXCEPTIONS: usize = 500;
const LONGEST_CLOSURE: Span = Span::hours(365 * 24);

/// How the calendar stands before an edit.
pub struct Present<'a> {
    pub settings: &'a Settings,
    pub release: &'a Release,
    pub planned: &'a Planned,
    pub calendar: &'a Calendar,
    pub now: WallTime,
}

pub fn pattern(schedule: &Schedule, first_day: LocalDay) -> Pattern {
    Pattern {
        schedule: schedule.id.clone(),
        first_day,
        days: schedule.days,
        opens: schedule.opens,
        closes: schedule.closes,
        closed_on: schedule.closed_on.clone(),
        lasts: schedule.lasts,
        hosted: schedule.hosted,
    }
}

impl Present<'_> {
    pub fn first_day(&self) -> LocalDay {
        let given = self.planned.schedule.first_day.map(LocalDay::from);
        given.or(self.calendar.first_day()).unwrap_or(self.calendar.zone().day(self.now))
    }

    /// The settings after an edit, and its words for the audit log. `lay_out` gives the calendar that
    /// a plan would come to.
    pub fn edited(
        &self,
        edit: &Edit,
        lay_out: impl Fn(&Planned) -> Answer<Calendar>,
    ) -> Answer<(Settings, String)> {
        let mut stored = self.settings.sources.stored.clone();
        let did = match *edit {
            Edit::Pattern(ref pattern) => {
                self.set_pattern(pattern, &mut stored)?;
                "changed the days and hours".to_owned()
            }
            Edit::Days(edit) | Edit::DaysAndEnd(edit) => self.apply(edit, &mut stored)?,
            Edit::AsSet => "had the calendar follow the settings".to_owned(),
        };
        if let Edit::Days(edit) = *edit
            && self.planned.schedule.lasts.is_none()
        {
            let edited = propose(self.settings, stored.clone())?;
            let mut endless = edited.planned(self.release, Some(&self.planned.schedule.id))?;
            endless.schedule.days = Schedule::MOST_DAYS;
            let days = self.days_up_to_the_last(edit, &lay_out(&endless)?)?;
            stored.day_change += days as i16 - self.planned.schedule.days as i16;
        }
        Ok((propose(self.settings, stored)?, did))
    }

    fn days_up_to_the_last(&self, edit: DayEdit, endless: &Calendar) -> Answer<usize> {
        let zone = self.calendar.zone();
        let last = self.calendar.sessions().last().map(|it| zone.day(it.opens));
        let last = match edit {
            DayEdit::Hours { day, .. } | DayEdit::Usual { day } => last.max(Some(day)),
            _ => last,
        };
        let days =
            Vec::from_iter(endless.days().take_while(|it| Some(zone.day(it[0].opens)) <= last));
        let is_to_come =
            days.last().and_then(|it| it.last()).is_some_and(|it| it.closes > self.now);
        let why = "that would leave no time for the rest of the story; let the last day move";
        is_to_come.then_some(days.len()).ok_or(Failure::conflict(why))
    }

    fn apply(&self, edit: DayEdit, stored: &mut Stored) -> Answer<String> {
        let special = |day: LocalDay, closed, opens, closes| {
            Some(SpecialDay { date: day.date(), closed, opens, closes })
        };
        Ok(match edit {
            DayEdit::Hours { day, opens, closes } => {
                self.set_day(day, special(day, false, Some(opens), Some(closes)), stored)?;
                format!("set {} to open from {opens} to {closes}", day.date())
            }
            DayEdit::Dark { day } => {
                self.set_day(day, special(day, true, None, None), stored)?;
                format!("made {} a dark day", day.date())
            }
            DayEdit::Usual { day } => {
                let has_own =
                    self.settings.calendar.special_day.iter().any(|it| it.date == day.date());
                self.set_day(day, special(day, false, None, None).filter(|_| !has_own), stored)?;
                format!("gave {} its usual hours", day.date())
            }
            DayEdit::CloseUntil { day, time } => {
                let closure = Closure { from: self.now, until: self.calendar.zone().at(day, time) };
                if closure.until <= self.now || closure.until - self.now > LONGEST_CLOSURE {
                    return Err(Failure::in_field(
                        "until",
                        "Give a time that is still to come, and within a year.",
                    ));
                }
                // Only what is to come is laid out again, so an earlier one has no further use.
                stored.closures = vec![closure];
                format!("closed the town until {} at {time}", day.date())
            }
            DayEdit::Reopen => {
                stored.closures.clear();
                "ended a closure".to_owned()
            }
        })
    }

    /// Only what differs is stored, so the rest goes on following the town's schedule.
    fn set_pattern(&self, new: &Pattern, stored: &mut Stored) -> Answer<()> {
        let mut old = pattern(&self.planned.schedule, self.first_day());
        if new.schedule != old.schedule {
            let other = self.release.schedule(Some(&new.schedule));
            let other = other
                .ok_or_else(|| Failure::in_field("schedule", "The town has no such schedule."))?;
            let of_pattern = [Key::Days, Key::Opens, Key::Closes, Key::ClosedOn];
            let dated = [Key::FirstDay, Key::SpecialDays];
            let is_void = |key: &Key| {
                of_pattern.contains(key) || (other.lasts.is_some() && dated.contains(key))
            };
            stored.values.retain(|key, _| !is_void(key));
            stored.values.insert(Key::Schedule, json!(new.schedule));
            old = pattern(&other, old.first_day);
        }
        if (new.days, new.first_day, &new.schedule)
            != (old.days, old.first_day, &self.planned.schedule.id)
        {
            stored.day_change = 0;
        }
        let values = |it: &Pattern| {
            [
                (Key::FirstDay, json!(it.first_day.date())),
                (Key::Days, json!(it.days)),
                (Key::Opens, json!(it.opens)),
                (Key::Closes, json!(it.closes)),
                (Key::ClosedOn, json!(it.closed_on)),
            ]
        };
        let pairs = values(new).into_iter().zip(values(&old)).filter(|_| old.lasts.is_none());
        for ((key, value), (_, before)) in pairs {
            // With none, a run that is made anew would begin on whatever day that was.
            let is_implied = key == Key::FirstDay && self.planned.schedule.first_day.is_none();
            if value != before || (is_implied && self.settings.sources.lock(key).is_none()) {
                stored.values.insert(key, value);
            }
        }
        Ok(())
    }

    fn set_day(&self, day: LocalDay, hours: Option<SpecialDay>, stored: &mut Stored) -> Answer<()> {
        let mut days = self.settings.calendar.special_day.clone();
        if day < self.calendar.zone().day(self.now) {
            return Err(Failure::in_field("day", "That day is past."));
        } else if days.len() >= MOST_EXCEPTIONS {
            return Err(Failure::conflict(format!(
                "up to {MOST_EXCEPTIONS} days can differ from the usual"
            )));
        }
        days.retain(|it| it.date != day.date());
        days.extend(hours);
        stored.values.insert(Key::SpecialDays, json!(days));
        Ok(())
    }
}
