//! DROP.

use crate::ids::{PlayerId, ThingId};
use crate::rules::{Game, Refusal, reactions, things};
use crate::town::parser::{Target, Verb};
use crate::town::{Source, ThingDrop};

pub(super) fn drop_held(
    game: &mut Game,
    player: PlayerId,
    named: Target<ThingId>,
) -> Result<(), Refusal> {
    game.ensure_able(player, Verb::PickUp)?;
    let instance = game.players[player].held.ok_or(Refusal::NothingHeld)?;
    let thing = game.instances[instance].thing.clone();
    if named == Target::Unknown {
        return Err(Refusal::NotHere);
    } else if let Some(other) = named.into_vec().into_iter().next().filter(|it| *it != thing) {
        return Err(Refusal::NotCarried(other));
    }
    // Its `if` is read while the thing is still in hand.
    let reaction = reaction_here(game, player, &thing).map(|it| (it.reaction.id.clone(), it.taken));
    things::put_down(game, player);
    if let Some((id, is_taken)) = reaction {
        if is_taken {
            game.destroy(instance, Some(player));
        }
        reactions::react(game, player, &Source::Drop(thing.clone(), id), Some(&thing));
    }
    Ok(())
}

fn reaction_here<'a>(game: &'a Game, player: PlayerId, thing: &ThingId) -> Option<&'a ThingDrop> {
    let here = &game.spot(player)?.destination;
    let mut drops = game.release.thing(thing)?.drops.iter();
    drops.find(|it| it.at.contains(here) && game.can_react(player, &it.reaction))
}
