//! Reading a script into what to do, and when.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde_json::Value;

use super::action::{Action, Handle, parse, toml_table};
use crate::ids::ScheduleId;
use crate::time::{Span, TimeOfDay};

/// Parts a script's own town content from its lines.
const RULE: &str = "\n---\n";

/// Looks up a time zone by its name.
pub type Zones = fn(&str) -> Option<TimeZone>;

/// How a run is set up.
#[derive(Debug, Clone)]
pub struct Preamble {
    pub seed: u64,
    pub start: Date,
    pub zone: TimeZone,
    pub schedule: Option<ScheduleId>,
    /// Changes to the schedule's delays, limits and weights.
    pub tuning: Vec<Value>,
}

impl Default for Preamble {
    fn default() -> Self {
        let start = Date::constant(2027, 3, 1);
        Self { seed: 1, start, zone: TimeZone::UTC, schedule: None, tuning: Vec::new() }
    }
}

impl Preamble {
    fn set(&mut self, name: &str, value: &str, zones: Zones) -> Result<(), String> {
        match name {
            "seed" => self.seed = value.parse().map_err(|_| "a seed is a whole number")?,
            "start" => self.start = value.parse().map_err(|_| "write a date like 2027-03-31")?,
            "zone" => self.zone = zones(value).ok_or("write a time zone like Europe/London")?,
            "schedule" => self.schedule = Some(value.into()),
            "set" => self.tuning.push(toml_table(value)?),
            _ => {
                let known = "seed, start, zone, schedule, set, show or day";
                return Err(format!("`{name}` is no time, and not {known}"));
            }
        }
        Ok(())
    }
}

/// A time of day on a day of the run.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Moment {
    /// From 1.
    pub day: u16,
    pub time: TimeOfDay,
    pub past_the_minute: Span,
}

#[derive(Debug)]
pub enum Entry<'a> {
    /// A line that is written back as it stands.
    Remark(&'a str),
    /// Whose phones are written down. With none, everyone's are.
    Show(Option<Vec<Handle>>),
    /// Lets time pass until just before this, so that a comment stays with its text.
    Before(Moment),
    Until(Moment),
    Action(&'a str, Action),
}

#[derive(Debug, Default)]
pub struct Script<'a> {
    /// TOML that is added to the town.
    pub town: &'a str,
    /// The same, with the rule under it.
    pub head: &'a str,
    pub preamble: Preamble,
    /// Each with its line number.
    pub entries: Vec<(usize, Entry<'a>)>,
    /// The day of the line in hand.
    day: u16,
    /// The latest time that any line has had, and whether that line expects a text.
    last: Option<(Moment, bool)>,
    /// Comments wait for the line that they are about.
    remarks: Vec<(usize, Entry<'a>)>,
}

impl<'a> Script<'a> {
    pub fn read(text: &'a str, zones: Zones) -> Result<Self, (usize, String)> {
        let (head, body) = text.split_at(text.find(RULE).map_or(0, |at| at + RULE.len()));
        let town = head.strip_suffix(RULE).unwrap_or_default();
        let mut script = Self { town, head, day: 1, ..Self::default() };
        for (line, number) in body.lines().zip(head.lines().count() + 1..) {
            script.line(line.trim(), number, zones).map_err(|message| (number, message))?;
        }
        // A script that ends with an expected text runs to the end of that minute.
        if let Some((last, true)) = script.last {
            let end = Moment { past_the_minute: Span::from_millis(59_999), ..last };
            script.entries.push((text.lines().count(), Entry::Until(end)));
        }
        script.entries.append(&mut script.remarks);
        Ok(script)
    }

    fn line(&mut self, line: &'a str, number: usize, zones: Zones) -> Result<(), String> {
        let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
        let is_remark = line.is_empty() || line.starts_with('#');
        match first {
            _ if line.starts_with(|c: char| c.is_ascii_digit()) => {
                self.timed(self.moment(first)?, rest.trim(), number)?;
            }
            "day" => {
                let day = rest.parse().ok().filter(|&day| day > 0);
                self.day = day.ok_or("write a day like `day 2`")?;
            }
            "show" => {
                self.entries.append(&mut self.remarks);
                self.entries.push((number, Entry::Remark(line)));
                let names = rest.split([' ', ',']).map(str::to_owned).collect();
                self.entries.push((number, Entry::Show((rest != "everyone").then_some(names))));
            }
            _ if self.last.is_none() => {
                if !is_remark {
                    self.preamble.set(first, rest, zones)?;
                }
                self.entries.push((number, Entry::Remark(line)));
            }
            _ if is_remark => self.remarks.push((number, Entry::Remark(line))),
            _ => {
                let why =
                    "after the first timed line, start each with its time: `10:00 ada > look`";
                return Err(why.into());
            }
        }
        Ok(())
    }

    fn timed(&mut self, moment: Moment, text: &'a str, number: usize) -> Result<(), String> {
        let is_expectation = text.split_whitespace().nth(1) == Some("<");
        // Expected texts are stamped to the minute, so they may seem to come a little early.
        let minute = |moment: Moment| (moment.day, moment.time);
        if self.last.is_some_and(|(last, _)| minute(moment) < minute(last)) {
            let why = "this is earlier than the line before; for the next day, write `day 2` first";
            return Err(why.into());
        }
        self.last = Some((moment, is_expectation));
        let wait = if is_expectation { Entry::Before(moment) } else { Entry::Until(moment) };
        self.entries.push((number, wait));
        self.entries.append(&mut self.remarks);
        if !is_expectation {
            self.entries.push((number, Entry::Action(text, text.parse()?)));
        }
        Ok(())
    }

    fn moment(&self, text: &str) -> Result<Moment, String> {
        let (time, seconds) = match text.rsplit_once(':') {
            Some((time, seconds)) if time.contains(':') => {
                (time, seconds.parse::<u8>().ok().filter(|&it| it < 60))
            }
            _ => (text, Some(0)),
        };
        let past_the_minute =
            Span::seconds(seconds.ok_or("write a time like 10:00 or 10:00:30")?.into());
        Ok(Moment { day: self.day, time: parse(time)?, past_the_minute })
    }
}
