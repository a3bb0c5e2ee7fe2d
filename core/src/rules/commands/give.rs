//! GIVE.

use super::one;
use crate::ids::{CharacterId, InstanceId, PlayerId, ThingId};
use crate::rules::{Game, Happening, Location, Occurrence, Refusal, characters, reactions};
use crate::town::Source;
use crate::town::parser::{Noun, Target, Verb};

pub(super) fn give(
    game: &mut Game,
    player: PlayerId,
    named: Option<ThingId>,
    to: Target<Noun>,
) -> Result<(), Refusal> {
    game.ensure_able(player, Verb::Give)?;
    let instance = game.players[player].held.ok_or(Refusal::NothingHeld)?;
    if let Some(other) = named.filter(|it| *it != game.instances[instance].thing) {
        return Err(Refusal::NotCarried(other));
    }
    match one(Verb::Give, to, |it| it, Refusal::NoTarget(Verb::Give))? {
        Noun::Player(other) if other != player => to_player(game, player, instance, other),
        Noun::Character(who) => to_character(game, player, instance, who),
        _ => Err(Refusal::NoTarget(Verb::Give)),
    }
}

fn to_player(
    game: &mut Game,
    player: PlayerId,
    instance: InstanceId,
    other: PlayerId,
) -> Result<(), Refusal> {
    game.ensure_present(player, other)?;
    if game.players[other].held.is_some() {
        return Err(Refusal::HandsFull(other));
    } else if game.players[other].is_incapacitated() {
        return Err(Refusal::TooWeakToTake(other));
    }
    let thing = game.instances[instance].thing.clone();
    game.put(instance, Location::Carried(other));
    game.emit_before(
        player,
        vec![other],
        Happening::Gave { thing: thing.clone(), to: Noun::Player(other) },
    );
    game.judge(other, &Occurrence::PickedUp(thing.clone()));
    game.tell_helpers(other, &Occurrence::InNeedPickedUp(thing));
    game.review_later(other);
    Ok(())
}

fn to_character(
    game: &mut Game,
    player: PlayerId,
    instance: InstanceId,
    who: CharacterId,
) -> Result<(), Refusal> {
    characters::addressed(game, player, Target::One(who.clone()))?;
    let release = game.release.clone();
    let thing = game.instances[instance].thing.clone();
    let mut gifts = release.character(&who).into_iter().flat_map(|it| &it.gifts);
    let Some(gift) = gifts.find(|it| it.is_of(&thing) && game.can_react(player, &it.reaction))
    else {
        return Err(Refusal::Declined(who, thing));
    };
    game.players.edit(player).past.talks.entry(who.clone()).or_default();
    game.emit(player, Happening::Gave { thing: thing.clone(), to: Noun::Character(who.clone()) });
    if gift.taken {
        game.destroy(instance, Some(player));
    }
    reactions::react(game, player, &Source::Gift(who, gift.reaction.id.clone()), Some(&thing));
    Ok(())
}
