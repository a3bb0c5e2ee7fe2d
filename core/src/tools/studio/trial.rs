//! The author's test phone. A trial is played afresh from its start, so after an edit it comes to
//! the same point with the new words.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::ids::{DestinationId, LanguageId, PlayerId, ThingId};
use crate::protocol::Direction;
use crate::rules::{Registration, Setup, StaffAction};
use crate::run::{Input, Outcome, Run};
use crate::time::{GameTime, Span, TimeOfDay, WallTime, Zone};
use crate::tools::visitor;
use crate::town::{Release, Schedule, Source};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// Without it, where new players start.
    pub at: Option<DestinationId>,
    pub time: Option<TimeOfDay>,
    pub health: u8,
    pub thing: Option<ThingId>,
    pub language: Option<LanguageId>,
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Step {
    Text(PlayerId, String),
    /// Another player comes to where the first is.
    Join,
    /// A dilemma or a mission, as if the hub had drawn it.
    Give(PlayerId, Source),
    SetHealth(PlayerId, u8),
    /// In game time.
    Skip(Span),
    UntilNextText,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Played {
    pub time: TimeOfDay,
    pub phones: Vec<Phone>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Phone {
    pub name: String,
    pub health: u8,
    pub lines: Vec<(Direction, TimeOfDay, String)>,
    pub hints: Vec<String>,
}

impl Default for Trial {
    fn default() -> Self {
        Self { at: None, time: None, health: 100, thing: None, language: None, steps: Vec::new() }
    }
}

struct Stage {
    run: Run,
    phones: Vec<Phone>,
    open_time: Span,
}

impl Trial {
    pub fn play(&self, release: Arc<Release>) -> Option<Played> {
        let usual = release.schedule(None)?;
        let open_time = usual.open_time();
        let mut tuning = usual.tuning.clone();
        // The author is not kept waiting, and is never taken to have lost interest.
        tuning.limits.quick_replies = u32::MAX;
        tuning.limits.daily_texts = u32::MAX;
        tuning.delays.welcome = Span::ZERO;
        tuning.delays.gather_speech = Span::ZERO;
        tuning.delays.dormant_after = Some(open_time);
        let schedule = Schedule { lasts: Some(open_time), ..usual };
        let calendar = schedule.calendar(Zone::default(), WallTime(0)).ok()?;
        let day = release.day();
        let run = Run::new(release, Setup { calendar, tuning, seed: 1, now: WallTime(0) });
        let mut stage = Stage { run, phones: Vec::new(), open_time };
        stage.skip(self.time.map_or(Span::ZERO, |face| day.time(face) - GameTime(0)));
        let first = stage.join(self.at.clone(), self.language.clone())?;
        stage.give(first, self.thing.clone().map(Source::Thing));
        stage.play(Input::Staff(StaffAction::SetHealth { player: first, health: self.health }));
        for step in &self.steps {
            match step {
                Step::Text(player, text) => {
                    stage.write(*player, Direction::In, stage.run.town_time(), text);
                    let received = stage.run.now();
                    stage.play(Input::Text { player: *player, text: text.clone(), received });
                }
                Step::Join => {
                    let at = stage.run.place(first).destination().cloned();
                    stage.join(at, self.language.clone());
                }
                Step::Give(player, source) => stage.give(*player, Some(source.clone())),
                &Step::SetHealth(player, health) => {
                    stage.play(Input::Staff(StaffAction::SetHealth { player, health }));
                }
                Step::Skip(span) => stage.skip(*span),
                Step::UntilNextText => stage.pass(stage.run.calendar().last_closing(), true),
            }
        }
        for (phone, id) in stage.phones.iter_mut().zip((1..).map(PlayerId)) {
            phone.hints = stage.run.hints(id);
            phone.health = stage.run.player(id)?.health.value();
        }
        Some(Played { time: stage.run.town_time(), phones: stage.phones })
    }
}

impl Stage {
    fn write(&mut self, player: PlayerId, direction: Direction, time: TimeOfDay, text: &str) {
        if let Some(phone) = self.phones.get_mut((player.0 as usize).wrapping_sub(1)) {
            phone.lines.push((direction, time, text.to_owned()));
        }
    }

    fn join(
        &mut self,
        at: Option<DestinationId>,
        language: Option<LanguageId>,
    ) -> Option<PlayerId> {
        let release = self.run.release().clone();
        let nth = self.phones.len();
        let nickname =
            release.town.bots.names.get(nth).cloned().unwrap_or_else(|| (nth + 1).to_string());
        let figurine = release.town.figurines.get(nth);
        let description = figurine.map_or(nickname.clone(), |it| it.description.to_string());
        let entry = Box::new(Registration { language, ..visitor(nickname.clone(), description) });
        let player = self.run.step(self.run.now(), &Input::Register(entry)).registered()?;
        self.phones.push(Phone { name: nickname, ..Phone::default() });
        let approval = Input::Staff(StaffAction::Approve { player });
        let outcome = self.run.step(self.run.now(), &approval);
        // They start where they are wanted, and so meet nothing at the town's own entry.
        if let Some(at) = at.filter(|it| release.destination(it).is_some()) {
            self.run.set_entry(player, at);
        }
        self.settle(outcome);
        if let Some(to) = self.run.spot(PlayerId(1)).filter(|_| nth > 0).cloned() {
            self.play(Input::Staff(StaffAction::Move { player, to }));
        }
        Some(player)
    }

    fn give(&mut self, player: PlayerId, content: Option<Source>) {
        if let Some(content) = content.filter(|_| self.run.player(player).is_some()) {
            let outcome = self.run.give(player, &content);
            self.settle(outcome);
        }
    }

    fn skip(&mut self, game_time: Span) {
        let story = self.run.release().day().ends().0 / 1_000;
        let real = self.open_time.share((game_time.millis() / 1_000) as u32, story as u32);
        self.pass(self.run.now() + real + Span::from_millis(1), false);
    }

    fn pass(&mut self, until: WallTime, stops_at_a_text: bool) {
        let count = |stage: &Self| stage.phones.iter().map(|it| it.lines.len()).sum::<usize>();
        let before = count(self);
        while self.run.now() < until && !(stops_at_a_text && count(self) > before) {
            let next = self.run.next_deadline().map_or(until, |next| next.min(until));
            let outcome = self.run.step(next, &Input::Tick { limit: u32::MAX });
            self.settle(outcome);
        }
    }

    fn play(&mut self, input: Input) {
        let outcome = self.run.step(self.run.now(), &input);
        self.settle(outcome);
    }

    fn settle(&mut self, outcome: Outcome) {
        let now = self.run.now();
        let day = self.run.release().day();
        for text in outcome.texts {
            self.write(text.player, Direction::Out, day.face(text.game), text.prose.as_str());
            if let Some(report) = Input::sending(&text) {
                self.play(report);
            }
        }
        if self.run.next_deadline().is_some_and(|next| next <= now) {
            self.play(Input::Tick { limit: u32::MAX });
        }
    }
}
