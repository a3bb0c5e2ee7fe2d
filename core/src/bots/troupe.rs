//! All the bots of a run, and whose turn it is.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::brain::Brain;
use super::habits::{self, Temperament, Tempo};
use super::names::NameMaker;
use crate::dice::Dice;
use crate::game::{Consent, Game, PlayTimes, Player, Pronouns, Registration, Stage, Status};
use crate::ids::{DilemmaId, EventId, PlayerId};
use crate::time::WallTime;
use crate::town::Keyword;

/// In percent: who joins in the first day, who loses interest, and who of those says goodbye.
const EARLY: u32 = 35;
const DRIFTING: u32 = 30;
const POLITE: u32 = 15;

const PRONOUNS: [Pronouns; 3] = [Pronouns::She, Pronouns::He, Pronouns::They];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct BotId(pub u32);

pub enum Deed {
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
}

#[derive(Debug)]
struct Bot {
    temperament: Temperament,
    dice: Dice,
    player: Option<PlayerId>,
    play_times: Option<PlayTimes>,
    next_turn: Option<WallTime>,
    drifts_away: Option<WallTime>,
    /// The texts that are left in this episode.
    keen: u32,
    is_spoken_to: bool,
    /// What it has already reacted to.
    noticed: (Option<DilemmaId>, Option<PlayerId>, Option<EventId>),
}

impl Troupe {
    pub fn new(game: &Game, size: u32, seed: u64) -> Self {
        let (names, tempo) = (NameMaker::new(&game.release().town.bots.names), Tempo::of(game));
        let mut troupe = Self {
            bots: Vec::new(),
            agenda: BTreeSet::new(),
            by_player: FxHashMap::default(),
            names,
            tempo,
        };
        let (calendar, mut seeds) = (game.calendar(), Dice::new(!seed));
        let part_of_run = |dice: &mut Dice, percent: u32| {
            calendar.open_time().share(dice.below(percent * 1_000), 100_000)
        };
        for id in (0..size).map(BotId) {
            let mut dice = Dice::new(u64::from(seeds.below(u32::MAX)) << 32 | u64::from(id.0));
            let waits = if dice.chance(EARLY) {
                part_of_run(&mut dice, 4)
            } else {
                part_of_run(&mut dice, 80)
            };
            let stays = dice.chance(DRIFTING).then(|| part_of_run(&mut dice, 45));
            troupe.bots.push(Bot {
                temperament: Temperament::draw(&mut dice),
                play_times: habits::draw_play_times(&mut dice, game),
                drifts_away: stays.and_then(|stays| calendar.after_open(game.now(), waits + stays)),
                dice,
                player: None,
                next_turn: None,
                keen: 3,
                is_spoken_to: false,
                noticed: (None, None, None),
            });
            troupe.book(id, calendar.after_open(game.now(), waits));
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
    pub fn take_turn(&mut self, game: &Game) -> Option<Deed> {
        let (now, id) = self.agenda.pop_first()?;
        let bot = &mut self.bots[id.0 as usize];
        bot.next_turn = None;
        let Some(player) = bot.player else {
            let registration = bot.registration(game, &self.names);
            // It tries again, unless it is told that it has joined.
            self.book(id, game.calendar().after_open(now, self.tempo.beat));
            return Some(Deed::Join(id, Box::new(registration)));
        };
        if matches!(game.player(player)?.status, Status::Gone | Status::Dead) {
            return None;
        }
        if bot.drifts_away.is_some_and(|at| at <= now) {
            let goodbye = bot.dice.chance(POLITE).then(|| bot.brain(game)).flatten();
            return Some(Deed::Text(player, goodbye?.edition.command(Keyword::LeaveTown, "")));
        }
        let is_spoken_to = std::mem::take(&mut bot.is_spoken_to);
        let (text, has_errand) =
            bot.brain(game).map(|mut brain| (brain.text(is_spoken_to), brain.plan().is_some()))?;
        let next = bot.next_turn_after(now, has_errand, self.tempo, game);
        self.book(id, next);
        Some(Deed::Text(player, text?))
    }

    pub fn joined(&mut self, id: BotId, player: PlayerId) {
        self.bots[id.0 as usize].player = Some(player);
        self.by_player.insert(player, id);
    }

    /// The player's phone has buzzed. A question, a meeting or a word may bring them back to it.
    pub fn nudge(&mut self, game: &Game, player: PlayerId, now: WallTime) {
        let (Some(&id), Some(record)) = (self.by_player.get(&player), game.player(player)) else {
            return;
        };
        let bot = &mut self.bots[id.0 as usize];
        let partner =
            if let Some(Stage::Meeting { with, .. }) = record.stage() { Some(with) } else { None };
        let (dilemma, met, heard) = std::mem::replace(
            &mut bot.noticed,
            (record.dilemma.clone(), partner, record.last_heard()),
        );
        let is_asked = record.dilemma.is_some() && record.dilemma != dilemma;
        let is_addressed = (partner.is_some() && partner != met) || record.last_heard() != heard;
        let answers = is_addressed && bot.dice.chance(bot.temperament.leanings().chatty);
        if (is_asked || answers) && bot.drifts_away.is_none_or(|at| now < at) {
            let soon = bot.dice.between([
                self.tempo.beat.share(1, 4),
                self.tempo.beat.share(if is_asked { 6 } else { 1 }, 1),
            ]);
            bot.is_spoken_to = answers;
            if let Some(at) = game
                .calendar()
                .after_open(now, soon)
                .filter(|&at| bot.next_turn.is_none_or(|turn| at < turn))
            {
                self.book(id, Some(at));
            }
        }
    }

    /// Sends some bot on a journey, to keep a traveller company.
    pub fn summon(&mut self, game: &Game, dice: &mut Dice) -> Option<Deed> {
        let is_free =
            |it: &Player| it.is_active() && it.journey.is_none() && !it.is_incapacitated();
        let free = game.players().filter(|(_, player)| is_free(player));
        let free: Vec<_> =
            free.filter_map(|(player, _)| Some((player, *self.by_player.get(&player)?))).collect();
        let &(player, id) = dice.pick(&free)?;
        Some(Deed::Text(player, self.bots[id.0 as usize].brain(game)?.set_off()?))
    }

    fn book(&mut self, id: BotId, at: Option<WallTime>) {
        let before = std::mem::replace(&mut self.bots[id.0 as usize].next_turn, at);
        if let Some(before) = before {
            self.agenda.remove(&(before, id));
        }
        self.agenda.extend(at.map(|at| (at, id)));
    }
}

impl Bot {
    fn brain<'a>(&'a mut self, game: &'a Game) -> Option<Brain<'a>> {
        let (me, temperament) = (self.player?, self.temperament);
        let player = game.player(me)?;
        Some(Brain {
            game,
            edition: game.release().edition(&player.profile.language),
            me,
            player,
            temperament,
            dice: &mut self.dice,
        })
    }

    fn registration(&mut self, game: &Game, names: &NameMaker) -> Registration {
        let (release, dice) = (game.release(), &mut self.dice);
        let editions: Vec<_> = release.editions().collect();
        let edition =
            if dice.chance(25) { dice.pick(&editions).copied() } else { None }.unwrap_or(release);
        let figurine = dice.pick(&edition.town.figurines);
        // A town with no list of names, or too short a one, gets numbers.
        let nickname = names.suggest(dice, |name| game.player_named(name).is_none());
        let nickname = nickname.unwrap_or_else(|| dice.below(1_000_000).to_string());
        Registration {
            figurine: figurine.map(|it| it.id.clone()),
            description: figurine.map_or(nickname.clone(), |it| it.description.to_string()),
            nickname,
            pronouns: figurine
                .and_then(|it| it.pronouns)
                .or(dice.pick(&PRONOUNS).copied())
                .unwrap_or_default(),
            language: Some(edition.language.clone()),
            play_times: self.play_times,
            consent: Consent { play: true, screen: true, research: true },
            ..Registration::default()
        }
    }

    fn next_turn_after(
        &mut self,
        now: WallTime,
        has_errand: bool,
        tempo: Tempo,
        game: &Game,
    ) -> Option<WallTime> {
        let pause = if self.keen > 0 {
            self.keen -= 1;
            self.dice.between([tempo.beat, tempo.beat.share(4, 1)])
        } else {
            self.keen = self.dice.below(3) + u32::from(has_errand);
            let usual = tempo
                .day
                .share(self.temperament.leanings().absence, if has_errand { 260 } else { 200 });
            self.dice.between([usual.share(1, 5), usual.share(9, 5)])
        };
        habits::within(
            self.play_times,
            game.calendar().after_open(now, pause)?,
            &mut self.dice,
            game,
        )
    }
}
