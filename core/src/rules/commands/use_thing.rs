//! USE.

use super::one;
use crate::ids::{InstanceId, PlayerId, ThingId};
use crate::rules::{Cast, Game, Happening, Occurrence, Refusal, reactions, things};
use crate::town::parser::{Noun, Target, Verb};
use crate::town::{Afterwards, Audience, Side, Source, Thing, ThingKind};

pub(super) fn use_thing(
    game: &mut Game,
    player: PlayerId,
    target: Target<ThingId>,
) -> Result<(), Refusal> {
    game.ensure_able(player, Verb::Use)?;
    if target != Target::Missing {
        let named = one(Verb::Use, target, Noun::Thing, Refusal::NotHere)?;
        if game.held(player) != Some(&named) {
            things::take(game, player, &named)?;
            // Picking it up may have met a criterion that left them in no state to use it.
            if !game.players[player].is_active() {
                return Ok(());
            }
            game.ensure_able(player, Verb::Use)?;
        }
    }
    let instance = game.players[player].held.ok_or(Refusal::NothingHeld)?;
    let release = game.release.clone();
    let thing = release.thing(&game.instances[instance].thing).ok_or(Refusal::NothingHeld)?;

    if let Some(verdict) = game.verdict(player, &Occurrence::Used(thing.id.clone())) {
        let afterwards = game.criterion(&verdict).and_then(|criterion| criterion.after_use);
        let source = verdict.source();
        let used = Happening::Used { thing: thing.id.clone(), subjects: Vec::new(), source };
        game.emit_in_silo(player, used);
        use_up(game, player, instance, afterwards.unwrap_or(thing.afterwards()));
        game.pass_verdict(player, verdict);
    } else if let Some(special) = thing.uses.iter().find(|it| game.can_react(player, &it.reaction))
    {
        let source = Source::Use(thing.id.clone(), special.reaction.id.clone());
        let used = Happening::Used {
            thing: thing.id.clone(),
            subjects: Vec::new(),
            source: source.clone(),
        };
        game.emit_in_silo(player, used);
        use_up(game, player, instance, special.after_use.unwrap_or(thing.afterwards()));
        reactions::react(game, player, &source, Some(&thing.id));
    } else {
        use_plainly(game, player, instance, thing)?;
    }
    game.tell_helpers(player, &Occurrence::InNeedUsed(thing.id.clone()));
    Ok(())
}

fn use_plainly(
    game: &mut Game,
    player: PlayerId,
    instance: InstanceId,
    thing: &Thing,
) -> Result<(), Refusal> {
    let subjects = subjects(game, player, thing.kind);
    let wants_a_subject = !matches!(thing.kind, ThingKind::Food | ThingKind::Clothing);
    if wants_a_subject && subjects.is_empty() && thing.on_self.is_none() {
        return Err(Refusal::NothingHappens(thing.id.clone()));
    }
    let source = Source::Thing(thing.id.clone());
    let onlookers = game.onlookers(player, &subjects, &source);
    let cast = Cast { player, subject: subjects.first().copied(), thing: Some(thing.id.clone()) };

    let used = Happening::Used {
        thing: thing.id.clone(),
        subjects: subjects.clone(),
        source: source.clone(),
    };
    game.emit_in_silo(player, used);
    use_up(game, player, instance, thing.afterwards());
    let own = if subjects.is_empty() { Audience::Player } else { Audience::User };
    game.affect(player, source.on(own), &cast);
    for subject in subjects {
        let cast = Cast { subject: Some(subject), ..cast.clone() };
        game.affect(subject, source.on(Audience::Subject), &cast);
    }
    for (onlooker, audience) in onlookers {
        game.affect(onlooker, source.on(audience), &cast);
    }
    Ok(())
}

fn subjects(game: &mut Game, player: PlayerId, kind: ThingKind) -> Vec<PlayerId> {
    let company = game.company(player);
    let user = &game.players[player];
    match (kind, game.spot(player)) {
        (ThingKind::Food | ThingKind::Clothing, _) => Vec::new(),
        // The user's own player in need comes first, and then whoever is worst off.
        (ThingKind::Medicine, _) => (company.into_iter())
            .filter(|&other| game.players[other].is_incapacitated())
            .min_by_key(|&other| (user.in_need() != Some(other), game.players[other].health))
            .into_iter()
            .collect(),
        (ThingKind::Other, _) => game.world.dice.pick(&company).into_iter().copied().collect(),
        (ThingKind::BigBang, Some(here)) => (game.active_at(&here.destination, &Side::BOTH))
            .filter(|&other| other != player && !game.are_apart(player, other))
            .collect(),
        (ThingKind::BigBang, None) => company,
    }
}

fn use_up(game: &mut Game, player: PlayerId, instance: InstanceId, afterwards: Afterwards) {
    if afterwards == Afterwards::Destroyed {
        game.destroy(instance, Some(player));
    }
}
