//! Reading a script into what to do, and when.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde_json::Value;

use super::action::{Action, Handle, parse, toml_table};
use crate::ids::ScheduleId;
use crate::time::{Span, TimeOfDay};

/// Parts a script's own town content from its lines.
const RULE: &str = "\n---\n";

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

/// Whose phones are written down.
#[derive(Debug, Clone)]
pub enum Shown {
    Everyone,
    Only(Vec<Handle>),
}

impl From<&str> for Shown {
    fn from(names: &str) -> Self {
        match names {
            "everyone" => Self::Everyone,
            _ => Self::Only(names.split([' ', ',']).map(str::to_owned).collect()),
        }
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
    Show(Shown),
    /// Lets time pass until just before this, so that a comment stays with its text.
    Before(Moment),
    Until(Moment),
    Action(&'a str, Action),
}

#[derive(Debug)]
pub struct Script<'a> {
    /// TOML that is added to the town.
    pub town: &'a str,
    /// The same, with the rule under it.
    pub head: &'a str,
    pub preamble: Preamble,
    /// Each with its line number.
    pub entries: Vec<(usize, Entry<'a>)>,
}

impl<'a> Script<'a> {
    pub fn read(
        text: &'a str,
        zones: fn(&str) -> Option<TimeZone>,
    ) -> Result<Self, (usize, String)> {
        let (head, body) = text.split_at(text.find(RULE).map_or(0, |at| at + RULE.len()));
        let town = head.strip_suffix(RULE).unwrap_or_default();
        let mut reading = Reading {
            zones,
            preamble: Preamble::default(),
            day: 1,
            last: None,
            remarks: Vec::new(),
            entries: Vec::new(),
        };
        for (line, number) in body.lines().zip(head.lines().count() + 1..) {
            reading.line(line.trim(), number).map_err(|message| (number, message))?;
        }
        let entries = reading.finish(text.lines().count());
        Ok(Self { town, head, entries, preamble: reading.preamble })
    }
}

struct Reading<'a> {
    zones: fn(&str) -> Option<TimeZone>,
    preamble: Preamble,
    day: u16,
    /// The latest time that any line has had, and whether that line expects a text.
    last: Option<(Moment, bool)>,
    /// Comments wait for the line that they are about.
    remarks: Vec<(usize, Entry<'a>)>,
    entries: Vec<(usize, Entry<'a>)>,
}

impl<'a> Reading<'a> {
    fn line(&mut self, line: &'a str, number: usize) -> Result<(), String> {
        let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
        if line.starts_with(|c: char| c.is_ascii_digit()) {
            return self.timed(self.moment(first)?, rest.trim(), number);
        }
        match first {
            "day" => {
                self.day =
                    rest.parse().ok().filter(|&day| day > 0).ok_or("write a day like `day 2`")?;
                return Ok(());
            }
            "show" => {
                self.entries.append(&mut self.remarks);
                self.entries.push((number, Entry::Remark(line)));
                self.entries.push((number, Entry::Show(Shown::from(rest))));
                return Ok(());
            }
            _ if line.is_empty() || line.starts_with('#') => {}
            _ if self.last.is_some() => {
                return Err(
                    "after the first timed line, start each with its time: `10:00 ada > look`"
                        .into(),
                );
            }
            _ => self.setting(first, rest)?,
        }
        let waits = if self.last.is_some() { &mut self.remarks } else { &mut self.entries };
        waits.push((number, Entry::Remark(line)));
        Ok(())
    }

    fn setting(&mut self, name: &str, value: &str) -> Result<(), String> {
        let preamble = &mut self.preamble;
        match name {
            "seed" => preamble.seed = value.parse().map_err(|_| "a seed is a whole number")?,
            "start" => {
                preamble.start = value.parse().map_err(|_| "write a date like 2027-03-31")?;
            }
            "zone" => {
                preamble.zone =
                    (self.zones)(value).ok_or("write a time zone like Europe/London")?;
            }
            "schedule" => preamble.schedule = Some(value.into()),
            "set" => preamble.tuning.push(toml_table(value)?),
            _ => {
                return Err(format!(
                    "`{name}` is no time, and not seed, start, zone, schedule, set, show or day"
                ));
            }
        }
        Ok(())
    }

    fn timed(&mut self, moment: Moment, text: &'a str, number: usize) -> Result<(), String> {
        let is_expectation = text.split_whitespace().nth(1) == Some("<");
        // Expected texts are stamped to the minute, so they may seem to come a little early.
        let minute = |moment: Moment| (moment.day, moment.time);
        if self.last.is_some_and(|(last, _)| minute(moment) < minute(last)) {
            return Err(
                "this is earlier than the line before; for the next day, write `day 2` first"
                    .into(),
            );
        }
        self.last = Some((moment, is_expectation));
        if is_expectation {
            self.entries.push((number, Entry::Before(moment)));
            self.entries.append(&mut self.remarks);
        } else {
            self.entries.push((number, Entry::Until(moment)));
            self.entries.append(&mut self.remarks);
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

    /// A script that ends with an expected text runs to the end of that minute.
    fn finish(&mut self, number: usize) -> Vec<(usize, Entry<'a>)> {
        if let Some((last, true)) = self.last {
            let end = Moment { past_the_minute: Span::from_millis(59_999), ..last };
            self.entries.push((number, Entry::Until(end)));
        }
        self.entries.append(&mut self.remarks);
        std::mem::take(&mut self.entries)
    }
}
