//! What each command does.

mod answer;
mod block;
mod code_word;
mod drop;
mod find;
mod give;
mod go;
mod look_at;
mod pick_up;
mod receiving;
mod report;
mod rest;
mod say;
mod talk;
mod use_thing;
mod writer;

pub use receiving::LATE;
pub(crate) use receiving::receive;

use crate::ids::PlayerId;
use crate::rules::{Game, Happening, Refusal};
use crate::sms;
use crate::town::parser::{Command, Noun, Target, Verb};

/// In characters.
const KEPT_OF_A_MISUNDERSTANDING: usize = 160;

fn carry_out(game: &mut Game, player: PlayerId, command: Command) -> Result<(), Refusal> {
    match command {
        Command::Go(target) => {
            let to = one(Verb::Go, target, Noun::Destination, Refusal::NoSuchDestination)?;
            // `Again` or `back` may name one that a later release has done without.
            game.release.destination(&to).ok_or(Refusal::NoSuchDestination)?;
            go::go(game, player, &to)?;
        }
        Command::Say(words) => say::say(game, player, &words)?,
        Command::Tell(whom, words) => say::tell(game, player, whom, &words)?,
        Command::Find(target) => {
            let sought = one(Verb::Find, target, Noun::Player, Refusal::NoSuchPlayer);
            find::find(game, player, sought)?;
        }
        Command::PickUp(target) => pick_up::pick_up(game, player, target)?,
        Command::Drop(named) => drop::drop_held(game, player, named)?,
        Command::Use(target, on) => use_thing::use_thing(game, player, target, on)?,
        Command::Enquire(enquiry) => game.emit(player, Happening::Enquired(enquiry)),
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

/// As much of a player's own words as is kept for authors to learn aliases from.
fn kept(game: &Game, text: &str) -> String {
    let own = game.lexicon().own_words(text).unwrap_or_default();
    sms::tidy(&String::from_iter(own.chars().take(KEPT_OF_A_MISUNDERSTANDING)))
}
