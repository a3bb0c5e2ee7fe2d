//! What a few words name: a destination, a thing or a player, outright or by a pronoun.

use smol_str::SmolStr;

use super::matching::Rank;
use super::reader::Reader;
use super::{Candidate, Leeway, Noun, Target, fold};
use crate::ids::{DestinationId, PlayerId, ThingId};
use crate::town::Keyword::{
    self, Back, Courtesy, Everyday, Filler, He, Hedge, Indoors, It, Landmark, Negation, Personal,
    Pronoun, She, There, Towards, Vague,
};
use crate::town::Pronouns;

/// A name on its own is no longer than this, in words.
const LONGEST_NAME: usize = 7;

impl Reader<'_> {
    pub fn among<'c, T: Clone + PartialEq + 'c>(
        &self,
        words: &[SmolStr],
        candidates: impl IntoIterator<Item = &'c Candidate<T>> + Clone,
        leeway: Leeway,
    ) -> Target<T> {
        // In `go anywhere but not the mill`, the one name is the wrong one, and `go to the mill tomorrow` is chat.
        let leeway = if leeway > Leeway::Part
            && self
                .phrases
                .find(words, &[Negation, Hedge, Personal])
                .is_some_and(|(at, _)| !self.phrases.name_nothing(&words[at.saturating_sub(1)..]))
        {
            Leeway::Part
        } else {
            leeway
        };
        let telling = self.phrases.telling(words);
        let nearest = |words: &[_], leeway| self.lexicon.nearest(words, candidates.clone(), leeway);
        if telling.len() > LONGEST_NAME && leeway < Leeway::Among {
            return Target::Unknown;
        } else if telling.is_empty() {
            // A name may itself be a courtesy: `to the well, please`.
            let bare = self.phrases.without(words, &[Filler]);
            let beginnings = (1..=bare.len().min(LONGEST_NAME)).rev().map(|end| &bare[..end]);
            let mut found = beginnings.chain([words]).map(|it| nearest(it, Leeway::Exact));
            return found.find(Target::is_found).unwrap_or(Target::Missing);
        }
        // `Mr Kowal's place`, `one of the buns`. But a name may have such a word in it.
        let precise = self.phrases.without(&telling, &[Vague]);
        if precise.len() == telling.len() || leeway == Leeway::Exact {
            return nearest(&telling, leeway);
        }
        match nearest(&telling, if precise.is_empty() { Leeway::Exact } else { Leeway::Whole }) {
            Target::Unknown => nearest(&precise, leeway),
            whole => whole,
        }
    }

    /// Whether the words are a pronoun of this kind, and no more.
    fn stand_for(&self, words: &[SmolStr], kind: Keyword) -> bool {
        self.phrases.are_all(words, &[kind, Filler, Courtesy, Vague])
            && self.phrases.has(words, kind)
    }

    pub fn is_it(&self, words: &[SmolStr]) -> bool {
        self.stand_for(words, It)
    }

    /// Those of one kind that were last named.
    fn named<T>(&self, of_kind: impl Fn(&Noun) -> Option<T>) -> Vec<T> {
        self.situation.recall().named.iter().filter_map(of_kind).collect()
    }

    pub fn destination(&self, words: &[SmolStr], leeway: Leeway) -> Target<DestinationId> {
        let named = |words: &[_], leeway| self.among(words, &self.lexicon.destinations, leeway);
        let here = self.situation.here();
        if let exact @ Target::One(_) = named(words, Leeway::Exact) {
            return exact;
        } else if self.stand_for(words, Back) && !self.phrases.has(words, There) {
            return self.way_back();
        } else if self.stand_for(words, There) || self.is_it(words) {
            let mut places = self
                .named(|it| if let Noun::Destination(id) = it { Some(id.clone()) } else { None });
            places.retain(|it| Some(it) != here);
            return Target::of(places);
        } else if let Some(here) = here.filter(|_| self.stand_for(words, Indoors)) {
            return Target::One(here.clone());
        }
        // A name may itself hold a word like "from". Chat is full of them, so only a sure GO skips any.
        let words = self.phrases.past(words, &[Back]);
        let goal = (leeway >= Leeway::Among).then(|| self.without_landmarks(words));
        let goal = goal.filter(|goal| {
            goal.len() < words.len() && named(words, Leeway::Verbatim) == Target::Unknown
        });
        match named(goal.as_deref().unwrap_or(words), leeway) {
            // `Go home` and `go outside` are no misspelt names.
            Target::Several(_) | Target::Unknown
                if self.phrases.are_all(words, &[Everyday, Filler, Courtesy]) =>
            {
                if self.phrases.has(words, Personal) { Target::Unknown } else { Target::Missing }
            }
            found => found,
        }
    }

    pub fn way_back(&self) -> Target<DestinationId> {
        Target::of(Vec::from_iter(self.situation.recall().came_from.clone()))
    }

    /// In `from the mill to the pier` and `the pier near the mill`, the mill is only a landmark.
    fn without_landmarks(&self, mut words: &[SmolStr]) -> Vec<SmolStr> {
        let mut goal = Vec::new();
        let mut is_goal = true;
        while let Some(first) = words.first() {
            let landmark = self.phrases.begins(words, &[Landmark]);
            is_goal = landmark.is_none() && (is_goal || self.phrases.is(first, Towards));
            goal.extend(is_goal.then(|| first.clone()));
            words = &words[landmark.unwrap_or(1)..];
        }
        goal
    }

    /// A thing by its name. Only one that is in reach may be misspelt.
    pub fn thing(&self, words: &[SmolStr], leeway: Leeway) -> Target<ThingId> {
        let things = &self.lexicon.things;
        let exact = self.among(words, things, Leeway::Exact);
        if matches!(&exact, Target::One(it) if self.situation.in_reach(it))
            || exact == Target::Missing
        {
            return exact;
        }
        let is_hopeless =
            leeway < Leeway::Among && self.lexicon.has_a_stray_verb(&self.phrases.telling(words));
        if exact == Target::Unknown && (is_hopeless || leeway == Leeway::Exact) {
            return exact;
        }
        let by_thing = things.chunk_by(|one, other| one.id == other.id);
        let in_reach = by_thing.filter(|names| self.situation.in_reach(&names[0].id));
        let in_reach = Vec::from_iter(in_reach.flatten());
        let nearby = self.among(words, in_reach.iter().copied(), leeway);
        let is_part_of_a_name =
            |word: &SmolStr| in_reach.iter().any(|it| it.rank < Rank::Alias && it.has_word(word));
        if in_reach.len() == things.len()
            || self.phrases.telling(words).iter().all(is_part_of_a_name)
        {
            return nearby;
        }
        // A boat that is elsewhere is not a typo for the coat that is here.
        let names = things.iter().filter(|it| it.rank <= Rank::Form);
        match (exact, self.among(words, names, Leeway::Verbatim)) {
            (Target::One(meant), _) => Target::One(meant),
            (_, Target::One(meant))
                if !self.among(words, in_reach, Leeway::Verbatim).is_found() =>
            {
                Target::One(meant)
            }
            _ => nearby,
        }
    }

    pub fn things_named(&self) -> Vec<ThingId> {
        self.named(|it| if let Noun::Thing(id) = it { Some(id.clone()) } else { None })
    }

    /// Those last named that are in reach, and `can_be` it.
    pub fn it(&self, can_be: impl Fn(&ThingId) -> bool) -> Target<ThingId> {
        let mut things = self.things_named();
        things.retain(|it| self.situation.in_reach(it) && can_be(it));
        Target::of(things)
    }

    /// Whom `him` or `her` may be: someone just named, or else someone present. None if the words are no such pronoun.
    pub fn him_or_her(
        &self,
        words: &[SmolStr],
        can_be: impl Fn(&Noun) -> bool,
    ) -> Option<Target<Noun>> {
        let ruled_out =
            match [He, She, Pronoun].into_iter().find(|&kind| self.stand_for(words, kind))? {
                He => Some(Pronouns::She),
                She => Some(Pronouns::He),
                _ => None,
            };
        let fits = |it: &Noun| {
            matches!(it, Noun::Player(_) | Noun::Character(_))
                && can_be(it)
                && Some(self.situation.pronouns_of(it)) != ruled_out
        };
        let characters = self.situation.characters_here().into_iter().map(Noun::Character);
        let present = Vec::from_iter(
            characters.chain(self.situation.company().into_iter().map(Noun::Player)).filter(fits),
        );
        let named = self.named(|it| fits(it).then(|| it.clone()));
        let both = Vec::from_iter(present.iter().filter(|it| named.contains(it)).cloned());
        Some(Target::of(match named.len() {
            _ if !both.is_empty() => both,
            1 => named,
            _ => present,
        }))
    }

    pub fn player(&self, words: &[SmolStr], leeway: Leeway) -> Target<PlayerId> {
        // A nickname may itself be a filler word, so the words are tried whole first.
        let keys = [
            words.concat(),
            self.phrases.without(words, &[Courtesy]).concat(),
            self.phrases.telling(words).concat(),
        ];
        if let Some(player) = keys.iter().find_map(|key| self.situation.player_named(key)) {
            return Target::One(player);
        }
        if let Some(present) = self.him_or_her(words, |it| matches!(it, Noun::Player(_))) {
            let ids = present.into_vec().into_iter();
            return Target::of(
                ids.filter_map(|it| if let Noun::Player(id) = it { Some(id) } else { None })
                    .collect(),
            );
        } else if leeway == Leeway::Exact {
            return if keys[2].is_empty() { Target::Missing } else { Target::Unknown };
        }
        let about = self.situation.players_about().into_iter();
        let candidates =
            about.map(|(id, name)| Candidate::new(id, &fold(name), Rank::Name, &self.lexicon.ear));
        self.among(words, &Vec::from_iter(candidates), leeway)
    }
}
