//! How many players have each value of a quality, and the town's qualities that follow from that.

use super::{Game, Player};
use crate::ids::{PlayerId, QualityId, WordId};
use crate::town::{Level, Quality, Release, Tally};

impl Game {
    /// Of those who have joined, and have not left or died.
    pub fn heads(&self, quality: &QualityId, word: &WordId) -> u32 {
        self.index.heads.get(&(quality.clone(), Level::word(word))).copied().unwrap_or(0)
    }

    /// In the order of the stage's teams.
    pub fn team_sizes(&self) -> Vec<u32> {
        let teams = self.release.town.stage.as_ref().and_then(|it| it.teams.as_ref());
        let words = teams.and_then(|id| Some((id, &self.release.quality(id)?.one_of)));
        words.map_or_else(Vec::new, |(id, words)| {
            words.iter().map(|it| self.heads(id, it)).collect()
        })
    }

    /// Their sizes as each vote opened.
    pub fn team_history(&self) -> &[Vec<u32>] {
        &self.world.story.sizes
    }
}

/// What a player counts towards.
pub(super) fn of_player<'a>(
    release: &'a Release,
    player: &'a Player,
) -> impl Iterator<Item = (QualityId, Level)> {
    release.counted.iter().filter(|_| !player.is_out()).filter_map(|id| {
        let level =
            player.qualities.get(id).cloned().or_else(|| Some(release.quality(id)?.start()))?;
        Some((id.clone(), level))
    })
}

/// Keeps the counts through a change to a player, who may be new. It says whether they have moved.
pub(super) fn around(game: &mut Game, player: PlayerId, change: impl FnOnce(&mut Game)) -> bool {
    let counted = |game: &Game| {
        Vec::from_iter(game.player(player).into_iter().flat_map(|it| of_player(&game.release, it)))
    };
    let before = counted(game);
    change(game);
    let after = counted(game);
    if before == after {
        return false;
    }
    after.into_iter().for_each(|key| *game.index.heads.entry(key).or_default() += 1);
    before.into_iter().for_each(|key| *game.index.heads.entry(key).or_insert(1) -= 1);
    game.index.heads.retain(|_, count| *count > 0);
    true
}

/// What the qualities that follow the counts now come to.
pub(super) fn levels(game: &Game) -> Vec<(QualityId, Level)> {
    let levels =
        game.release.town.qualities.iter().filter_map(|(id, it)| {
            Some((id.clone(), level_of(game, id, it, it.follows.as_ref()?)?))
        });
    levels.collect()
}

/// None if it stays as it is.
fn level_of(game: &Game, id: &QualityId, quality: &Quality, tally: &Tally) -> Option<Level> {
    let source = tally.source();
    let heads = game.index.heads.iter().filter(|it| it.0.0 == *source);
    let known = &game.release.quality(source)?.one_of;
    let counts = quality.one_of.iter().map(|it| (it, game.heads(source, it))).filter(|it| it.1 > 0);
    let wanted = match tally {
        Tally::Variety(_) => return Some(Level::Number(heads.count() as i64)),
        Tally::Largest(_) => {
            return Some(Level::Number(heads.map(|it| *it.1).max().unwrap_or(0).into()));
        }
        Tally::Highest(_) => return heads.map(|it| it.0.1.clone()).max(),
        Tally::Most(_) => counts.clone().map(|it| it.1).max(),
        Tally::Fewest(_) => counts.clone().map(|it| it.1).min(),
    };
    let level =
        Vec::from_iter(counts.filter(|it| Some(it.1) == wanted).map(|it| Level::word(it.0)));
    match quality.one_of.iter().find(|it| !known.contains(it)) {
        Some(tie) if level.len() != 1 => Some(Level::word(tie)),
        _ if level.contains(&game.quality(None, id)?) => None,
        _ => level.into_iter().next(),
    }
}
