//! When a run is open, and how fast it plays.

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Tuning;
use crate::ids::ScheduleId;
use crate::time::{Span, TimeOfDay};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Schedule {
    pub id: ScheduleId,
    /// Without it, the run starts on the day that it is set up.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>", extend("format" = "date"))]
    pub first_day: Option<Date>,
    /// How many days it is open.
    #[schemars(range(min = 1, max = 366))]
    pub days: u16,
    pub opens: TimeOfDay,
    /// At or before `opens`, this is on the next day.
    pub closes: TimeOfDay,
    pub closed_on: Vec<Weekday>,
    /// Dates that differ from the usual hours.
    #[serde(rename = "special_day")]
    pub special_days: Vec<SpecialDay>,
    /// In place of days and hours: one session of this length, which opens at once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lasts: Option<Span>,
    #[serde(flatten)]
    pub tuning: Tuning,
}

impl Default for Schedule {
    fn default() -> Self {
        Self {
            id: "default".into(),
            first_day: None,
            days: 24,
            opens: TimeOfDay::new(10, 0),
            closes: TimeOfDay::new(20, 0),
            closed_on: Vec::new(),
            special_days: Vec::new(),
            lasts: None,
            tuning: Tuning::default(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SpecialDay {
    #[schemars(with = "String", extend("format" = "date"))]
    pub date: Date,
    #[serde(default)]
    pub closed: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opens: Option<TimeOfDay>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub closes: Option<TimeOfDay>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Weekday {
    Monday,
    Tuesday,
    Wednesday,
    Thursday,
    Friday,
    Saturday,
    Sunday,
}

impl Schedule {
    /// About how long it is open in all. Special days are left out.
    pub fn open_time(&self) -> Span {
        let day =
            Some(self.opens.until(self.closes)).filter(|&it| it > Span::ZERO).unwrap_or(Span::DAY);
        self.lasts.unwrap_or(Span::from_millis(day.millis() * i64::from(self.days)))
    }

    /// The opening and closing time on `date`, unless it is closed.
    pub fn hours_on(&self, date: Date) -> Option<(TimeOfDay, TimeOfDay)> {
        if let Some(special) = self.special_days.iter().find(|special| special.date == date) {
            let hours =
                (special.opens.unwrap_or(self.opens), special.closes.unwrap_or(self.closes));
            return (!special.closed).then_some(hours);
        }
        let weekday = date.weekday().to_monday_zero_offset();
        let closed = self.closed_on.iter().any(|&closed| closed as i8 == weekday);
        (!closed).then_some((self.opens, self.closes))
    }
}
