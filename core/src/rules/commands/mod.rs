//! What becomes of a player's text.

mod answer;
mod block;
mod code_word;
mod drop;
mod find;
mod give;
mod go;
mod look_at;
mod pick_up;
mod report;
mod rest;
mod say;
mod talk;
mod use_thing;

use crate::ids::{CharacterId, CodeWordId, DestinationId, PlayerId, ThingId};
use crate::rules::{Game, Happening, Ignored, Refusal, Standstill, Status, tallies, turnout};
use crate::sms;
use crate::time::{Phase, Span, WallTime};
use crate::town::Side;
use crate::town::parser::{Command, MAX_TEXT_LENGTH, Noun, Reading, Situation, Target, Verb};

/// A text that is not understood is kept this far, for authors to learn aliases from.
const KEPT_OF_A_MISUNDERSTANDING: usize = 160;
/// A typo in a name is matched against this many of the players at a destination.
const PLAYERS_ABOUT: usize = 200;

/// A command this old is about a moment that has passed.
pub const LATE: Span = Span::hours(2);

pub(crate) fn receive(game: &mut Game, player: PlayerId, text: &str, received: WallTime) {
    tallies::count_text_in(game, player);
    let command = match game.release.lexicon().read(text, &Writer { game, player }) {
        Reading::Command(command) => Some(command),
        Reading::NotUnderstood => None,
        Reading::Reaction => return game.emit(player, Happening::Ignored(Ignored::Reaction)),
    };
    let standstill = standstill(game, player, received);
    let always_works = |command: &Command| match command {
        Command::Help(_) | Command::Report(_) | Command::Block(_) => true,
        Command::LeaveTown => !matches!(standstill, Some(Standstill::Dead | Standstill::Gone)),
        _ => false,
    };
    match (command, standstill) {
        (Some(command), _) if standstill.is_none() || always_works(&command) => {
            if standstill.is_none() {
                attend(game, player, !matches!(command, Command::Rest(_) | Command::LeaveTown));
            }
            let texting = &mut game.players.edit(player).texting;
            texting.misunderstood = 0;
            texting.asked = None;
            texting.standstill.take_if(|why| *why == Standstill::Late);
            let verb = command.verb();
            match carry_out(game, player, command) {
                Ok(()) => game.players.edit(player).past.verbs.extend(verb),
                Err(refusal) => refuse(game, player, refusal),
            }
        }
        (_, Some(why)) => leave_unplayed(game, player, text, why),
        (_, None) => misunderstand(game, player, text),
    }
}

fn carry_out(game: &mut Game, player: PlayerId, command: Command) -> Result<(), Refusal> {
    match command {
        Command::Go(target) => {
            let to = one(Verb::Go, target, Noun::Destination, Refusal::NoSuchDestination)?;
            go::go(game, player, &to)?;
        }
        Command::Say(words) => say::say(game, player, &words)?,
        Command::Find(target) => {
            let sought = one(Verb::Find, target, Noun::Player, Refusal::NoSuchPlayer);
            find::find(game, player, sought)?;
        }
        Command::PickUp(target) => pick_up::pick_up(game, player, target)?,
        Command::Drop => drop::drop_held(game, player)?,
        Command::Use(target) => use_thing::use_thing(game, player, target)?,
        Command::Update => game.emit(player, Happening::Looked),
        Command::Answer(letter) => answer::answer(game, player, letter)?,
        Command::Rest(length) => rest::rest(game, player, length),
        Command::Help(words) => {
            game.emit(player, Happening::HelpAsked { words: sms::tidy(&words) });
        }
        Command::LeaveTown => game.leave_town(player, Happening::LeftTown),
        Command::Block(target) => {
            let other = one(Verb::Block, target, Noun::Player, Refusal::NobodyToBlock)?;
            block::block(game, player, other)?;
        }
        Command::Report(words) => report::report(game, player, &words),
        Command::Talk(to) => talk::talk(game, player, to)?,
        Command::Ask(whom, words) => talk::ask(game, player, whom, &words)?,
        Command::Give(thing, to) => give::give(game, player, thing, to)?,
        Command::LookAt(target) => look_at::look_at(game, player, target)?,
        Command::Vote(letter) => answer::vote(game, player, letter)?,
        Command::CodeWord(id) => code_word::send(game, player, id)?,
    }
    Ok(())
}

fn refuse(game: &mut Game, player: PlayerId, refusal: Refusal) {
    if let Refusal::NoTarget(verb) | Refusal::Ambiguous(verb, _) = refusal {
        game.players.edit(player).texting.asked = Some(verb);
    }
    game.emit(player, Happening::Refused(refusal));
}

/// Any text shows that the player is there.
fn attend(game: &mut Game, player: PlayerId, wakes: bool) {
    game.end_dormancy(player);
    turnout::count(game, player);
    if wakes {
        game.wake_by_text(player);
        game.review_later(player);
    }
}

fn misunderstand(game: &mut Game, player: PlayerId, text: &str) {
    let limit = game.tuning().limits.misunderstandings;
    let in_a_row = game.players[player].texting.misunderstood.saturating_add(1);
    if in_a_row > limit {
        // This may be an auto-responder, so it neither wakes the player nor ends dormancy.
        return game.emit(player, Happening::Ignored(Ignored::NotUnderstood));
    }
    attend(game, player, true);
    game.players.edit(player).texting.misunderstood = in_a_row;
    let text = sms::tidy(&text.chars().take(KEPT_OF_A_MISUNDERSTANDING).collect::<String>());
    game.emit(player, Happening::NotUnderstood { text, in_a_row });
    if in_a_row == limit {
        game.emit(player, Happening::Struggling { texts: in_a_row });
    }
}

/// Why a text cannot be played, if it cannot. One that came in before the closing still can.
fn standstill(game: &Game, player: PlayerId, received: WallTime) -> Option<Standstill> {
    match (game.players[player].status, game.phase()) {
        (Status::Gone, _) => Some(Standstill::Gone),
        (Status::Dead, _) => Some(Standstill::Dead),
        (_, Phase::Ended { since }) if received >= since => Some(Standstill::Ended),
        (_, Phase::Closed { since, reopens }) if received >= since => {
            Some(Standstill::Closed { since, reopens })
        }
        (Status::Registered | Status::Approved, _) => Some(Standstill::NotStarted),
        _ if game.now() - received > LATE => Some(Standstill::Late),
        (Status::Active | Status::Resting, _) => None,
    }
}

fn leave_unplayed(game: &mut Game, player: PlayerId, text: &str, why: Standstill) {
    let first = game.players[player].texting.standstill != Some(why);
    if first {
        game.players.edit(player).texting.standstill = Some(why);
    }
    game.emit(player, Happening::NotPlayed { why, first });
    if matches!(why, Standstill::Gone | Standstill::Dead | Standstill::Ended) {
        let words = sms::tidy(&text.chars().take(MAX_TEXT_LENGTH).collect::<String>());
        game.emit(player, Happening::WroteToStaff { words });
    }
}

/// The one thing that a target names, or the refusal that asks for it.
fn one<T>(
    verb: Verb,
    target: Target<T>,
    choice: fn(T) -> Noun,
    unknown: Refusal,
) -> Result<T, Refusal> {
    match target {
        Target::One(one) => Ok(one),
        Target::Missing => Err(Refusal::NoTarget(verb)),
        Target::Unknown => Err(unknown),
        Target::Several(all) => {
            Err(Refusal::Ambiguous(verb, all.into_iter().map(choice).collect()))
        }
    }
}

struct Writer<'a> {
    game: &'a Game,
    player: PlayerId,
}

impl Situation for Writer<'_> {
    fn in_reach(&self, thing: &ThingId) -> bool {
        self.game.held(self.player) == Some(thing)
            || self.game.lying_by(self.player, thing).is_some()
    }

    fn player_named(&self, key: &str) -> Option<PlayerId> {
        self.game.player_keyed(key)
    }

    fn players_about(&self) -> Vec<(PlayerId, &str)> {
        let game = self.game;
        let writer = &self.game.players[self.player];
        let here = self.here().into_iter().flat_map(|it| game.active_at(it, &Side::BOTH));
        let known = writer.acquaintances.iter().map(|it| it.player).chain(writer.in_need());
        let about = known
            .chain(here.take(PLAYERS_ABOUT))
            .filter(|&id| id != self.player && game.may_mix(self.player, id));
        let profiles = about.map(|id| (id, &game.players[id].profile));
        profiles.flat_map(|(id, it)| [(id, &*it.nickname), (id, &*it.spelling)]).collect()
    }

    fn here(&self) -> Option<&DestinationId> {
        self.game.spot(self.player).map(|spot| &spot.destination)
    }

    fn asked(&self) -> Option<Verb> {
        self.game.players[self.player].texting.asked
    }

    fn characters_here(&self) -> Vec<CharacterId> {
        self.game.characters_by(self.player).iter().map(|it| it.id.clone()).collect()
    }

    fn may_send(&self, id: &CodeWordId) -> bool {
        self.game.is_code_word_live(self.player, id)
            || code_word::ensure_unused(self.game, self.player, id).is_err()
    }
}
