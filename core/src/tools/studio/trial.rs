//! The author's test phone. A trial is played afresh from its start, so after an edit it comes to
//! the same point with the new words.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::ids::{DestinationId, LanguageId, PlayerId, QualityId, ThingId};
use crate::protocol::story::Scene;
use crate::protocol::{Direction, TownView};
use crate::rules::{Place, Registration, Setup, Spot, StaffAction};
use crate::run::{Input, Outcome, Run};
use crate::time::{GameTime, Span, TimeOfDay, WallTime, Zone};
use crate::tools::visitor;
use crate::town::{Level, Owner, Release, Schedule, Side, Source};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// Without it, where new players start.
    pub at: Option<DestinationId>,
    pub time: Option<TimeOfDay>,
    pub health: u8,
    pub thing: Option<ThingId>,
    pub language: Option<LanguageId>,
    /// These are set as the player joins, over what the hours until then have made of them.
    pub qualities: BTreeMap<QualityId, Level>,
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
    /// The town's qualities and the first player's, before the first step.
    pub at_first: BTreeMap<QualityId, Level>,
    /// The same, as they now stand.
    pub qualities: BTreeMap<QualityId, Level>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Phone {
    pub name: String,
    pub health: u8,
    pub lines: Vec<(Direction, TimeOfDay, String)>,
    pub hints: Vec<String>,
}

/// The whole town at one moment.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Survey {
    pub town: TownView,
    pub places: BTreeMap<DestinationId, PlaceSurvey>,
    /// What is on offer at the hub.
    pub on_the_way: Vec<Source>,
    pub qualities: BTreeMap<QualityId, Level>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlaceSurvey {
    pub is_shut: bool,
    pub description: Option<String>,
    /// The events, dilemmas and missions whose scopes and conditions hold.
    pub on_offer: Vec<Source>,
}

impl Default for Trial {
    fn default() -> Self {
        Self {
            at: None,
            time: None,
            health: 100,
            thing: None,
            language: None,
            qualities: BTreeMap::new(),
            steps: Vec::new(),
        }
    }
}

struct Stage {
    run: Run,
    phones: Vec<Phone>,
    open_time: Span,
}

impl Trial {
    fn open(&self, release: Arc<Release>) -> Option<Stage> {
        let usual = release.schedule(None)?;
        let open_time = usual.open_time();
        let mut tuning = usual.tuning.clone();
        // The author is not kept waiting, and is never taken to have lost interest.
        tuning.limits.quick_replies = u32::MAX;
        tuning.limits.daily_texts = u32::MAX;
        tuning.delays.welcome = Span::ZERO;
        tuning.delays.gather_speech = Span::ZERO;
        tuning.delays.dormant_after = Some(open_time);
        let schedule = Schedule { lasts: Some(open_time), hosted: false, ..usual };
        let calendar = schedule.calendar(Zone::default(), WallTime(0)).ok()?;
        let day = release.day();
        let run = Run::new(release, Setup { calendar, tuning, seed: 1, now: WallTime(0) });
        let mut stage = Stage { run, phones: Vec::new(), open_time };
        stage.skip(self.time.map_or(Span::ZERO, |face| day.time(face) - GameTime(0)));
        stage.set(&self.qualities, None);
        Some(stage)
    }

    /// The map and each place's description, at its hour and under its qualities.
    pub fn survey(&self, release: Arc<Release>) -> Option<Survey> {
        let mut stage = self.open(release.clone())?;
        let first = stage.join(self)?;
        let run = &stage.run;
        let reader = run.reader(first)?;
        let places = release.town.destinations.iter().map(|it| {
            let is_open = run.is_door_open(first, &it.id);
            let side = if is_open { Side::Inside } else { Side::Outside };
            let described = reader.describe(&Place::At(Spot::new(&it.id, side)), run.game_time());
            let is_shut = (it.has_inside() && !is_open) || run.is_barred(first, &it.id);
            (
                it.id.clone(),
                PlaceSurvey {
                    is_shut,
                    description: described.into_iter().flatten().next(),
                    on_offer: run.on_offer(first, Some(&it.id)),
                },
            )
        });
        let town = TownView::of(&release, &Scene::of(run, run.game_time()).lit_up());
        let on_the_way = run.on_offer(first, None);
        Some(Survey {
            places: places.collect(),
            on_the_way,
            town,
            qualities: stage.qualities(first),
        })
    }

    pub fn play(&self, release: Arc<Release>) -> Option<Played> {
        let mut stage = self.open(release)?;
        let first = stage.join(self)?;

        stage.give(first, self.thing.clone().map(Source::Thing));
        stage.play(Input::Staff(StaffAction::SetHealth { player: first, health: self.health }));
        let at_first = stage.qualities(first);
        for step in &self.steps {
            match step {
                Step::Text(player, text) => {
                    stage.write(*player, Direction::In, stage.run.town_time(), text);
                    let received = stage.run.now();
                    stage.play(Input::Text { player: *player, text: text.clone(), received });
                }
                Step::Join => {
                    let at = stage.run.place(first).destination().cloned();
                    stage.join(&Self { at, language: self.language.clone(), ..Self::default() });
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
        Some(Played {
            time: stage.run.town_time(),
            at_first,
            qualities: stage.qualities(first),
            phones: stage.phones,
        })
    }
}

impl Stage {
    fn write(&mut self, player: PlayerId, direction: Direction, time: TimeOfDay, text: &str) {
        if let Some(phone) = self.phones.get_mut((player.0 as usize).wrapping_sub(1)) {
            phone.lines.push((direction, time, text.to_owned()));
        }
    }

    /// A player's, or with none the town's.
    fn set(&mut self, qualities: &BTreeMap<QualityId, Level>, player: Option<PlayerId>) {
        let owner = if player.is_some() { Owner::Player } else { Owner::Town };
        for (quality, level) in qualities.clone() {
            if self.run.release().quality(&quality).is_some_and(|it| it.of == owner) {
                self.play(Input::Staff(StaffAction::SetQuality { player, quality, level }));
            }
        }
    }

    fn qualities(&self, player: PlayerId) -> BTreeMap<QualityId, Level> {
        let ids = self.run.release().town.qualities.keys();
        ids.filter_map(|id| Some((id.clone(), self.run.quality(Some(player), id)?))).collect()
    }

    fn join(&mut self, trial: &Trial) -> Option<PlayerId> {
        let Trial { at, language, qualities, .. } = trial.clone();
        let release = self.run.release().clone();
        let nth = self.phones.len();
        let nickname =
            release.town.bots.names.get(nth).cloned().unwrap_or_else(|| (nth + 1).to_string());
        let figurine = release.town.figurines.get(nth);
        let description = figurine.map_or(nickname.clone(), |it| it.description.to_string());
        let entry = Box::new(Registration { language, ..visitor(nickname.clone(), description) });
        let player = self.run.step(self.run.now(), &Input::Register(entry)).registered()?;
        self.phones.push(Phone { name: nickname, ..Phone::default() });
        self.set(&qualities, Some(player));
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
