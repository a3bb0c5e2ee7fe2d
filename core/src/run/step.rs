//! One input: what was due before it, the rule that it calls on, and the telling of both.

use super::{Input, Outcome, Run};
use crate::ids::PlayerId;
use crate::narrator::OutgoingText;
use crate::rules::commands::receive;
use crate::rules::{
    Cause, Culprit, Game, Happening, Rejection, RuleDue, days, dormancy, players, resting, staff,
    tallies,
};
use crate::time::WallTime;
use crate::town::parser::Noun;

/// At the same moment a rule comes first, so that its news can share a text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Due {
    Rule(RuleDue),
    Texts(PlayerId),
}

impl Run {
    pub(super) fn next_due(&self) -> Option<(WallTime, Due)> {
        let rule = self.game.next_rule_due().map(|(at, rule)| (at, Due::Rule(rule)));
        let texts = self.narrator.next_due(&self.game).map(|(at, player)| (at, Due::Texts(player)));
        rule.into_iter().chain(texts).min()
    }
}

pub struct Step<'a> {
    pub run: &'a mut Run,
    pub outcome: Outcome,
}

impl Step<'_> {
    pub fn play(&mut self, now: WallTime, input: &Input) -> Result<(), Rejection> {
        match *input {
            Input::Tick { limit } => self.catch_up(now, limit),
            Input::Resumed { since } => self.catch_up(since.min(now), u32::MAX),
            // What fell due while the time was unknown is not played.
            Input::SetAside(_) | Input::Restored | Input::ClockDoubted | Input::ClockTrusted => {}
            _ => self.catch_up(now, u32::MAX),
        }
        let is_unknown = |&id: &PlayerId| self.run.player(id).is_none_or(|it| it.is_erased);
        if let Some(player) = input.player().filter(is_unknown) {
            return Err(Rejection::NoSuchPlayer(player));
        }
        match *input {
            Input::Tick { .. } => {}
            Input::SetAside(culprit) => self.set_aside(now, culprit),
            Input::Resumed { .. } => self.act(Cause::Host, |game| days::resume(game, now)),
            Input::Restored => {
                // What was about to be told may have been told since the backup.
                self.run.narrator.give_up_pending(&self.run.game);
                self.act(Cause::Host, |game| days::close_as_restored(game, now));
            }
            Input::ClockDoubted => self.act(Cause::Host, |game| days::hold(game, now)),
            Input::ClockTrusted => self.act(Cause::Host, |game| days::lift_hold(game, now)),
            Input::Text { player, ref text, received } => {
                self.act(Cause::Text(player), |game| receive(game, player, text, received));
            }
            Input::Register(ref entry) => {
                self.act(Cause::Host, |game| players::register(game, entry))?;
            }
            Input::SetPlayTimes { player, ref times } => {
                self.act(Cause::Host, |game| resting::set_play_times(game, player, times.clone()))?;
            }
            Input::SetChannel { player, channel } => self.run.game.set_channel(player, channel),
            Input::DilemmaSent { player, ref dilemma } => {
                self.run.game.start_dilemma_timer(player, dilemma);
            }
            Input::TextExpired { player, ref receipt, ref asked } => {
                self.run.narrator.take_back(&self.run.game, player, receipt);
                let record = &self.run.players[player];
                if record.is_active() && asked.is_some() && record.dilemma == *asked {
                    self.act(Cause::Host, |game| game.ask_dilemma_again(player));
                }
            }
            Input::SetThrift(thrift) => self.act(Cause::Host, |game| {
                game.world.thrift = thrift;
                game.announce(Happening::ThriftChanged(thrift));
            }),
            Input::SetMapLink(ref link) => self.run.game.world.map_link.clone_from(link),
            Input::Staff(ref action) => self.act(Cause::Staff, |game| staff::obey(game, action))?,
        }
        Ok(())
    }

    fn catch_up(&mut self, until: WallTime, limit: u32) {
        for _ in 0..limit {
            match self.advance_to_due(until) {
                Some(Due::Rule(rule)) => {
                    self.run.game.do_next(rule);
                    self.tell();
                }
                Some(Due::Texts(player)) => {
                    let texts = self.run.narrator.flush(&self.run.game, player);
                    self.send(texts);
                }
                None => return self.run.game.wait_until(until),
            }
        }
    }

    fn advance_to_due(&mut self, until: WallTime) -> Option<Due> {
        let (at, due) = self.run.next_due().filter(|(at, _)| *at <= until)?;
        self.run.game.wait_until(at);
        Some(due)
    }

    fn set_aside(&mut self, until: WallTime, culprit: Culprit) {
        match (culprit == Culprit::Timer).then(|| self.advance_to_due(until)).flatten() {
            Some(Due::Rule(rule)) => self.run.game.pass_next(rule),
            Some(Due::Texts(player)) => self.run.narrator.set_due(player, None),
            None => {}
        }
        self.act(Cause::Host, |game| game.announce(Happening::SetAside(culprit)));
    }

    pub fn act<T>(&mut self, cause: Cause, rule: impl FnOnce(&mut Game) -> T) -> T {
        let result = self.run.game.act(cause, rule);
        self.tell();
        result
    }

    /// Lets the narrator tell of the turn that the game has just taken.
    fn tell(&mut self) {
        let mut turn = self.run.game.take_turn();
        let texts = self.run.narrator.follow(&self.run.game, &turn);
        self.send(texts);
        // Only now, so that the news with which a player reaches their cap is still told.
        dormancy::count_unasked(&mut self.run.game, &turn.events);
        self.outcome.events.append(&mut turn.events);
        self.outcome.erasure = turn.erasure.or(self.outcome.erasure.take());
    }

    fn send(&mut self, texts: Vec<OutgoingText>) {
        let game = &mut self.run.game;
        for together in texts.chunk_by(|one, other| one.player == other.player) {
            let named = together.iter().flat_map(|text| {
                let players =
                    text.prose.quotes().iter().map(|it| it.author).filter(|&it| it != text.player);
                game.lexicon()
                    .named_in(text.prose.as_str())
                    .into_iter()
                    .chain(players.map(Noun::Player))
            });
            let named = Vec::from_iter(named);
            game.note_named(
                together[0].player,
                named,
                together.iter().all(|it| it.kind.is_asked_for()),
            );
        }
        for text in texts {
            tallies::count_text_out(&mut self.run.game, text.player, text.prose.segments());
            self.outcome.texts.push(text);
        }
    }
}
