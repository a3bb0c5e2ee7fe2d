//! Joining and leaving the town.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Arrival, Game, Happening, Occurrence, Player, Profile, Registration, RegistrationError,
    Rejection, Status, TimerKind, qualities, turnout,
};
use crate::ids::{DestinationId, PlayerId, QualityId};
use crate::sms;
use crate::town::Level;
use crate::town::parser::{fold, mentions, name_key};

#[derive(Default)]
pub struct CastList {
    names: BTreeMap<String, PlayerId>,
    pub descriptions: BTreeSet<String>,
}

impl CastList {
    /// What a player wrote, with `stand_in` for the name of any other.
    pub fn without_others(&self, player: PlayerId, text: &str, stand_in: &str) -> String {
        let mut words = text.to_owned();
        let named = mentions(text, |key| self.names.get(key).copied());
        for (bytes, _) in named.into_iter().rev().filter(|it| it.1 != player) {
            words.replace_range(bytes, stand_in);
        }
        words
    }
}

const NAMES_TRIED: u32 = 50;

impl Game {
    /// The profile that this registration would give just now.
    pub fn vet(&self, entry: &Registration) -> Result<Profile, RegistrationError> {
        let profile = entry.profile(&self.release)?;
        let is_taken = profile.name_keys().iter().any(|key| self.index.names.contains_key(key));
        if is_taken { Err(RegistrationError::NicknameTaken) } else { Ok(profile) }
    }

    /// The same, for a player's own with another name and description.
    pub fn vet_renaming(
        &self,
        player: PlayerId,
        nickname: &str,
        description: &str,
    ) -> Result<Profile, Rejection> {
        let old = &self.player(player).ok_or(Rejection::NoSuchPlayer(player))?.profile;
        let entry = Registration {
            nickname: nickname.to_owned(),
            description: description.to_owned(),
            consent: old.consent,
            ..Registration::default()
        };
        let new = entry.profile(&self.release)?;
        if new.name_keys().iter().filter_map(|it| self.player_keyed(it)).any(|it| it != player) {
            return Err(RegistrationError::NicknameTaken.into());
        }
        let Profile { nickname, spelling, description, .. } = new;
        Ok(Profile { nickname, spelling, description, ..old.clone() })
    }

    /// Every name that any player has had, and every description that one has.
    pub fn cast_list(&self) -> CastList {
        let former = self
            .players()
            .flat_map(|(id, it)| it.former_names.iter().map(move |key| (key.clone(), id)));
        let present = self.index.names.iter().map(|(key, id)| (key.clone(), *id));
        let descriptions = self.players().map(|(_, it)| it.profile.description.clone());
        CastList { names: former.chain(present).collect(), descriptions: descriptions.collect() }
    }

    /// The words as they were said. If players' names are all that keeps them out of the GSM
    /// alphabet, those take their GSM spelling, so that greeting Zoë costs no more than greeting Zoe.
    pub(crate) fn with_names_respelt(
        &self,
        speaker: PlayerId,
        hearers: &[PlayerId],
        words: &str,
    ) -> String {
        if sms::is_gsm(words) {
            return words.to_owned();
        }
        let present = hearers.iter().chain([&speaker]);
        let name_parts: Vec<_> =
            present.flat_map(|&it| fold(&self.players[it].profile.nickname)).collect();
        let is_name = |word: &str| {
            self.player_named(word).is_some() || name_parts.contains(&name_key(word).into())
        };
        let characters: Vec<char> = words.chars().collect();
        let runs = characters
            .chunk_by(|a, b| a.is_alphanumeric() == b.is_alphanumeric())
            .map(String::from_iter);
        let respelt: String =
            runs.map(|run| if is_name(&run) { sms::gsm_spelling(&run) } else { run }).collect();
        if sms::is_gsm(&respelt) { respelt } else { words.to_owned() }
    }

    pub(super) fn leave_town(&mut self, player: PlayerId, how: Happening) {
        self.let_go(player);
        self.emit_in_silo(player, how);
        self.go_offboard(player, Status::Gone, Occurrence::InNeedLeft);
    }

    /// Ends a player's game, and lets the missions that concern them react.
    pub(super) fn go_offboard(&mut self, player: PlayerId, status: Status, news: Occurrence) {
        self.end_journey(player);
        self.vacate(player);
        self.release_from_mission(player);
        self.tell_helpers(player, &news);
        for kind in self.players[player].timers.clone().into_keys() {
            self.stop_timer(player, kind);
        }
        self.index.incapacitated.remove(&player);
        qualities::counting(self, player, |game| game.players.edit(player).status = status);
        let record = self.players.edit(player);
        record.dilemma = None;
        record.verdicts.clear();
        record.queued.clear();
    }
}

pub(crate) fn register(game: &mut Game, entry: &Registration) -> Result<(), Rejection> {
    game.ensure_not_ended()?;
    let profile = game.vet(&named(game, entry))?;
    let player = game.world.last.player.advance();
    game.index.names.extend(profile.name_keys().map(|key| (key, player)));
    let mut record = Player::new(profile, entry.play_times.clone());
    record.qualities.extend(sorted(game, entry));
    qualities::counting(game, player, |game| game.players.insert(player, record));
    game.emit(player, Happening::Registered);
    Ok(())
}

/// Someone who walks in is given a name and a figurine.
fn named(game: &Game, entry: &Registration) -> Registration {
    let town = &game.release.town;
    if town.joining.is_none() || !entry.nickname.is_empty() {
        return entry.clone();
    }
    let edition = game.release.edition(entry.language.as_ref().unwrap_or(&game.release.language));
    let figurine = edition.town.figurines.iter().cycle().nth(game.world.last.player.0 as usize);
    let called = |nickname: String| Registration {
        figurine: figurine.map(|it| it.id.clone()),
        description: figurine.map_or(nickname.clone(), |it| it.description.to_string()),
        nickname,
        ..entry.clone()
    };
    // A name may be taken, or one that nobody would be allowed.
    let number = game.world.last.player.0 + 1;
    let names = (number..number + NAMES_TRIED).flat_map(|it| [town.name_for(it), it.to_string()]);
    names.map(called).find(|it| game.vet(it).is_ok()).unwrap_or_else(|| called(number.to_string()))
}

/// Someone who has given no month goes where there are fewest.
fn sorted(game: &Game, entry: &Registration) -> Option<(QualityId, Level)> {
    let id = game.release.town.joining.as_ref()?.sorts.as_ref()?;
    let words = &game.release.quality(id)?.one_of;
    let given = entry.sorted.as_ref().filter(|it| words.contains(it));
    let word = given.or_else(|| words.iter().min_by_key(|it| game.heads(id, it)))?;
    Some((id.clone(), Level::word(word)))
}

pub(super) fn rename(
    game: &mut Game,
    player: PlayerId,
    nickname: &str,
    description: &str,
) -> Result<(), Rejection> {
    let profile = game.vet_renaming(player, nickname, description)?;
    let record = game.players.edit(player);
    let former = std::mem::replace(&mut record.profile, profile).name_keys();
    let keys = record.profile.name_keys();
    for key in former {
        game.index.names.remove(&key);
        if !keys.contains(&key) && !record.former_names.contains(&key) {
            record.former_names.push(key);
        }
    }
    game.index.names.extend(keys.map(|key| (key, player)));
    game.emit(player, Happening::Renamed);
    Ok(())
}

pub(super) fn approve(game: &mut Game, player: PlayerId) -> Result<(), Rejection> {
    game.ensure_not_ended()?;
    if game.players[player].status != Status::Registered {
        return Err(Rejection::NotAwaitingApproval(player));
    }
    let entry = draw_entry(game);
    let record = game.players.edit(player);
    record.status = Status::Approved;
    record.entry = entry;
    game.emit(player, Happening::Approved);
    game.start_timer(player, TimerKind::Welcome, game.tuning().delays.welcome);
    Ok(())
}

fn draw_entry(game: &mut Game) -> Option<DestinationId> {
    let entries: Vec<_> = game.release.town.destinations.iter().filter(|it| it.entry).collect();
    game.world.dice.pick(&entries).map(|entry| entry.id.clone())
}

pub(super) fn welcome(game: &mut Game, player: PlayerId) {
    // A new release may have lost the entry that they were given.
    let given =
        game.players[player].entry.clone().filter(|it| game.release.destination(it).is_some());
    let Some(entry) = given.or_else(|| draw_entry(game)) else { return };
    let record = game.players.edit(player);
    record.status = Status::Active;
    // The welcome stands in for today's opening text.
    record.hours.began = game.world.day.id;
    game.end_dormancy(player);
    turnout::count(game, player);
    game.emit(player, Happening::Welcomed);
    // Someone who joins outside their play times can still take their first steps.
    game.wake_by_text(player);
    game.arrive(player, &entry, Arrival::Joined);
}
