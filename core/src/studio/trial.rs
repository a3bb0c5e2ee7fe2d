//! The author's test phone. A trial is played afresh from its start, so after an edit it comes to
//! the same point with the new words.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::api::Direction;
use crate::game::{Consent, Game, Input, Outcome, Registration, Setup, StaffAction};
use crate::ids::{DestinationId, LanguageId, PlayerId, ThingId};
use crate::time::{Calendar, GameTime, Span, TimeOfDay, WallTime, Zone};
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
    game: Game,
    phones: Vec<Phone>,
    open_time: Span,
}

impl Trial {
    pub fn play(&self, release: Arc<Release>) -> Option<Played> {
        let usual = release.schedule(None)?;
        let (open_time, mut tuning) = (usual.open_time(), usual.tuning.clone());
        // The author is not kept waiting, and is never taken to have lost interest.
        (tuning.limits.quick_replies, tuning.limits.daily_texts) = (u32::MAX, u32::MAX);
        (tuning.delays.welcome, tuning.delays.gather_speech, tuning.delays.dormant_after) =
            (Span::ZERO, Span::ZERO, Some(open_time));
        let calendar = Calendar::plan(
            &Schedule { lasts: Some(open_time), ..usual },
            Zone::default(),
            WallTime(0),
        )
        .ok()?;
        let (day, game) = (
            release.day(),
            Game::new(release, Setup { calendar, tuning, seed: 1, now: WallTime(0) }),
        );
        let mut stage = Stage { game, phones: Vec::new(), open_time };
        stage.skip(self.time.map_or(Span::ZERO, |face| day.time(face) - GameTime(0)));
        let first = stage.join(self.at.clone(), self.language.clone())?;
        stage.give(first, self.thing.clone().map(Source::Thing));
        stage.play(Input::Staff(StaffAction::SetHealth { player: first, health: self.health }));
        for step in &self.steps {
            match step {
                Step::Text(player, text) => {
                    let time = stage.time();
                    stage
                        .phone(*player)
                        .into_iter()
                        .for_each(|it| it.lines.push((Direction::In, time, text.clone())));
                    stage.play(Input::Text {
                        player: *player,
                        text: text.clone(),
                        received: stage.game.now(),
                    });
                }
                Step::Join => {
                    _ = stage.join(
                        stage.game.place(first).destination().cloned(),
                        self.language.clone(),
                    );
                }
                Step::Give(player, source) => stage.give(*player, Some(source.clone())),
                &Step::SetHealth(player, health) => {
                    stage.play(Input::Staff(StaffAction::SetHealth { player, health }));
                }
                Step::Skip(span) => stage.skip(*span),
                Step::UntilNextText => stage.until_next_text(),
            }
        }
        let time = stage.time();
        for (phone, id) in stage.phones.iter_mut().zip((1..).map(PlayerId)) {
            (phone.hints, phone.health) =
                (stage.game.hints(id), stage.game.player(id)?.health.value());
        }
        Some(Played { time, phones: stage.phones })
    }
}

impl Stage {
    fn time(&self) -> TimeOfDay {
        self.game.release().day().face(self.game.game_time())
    }

    fn phone(&mut self, player: PlayerId) -> Option<&mut Phone> {
        self.phones.get_mut((player.0 as usize).checked_sub(1)?)
    }

    fn join(
        &mut self,
        at: Option<DestinationId>,
        language: Option<LanguageId>,
    ) -> Option<PlayerId> {
        let (release, nth) = (self.game.release().clone(), self.phones.len());
        let nickname =
            release.town.bots.names.get(nth).cloned().unwrap_or_else(|| (nth + 1).to_string());
        let description = release
            .town
            .figurines
            .get(nth)
            .map_or(nickname.clone(), |it| it.description.to_string());
        let entry = Registration {
            nickname: nickname.clone(),
            description,
            language,
            consent: Consent { play: true, ..Consent::default() },
            ..Registration::default()
        };
        let player =
            self.game.step(self.game.now(), &Input::Register(Box::new(entry))).registered()?;
        self.phones.push(Phone { name: nickname, ..Phone::default() });
        let (at, approval) = (
            at.filter(|it| release.destination(it).is_some()),
            Input::Staff(StaffAction::Approve { player }),
        );
        let outcome = self.game.step(self.game.now(), &approval);
        // They start where they are wanted, and so meet nothing at the town's own entry.
        if at.is_some() {
            self.game.players.edit(player).entry.clone_from(&at);
        }
        self.settle(outcome);
        if let Some(to) = self.game.spot(PlayerId(1)).filter(|_| nth > 0).cloned() {
            self.play(Input::Staff(StaffAction::Move { player, to }));
        }
        Some(player)
    }

    fn give(&mut self, player: PlayerId, prop: Option<Source>) {
        if let Some(prop) = prop.filter(|_| self.game.player(player).is_some()) {
            let outcome = self.game.hand(player, &prop);
            self.settle(outcome);
        }
    }

    fn skip(&mut self, game_time: Span) {
        let story = self.game.release().day().ends().0 / 1_000;
        let real = self.open_time.share((game_time.millis() / 1_000) as u32, story as u32);
        self.pass(self.game.now() + real + Span::from_millis(1), false);
    }

    fn until_next_text(&mut self) {
        self.pass(self.game.calendar().last_closing(), true);
    }

    fn pass(&mut self, until: WallTime, stops_at_a_text: bool) {
        let count = |stage: &Self| stage.phones.iter().map(|it| it.lines.len()).sum::<usize>();
        let before = count(self);
        while self.game.now() < until && !(stops_at_a_text && count(self) > before) {
            let next = self.game.next_deadline().map_or(until, |next| next.min(until));
            let outcome = self.game.step(next, &Input::Tick { limit: u32::MAX });
            self.settle(outcome);
        }
    }

    fn play(&mut self, input: Input) {
        let outcome = self.game.step(self.game.now(), &input);
        self.settle(outcome);
    }

    fn settle(&mut self, outcome: Outcome) {
        let (now, day) = (self.game.now(), self.game.release().day());
        for text in outcome.texts {
            self.phone(text.player).into_iter().for_each(|it| {
                it.lines.push((
                    Direction::Out,
                    day.face(text.game),
                    text.prose.as_str().to_owned(),
                ));
            });
            text.asks
                .into_iter()
                .for_each(|dilemma| self.play(Input::DilemmaSent { player: text.player, dilemma }));
        }
        if self.game.next_deadline().is_some_and(|next| next <= now) {
            self.play(Input::Tick { limit: u32::MAX });
        }
    }
}
