//! What comes round again and again: drains, and the steps of characters who roam.

use super::state::Caption;
use super::{Game, Happening, qualities};
use crate::ids::PlayerId;
use crate::time::GameTime;
use crate::town::{Chance, Changes, Character, Facts, Side, Source, is_on_the_beat};

pub(super) fn play(game: &mut Game, time: GameTime) {
    if game.world.story.skipped_to.is_none_or(|it| it <= time) {
        drain(game, time);
    }
    let release = game.release.clone();
    let is_due = |it: &&Character| it.roams.is_some_and(|it| is_on_the_beat(time, it));
    release.town.characters.iter().filter(is_due).for_each(|it| roam(game, it, time));
}

/// Those of one beat act as one, so that a gain cannot lift a number off the floor that a loss has reached.
fn drain(game: &mut Game, time: GameTime) {
    let release = game.release.clone();
    let mut all = Changes::default();
    for drain in
        release.town.drains.iter().filter(|it| time.0 > 0 && is_on_the_beat(time, it.every))
    {
        let percent = if let Some(Chance::Percent(it)) = drain.chance { it } else { 100 };
        if release.day().is_within(drain.from, drain.to, time)
            && game.for_town().at(time).allow(&drain.condition)
            && game.world.dice.chance(percent.into())
        {
            if drain.caption.is_some() {
                game.world.story.caption = Some(Caption::Drain(drain.id.clone()));
            }
            all.include(&drain.changes);
        }
    }
    qualities::change(game, None, &all);
}

/// On a dark map they keep to the corridors, lit or not.
fn roam(game: &mut Game, character: &Character, time: GameTime) {
    let release = game.release.clone();
    let scopes = character.scopes.iter().filter(|it| release.day().is_within(it.from, it.to, time));
    let mut places = Vec::from_iter(
        scopes.flat_map(|it| it.at.iter()).filter(|it| release.destination(it).is_some()),
    );
    let here = game.world.story.roamers.remove(&character.id);
    let is_next = |at: &&_| here.as_ref().is_some_and(|it| release.corridors.from(it).contains(at));
    if places.iter().any(is_next) {
        places.retain(is_next);
    }
    let Some(&to) = game.world.dice.pick(&places) else { return };
    game.world.story.roamers.insert(character.id.clone(), to.clone());
    if here.as_ref() != Some(to) {
        game.announce(Happening::Roamed { character: character.id.clone(), to: to.clone() });
        for player in Vec::from_iter(game.active_at(to, &Side::BOTH)) {
            meet(game, player, |it| it.id == character.id);
        }
    }
}

pub(super) fn meet(game: &mut Game, player: PlayerId, is_new: impl Fn(&Character) -> bool) {
    let here =
        game.characters_by(player).into_iter().filter(|it| it.on_meeting.is_some() && is_new(it));
    for source in Vec::from_iter(here.map(|it| Source::Meeting(it.id.clone()))) {
        game.affect_alone(player, &source);
    }
}
