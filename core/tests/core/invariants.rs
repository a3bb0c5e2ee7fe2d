//! What must hold after every step of any game.

use std::collections::BTreeMap;
use std::sync::Arc;

use figurines_core::ids::{PlayerId, ThingId, VoteId};
use figurines_core::narrator::TextKind;
use figurines_core::rules::{AgeBand, Cause, GameEvent, Happening, Location, Stage, Status};
use figurines_core::run::{Input, Outcome, Record, RecordKind, Run};
use figurines_core::sms;
use figurines_core::time::{GameTime, WallTime};
use figurines_core::town::{Letter, Release};

/// A game whose every step is checked.
pub struct Watched {
    pub game: Run,
    pub outcomes: Vec<Outcome>,
    stored: BTreeMap<(RecordKind, u64), Record>,
    instances: BTreeMap<ThingId, usize>,
    votes: BTreeMap<(VoteId, PlayerId), Letter>,
    game_time: GameTime,
}

impl Watched {
    pub fn new(game: Run) -> Self {
        let instances = census(&game);
        Self {
            game_time: game.game_time(),
            game,
            outcomes: Vec::new(),
            stored: BTreeMap::new(),
            votes: BTreeMap::new(),
            instances,
        }
    }

    pub fn events(&self) -> impl Iterator<Item = &GameEvent> {
        self.outcomes.iter().flat_map(|outcome| &outcome.events)
    }

    pub fn wait_until(&mut self, until: WallTime) {
        while self.game.next_deadline().is_some_and(|deadline| deadline <= until) {
            self.step(until, &Input::Tick { limit: 1 });
        }
        self.step(until, &Input::Tick { limit: 1 });
    }

    pub fn publish(&mut self, release: Arc<Release>) {
        let outcome = self.game.publish(release).unwrap();
        self.instances = census(&self.game);
        let renames = &self.game.release().renames;
        let votes = std::mem::take(&mut self.votes).into_iter();
        self.votes = votes.map(|it| renames.followed(&it).into_owned()).collect();
        self.outcomes.push(outcome);
    }

    pub fn step(&mut self, now: WallTime, input: &Input) -> Option<PlayerId> {
        let before: BTreeMap<_, _> =
            self.game.players().map(|(id, it)| (id, (it.status, it.health))).collect();
        let outcome = self.game.step(now, input);
        self.silos_hold();
        self.things_hold();
        self.story_holds(&outcome);
        self.health_holds(&outcome);
        self.texts_hold(&outcome, |player| before.get(&player).map(|(status, _)| *status));
        self.storage_holds();
        assert!(self.game.game_time() >= self.game_time, "the game clock ran backwards");
        self.game_time = self.game.game_time();
        let registered = outcome.registered();
        self.outcomes.push(outcome);
        registered
    }

    fn silos_hold(&self) {
        let game = &self.game;
        for (id, player) in game.players() {
            let silos: Vec<_> = game
                .silos()
                .flat_map(|(silo, it)| it.members.iter().filter(|&&it| it == id).map(move |_| silo))
                .collect();
            assert_eq!(
                silos.len(),
                usize::from(player.is_playing()),
                "player {id} is in {silos:?}"
            );
            assert_eq!(silos.first(), player.silo.as_ref());
            assert_eq!(player.journey.is_some(), player.is_playing() && game.spot(id).is_none());
            if let Some(Stage::Meeting { with, .. }) = player.stage() {
                let other = game.player(with).unwrap();
                assert_eq!(other.silo, player.silo);
            }
        }
        for (_, silo) in game.silos() {
            assert!(!silo.members.is_empty());
            for member in &silo.members {
                let apart_from = &game.player(*member).unwrap().apart_from;
                assert!(
                    silo.members.iter().all(|other| !apart_from.contains(other)),
                    "blocked players met"
                );
                assert!(
                    silo.members.iter().all(|&other| may_mix(game, *member, other)),
                    "an adult and a minor met"
                );
            }
        }
    }

    fn things_hold(&self) {
        assert_eq!(census(&self.game), self.instances, "a thing was lost or doubled");
        let carried = self.game.instances().filter_map(|(id, it)| match it.location {
            Location::Carried(player) => Some((player, id)),
            _ => None,
        });
        let mut carried: Vec<_> = carried.collect();
        carried.sort();
        let held: Vec<_> =
            self.game.players().filter_map(|(id, it)| Some((id, it.held?))).collect();
        assert_eq!(carried, held);
        for (id, _) in held {
            let player = self.game.player(id).unwrap();
            let is_clothing =
                self.game.release().thing(self.game.held(id).unwrap()).unwrap().is_clothing();
            assert!(player.is_playing() && (is_clothing || !player.is_incapacitated()));
        }
    }

    fn story_holds(&mut self, outcome: &Outcome) {
        for event in &outcome.events {
            if let Happening::Voted { vote, letter } = &event.what {
                self.votes.insert((vote.clone(), event.player.unwrap()), *letter);
            }
        }
        let game = &self.game;
        let town = &game.release().town;
        for (id, quality) in &town.qualities {
            let mut levels =
                game.players().filter_map(|(player, _)| game.quality(Some(player), id));
            assert!(levels.all(|it| quality.can_be(&it)), "{id} is out of its bounds");
        }
        for vote in &town.votes {
            let mut counts = [0; 3];
            let cast = self.votes.iter().filter(|(key, _)| key.0 == vote.id);
            cast.for_each(|(_, &letter)| counts[letter as usize] += 1);
            assert_eq!(game.poll(&vote.id).unwrap_or_default().counts, counts);
        }
    }

    fn health_holds(&self, outcome: &Outcome) {
        for (_, player) in self.game.players() {
            assert!(player.health.value() <= 100);
            assert_eq!(player.health.is_dead(), player.status == Status::Dead);
        }
        for event in outcome.events.iter().filter(|event| event.cause != Cause::Staff) {
            if let Happening::HealthChanged { from, to, .. } = event.what {
                let from = from.value();
                let to = to.value();
                assert!(from <= 10 || to >= 10, "from {from} to {to}");
                assert!(to <= from + (100 - from).div_ceil(2), "from {from} to {to}");
            }
        }
    }

    fn texts_hold(&self, outcome: &Outcome, status_before: impl Fn(PlayerId) -> Option<Status>) {
        for text in &outcome.texts {
            let words = text.prose.as_str();
            assert!(!words.is_empty());
            let language = &self.game.player(text.player).unwrap().profile.language;
            let room =
                self.game.release().edition(language).grammar.segments.max(text.news_segments);
            assert!(
                (text.news_segments..=room).contains(&sms::segments(words)),
                "filler added a segment to {words:?}"
            );
            assert!(
                text.prose.quotes().iter().all(|quote| words.get(quote.bytes.clone()).is_some())
            );
            let status = self.game.player(text.player).unwrap().status;
            if matches!(status, Status::Resting | Status::Gone)
                && status_before(text.player) == Some(status)
            {
                // A player who sends a text may wake and rest again, and hears what was held for them.
                let has_texted =
                    outcome.events.iter().any(|event| event.cause == Cause::Text(text.player));
                let is_from_staff = outcome.events.iter().any(|it| {
                    it.player == Some(text.player)
                        && matches!(it.what, Happening::StaffWrote { .. })
                });
                assert!(
                    has_texted || (is_from_staff && text.kind == TextKind::Staff),
                    "{status:?}, and got {words:?}"
                );
            }
        }
        for event in &outcome.events {
            let Some(player) = event.player.and_then(|id| self.game.player(id)) else { continue };
            let subjects = if let Happening::Used { subjects, .. } = &event.what {
                &subjects[..]
            } else {
                &[]
            };
            if matches!(
                event.what,
                Happening::Said { .. } | Happening::Used { .. } | Happening::Gave { .. }
            ) {
                assert!(
                    event
                        .witnesses
                        .iter()
                        .chain(subjects)
                        .all(|other| !player.apart_from.contains(other))
                );
                let mut reached = event.witnesses.iter().chain(subjects);
                assert!(reached.all(|&it| may_mix(&self.game, event.player.unwrap(), it)));
            }
        }
    }

    fn storage_holds(&mut self) {
        for record in self.game.take_changes() {
            match record.body {
                Some(_) => self.stored.insert((record.kind, record.id), record),
                None => self.stored.remove(&(record.kind, record.id)),
            };
        }
        let restored =
            Run::restore(self.game.release().clone(), self.stored.values().cloned()).unwrap();
        assert!(restored == self.game, "the stored state differs from memory");
    }
}

fn census(game: &Run) -> BTreeMap<ThingId, usize> {
    let mut counts = BTreeMap::new();
    game.instances().for_each(|(_, it)| *counts.entry(it.thing.clone()).or_default() += 1);
    counts
}

fn may_mix(game: &Run, one: PlayerId, other: PlayerId) -> bool {
    let [one, other] = [one, other].map(|it| game.player(it).unwrap());
    (one.profile.age == AgeBand::Minor) == (other.profile.age == AgeBand::Minor)
        || (one.group.is_some() && one.group == other.group)
}
