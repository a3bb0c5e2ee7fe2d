//! USE.

use super::one;
use crate::ids::{InstanceId, PlayerId, ThingId};
use crate::rules::{Cast, Game, Happening, Occurrence, Refusal, characters, reactions, things};
use crate::town::parser::{Noun, Target, Verb};
use crate::town::{Afterwards, Audience, Side, Source, Thing, ThingKind};

/// What a thing is used on. Whoever is named is its only subject.
#[derive(Clone, Copy, PartialEq)]
enum Aim {
    Anyone,
    Player(PlayerId),
    Character,
    /// It may be a door, or a name that nobody has.
    SomethingElse,
}

pub(super) fn use_thing(
    game: &mut Game,
    player: PlayerId,
    target: Target<ThingId>,
    on: Target<Noun>,
) -> Result<(), Refusal> {
    game.ensure_able(player, Verb::Use)?;
    let named =
        (target != Target::Missing).then(|| one(Verb::Use, target, Noun::Thing, Refusal::NotHere));
    let named = named.transpose()?;
    let aim = aim(game, player, on)?;
    if let Some(named) = named
        && game.held(player) != Some(&named)
    {
        things::take(game, player, &named)?;
        // Picking it up may have met a criterion that left them in no state to use it.
        if !game.players[player].is_active() {
            return Ok(());
        }
        game.ensure_able(player, Verb::Use)?;
    }
    let instance = game.players[player].held.ok_or(Refusal::NothingHeld)?;
    let release = game.release.clone();
    let thing = release.thing(&game.instances[instance].thing).ok_or(Refusal::NothingHeld)?;

    // A mission's effects are on its player in need, whoever was named.
    let suits = |in_need: Option<PlayerId>| {
        in_need.is_none_or(|it| aim == Aim::Anyone || aim == Aim::Player(it))
    };
    let verdict = game.verdict(player, &Occurrence::Used(thing.id.clone()));
    if let Some(verdict) = verdict.filter(|it| suits(it.assignment.in_need)) {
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
        use_plainly(game, player, instance, thing, aim)?;
    }
    game.tell_helpers(player, &Occurrence::InNeedUsed(thing.id.clone()));
    Ok(())
}

fn aim(game: &Game, player: PlayerId, on: Target<Noun>) -> Result<Aim, Refusal> {
    match on {
        Target::Missing => Ok(Aim::Anyone),
        Target::Unknown => Ok(Aim::SomethingElse),
        named => match one(Verb::Use, named, |it| it, Refusal::NoSuchPlayer)? {
            Noun::Player(other) => game.ensure_present(player, other).map(|()| Aim::Player(other)),
            Noun::Character(who) => {
                characters::addressed(game, player, Target::One(who)).map(|_| Aim::Character)
            }
            Noun::Destination(_) | Noun::Thing(_) => Ok(Aim::SomethingElse),
        },
    }
}

fn use_plainly(
    game: &mut Game,
    player: PlayerId,
    instance: InstanceId,
    thing: &Thing,
    aim: Aim,
) -> Result<(), Refusal> {
    let wants_a_subject = !matches!(thing.kind, ThingKind::Food | ThingKind::Clothing);
    let suits = |other: PlayerId| {
        thing.kind != ThingKind::Medicine || game.players[other].is_incapacitated()
    };
    let subjects = match aim {
        Aim::Anyone => subjects(game, player, thing.kind),
        Aim::Player(other) if other == player => Vec::new(),
        Aim::Player(other) if wants_a_subject && suits(other) => vec![other],
        Aim::Player(other) => return Err(Refusal::NoUseTo(other, thing.id.clone())),
        Aim::Character => return Err(Refusal::NothingHappens(thing.id.clone())),
        Aim::SomethingElse if wants_a_subject => {
            return Err(Refusal::NoSuchSubject(thing.id.clone()));
        }
        Aim::SomethingElse => Vec::new(),
    };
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
