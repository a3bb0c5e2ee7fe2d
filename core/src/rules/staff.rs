//! What staff can do to a running game.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::state::{Broadcast, RoundKind};
use super::{
    Arrival, Game, Happening, Health, Party, Rejection, Spot, days, erasure, groups, hosting,
    players, qualities, rescheduling, teaching,
};
use crate::ids::{CharacterId, DestinationId, GroupId, LanguageId, PlayerId, QualityId};
use crate::sms;
use crate::time::{Span, WallTime};
use crate::town::parser::{Alias, MAX_TEXT_LENGTH};
use crate::town::{Level, Side, Timetable, Tuning};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StaffAction {
    /// Opens now, or if the game is open changes when it closes. Without `until`, it closes at
    /// the next closing in the schedule.
    Open {
        silently: bool,
        until: Option<WallTime>,
    },
    /// Without `until`, it opens again at the next opening in the schedule.
    Close {
        silently: bool,
        until: Option<WallTime>,
    },
    End,
    /// A hosted run, to its next cue.
    Skip,
    Tune(Box<Tuning>),
    Reschedule(Box<Timetable>),
    /// Registers and approves them all.
    Admit(Box<Party>),
    KeepGroup {
        group: GroupId,
        to_itself: bool,
    },
    Rename {
        player: PlayerId,
        nickname: String,
        description: String,
    },
    Approve {
        player: PlayerId,
    },
    SetHealth {
        player: PlayerId,
        health: u8,
    },
    Move {
        player: PlayerId,
        to: Spot,
    },
    SetMuted {
        player: PlayerId,
        muted: bool,
    },
    /// Within one group, adults and under-18s mix.
    SetGroup {
        player: PlayerId,
        group: Option<GroupId>,
    },
    Remove {
        player: PlayerId,
    },
    Write {
        player: PlayerId,
        text: String,
        /// The character who says it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        speaker: Option<CharacterId>,
    },
    /// To everyone in town, or at one destination. Those who are resting get it when they wake.
    Broadcast {
        at: Option<DestinationId>,
        text: String,
        /// For those who play in other languages. Without one, they get `text`.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        translations: BTreeMap<LanguageId, String>,
        /// The character who says it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        speaker: Option<CharacterId>,
    },
    /// The town's, or with a player theirs.
    SetQuality {
        player: Option<PlayerId>,
        quality: QualityId,
        level: Level,
    },
    /// Adds an alias, which outlasts any release.
    Teach(Alias),
    Unteach {
        words: String,
    },
    /// Takes the player out of town without a word, and forgets all that they said of themselves.
    Erase {
        player: PlayerId,
    },
}

/// How far ahead staff may move an opening or a closing.
const FURTHEST_OVERRIDE: Span = Span::hours(7 * 24);

impl Game {
    /// Whether a broadcast to `at`, or with none to everyone, is for this player.
    pub fn hears_broadcast(&self, player: PlayerId, at: Option<&DestinationId>) -> bool {
        self.players[player].is_playing()
            && at.is_none_or(|at| self.spot(player).is_some_and(|spot| spot.destination == *at))
    }
}

pub(crate) fn obey(game: &mut Game, action: &StaffAction) -> Result<(), Rejection> {
    match *action {
        StaffAction::Open { silently, until } => open_by_hand(game, silently, until)?,
        StaffAction::Close { silently, until } => {
            game.ensure_not_ended()?;
            let reopens = override_time(game, until)?.or(days::next_opening(game));
            if !game.is_open() {
                return Err(Rejection::AlreadyClosed);
            }
            days::close(game, silently, reopens.filter(|_| !game.is_hosted()));
        }
        StaffAction::End => {
            game.ensure_not_ended()?;
            days::end(game);
        }
        StaffAction::Skip => hosting::skip(game)?,
        StaffAction::Tune(ref tuning) => {
            game.world.tuning.clone_from(tuning);
            game.announce(Happening::Tuned);
        }
        StaffAction::Reschedule(ref timetable) => rescheduling::reschedule(game, timetable)?,
        StaffAction::Admit(ref party) => groups::admit(game, party)?,
        StaffAction::KeepGroup { ref group, to_itself } => groups::keep(game, group, to_itself),
        StaffAction::Rename { player, ref nickname, ref description } => {
            players::rename(game, player, nickname, description)?;
        }
        StaffAction::Approve { player } => players::approve(game, player)?,
        StaffAction::SetHealth { player, health } => {
            ensure_playing(game, player)?;
            game.set_health(player, Health::new(health).ok_or(Rejection::HealthOutOfRange)?, None);
        }
        StaffAction::Move { player, ref to } => move_by_hand(game, player, to)?,
        StaffAction::SetMuted { player, muted } => {
            game.players.edit(player).is_muted = muted;
            game.emit(player, Happening::MutedChanged { muted });
        }
        StaffAction::SetGroup { player, ref group } => groups::join(game, player, group.clone()),
        StaffAction::Remove { player } if game.players[player].is_out() => {
            return Err(Rejection::NotPlaying(player));
        }
        StaffAction::Remove { player } => game.leave_town(player, Happening::Removed),
        StaffAction::SetQuality { player, ref quality, ref level } => {
            qualities::set_by_hand(game, player, quality, level)?;
        }
        StaffAction::Write { player, ref text, ref speaker } => {
            let speaker = known_speaker(game, speaker)?;
            game.emit(player, Happening::StaffWrote { text: staff_text(text)?, speaker });
        }
        StaffAction::Broadcast { ref at, ref text, ref translations, ref speaker } => {
            if let Some(unknown) = at.as_ref().filter(|at| game.release.destination(at).is_none()) {
                return Err(Rejection::NoSuchDestination(unknown.clone()));
            }
            let speaker = known_speaker(game, speaker)?;
            let translations =
                translations.iter().map(|(id, it)| Ok((id.clone(), staff_text(it)?)));
            let translations = translations.collect::<Result<_, Rejection>>()?;
            game.world.broadcast =
                Some(Broadcast { at: at.clone(), text: staff_text(text)?, translations, speaker });
            days::start_round(game, RoundKind::Broadcast);
        }
        StaffAction::Teach(ref alias) => teaching::teach(game, alias)?,
        StaffAction::Unteach { ref words } => teaching::unteach(game, words),
        StaffAction::Erase { player } => erasure::erase(game, player),
    }
    Ok(())
}

fn open_by_hand(game: &mut Game, silently: bool, until: Option<WallTime>) -> Result<(), Rejection> {
    game.ensure_not_ended()?;
    if game.is_held() {
        return Err(Rejection::ClockInDoubt);
    } else if game.is_hosted() {
        hosting::go_on(game);
        return Ok(());
    }
    let scheduled = game.calendar.current_or_next(game.now()).map(|session| session.closes);
    let closes = override_time(game, until)?.or(scheduled).ok_or(Rejection::TimeOutOfRange)?;
    if game.is_open() {
        game.world.clock.start(game.world.now, closes, &game.calendar);
    } else {
        days::open(game, silently, closes);
    }
    Ok(())
}

fn override_time(game: &Game, until: Option<WallTime>) -> Result<Option<WallTime>, Rejection> {
    match until {
        Some(at) if at <= game.now() || at - game.now() > FURTHEST_OVERRIDE => {
            Err(Rejection::TimeOutOfRange)
        }
        _ => Ok(until),
    }
}

fn move_by_hand(game: &mut Game, player: PlayerId, to: &Spot) -> Result<(), Rejection> {
    ensure_playing(game, player)?;
    if game.release.destination(&to.destination).is_none() {
        return Err(Rejection::NoSuchDestination(to.destination.clone()));
    } else if to.side == Side::Inside && !game.release.has_inside(&to.destination) {
        return Err(Rejection::NoInside(to.destination.clone()));
    } else if game.spot(player) != Some(to) {
        game.shift(player, to, Arrival::Moved);
    }
    Ok(())
}

fn known_speaker(
    game: &Game,
    speaker: &Option<CharacterId>,
) -> Result<Option<CharacterId>, Rejection> {
    match speaker {
        Some(id) if game.release.character(id).is_none() => {
            Err(Rejection::NoSuchCharacter(id.clone()))
        }
        _ => Ok(speaker.clone()),
    }
}

fn ensure_playing(game: &Game, player: PlayerId) -> Result<(), Rejection> {
    game.players[player].is_playing().then_some(()).ok_or(Rejection::NotPlaying(player))
}

/// What staff typed, as it will be sent.
pub fn staff_text(typed: &str) -> Result<String, Rejection> {
    let text = sms::tidy(typed);
    let fits = (1..=MAX_TEXT_LENGTH).contains(&text.chars().count());
    fits.then_some(text).ok_or(Rejection::TextOutOfRange)
}
