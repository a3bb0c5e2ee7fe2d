//! All the content that has an `if` or changes a quality, each piece with what stands in its way.

use std::ops::RangeInclusive;

use crate::ids::{CharacterId, DestinationId};
use crate::time::{GameTime, TimeOfDay};
use crate::town::{Audience, Branch, Changes, Condition, Effect, Reaction, Scope, Source, Town};

#[derive(Clone)]
pub struct Offer<'a> {
    pub path: String,
    pub condition: Option<&'a Condition>,
    /// Those of what it is a part of.
    pub outer: Vec<&'a Condition>,
    /// From its earliest moment to its latest.
    pub hours: RangeInclusive<GameTime>,
    /// Where the player must be. With none, anywhere.
    pub places: Vec<&'a DestinationId>,
    /// Each with the path of its effect.
    pub changes: Vec<(String, &'a Changes)>,
}

impl<'a> Offer<'a> {
    fn part(&self, path: String, condition: &'a Option<Condition>) -> Self {
        let outer = self.outer.iter().copied().chain(self.condition).collect();
        Self {
            path,
            condition: condition.as_ref(),
            outer,
            hours: self.hours.clone(),
            places: self.places.clone(),
            changes: Vec::new(),
        }
    }

    pub fn during(self, hours: RangeInclusive<GameTime>) -> Self {
        Self { hours, ..self }
    }

    /// `key` is empty for an effect that stands in the content's own table.
    fn doing(mut self, effects: impl IntoIterator<Item = (&'a str, Option<&'a Effect>)>) -> Self {
        for (key, effect) in effects {
            let path = format!("{}.{key}", self.path).trim_end_matches('.').to_owned();
            self.changes.extend(effect.map(|it| (path, &it.changes)));
        }
        self
    }

    fn reaction(&self, source: &Source, reaction: &'a Reaction) -> Self {
        self.part(source.to_string(), &reaction.condition).doing([("", Some(&reaction.effect))])
    }
}

/// What the whole town is offered, all day.
pub fn anywhere<'a>(town: &Town) -> Offer<'a> {
    Offer {
        path: String::new(),
        condition: None,
        outer: Vec::new(),
        hours: town.day().range(None, None),
        places: Vec::new(),
        changes: Vec::new(),
    }
}

pub fn all<'a>(town: &'a Town) -> Vec<Offer<'a>> {
    let day = town.day();
    let root = anywhere(town);
    let timed = |path, condition, from: Option<TimeOfDay>, to| {
        root.part(path, condition).during(day.range(from, to))
    };
    let scoped = |path, condition, scopes: &'a [Scope]| {
        let ranges = scopes.iter().map(|it| day.range(it.from, it.to).into_inner());
        let whole = ranges.reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)));
        let hours = whole.map_or(root.hours.clone(), |(start, end)| start..=end);
        let places = scopes.iter().flat_map(|it| it.at.iter()).collect();
        Offer { hours, places, ..root.part(path, condition) }
    };
    let mut all = Vec::new();
    for it in &town.events {
        all.push(
            scoped(format!("event.{}", it.id), &it.condition, &it.scopes)
                .doing([("", Some(&it.effect))]),
        );
    }
    for it in &town.dilemmas {
        // A reaction may put it outside its scopes, and its answer comes later.
        let dilemma = root.part(format!("dilemma.{}", it.id), &it.condition);
        let dilemma = dilemma.doing([("", Some(&it.opening)), ("default", Some(&it.default))]);
        for (letter, option) in it.letters().filter_map(|letter| Some((letter, it.option(letter)?)))
        {
            let path = format!("{}.{}", dilemma.path, letter.key());
            all.push(root.part(path, &option.condition).doing([("", Some(&option.effect))]));
        }
        all.push(dilemma);
    }
    for it in &town.missions {
        let effects = [
            ("", Audience::Player),
            ("on_in_need", Audience::Subject),
            ("on_bystanders", Audience::Bystanders),
            ("on_nearby", Audience::Nearby),
        ];
        all.push(
            root.part(format!("mission.{}", it.id), &it.condition)
                .doing(effects.map(|(key, who)| (key, it.effect(who)))),
        );
        for criterion in &it.criteria {
            let path = Source::Criterion(it.id.clone(), criterion.id.clone()).to_string();
            all.push(
                root.part(path, &criterion.condition)
                    .doing(effects.map(|(key, who)| (key, criterion.effect(who)))),
            );
        }
    }
    for it in &town.things {
        let effects = [
            ("on_self", &it.on_self),
            ("on_user", &it.on_user),
            ("on_subject", &it.on_subject),
            ("on_bystanders", &it.on_bystanders),
            ("on_nearby", &it.on_nearby),
        ];
        all.push(
            timed(format!("thing.{}", it.id), &it.condition, it.from, it.to)
                .doing(effects.map(|(key, it)| (key, it.as_ref()))),
        );
    }
    let character = |it: &CharacterId| town.characters.iter().find(|own| own.id == *it);
    for it in &town.characters {
        let character = scoped(format!("character.{}", it.id), &it.condition, &it.scopes);
        all.extend(it.topics.iter().map(|topic| {
            character.part(format!("{}.topic.{}", character.path, topic.id), &topic.condition)
        }));
        all.push(character.doing([("on_meeting", it.on_meeting.as_ref())]));
    }
    for (source, reaction) in town.reactions() {
        let speaker = source.character().and_then(character);
        let mut holder =
            speaker.map_or(root.clone(), |it| scoped(String::new(), &it.condition, &it.scopes));
        if let Source::Reply(_, topic, _) = &source
            && let Some(topic) = speaker.and_then(|it| it.topic(topic))
        {
            holder = holder.part(String::new(), &topic.condition);
        } else if let Some(it) =
            town.code_words.iter().find(|it| source == Source::CodeWord(it.id()))
        {
            holder = holder.during(day.range(it.from, it.to));
        }
        all.push(holder.reaction(&source, reaction));
    }
    for it in &town.turning_points {
        let path = format!("turning_point.{}", it.id);
        let mut held = timed(path.clone(), &it.condition, it.at, None);
        held.hours = *held.hours.start()..=it.at.map_or(day.ends(), |at| day.time(at));
        held.changes.push((path.clone(), &it.outcome.changes));
        let mut otherwise = root.part(format!("{path}.otherwise"), &None);
        otherwise.changes.extend(
            it.consequence(Branch::Otherwise).map(|it| (otherwise.path.clone(), &it.changes)),
        );
        all.extend([held, otherwise]);
    }
    for it in &town.destinations {
        all.push(root.part(format!("destination.{}", it.id), &it.condition));
        let path = |id| format!("destination.{}.description.{id}", it.id);
        all.extend(
            it.descriptions.iter().map(|it| timed(path(&it.id), &it.condition, it.from, it.to)),
        );
    }
    all.extend(
        town.hub.iter().map(|it| timed(format!("hub.{}", it.id), &it.condition, it.from, it.to)),
    );
    for it in &town.votes {
        let mut vote = timed(format!("vote.{}", it.id), &it.condition, it.from, it.to);
        vote.changes.extend(
            it.options().map(|(letter, option)| {
                (format!("vote.{}.{}", it.id, letter.key()), &option.changes)
            }),
        );
        all.push(vote);
    }
    for it in &town.drains {
        let mut drain = timed(format!("drain.{}", it.id), &it.condition, it.from, it.to);
        drain.changes.push((drain.path.clone(), &it.changes));
        all.push(drain);
    }
    all.extend(
        town.asides
            .iter()
            .map(|it| timed(format!("aside.{}", it.id), &it.condition, it.from, it.to)),
    );
    all.extend(
        town.epilogues.iter().map(|it| root.part(format!("epilogue.{}", it.id), &it.condition)),
    );
    all.extend(
        town.map.changing.iter().map(|it| root.part(format!("map.layer.{}", it.id), &it.condition)),
    );
    all.retain(|it| {
        it.condition.is_some() || it.changes.iter().any(|(_, it)| **it != Changes::default())
    });
    all
}
