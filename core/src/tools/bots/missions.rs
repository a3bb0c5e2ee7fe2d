//! How a bot goes about its mission. It cannot read prose, so it reads the criteria instead, and
//! knows where things spawn, as the mission's text would have told a person.

use super::brain::Brain;
use crate::dice::{Dice, Fingerprint};
use crate::ids::DestinationId;
use crate::town::{Criterion, Keyword, Side, Thing, ThingKind, Trigger};

impl<'a> Brain<'a> {
    /// The way in which it means to win, unless it can't be bothered with this mission. The same
    /// bot and mission always give the same answer.
    pub(super) fn plan(&self) -> Option<&'a Criterion> {
        let mission = self.edition.mission(&self.player.mission.as_ref()?.mission)?;
        let mut dice =
            Dice::new(Fingerprint::default().number(self.me.0).text(&mission.id).value());
        let ways: Vec<&Criterion> = mission.ways_to_win().collect();
        let way = *dice.pick(&ways)?;
        dice.chance(self.temperament.leanings().dutiful).then_some(way)
    }

    /// The next step of its plan.
    pub(super) fn pursue_mission(&mut self) -> Option<String> {
        let way = self.plan().filter(|_| self.player.journey.is_none())?;
        let is_wanted = |thing: &Thing| wants(way, thing);
        if self.edition.town.things.iter().any(is_wanted) && !self.held().is_some_and(is_wanted) {
            return self.fetch(way);
        }
        if let Some(step) = self.goal(way).and_then(|goal| self.go(&goal)) {
            return Some(step);
        }
        let in_need = self.player.in_need().filter(|it| !self.game.company(self.me).contains(it));
        if let Some(lost) = in_need.and_then(|it| self.game.player(it)).filter(|it| it.is_active())
        {
            return Some(self.command(Keyword::Find, &lost.profile.nickname));
        }
        let is_short_handed = self.game.company(self.me).len() < way.company();
        match way.when {
            Trigger::TimeRunsOut => None,
            _ if is_short_handed => self.say(),
            // It is here, and nothing has come of it, so it must come again.
            Trigger::Arrives(_) => self.set_off(),
            Trigger::PicksUp(_) | Trigger::PicksUpKind(_) => Some(self.command(Keyword::Drop, "")),
            _ => self.use_one(is_wanted),
        }
    }

    /// Whether it is in place, with all that it needs, and has only to stay.
    pub(super) fn is_waiting_on_a_mission(&self) -> bool {
        self.plan().is_some_and(|way| {
            let is_there =
                self.goal(way).as_ref() == self.game.spot(self.me).map(|here| &here.destination);
            is_there && (!way.needs_a_thing() || self.held().is_some_and(|thing| wants(way, thing)))
        })
    }

    fn goal(&self, way: &Criterion) -> Option<DestinationId> {
        let in_need = || self.game.place(self.player.in_need()?).destination().cloned();
        way.destination().or_else(in_need)
    }

    fn fetch(&mut self, way: &Criterion) -> Option<String> {
        if let Some(thing) = self.things_here().into_iter().find(|thing| wants(way, thing)) {
            return Some(self.command(Keyword::PickUp, &thing.name));
        }
        let things = self.edition.town.things.iter().filter(|thing| wants(way, thing));
        let mut open = Vec::from_iter(things.flat_map(|it| &it.spawns));
        open.retain(|it| self.game.is_door_open(self.me, &it.at) == (it.side == Side::Inside));
        let spawn = *self.dice.pick(&open)?;
        self.go(&spawn.at)
    }
}

fn wants(way: &Criterion, thing: &Thing) -> bool {
    let is_for_recovery =
        matches!(way.when, Trigger::InNeedReachesHealth(_)) && !way.needs_a_thing();
    way.calls_for(thing) || (is_for_recovery && thing.kind == ThingKind::Medicine)
}
