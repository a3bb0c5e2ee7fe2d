//! From a text to its commands: which are played, and what is said of those that are not.

use super::writer::Writer;
use super::{carry_out, kept};
use crate::ids::PlayerId;
use crate::rules::{
    Cause, Game, Happening, Ignored, Refusal, Standstill, Status, tallies, turnout,
};
use crate::sms;
use crate::time::{Phase, Span, WallTime};
use crate::town::Keyword;
use crate::town::parser::{
    Command, Enquiry, MAX_TEXT_LENGTH, MOST_CHOICES, Noise, Noun, Reading, Target,
};

/// A command this old is about a moment that has passed.
pub const LATE: Span = Span::hours(2);
/// In one text.
const MOST_COMMANDS: usize = 4;

pub(crate) fn receive(game: &mut Game, player: PlayerId, text: &str, received: WallTime) {
    tallies::count_text_in(game, player);
    let why_not = standstill(game, player, received);
    let (command, rest) = match game.lexicon().read(text, &Writer { game, player }) {
        Reading::Command(command) => (command, None),
        Reading::Chain(command, rest) => (command, Some(rest)),
        Reading::Noise(noise) => return game.emit(player, Happening::Ignored(noise.into())),
        Reading::NotUnderstood if let Some(why) = why_not => {
            return leave_unplayed(game, player, text, why);
        }
        Reading::NotUnderstood => return misunderstand(game, player, text),
    };
    let may_go_on = match why_not {
        Some(why) if !works_in(why, &command) => {
            leave_unplayed(game, player, text, why);
            false
        }
        None if is_asked_too_often(game, player, &command) => {
            return game.emit(player, Happening::Ignored(Ignored::AutoReply));
        }
        _ => {
            if why_not.is_none() {
                attend(game, player, !matches!(command, Command::Rest(_) | Command::LeaveTown));
            }
            // Authors learn as much from `go to the zoo` as from a text with no keyword.
            if rest.is_none() && names_nothing_known(&command) {
                game.emit(player, Happening::UnknownName { text: kept(game, text) });
            }
            play(game, player, command) && why_not.is_none()
        }
    };
    go_on(game, player, rest, may_go_on, why_not);
}

/// Plays the rest of a text, each command being read as things then stand.
fn go_on(
    game: &mut Game,
    player: PlayerId,
    mut rest: Option<String>,
    mut may_go_on: bool,
    why_not: Option<Standstill>,
) {
    let mut undone = None;
    for played in 1.. {
        let Some(text) = rest.take() else { break };
        let command = match game.lexicon().read_plainly(&text, &Writer { game, player }) {
            Reading::Command(command) => command,
            Reading::Chain(command, more) => {
                rest = Some(more).filter(|_| played < MOST_COMMANDS);
                command
            }
            Reading::Noise(_) => break,
            Reading::NotUnderstood => {
                undone.get_or_insert(Happening::LeftUndone { is_understood: false });
                break;
            }
        };
        let is_wanted = may_go_on && command != Command::LeaveTown;
        if played < MOST_COMMANDS && (is_wanted || is_for_safety(&command)) {
            may_go_on &= play(game, player, command);
        } else {
            undone = Some(Happening::LeftUndone { is_understood: true });
        }
    }
    if let Some(undone) = undone.filter(|_| why_not.is_none()) {
        game.emit(player, undone);
    }
}

/// Whether another command can follow, in the same place and with no new question open.
fn play(game: &mut Game, player: PlayerId, command: Command) -> bool {
    let questions =
        |game: &Game| (game.players[player].dilemma.clone(), game.players[player].ballot.clone());
    let before = questions(game);
    let texting = &mut game.players.edit(player).texting;
    texting.misunderstood = 0;
    texting.asked = None;
    texting.standstill.take_if(|why| *why == Standstill::Late);
    texting.recall.note_command(&command);
    let verb = command.verb();
    let is_done = game.act(Cause::Text(player), |game| match carry_out(game, player, command) {
        Ok(()) => {
            game.players.edit(player).past.verbs.extend(verb);
            true
        }
        Err(refusal) => {
            let is_as_wished =
                matches!(refusal, Refusal::AlreadyHeld(_) | Refusal::AlreadyThere { .. });
            refuse(game, player, refusal);
            is_as_wished
        }
    });
    let record = &game.players[player];
    let has_set_off = verb == Some(Keyword::Go) && record.journey.is_some();
    let (dilemma, ballot) = questions(game);
    let is_asked =
        (dilemma.is_some() && dilemma != before.0) || (ballot.is_some() && ballot != before.1);
    is_done && !game.has_ended() && record.is_active() && !has_set_off && !is_asked
}

fn refuse(game: &mut Game, player: PlayerId, refusal: Refusal) {
    let texting = &mut game.players.edit(player).texting;
    if let Refusal::NoTarget(verb) | Refusal::Ambiguous(verb, _) = refusal {
        texting.asked = Some(verb);
    }
    if let Refusal::Ambiguous(_, choices) = &refusal {
        texting.recall.choices = choices.iter().take(MOST_CHOICES).cloned().collect();
    }
    game.emit(player, Happening::Refused(refusal));
}

fn is_for_safety(command: &Command) -> bool {
    matches!(command, Command::Help(_) | Command::Report(_) | Command::Block(_))
}

fn works_in(standstill: Standstill, command: &Command) -> bool {
    let is_out = matches!(standstill, Standstill::Dead | Standstill::Gone);
    is_for_safety(command) || (*command == Command::LeaveTown && !is_out)
}

fn names_nothing_known(command: &Command) -> bool {
    match (command, command.target()) {
        (Command::Find(_) | Command::Block(_), _) => false,
        (_, Some(Target::Several(near))) => near.len() == 1 && !matches!(near[0], Noun::Player(_)),
        (_, target) => target == Some(Target::Unknown),
    }
}

/// A phone that answers every text with `hello` must not be greeted for ever.
fn is_asked_too_often(game: &mut Game, player: PlayerId, command: &Command) -> bool {
    let limit = game.tuning().limits.misunderstandings;
    let day = game.world.day.id;
    let texting = &mut game.players.edit(player).texting;
    let is_small_talk = matches!(command, Command::Enquire(Enquiry::Greeting | Enquiry::HowToPlay));
    if is_small_talk && texting.recall.last.as_ref() == Some(command) {
        texting.repeats.add(day, 1);
    } else {
        texting.repeats = Default::default();
    }
    texting.repeats.on(day) >= limit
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
    let text = kept(game, text);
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

impl From<Noise> for Ignored {
    fn from(noise: Noise) -> Self {
        match noise {
            Noise::Reaction => Self::Reaction,
            Noise::AutoReply => Self::AutoReply,
            Noise::Empty => Self::Empty,
        }
    }
}
