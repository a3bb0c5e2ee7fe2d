//! All the bots of a run, and whose turn it is.

use super::mood::Mood;
use super::sitting::Conduct;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::brain::Brain;
use super::habits::{self, Temperament, Tempo};
use super::names::NameMaker;
use crate::dice::Dice;
use crate::ids::{DilemmaId, EventId, PlayerId, VoteId};
use crate::rules::{Consent, Game, PlayTimes, Player, Registration};
use crate::time::{Span, WallTime};
use crate::town::{Keyword, Pronouns};

/// In percent: who joins in the first day, who loses interest, and who of those says goodbye.
const EARLY: u32 = 35;
const DRIFTING: u32 = 30;
const POLITE: u32 = 15;
/// In a hosted run: who comes after the start, and the time between two looks at the phone.
const LATE_ONE_IN: u32 = 10;
const THINKING: [Span; 2] = [Span::seconds(3), Span::seconds(9)];

const PRONOUNS: [Pronouns; 3] = [Pronouns::She, Pronouns::He, Pronouns::They];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct BotId(pub u32);

pub enum BotAction {
    /// The host tells the troupe, with [`Troupe::joined`], which player this makes.
    Join(BotId, Box<Registration>),
    Text(PlayerId, String),
}

#[derive(Debug)]
pub struct Troupe {
    bots: Vec<Bot>,
    agenda: BTreeSet<(WallTime, BotId)>,
    by_player: FxHashMap<PlayerId, BotId>,
    names: NameMaker,
    tempo: Tempo,
    /// It counts only in a hosted run.
    pub conduct: Conduct,
}

#[derive(Debug)]
struct Bot {
    temperament: Temperament,
    mood: Mood,
    dice: Dice,
    player: Option<PlayerId>,
    play_times: Option<PlayTimes>,
    next_turn: Option<WallTime>,
    drifts_away: Option<WallTime>,
    /// The texts that are left in this episode.
    keen: u32,
    is_spoken_to: bool,
    noticed: Noticed,
}

/// What a bot has already reacted to.
#[derive(Debug, Default)]
struct Noticed {
    dilemma: Option<DilemmaId>,
    ballot: Option<VoteId>,
    partner: Option<PlayerId>,
    heard: Option<EventId>,
}

impl Troupe {
    pub fn new(game: &Game, size: u32, seed: u64) -> Self {
        let mut troupe = Self {
            bots: Vec::new(),
            agenda: BTreeSet::new(),
            by_player: FxHashMap::default(),
            names: NameMaker::new(&game.release().town.bots.names),
            tempo: Tempo::of(game),
            conduct: Conduct::default(),
        };
        let calendar = game.calendar();
        let mut seeds = Dice::new(!seed);
        let part_of_run = |dice: &mut Dice, percent: u32| {
            calendar.open_time().share(dice.below(percent * 1_000), 100_000)
        };
        for id in (0..size).map(BotId) {
            let mut dice = Dice::new(u64::from(seeds.below(u32::MAX)) << 32 | u64::from(id.0));
            let joins_within = if dice.chance(EARLY) { 4 } else { 80 };
            let waits = part_of_run(&mut dice, joins_within);
            let stays = dice.chance(DRIFTING).then(|| part_of_run(&mut dice, 45));
            troupe.bots.push(Bot {
                temperament: Temperament::draw(&mut dice),
                mood: Mood(seed),
                play_times: habits::draw_play_times(&mut dice, game),
                drifts_away: stays.and_then(|stays| calendar.after_open(game.now(), waits + stays)),
                dice,
                player: None,
                next_turn: None,
                keen: 3,
                is_spoken_to: false,
                noticed: Noticed::default(),
            });
            if game.is_hosted() {
                let bot = &mut troupe.bots[id.0 as usize];
                bot.drifts_away = None;
                let latest = if id.0 % LATE_ONE_IN == LATE_ONE_IN - 1 {
                    calendar.open_time().share(1, 4)
                } else {
                    THINKING[1]
                };
                let at = game.now() + bot.dice.between([Span::ZERO, latest]);
                troupe.book(id, Some(at));
            } else {
                troupe.book(id, calendar.after_open(game.now(), waits));
            }
        }
        troupe
    }

    pub fn next_turn(&self) -> Option<WallTime> {
        self.agenda.first().map(|(at, _)| *at)
    }

    pub fn temperament(&self, player: PlayerId) -> Option<Temperament> {
        Some(self.bots[self.by_player.get(&player)?.0 as usize].temperament)
    }

    /// Whether this bot will play to the end, if it lives.
    pub fn is_steadfast(&self, player: PlayerId) -> bool {
        self.by_player.get(&player).is_some_and(|id| self.bots[id.0 as usize].drifts_away.is_none())
    }

    /// Gives the next bot its turn. It may do nothing with it.
    pub fn take_turn(&mut self, game: &Game) -> Option<BotAction> {
        let (now, id) = self.agenda.pop_first()?;
        let bot = &mut self.bots[id.0 as usize];
        bot.next_turn = None;
        if game.is_hosted() {
            let action = match bot.player {
                _ if game.has_ended() => return None,
                None => Some(BotAction::Join(id, Box::new(bot.registration(game, &self.names)))),
                Some(player) => {
                    let brain =
                        bot.brain(game).filter(|it| game.is_open() && it.player.is_active());
                    brain
                        .and_then(|mut it| it.play_along(self.conduct))
                        .map(|it| BotAction::Text(player, it))
                }
            };
            let next = now + bot.dice.between(THINKING);
            self.book(id, Some(next));
            return action;
        }
        let Some(player) = bot.player else {
            let registration = bot.registration(game, &self.names);
            // It tries again, unless it is told that it has joined.
            self.book(id, game.calendar().after_open(now, self.tempo.beat));
            return Some(BotAction::Join(id, Box::new(registration)));
        };
        if game.player(player)?.is_out() {
            return None;
        }
        if bot.drifts_away.is_some_and(|at| at <= now) {
            let goodbye = bot.dice.chance(POLITE).then(|| bot.brain(game)).flatten();
            return Some(BotAction::Text(player, goodbye?.edition.command(Keyword::LeaveTown, "")));
        }
        let is_spoken_to = std::mem::take(&mut bot.is_spoken_to);
        let mut brain = bot.brain(game)?;
        let text = brain.text(is_spoken_to);
        let has_mission = brain.plan().is_some();
        let next = bot.next_turn_after(now, has_mission, self.tempo, game);
        self.book(id, next);
        Some(BotAction::Text(player, text?))
    }

    pub fn joined(&mut self, id: BotId, player: PlayerId) {
        self.bots[id.0 as usize].player = Some(player);
        self.by_player.insert(player, id);
    }

    /// The player's phone has buzzed. A question, a meeting or a word may bring them back to it.
    pub fn nudge(&mut self, game: &Game, player: PlayerId, now: WallTime) {
        let Some(&id) = self.by_player.get(&player).filter(|_| !game.is_hosted()) else { return };
        let Some(record) = game.player(player) else { return };
        let bot = &mut self.bots[id.0 as usize];
        let partner = record.partner();
        let noticed = Noticed {
            dilemma: record.dilemma.clone(),
            ballot: record.ballot.clone(),
            partner,
            heard: record.last_heard(),
        };
        let before = std::mem::replace(&mut bot.noticed, noticed);
        let is_asked = (record.dilemma.is_some() && record.dilemma != before.dilemma)
            || (record.ballot.is_some() && record.ballot != before.ballot);
        let is_addressed =
            (partner.is_some() && partner != before.partner) || record.last_heard() != before.heard;
        let answers = is_addressed && bot.dice.chance(bot.temperament.leanings().chatty);
        if (is_asked || answers) && bot.drifts_away.is_none_or(|at| now < at) {
            let beat = self.tempo.beat;
            let latest = if is_asked { beat.share(6, 1) } else { beat };
            let soon =
                game.calendar().after_open(now, bot.dice.between([beat.share(1, 4), latest]));
            bot.is_spoken_to = answers;
            if soon.is_some_and(|at| bot.next_turn.is_none_or(|turn| at < turn)) {
                self.book(id, soon);
            }
        }
    }

    /// Sends some bot on a journey, to keep a traveller company.
    pub fn summon(&mut self, game: &Game, dice: &mut Dice) -> Option<BotAction> {
        let is_free =
            |it: &Player| it.is_active() && it.journey.is_none() && !it.is_incapacitated();
        let free = game.players().filter(|(_, player)| is_free(player));
        let free = free.filter_map(|(player, _)| Some((player, *self.by_player.get(&player)?)));
        let &(player, id) = dice.pick(&Vec::from_iter(free))?;
        Some(BotAction::Text(player, self.bots[id.0 as usize].brain(game)?.set_off()?))
    }

    fn book(&mut self, id: BotId, at: Option<WallTime>) {
        if let Some(before) = std::mem::replace(&mut self.bots[id.0 as usize].next_turn, at) {
            self.agenda.remove(&(before, id));
        }
        self.agenda.extend(at.map(|at| (at, id)));
    }
}

impl Bot {
    fn brain<'a>(&'a mut self, game: &'a Game) -> Option<Brain<'a>> {
        let me = self.player?;
        let temperament = self.temperament;
        let player = game.player(me)?;
        let edition = game.edition_for(me);
        Some(Brain {
            game,
            edition,
            me,
            player,
            temperament,
            mood: self.mood,
            dice: &mut self.dice,
        })
    }

    fn registration(&mut self, game: &Game, names: &NameMaker) -> Registration {
        let release = game.release();
        let dice = &mut self.dice;
        if release.town.joining.is_some() {
            return Registration::walking_in(&release.town, Some(1 + dice.below(12) as u8));
        }
        let editions: Vec<_> = release.editions().collect();
        let edition =
            if dice.chance(25) { dice.pick(&editions).copied() } else { None }.unwrap_or(release);
        let figurine = dice.pick(&edition.town.figurines);
        // A town with no list of names, or too short a one, gets numbers.
        let nickname = names.suggest(dice, |name| game.player_named(name).is_none());
        let nickname = nickname.unwrap_or_else(|| dice.below(1_000_000).to_string());
        let any_pronouns = dice.pick(&PRONOUNS).copied();
        Registration {
            figurine: figurine.map(|it| it.id.clone()),
            description: figurine.map_or(nickname.clone(), |it| it.description.to_string()),
            nickname,
            pronouns: figurine.and_then(|it| it.pronouns).or(any_pronouns).unwrap_or_default(),
            language: Some(edition.language.clone()),
            play_times: self.play_times.clone(),
            consent: Consent { play: true, screen: true, research: true },
            ..Registration::default()
        }
    }

    fn next_turn_after(
        &mut self,
        now: WallTime,
        has_mission: bool,
        tempo: Tempo,
        game: &Game,
    ) -> Option<WallTime> {
        let pause = if self.keen > 0 {
            self.keen -= 1;
            self.dice.between([tempo.beat, tempo.beat.share(4, 1)])
        } else {
            self.keen = self.dice.below(3) + u32::from(has_mission);
            let absence = self.temperament.leanings().absence;
            let usual = tempo.day.share(absence, if has_mission { 260 } else { 200 });
            self.dice.between([usual.share(1, 5), usual.share(9, 5)])
        };
        let at = game.calendar().after_open(now, pause)?;
        let time = game.calendar().zone().time(at);
        let Some(times) = self.play_times.as_ref().filter(|it| !it.contains(time)) else {
            return Some(at);
        };
        // It waits for a moment early in its next play times.
        let early = self.dice.between([Span::ZERO, times.from.until(times.to).share(1, 2)]);
        game.calendar().after_open(at + time.until(times.from) + early, Span::ZERO)
    }
}
