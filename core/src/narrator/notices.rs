//! What a player saw others do. It never makes a text of its own, but is the first filler in any.

use super::mind::{Draft, Mind, Notice, Seen, Told};
use super::page::Page;
use crate::ids::PlayerId;
use crate::rules::{Game, GameEvent, Happening, Records, Status};
use crate::town::Wording;

/// More would never fit, and the oldest matter least.
const MOST_NOTICES: usize = 6;

/// Puts what `event` showed into the minds of those who saw it.
pub fn witness(minds: &mut Records<PlayerId, Mind>, event: &GameEvent) {
    let Some(who) = event.player else { return };
    let seen = match &event.what {
        Happening::Arrived(_) => Seen::Arriving,
        Happening::SetOff { .. } | Happening::SteppedAway => Seen::Leaving,
        Happening::LeftTown | Happening::Removed => Seen::LeavingTown,
        Happening::RestBegan { .. } => Seen::Resting,
        Happening::Woke => Seen::Waking,
        Happening::PickedUp { thing } => Seen::PickingUp(thing.clone()),
        Happening::Dropped { thing } => Seen::Dropping(thing.clone()),
        Happening::Collapsed { let_go } => {
            if let Some(thing) = let_go {
                minds.edit(who).notice(Notice { who, seen: Seen::LettingGo(thing.clone()) });
            }
            Seen::Collapsing
        }
        Happening::Recovered => Seen::Recovering,
        // Whoever has seen it used need not hear afterwards that it was picked up.
        Happening::Used { thing, .. } => {
            let stale = Notice { who, seen: Seen::PickingUp(thing.clone()) };
            for &witness in &event.witnesses {
                if minds[witness].notices.contains(&stale) {
                    minds.edit(witness).notices.retain(|notice| *notice != stale);
                }
            }
            return;
        }
        _ => return,
    };
    for &witness in &event.witnesses {
        minds.edit(witness).notice(Notice { who, seen: seen.clone() });
    }
}

impl Mind {
    fn notice(&mut self, new: Notice) {
        use Seen::{
            Arriving, Collapsing, Dropping, Leaving, PickingUp, Recovering, Resting, Waking,
        };
        let undoes = |old: &Notice| match (&old.seen, &new.seen) {
            _ if old.who != new.who => false,
            (Arriving, Leaving) | (Leaving, Arriving) => true,
            (Resting, Waking) | (Waking, Resting) => true,
            (Collapsing, Recovering) | (Recovering, Collapsing) => true,
            (PickingUp(one), Dropping(other)) | (Dropping(one), PickingUp(other)) => one == other,
            _ => false,
        };
        // What was done and undone before the player heard of it is no news.
        if let Some(undone) = self.notices.iter().position(undoes) {
            self.notices.remove(undone);
        } else {
            // Of a swap, the new thing is the news.
            let is_swap = |old: &Notice| {
                old.who == new.who && matches!((&old.seen, &new.seen), (Dropping(_), PickingUp(_)))
            };
            self.notices.retain(|old| !is_swap(old));
            self.notices.push(new);
            self.notices.drain(..self.notices.len().saturating_sub(MOST_NOTICES));
        }
    }
}

impl Notice {
    /// Who it is about, if `wording` tells of them along with others who did the same.
    pub(super) fn in_group(&self, wording: Wording) -> Option<PlayerId> {
        let group = (&self.seen, wording);
        matches!(group, (Seen::Arriving, Wording::SawArrive) | (Seen::Leaving, Wording::SawLeave))
            .then_some(self.who)
    }

    pub(super) fn is_still_true(&self, game: &Game, reader: PlayerId) -> bool {
        let they = &game.players[self.who];
        let you = &game.players[reader];
        let is_here = they.silo == you.silo && they.is_active();
        let lies_here = |thing| game.things_by(reader).any(|(lying, _)| lying == thing);
        let holds = match &self.seen {
            Seen::Arriving | Seen::Waking => is_here,
            Seen::Leaving => they.silo != you.silo,
            Seen::LeavingTown => true,
            Seen::Resting => they.silo == you.silo && they.status == Status::Resting,
            Seen::PickingUp(thing) => is_here && game.held(self.who) == Some(thing),
            Seen::Dropping(thing) => lies_here(thing),
            Seen::Collapsing => is_here && they.is_incapacitated(),
            Seen::Recovering => is_here && !they.is_incapacitated(),
            Seen::LettingGo(_) => you.held.is_none(),
        };
        holds && !game.are_apart(reader, self.who)
    }

    /// In full, a thing that is new to the reader has its long name. None for what is told in a group.
    pub(super) fn draft(&self, page: Page<'_>, in_full: bool) -> Option<Draft> {
        let page = page.player(self.who).brief(!in_full);
        Some(match &self.seen {
            Seen::Arriving | Seen::Leaving => return None,
            Seen::LeavingTown => page.say(Wording::SawLeaveTown),
            Seen::Resting => page.say(Wording::SawRest),
            Seen::Waking => page.say(Wording::SawWake),
            Seen::PickingUp(it) => page.say_of(it, Wording::SawPutOn, Wording::SawPickUp),
            Seen::Dropping(it) => page.say_of(it, Wording::SawTakeOff, Wording::SawDrop),
            Seen::Collapsing => page.say(Wording::SawCollapse),
            Seen::Recovering => page.say(Wording::SawRecover),
            Seen::LettingGo(it) => page.thing(it).say(Wording::LetGo),
        })
    }

    /// Brings what the reader knows up to date, so that no list repeats this.
    pub(super) fn mark(&self, told: &mut Told) {
        match (&self.seen, &mut told.company) {
            (Seen::Arriving | Seen::Waking, Some(company)) => _ = company.insert(self.who),
            (Seen::Leaving | Seen::LeavingTown | Seen::Resting, Some(company)) => {
                _ = company.remove(&self.who);
            }
            (Seen::Dropping(thing) | Seen::LettingGo(thing), _) => {
                _ = told.things.insert(thing.clone());
            }
            _ => {}
        }
    }
}
