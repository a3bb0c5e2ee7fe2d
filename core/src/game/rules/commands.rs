//! What becomes of a player's text.

use crate::game::{Choice, Game, Happening, Ignored, Refusal, Standstill, Status};
use crate::ids::{DestinationId, PlayerId, ThingId};
use crate::parser::{Command, MAX_TEXT_LENGTH, Reading, Situation, Target, Verb};
use crate::sms;
use crate::time::{Phase, Span, WallTime};
use crate::town::Side;

/// A text that is not understood is kept this far, for authors to learn aliases from.
const KEPT_OF_A_MISUNDERSTANDING: usize = 160;
/// A typo in a name is matched against this many of the players at a destination.
const PLAYERS_ABOUT: usize = 200;

/// A command this old is about a moment that has passed.
pub const LATE: Span = Span::hours(2);

impl Game {
    pub(in crate::game) fn receive(&mut self, player: PlayerId, text: &str, received: WallTime) {
        let command = match self.release.lexicon().read(text, &Writer { game: self, player }) {
            Reading::Command(command) => Some(command),
            Reading::NotUnderstood => None,
            Reading::Reaction => return self.emit(player, Happening::Ignored(Ignored::Reaction)),
        };
        let standstill = self.standstill(player, received);
        let always_works = |command: &Command| match command {
            Command::Help(_) | Command::Report(_) | Command::Block(_) => true,
            Command::LeaveTown => !matches!(standstill, Some(Standstill::Dead | Standstill::Gone)),
            _ => false,
        };
        match (command, standstill) {
            (Some(command), _) if standstill.is_none() || always_works(&command) => {
                if standstill.is_none() {
                    self.attend(player, !matches!(command, Command::Rest(_) | Command::LeaveTown));
                }
                let texting = &mut self.players.edit(player).texting;
                (texting.misunderstood, texting.asked) = (0, None);
                texting.standstill.take_if(|why| *why == Standstill::Late);
                if let Err(refusal) = self.carry_out(player, command) {
                    self.refuse(player, refusal);
                }
            }
            (_, Some(why)) => self.leave_unplayed(player, text, why),
            (_, None) => self.misunderstand(player, text),
        }
    }

    fn carry_out(&mut self, player: PlayerId, command: Command) -> Result<(), Refusal> {
        match command {
            Command::Go(target) => {
                self.go(
                    player,
                    &one(Verb::Go, target, Choice::Destination, Refusal::NoSuchDestination)?,
                )?;
            }
            Command::Say(words) => self.say(player, &words)?,
            Command::Find(target) => {
                self.find(player, one(Verb::Find, target, Choice::Player, Refusal::NoSuchPlayer))?;
            }
            Command::PickUp(target) => self.pick_up(player, target)?,
            Command::Drop => self.drop_held(player)?,
            Command::Use(target) => self.use_thing(player, target)?,
            Command::Update => self.emit(player, Happening::Looked),
            Command::Answer(letter) => self.answer(player, letter)?,
            Command::Rest(length) => self.rest(player, length),
            Command::Help(words) => {
                self.emit(player, Happening::HelpAsked { words: sms::tidy(&words) });
            }
            Command::LeaveTown => self.leave_town(player, Happening::LeftTown),
            Command::Block(target) => self
                .block(player, one(Verb::Block, target, Choice::Player, Refusal::NobodyToBlock)?)?,
            Command::Report(words) => self.report(player, &words),
        }
        Ok(())
    }

    fn refuse(&mut self, player: PlayerId, refusal: Refusal) {
        if let Refusal::NoTarget(verb) | Refusal::Ambiguous(verb, _) = refusal {
            self.players.edit(player).texting.asked = Some(verb);
        }
        self.emit(player, Happening::Refused(refusal));
    }

    /// Any text shows that the player is there.
    fn attend(&mut self, player: PlayerId, wakes: bool) {
        self.end_dormancy(player);
        if wakes {
            self.wake_by_text(player);
        }
    }

    fn misunderstand(&mut self, player: PlayerId, text: &str) {
        let limit = self.tuning().limits.misunderstandings;
        let in_a_row = self.players[player].texting.misunderstood.saturating_add(1);
        if in_a_row > limit {
            // This may be an auto-responder, so it neither wakes the player nor ends dormancy.
            return self.emit(player, Happening::Ignored(Ignored::NotUnderstood));
        }
        self.attend(player, true);
        self.players.edit(player).texting.misunderstood = in_a_row;
        let text = sms::tidy(&text.chars().take(KEPT_OF_A_MISUNDERSTANDING).collect::<String>());
        self.emit(player, Happening::NotUnderstood { text, in_a_row });
        if in_a_row == limit {
            self.emit(player, Happening::Struggling { texts: in_a_row });
        }
    }

    /// Why a text cannot be played, if it cannot. One that came in before the closing still can.
    fn standstill(&self, player: PlayerId, received: WallTime) -> Option<Standstill> {
        match (self.players[player].status, self.phase()) {
            (Status::Gone, _) => Some(Standstill::Gone),
            (Status::Dead, _) => Some(Standstill::Dead),
            (_, Phase::Ended { since }) if received >= since => Some(Standstill::Ended),
            (_, Phase::Closed { since, reopens }) if received >= since => {
                Some(Standstill::Closed { since, reopens })
            }
            (Status::Registered | Status::Approved, _) => Some(Standstill::NotStarted),
            _ if self.now() - received > LATE => Some(Standstill::Late),
            (Status::Active | Status::Resting, _) => None,
        }
    }

    fn leave_unplayed(&mut self, player: PlayerId, text: &str, why: Standstill) {
        let first = self.players[player].texting.standstill != Some(why);
        if first {
            self.players.edit(player).texting.standstill = Some(why);
        }
        self.emit(player, Happening::NotPlayed { why, first });
        if matches!(why, Standstill::Gone | Standstill::Dead | Standstill::Ended) {
            let words = sms::tidy(&text.chars().take(MAX_TEXT_LENGTH).collect::<String>());
            self.emit(player, Happening::WroteToStaff { words });
        }
    }
}

/// The one thing that a target names, or the refusal that asks for it.
pub(super) fn one<T>(
    verb: Verb,
    target: Target<T>,
    choice: fn(T) -> Choice,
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
        let (game, writer) = (self.game, &self.game.players[self.player]);
        let here = self.here().into_iter().flat_map(|it| game.active_at(it, &Side::BOTH));
        let known = writer.acquaintances.iter().map(|it| it.player).chain(writer.in_need());
        let about = known
            .chain(here.take(PLAYERS_ABOUT))
            .filter(|&id| id != self.player && game.may_mix(self.player, id));
        let profiles = about.map(|id| (id, &game.players[id].profile));
        profiles
            .flat_map(|(id, it)| [(id, it.nickname.as_str()), (id, it.spelling.as_str())])
            .collect()
    }

    fn here(&self) -> Option<&DestinationId> {
        self.game.spot(self.player).map(|spot| &spot.destination)
    }

    fn asked(&self) -> Option<Verb> {
        self.game.players[self.player].texting.asked
    }
}
