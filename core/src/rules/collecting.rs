//! The words that things carry, and the qualities that collect them.

use std::collections::{BTreeMap, BTreeSet};

use super::Game;
use crate::ids::{InstanceId, PlayerId, QualityId, WordId};
use crate::town::{Changes, Level, Owner, Spawn, Thing};

/// Words, by the quality that they are of.
pub type Collection = BTreeSet<(QualityId, WordId)>;

impl Game {
    /// The town's, or the player's, as the quality has it.
    pub fn collected(&self, player: Option<PlayerId>, id: &QualityId) -> &Collection {
        let all = match self.release.quality(id).map(|it| it.of) {
            Some(Owner::Player) => player.map(|it| &self.players[it].past.collected),
            _ => Some(&self.world.story.collected),
        };
        all.and_then(|it| it.get(id)).unwrap_or(const { &BTreeSet::new() })
    }

    /// Those of a player's present words that a quality collects and lacks.
    pub(crate) fn new_to(&self, player: PlayerId, id: &QualityId) -> Collection {
        let sources = self.release.quality(id).into_iter().flat_map(|it| &it.collects);
        let words = sources.filter_map(|source| match self.quality(Some(player), source)? {
            Level::Word(word) => Some((source.clone(), word.as_str().into())),
            _ => None,
        });
        words.filter(|it| !self.collected(Some(player), id).contains(it)).collect()
    }

    /// The words of a quality that an instance from this spawn point may be dealt.
    pub(crate) fn dealt_at<'a>(&'a self, spawn: Option<&Spawn>, id: &QualityId) -> Vec<&'a WordId> {
        let all = self.release.quality(id).map_or(&[][..], |it| &it.one_of);
        let own = Vec::from_iter(
            all.iter().filter(|word| spawn.is_some_and(|it| it.with.contains(word))),
        );
        if own.is_empty() { all.iter().collect() } else { own }
    }
}

/// Gives the count that the collection then has.
pub(super) fn collect(game: &mut Game, player: PlayerId, id: &QualityId) -> Level {
    let new = game.new_to(player, id);
    let all = match game.release.quality(id).map(|it| it.of) {
        Some(Owner::Player) => &mut game.players.edit(player).past.collected,
        _ => &mut game.world.story.collected,
    };
    let own = all.entry(id.clone()).or_default();
    own.extend(new);
    Level::Number(own.len() as i64)
}

/// An instance is dealt its words when it is first taken, and keeps them until it is destroyed.
pub(super) fn words_of(game: &mut Game, instance: InstanceId, thing: &Thing) -> Changes {
    for id in &thing.carries {
        if !game.instances[instance].carries.contains_key(id) {
            let from = &game.instances[instance].spawn;
            let spawn =
                thing.spawns.iter().find(|it| it.at == from.destination && it.side == from.side);
            let words = Vec::from_iter(game.dealt_at(spawn, id).into_iter().cloned());
            let dealt = game.world.dice.pick(&words).map(|word| (id.clone(), word.clone()));
            game.instances.edit(instance).carries.extend(dealt);
        }
    }
    let carried = game.instances[instance].carries.iter().filter(|it| thing.carries.contains(it.0));
    Changes {
        set: carried.map(|(id, word)| (id.clone(), Level::word(word))).collect(),
        ..Changes::default()
    }
}

/// Forgets the words that a new release lacks. It gives each collection's count, with whose it is.
pub(super) fn refit(game: &mut Game) -> Vec<(Option<PlayerId>, QualityId, Level)> {
    let release = game.release.clone();
    let exists = |id: &QualityId, word: &WordId| {
        release.quality(id).is_some_and(|it| it.one_of.contains(word))
    };
    let mut counts = Vec::new();
    let mut prune = |player: Option<PlayerId>, all: &mut BTreeMap<QualityId, Collection>| {
        for (id, words) in all {
            let sources = release.quality(id).map_or(&[][..], |it| &it.collects);
            words.retain(|(source, word)| sources.contains(source) && exists(source, word));
            counts.extend(
                (!sources.is_empty())
                    .then(|| (player, id.clone(), Level::Number(words.len() as i64))),
            );
        }
    };
    prune(None, &mut game.world.story.collected);
    for player in
        Vec::from_iter(game.players().filter(|it| !it.1.past.collected.is_empty()).map(|it| it.0))
    {
        prune(Some(player), &mut game.players.edit(player).past.collected);
    }
    for instance in
        Vec::from_iter(game.instances().filter(|it| !it.1.carries.is_empty()).map(|it| it.0))
    {
        game.instances.edit(instance).carries.retain(|id, word| exists(id, word));
    }
    counts
}
