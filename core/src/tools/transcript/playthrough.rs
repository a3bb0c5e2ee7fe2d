//! A game with a make-believe host, which writes down all that is sent.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Action;
use super::action::Handle;
use super::script::{Entry, Moment, Preamble};
use crate::ids::{EventId, PlayerId};
use crate::narrator::OutgoingText;
use crate::rules::{Happening, Setup, Spot, StaffAction};
use crate::run::{Input, Outcome, Record, RecordKind, Run};
use crate::time::{LocalDay, Span, TimeOfDay, WallTime, Zone};
use crate::tools::{capitalised, visitor};
use crate::town::{self, Bases, Release, Side, SourceFile};

pub struct Playthrough<'a> {
    pub(super) run: Run,
    bases: &'a Bases,
    first_day: LocalDay,
    stored: BTreeMap<(RecordKind, u64), Record>,
    handles: BTreeMap<PlayerId, Handle>,
    /// What has been said, for reports.
    pub(super) speech: BTreeMap<EventId, String>,
    /// Texts that wait for the gateway, while it is being held.
    held: Option<Vec<OutgoingText>>,
    /// Whose phones are written down, if not everyone's.
    shown: Option<Vec<Handle>>,
    lines: String,
    day_of_last_line: LocalDay,
}

impl<'a> Playthrough<'a> {
    pub fn new(
        release: Arc<Release>,
        bases: &'a Bases,
        preamble: &Preamble,
    ) -> Result<Self, String> {
        let schedule =
            release.schedule(preamble.schedule.as_ref()).ok_or("the town has no such schedule")?;
        let start = schedule.first_day.unwrap_or(preamble.start);
        let midnight =
            preamble.zone.to_timestamp(start.into()).map_err(|error| error.to_string())?;
        let zone = Zone::record(&preamble.zone, midnight);
        let first_day = LocalDay::from(start);
        // A schedule that opens at once does so at its usual opening time.
        let is_at_once = schedule.lasts.is_some();
        let now = if is_at_once { zone.at(first_day, schedule.opens) } else { midnight.into() };
        let calendar = schedule.calendar(zone, now).map_err(|error| error.to_string())?;
        let tuning =
            preamble.tuning.iter().try_fold(schedule.tuning, |tuning, it| changed(&tuning, it))?;
        Ok(Self {
            run: Run::new(release, Setup { calendar, tuning, seed: preamble.seed, now }),
            bases,
            first_day,
            stored: BTreeMap::new(),
            handles: BTreeMap::new(),
            speech: BTreeMap::new(),
            held: None,
            shown: None,
            lines: String::new(),
            day_of_last_line: first_day,
        })
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    /// What has been written down since the last call.
    pub fn take_lines(&mut self) -> String {
        std::mem::take(&mut self.lines)
    }

    pub(super) fn follow(&mut self, entry: &Entry<'_>) -> Result<(), String> {
        let zone = self.run.calendar().zone();
        let wall = |it: &Moment| {
            zone.at(self.first_day.plus(i64::from(it.day) - 1), it.time) + it.past_the_minute
        };
        match entry {
            Entry::Remark(text) => self.lines.extend([*text, "\n"]),
            Entry::Show(shown) => self.shown = shown.clone(),
            Entry::Before(moment) => self.wait_until(wall(moment) - Span::from_millis(1))?,
            Entry::Until(moment) => self.wait_until(wall(moment))?,
            Entry::Action(text, action) => self.perform(text, action)?,
        }
        Ok(())
    }

    pub fn wait_until(&mut self, until: WallTime) -> Result<(), String> {
        loop {
            let is_last = self.run.next_deadline().is_none_or(|deadline| deadline > until);
            self.step(until, &Input::Tick { limit: 1 })?;
            if is_last {
                return Ok(());
            }
        }
    }

    /// Carries out an action, which is written down as `text`.
    pub fn perform(&mut self, text: &str, action: &Action) -> Result<(), String> {
        let line = match action {
            Action::Probe(subject) => format!("{subject} = {}", self.probe(subject)?),
            _ => text.to_owned(),
        };
        self.write(true, &line);
        self.carry_out(action)?;
        self.wait_until(self.run.now())
    }

    fn carry_out(&mut self, action: &Action) -> Result<(), String> {
        let now = self.run.now();
        let zone = self.run.calendar().zone();
        let today_at = |time: TimeOfDay| zone.at(zone.day(now), time);
        match action {
            Action::Register { who, details, approve } => self.register(who, details, *approve),
            Action::Text { who, text, received } => {
                let received = received.map_or(now, today_at);
                self.play(Input::Text { player: self.id_of(who)?, text: text.clone(), received })
            }
            Action::Probe(_) | Action::Wait => Ok(()),
            &Action::Open { silently, until } => {
                self.order(StaffAction::Open { silently, until: until.map(today_at) })
            }
            &Action::Close { silently, until } => {
                self.order(StaffAction::Close { silently, until: until.map(today_at) })
            }
            Action::Skip => self.order(StaffAction::Skip),
            Action::End => self.order(StaffAction::End),
            Action::Tune(change) => {
                self.order(StaffAction::Tune(Box::new(changed(self.run.tuning(), change)?)))
            }
            Action::Publish { path, value } => self.publish(path, value.clone()),
            Action::Approve(who) => self.order(StaffAction::Approve { player: self.id_of(who)? }),
            Action::SetHealth(who, health) => {
                self.order(StaffAction::SetHealth { player: self.id_of(who)?, health: *health })
            }
            Action::Move(who, to, side) => {
                let usual = if self.run.is_door_open(self.id_of(who)?, to) {
                    Side::Inside
                } else {
                    Side::Outside
                };
                let to = Spot::new(to, side.unwrap_or(usual));
                self.order(StaffAction::Move { player: self.id_of(who)?, to })
            }
            Action::SetMuted(who, muted) => {
                self.order(StaffAction::SetMuted { player: self.id_of(who)?, muted: *muted })
            }
            Action::SetGroup(who, group) => {
                self.order(StaffAction::SetGroup { player: self.id_of(who)?, group: group.clone() })
            }
            Action::Remove(who) => self.order(StaffAction::Remove { player: self.id_of(who)? }),
            Action::Write(who, text) => self.order(StaffAction::Write {
                player: self.id_of(who)?,
                text: text.clone(),
                speaker: None,
            }),
            Action::SpeakAs(character, to, words) => {
                let speaker = Some(character.clone());
                let text = words.clone();
                self.order(match self.id_of(to) {
                    Ok(player) => StaffAction::Write { player, text, speaker },
                    Err(_) => StaffAction::Broadcast {
                        at: Some(to.as_str().into()),
                        text,
                        translations: Default::default(),
                        speaker,
                    },
                })
            }
            Action::SetQuality(who, quality, level) => {
                let player = who.as_deref().map(|it| self.id_of(it)).transpose()?;
                self.order(StaffAction::SetQuality {
                    player,
                    quality: quality.clone(),
                    level: level.clone(),
                })
            }
            Action::SetPlayTimes(who, times) => {
                self.play(Input::SetPlayTimes { player: self.id_of(who)?, times: times.clone() })
            }
            Action::SetChannel(who, channel) => {
                self.play(Input::SetChannel { player: self.id_of(who)?, channel: *channel })
            }
            Action::SetThrift(thrift) => self.play(Input::SetThrift(*thrift)),
            Action::Down(length) => {
                let last = u16::MAX;
                if now + *length >= zone.at(self.first_day.plus(last.into()), TimeOfDay::default())
                {
                    return Err(format!(
                        "a script cannot go past day {last}; write a shorter time"
                    ));
                }
                self.step(now + *length, &Input::Resumed { since: now })
            }
            Action::Hold => {
                self.held.get_or_insert_default();
                Ok(())
            }
            Action::Release => {
                self.held.take().iter().flatten().try_for_each(|it| self.deliver(it))
            }
            Action::Expire => self.held.take().into_iter().flatten().try_for_each(|text| {
                let OutgoingText { player, receipt, asks, .. } = text;
                self.play(Input::TextExpired { player, receipt, asked: asks })
            }),
        }
    }

    fn register(&mut self, who: &str, details: &Value, approve: bool) -> Result<(), String> {
        if self.id_of(who).is_ok() {
            return Err(format!("`{who}` has joined already"));
        }
        let figurine = self.run.release().town.figurines.first();
        let description = figurine.map_or("a visitor", |it| &it.description).to_owned();
        let entry = changed(&visitor(capitalised(who), description), details)?;
        let outcome = self.run.step(self.run.now(), &Input::Register(Box::new(entry)));
        let registered = outcome.registered();
        self.settle(outcome)?;
        let Some(player) = registered else { return Ok(()) };
        self.handles.insert(player, who.to_owned());
        if approve { self.order(StaffAction::Approve { player }) } else { Ok(()) }
    }

    fn publish(&mut self, path: &str, value: Option<Value>) -> Result<(), String> {
        let mut json =
            serde_json::to_value(self.run.release().authored()).map_err(|it| it.to_string())?;
        town::set_field(&mut json, path, value)
            .ok_or_else(|| format!("the town has no `{path}`"))?;
        let loaded = town::load(&[SourceFile::new("town.json", json.to_string())], self.bases);
        let errors = loaded.problems.into_iter().filter(|it| it.is_error());
        let published = match loaded.release {
            Some(release) => {
                self.run
                    .qualities_changed_by(&release)
                    .iter()
                    .for_each(|it| self.show("staff", it));
                self.run.publish(Arc::new(release)).map_err(|it| it.to_string())
            }
            None => Err(in_one_line(errors)),
        };
        match published {
            Ok(outcome) => self.settle(outcome),
            Err(reason) => {
                self.show("staff", &format!("refused: {reason}"));
                Ok(())
            }
        }
    }

    fn order(&mut self, action: StaffAction) -> Result<(), String> {
        self.play(Input::Staff(action))
    }

    fn play(&mut self, input: Input) -> Result<(), String> {
        self.step(self.run.now(), &input)
    }

    fn step(&mut self, now: WallTime, input: &Input) -> Result<(), String> {
        let outcome = self.run.step(now, input);
        self.settle(outcome)
    }

    fn settle(&mut self, outcome: Outcome) -> Result<(), String> {
        self.store_and_restore()?;
        for text in outcome.texts {
            match &mut self.held {
                Some(held) => held.push(text),
                None => self.deliver(&text)?,
            }
        }
        for event in &outcome.events {
            let who = event.player.map_or("", |player| self.handle(player)).to_owned();
            if let Happening::Said { words } = &event.what {
                self.speech.insert(event.id, format!("; heard {who} say \"{words}\""));
            }
            if let Some(alert) = self.alert(&who, &event.what) {
                self.show("staff", &alert);
            }
        }
        if let Some(rejection) = outcome.rejection {
            self.show("staff", &format!("refused: {rejection}"));
        }
        Ok(())
    }

    fn deliver(&mut self, text: &OutgoingText) -> Result<(), String> {
        let who = self.handle(text.player).to_owned();
        self.show(&who, text.prose.as_str());
        Input::sending(text).map_or(Ok(()), |report| self.play(report))
    }

    fn store_and_restore(&mut self) -> Result<(), String> {
        for record in self.run.take_changes() {
            match record.body {
                Some(_) => self.stored.insert((record.kind, record.id), record),
                None => self.stored.remove(&(record.kind, record.id)),
            };
        }
        let restored = Run::restore(self.run.release().clone(), self.stored.values().cloned());
        let restored = restored.map_err(|error| error.to_string())?;
        if restored != self.run {
            return Err("the game that was stored differs from the one in memory".into());
        }
        self.run = restored;
        Ok(())
    }

    fn show(&mut self, who: &str, text: &str) {
        if self.shown.as_ref().is_none_or(|shown| shown.iter().any(|it| it == who)) {
            self.write(false, &format!("{who} < {text}"));
        }
    }

    fn write(&mut self, to_the_second: bool, line: &str) {
        let at = self.run.now();
        let zone = self.run.calendar().zone();
        let day = zone.day(at);
        let time = zone.time(at);
        let seconds = at.0.rem_euclid(60_000) / 1_000;
        if std::mem::replace(&mut self.day_of_last_line, day) != day {
            _ = writeln!(self.lines, "day {}", day.days_since(self.first_day) + 1);
        }
        _ = match seconds {
            1.. if to_the_second => writeln!(self.lines, "{time}:{seconds:02} {line}"),
            _ => writeln!(self.lines, "{time} {line}"),
        };
    }

    pub(super) fn id_of(&self, who: &str) -> Result<PlayerId, String> {
        let found = self.handles.iter().find(|(_, handle)| *handle == who).map(|(id, _)| *id);
        found.ok_or_else(|| format!("nobody is called `{who}`; write `{who} joins` first"))
    }

    pub(super) fn handle(&self, player: PlayerId) -> &str {
        self.handles.get(&player).map_or("", String::as_str)
    }
}

/// `value` with the keys of `change` laid over it, checked as a file of settings would be.
fn changed<T: Serialize + DeserializeOwned + schemars::JsonSchema>(
    value: &T,
    change: &Value,
) -> Result<T, String> {
    fn lay(over: &Value, under: &mut Value) {
        match (over, under) {
            (Value::Object(over), Value::Object(under)) => {
                over.iter()
                    .for_each(|(key, value)| lay(value, under.entry(key).or_insert(Value::Null)));
            }
            (over, under) => under.clone_from(over),
        }
    }
    let mut json = serde_json::to_value(value).map_err(|error| error.to_string())?;
    lay(change, &mut json);
    town::read_settings(&SourceFile::new("change.json", json.to_string())).map_err(in_one_line)
}

fn in_one_line(problems: impl IntoIterator<Item = town::Problem>) -> String {
    Vec::from_iter(problems.into_iter().map(|it| it.message)).join("; ")
}
