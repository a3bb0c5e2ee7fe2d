//! Reading and changing qualities. One that has never changed is not stored.

use std::collections::BTreeMap;

use super::state::TownQuality;
use super::{Game, Happening, Rejection, collecting, head_counts};
use crate::ids::{PlayerId, QualityId};
use crate::town::{Changes, Fact, Level, Owner, Release};

impl Game {
    /// None if there is no such quality, or it is a player's and none is given.
    pub fn quality(&self, player: Option<PlayerId>, id: &QualityId) -> Option<Level> {
        let quality = self.release.quality(id)?;
        let stored = match quality.of {
            Owner::Town => self.index.slots.get(id).map(|&slot| &self.qualities[slot].level),
            Owner::Player => self.player(player?)?.qualities.get(id),
        };
        Some(stored.cloned().unwrap_or_else(|| quality.start()))
    }

    /// Whether staff could give a quality this value.
    pub fn vet_level(
        &self,
        player: Option<PlayerId>,
        id: &QualityId,
        level: &Level,
    ) -> Result<(), Rejection> {
        self.ensure_not_ended()?;
        let quality = self.release.quality(id).filter(|_| self.quality(player, id).is_some());
        let quality = quality.ok_or_else(|| Rejection::NoSuchQuality(id.clone()))?;
        if quality.is_a_count() {
            return Err(Rejection::CountedByTheGame(id.clone()));
        }
        let refusal = || Rejection::LevelOutOfRange(id.clone(), quality.kind().to_string());
        quality.can_be(level).then_some(()).ok_or_else(refusal)
    }

    /// Whether a player's quality, or with none the town's, has ever changed.
    pub(crate) fn has_changed(&self, player: Option<PlayerId>, id: &QualityId) -> bool {
        player.map_or(self.index.slots.contains_key(id), |it| {
            self.players[it].qualities.contains_key(id)
        })
    }

    /// What `release` would do to the values that are stored, in words for its author.
    pub fn qualities_changed_by(&self, release: &Release) -> Vec<String> {
        let game = self.in_the_ids_of(release);
        let of_town = game.qualities.iter().map(|(_, it)| (Owner::Town, &it.id, &it.level));
        let of_players = game.players().flat_map(|(_, player)| &player.qualities);
        let mut changed = BTreeMap::<_, u32>::new();
        for (owner, id, level) in of_town.chain(of_players.map(|(id, it)| (Owner::Player, id, it)))
        {
            let fate = match (kept(release, owner, id, level), release.quality(id)) {
                (Some(same), _) if same == *level => continue,
                (Some(nearest), _) => format!("will become {nearest}"),
                (None, Some(quality)) => format!("will start again as {}", quality.start()),
                (None, None) => "will be deleted".to_owned(),
            };
            let was = (owner == Owner::Town).then_some(level);
            *changed.entry((id, was, fate)).or_default() += 1;
        }
        let lines = changed.into_iter().map(|((id, was, fate), count)| match was {
            Some(level) => format!("The town's `{id}`, now {level}, {fate}."),
            None if count == 1 => format!("For 1 player, `{id}` {fate}."),
            None => format!("For {count} players, `{id}` {fate}."),
        });
        lines.collect()
    }
}

pub(super) fn change(game: &mut Game, player: Option<PlayerId>, changes: &Changes) {
    for (id, level) in &changes.set {
        set(game, player, id, level);
    }
    for (id, amount) in &changes.add {
        if let Some(Level::Number(before)) = game.quality(player, id) {
            set(game, player, id, &Level::Number(before + i64::from(amount.0)));
        }
    }
    for (id, source) in &changes.copy {
        game.quality(player, source).inspect(|level| set(game, player, id, level));
    }
    for (id, player) in changes.collect.iter().zip(player.into_iter().cycle()) {
        let count = collecting::collect(game, player, id);
        set(game, Some(player), id, &count);
    }
}

pub(super) fn set(game: &mut Game, player: Option<PlayerId>, id: &QualityId, level: &Level) {
    let Some((quality, before)) = game.release.quality(id).zip(game.quality(player, id)) else {
        return;
    };
    let Some(level) = quality.nearest(level).filter(|it| *it != before) else { return };
    let changed = Happening::QualityChanged { quality: id.clone(), to: level.clone() };
    if let Some(player) = player.filter(|_| quality.of == Owner::Player) {
        counting(game, player, |game| {
            game.players.edit(player).qualities.insert(id.clone(), level);
        });
        game.emit(player, changed);
        game.review_later(player);
    } else {
        let slot =
            *game.index.slots.entry(id.clone()).or_insert_with(|| game.world.last.slot.advance());
        match game.qualities.get(slot) {
            Some(_) => game.qualities.edit(slot).level = level,
            None => game.qualities.insert(slot, TownQuality { id: id.clone(), level }),
        }
        game.announce(changed);
        game.turn.changed.insert(Fact::Quality(id.clone()));
    }
}

/// For a change to a player that may move the head counts.
pub(super) fn counting(game: &mut Game, player: PlayerId, change: impl FnOnce(&mut Game)) {
    if head_counts::around(game, player, change) {
        follow_counts(game);
    }
}

pub(super) fn follow_counts(game: &mut Game) {
    head_counts::levels(game).iter().for_each(|(id, level)| set(game, None, id, level));
}

pub(super) fn set_by_hand(
    game: &mut Game,
    player: Option<PlayerId>,
    id: &QualityId,
    level: &Level,
) -> Result<(), Rejection> {
    game.vet_level(player, id, level)?;
    set(game, player, id, level);
    Ok(())
}

/// Makes the stored values fit the release that has just been adopted.
pub(super) fn refit(game: &mut Game) {
    let release = game.release.clone();
    for slot in Vec::from_iter(game.qualities.iter().map(|(slot, _)| slot)) {
        let TownQuality { id, level } = &game.qualities[slot];
        match kept(&release, Owner::Town, id, level) {
            Some(level) => game.qualities.edit(slot).level = level,
            None => game.qualities.remove(slot),
        }
    }
    for player in (1..=game.world.last.player.0).map(PlayerId) {
        let before = &game.players[player].qualities;
        let fitted = before.iter().filter_map(|(id, level)| {
            Some((id.clone(), kept(&release, Owner::Player, id, level)?))
        });
        let fitted = BTreeMap::from_iter(fitted);
        if fitted != *before {
            game.players.edit(player).qualities = fitted;
        }
    }
    for (player, id, count) in collecting::refit(game) {
        set(game, player, &id, &count);
    }
}

fn kept(release: &Release, owner: Owner, id: &QualityId, level: &Level) -> Option<Level> {
    release.quality(id).filter(|it| it.of == owner)?.nearest(level)
}
