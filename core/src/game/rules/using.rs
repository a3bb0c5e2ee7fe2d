//! USE.

use super::Occurrence;
use super::commands::one;
use crate::game::{Cast, Choice, Game, Happening, Refusal};
use crate::ids::{InstanceId, PlayerId, ThingId};
use crate::parser::{Target, Verb};
use crate::town::{Afterwards, Audience, Side, Source, Thing, ThingKind};

impl Game {
    pub(super) fn use_thing(
        &mut self,
        player: PlayerId,
        target: Target<ThingId>,
    ) -> Result<(), Refusal> {
        self.ensure_able(player, Verb::Use)?;
        if target != Target::Missing {
            let named = one(Verb::Use, target, Choice::Thing, Refusal::NotHere)?;
            if self.held(player) != Some(&named) {
                self.take(player, &named)?;
                // Picking it up may have met a criterion that left them in no state to use it.
                if !self.players[player].is_active() {
                    return Ok(());
                }
                self.ensure_able(player, Verb::Use)?;
            }
        }
        let instance = self.players[player].held.ok_or(Refusal::NothingHeld)?;
        let release = self.release.clone();
        let thing = release.thing(&self.instances[instance].thing).ok_or(Refusal::NothingHeld)?;

        if let Some(verdict) = self.verdict(player, &Occurrence::Used(thing.id.clone())) {
            let afterwards = self.criterion(&verdict).and_then(|criterion| criterion.after_use);
            let source = verdict.source();
            self.emit_in_silo(
                player,
                Happening::Used { thing: thing.id.clone(), subjects: Vec::new(), source },
            );
            self.use_up(player, instance, afterwards.unwrap_or(thing.afterwards()));
            self.pass_verdict(player, verdict);
        } else {
            self.use_plainly(player, instance, thing)?;
        }
        self.tell_helpers(player, &Occurrence::InNeedUsed(thing.id.clone()));
        Ok(())
    }

    fn use_plainly(
        &mut self,
        player: PlayerId,
        instance: InstanceId,
        thing: &Thing,
    ) -> Result<(), Refusal> {
        let subjects = self.subjects(player, thing.kind);
        let wants_a_subject = !matches!(thing.kind, ThingKind::Food | ThingKind::Clothing);
        if wants_a_subject && subjects.is_empty() && thing.on_self.is_none() {
            return Err(Refusal::NothingHappens(thing.id.clone()));
        }
        // Effects move people about, so every audience is settled before the first is applied.
        let onlookers = |mut players: Vec<PlayerId>| {
            players.retain(|id| !subjects.contains(id));
            players
        };
        let bystanders = onlookers(self.company(player));
        let nearby =
            thing.on_nearby.as_ref().map_or_else(Vec::new, |_| onlookers(self.nearby(player)));
        let source = Source::Thing(thing.id.clone());
        let cast =
            Cast { player, subject: subjects.first().copied(), thing: Some(thing.id.clone()) };

        let used = Happening::Used {
            thing: thing.id.clone(),
            subjects: subjects.clone(),
            source: source.clone(),
        };
        self.emit_in_silo(player, used);
        self.use_up(player, instance, thing.afterwards());
        let own = if subjects.is_empty() { Audience::Player } else { Audience::User };
        self.affect(player, source.on(own), &cast);
        for subject in subjects {
            self.affect(
                subject,
                source.on(Audience::Subject),
                &Cast { subject: Some(subject), ..cast.clone() },
            );
        }
        self.affect_all(&bystanders, &source.on(Audience::Bystanders), &cast);
        self.affect_all(&nearby, &source.on(Audience::Nearby), &cast);
        Ok(())
    }

    fn subjects(&mut self, player: PlayerId, kind: ThingKind) -> Vec<PlayerId> {
        let (company, user) = (self.company(player), &self.players[player]);
        match (kind, self.spot(player)) {
            (ThingKind::Food | ThingKind::Clothing, _) => Vec::new(),
            // The user's own player in need comes first, and then whoever is worst off.
            (ThingKind::Medicine, _) => (company.into_iter())
                .filter(|&other| self.players[other].is_incapacitated())
                .min_by_key(|&other| (user.in_need() != Some(other), self.players[other].health))
                .into_iter()
                .collect(),
            (ThingKind::Other, _) => self.world.dice.pick(&company).into_iter().copied().collect(),
            (ThingKind::BigBang, Some(here)) => (self.active_at(&here.destination, &Side::BOTH))
                .filter(|&other| other != player && !self.are_apart(player, other))
                .collect(),
            (ThingKind::BigBang, None) => company,
        }
    }

    fn use_up(&mut self, player: PlayerId, instance: InstanceId, afterwards: Afterwards) {
        if afterwards == Afterwards::Destroyed {
            self.destroy(instance, Some(player));
        }
    }
}
