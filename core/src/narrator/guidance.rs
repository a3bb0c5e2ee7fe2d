//! The answers to questions about playing, and what a player could try where they are.

use super::Prose;
use super::item::{NewsItem, at_once, reply};
use super::mind::{Draft, Known, Topic};
use super::page::Page;
use super::refusals::{command, keyword_in_capitals, with_what_lies_here};
use crate::town::parser::{Enquiry, Noun, Verb};
use crate::town::{Destination, Keyword, Phrase, Wording};

const MOST_SUGGESTIONS: usize = 2;
const MOST_PLACES: usize = 4;

pub fn answer(page: Page<'_>, enquiry: Enquiry) -> NewsItem {
    let game = page.game;
    let or_keywords =
        |draft: Draft| if draft.prose.is_empty() { page.say(Wording::Help) } else { draft };
    match enquiry {
        Enquiry::Greeting => {
            let greeting = page.then(page.say(Wording::Greeting), page.whereabouts());
            // Whoever says hello in company most likely wants to be heard.
            let hello = hello(page).into_iter().chain(suggestions(page));
            at_once(suggest(page, greeting, hello.take(1).collect()), Topic::Bare)
        }
        Enquiry::HowToPlay => {
            let assignment = game.players[page.reader].mission.as_ref();
            let reminder = assignment.and_then(|it| {
                Some(
                    page.player(page.reader)
                        .subject(it.in_need)
                        .tell(&page.edition.mission(&it.mission)?.reminder),
                )
            });
            let how = reminder.unwrap_or_else(|| or_keywords(page.say(Wording::HowToPlay)));
            at_once(suggest(page, how, suggestions(page)), Topic::Bare)
        }
        Enquiry::HowTo(verb) => {
            let about = Phrase::about(verb).and_then(|it| page.edition.voice.pages.get(&it));
            let example =
                Prose::plain(page.edition.command(verb, about.map_or("", String::as_str)));
            at_once(
                or_keywords(suggest(page, Draft::default(), vec![example.into()])),
                Topic::Guidance,
            )
        }
        Enquiry::WhereTo => at_once(where_to(page), Topic::Bare),
        Enquiry::WhatHeld => {
            let held = game
                .held(page.reader)
                .map(|it| page.say_of(it, Wording::Wearing, Wording::Holding));
            reply(held.unwrap_or_else(|| page.say(Wording::NothingHeld)), Topic::Things)
        }
        Enquiry::WhoIsHere => reply(who_is_here(page), Topic::Other),
        Enquiry::WhatIsHere => reply(with_what_lies_here(page, page.whereabouts()), Topic::Other),
    }
}

pub fn not_understood(page: Page<'_>, text: &str) -> Draft {
    // `OK` and `thanks` are no mistakes.
    let is_manners = page.game.lexicon().is_only_manners(text);
    let mut commands = suggestions(page);
    let is_asked = page.game.players[page.reader].dilemma.is_some();
    if let Some(own) = about_what_it_names(page, text).filter(|_| !is_asked) {
        commands.retain(|it| it.prose != own.prose);
        commands.insert(0, own);
        commands.truncate(MOST_SUGGESTIONS);
    }
    let gently = suggest(page, Draft::default(), commands.clone());
    if is_manners && !gently.prose.is_empty() {
        gently
    } else {
        suggest(page, page.say(Wording::NotUnderstood), commands)
    }
}

/// For `climb aboard the ferry`, it is GO ferry.
fn about_what_it_names(page: Page<'_>, text: &str) -> Option<Draft> {
    let game = page.game;
    let is_able = !game.players[page.reader].is_incapacitated();
    game.lexicon().named_in(text).into_iter().find_map(|noun| {
        let verb = match &noun {
            Noun::Character(who)
                if game.characters_by(page.reader).iter().any(|it| it.id == *who) =>
            {
                Verb::Talk
            }
            Noun::Thing(it) if is_able && game.held(page.reader) == Some(it) => Verb::Use,
            Noun::Thing(it)
                if is_able && game.things_by(page.reader).any(|(lying, _)| lying == it) =>
            {
                Verb::PickUp
            }
            Noun::Destination(it) if is_able && page.place.destination() != Some(it) => Verb::Go,
            _ => return None,
        };
        Some(command(page, verb, &noun))
    })
}

/// With as many of the commands as fit.
fn suggest(page: Page<'_>, words: Draft, commands: Vec<Draft>) -> Draft {
    let with = |list| page.then(words.clone(), list);
    offers(page, Wording::Suggestion, &commands).map(with).find(|it| page.fits(it)).unwrap_or(words)
}

/// The sentence with all of the choices, and then with one fewer each time.
fn offers(page: Page<'_>, wording: Wording, choices: &[Draft]) -> impl Iterator<Item = Draft> {
    (1..=choices.len()).rev().map(move |count| {
        let list = page.join(&choices[..count], &page.edition.grammar.or);
        page.count(count).piece(&list).say(wording)
    })
}

/// Commands that would work here and now, as they are to be typed.
fn suggestions(page: Page<'_>) -> Vec<Draft> {
    let game = page.game;
    let reader = &game.players[page.reader];
    let letters =
        match game.ballot(page.reader).filter(|it| game.uncast_vote(page.reader) == Some(it)) {
            Some(vote) if reader.dilemma.is_none() => vote.letters(),
            _ => game.letters_for(page.reader),
        };
    if !letters.is_empty() {
        return letters.into_iter().map(|it| keyword_in_capitals(page, it.keyword())).collect();
    }
    let is_able = !reader.is_incapacitated();
    let character =
        game.characters_by(page.reader).first().map(|it| Noun::Character(it.id.clone()));
    let held = game.held(page.reader).map(|it| (Verb::Use, Noun::Thing(it.clone())));
    let lying =
        game.things_by(page.reader).next().map(|(it, _)| (Verb::PickUp, Noun::Thing(it.clone())));
    let onward = places(page).next().filter(|_| reader.journey.is_none());
    let onward = onward.map(|it| (Verb::Go, Noun::Destination(it.id.clone())));
    let [thing, onward] = [held.or(lying), onward].map(|it| it.filter(|_| is_able));
    let typed = |it: Option<(Verb, Noun)>| it.map(|(verb, noun)| command(page, verb, &noun));
    let talk = typed(character.map(|it| (Verb::Talk, it))).or_else(|| hello(page));
    let update = Some(keyword_in_capitals(page, Keyword::Update));
    [talk, typed(thing), typed(onward), update]
        .into_iter()
        .flatten()
        .take(MOST_SUGGESTIONS)
        .collect()
}

fn hello(page: Page<'_>) -> Option<Draft> {
    let word = page.edition.keyword(Keyword::Greeting).filter(|_| {
        !page.game.company(page.reader).is_empty() && page.edition.keyword(Keyword::Say).is_some()
    })?;
    Some(Prose::plain(page.edition.command(Keyword::Say, word)).into())
}

/// Those that are open to the reader, beginning with some that they have not been to.
fn places<'a>(page: Page<'a>) -> impl Iterator<Item = &'a Destination> {
    let all = &page.edition.town.destinations;
    let mut places = Vec::from_iter(
        all.iter().filter(|it| Some(&it.id) != page.place.destination() && it.condition.is_none()),
    );
    if let Some(here) = page.place.destination().filter(|_| page.edition.town.map.dark) {
        let ways = page.game.ways_from(here);
        places.retain(|it| ways.contains_key(&it.id));
    }
    places.sort_by_cached_key(|it| {
        let is_shut = it.has_inside() && !page.game.is_door_open(page.reader, &it.id);
        (
            is_shut,
            page.mind.knows(&Known::Place(it.id.clone())),
            page.salt.text(&it.id).value() >> 16,
        )
    });
    places.into_iter()
}

fn where_to(page: Page<'_>) -> Draft {
    let link = page.game.map_link().map(|link| Draft::from(Prose::plain(link)));
    let map = link.map_or_else(
        || page.say(Wording::MapOnCard),
        |it| page.piece(&it).phrase(Wording::MapLink),
    );
    let names = Vec::from_iter(
        places(page).take(MOST_PLACES).map(|it| Draft::from(Prose::plain(&*it.name))),
    );
    let mut drafts = offers(page, Wording::Places, &names).map(|it| page.then(it, map.clone()));
    let draft = drafts.find(|it| page.fits(it)).unwrap_or(map.clone());
    if draft.prose.is_empty() { page.say(Wording::GoWhere) } else { draft }
}

fn who_is_here(page: Page<'_>) -> Draft {
    let characters = page.characters_here(&page.game.characters_by(page.reader));
    let players = page.by_importance(page.game.company(page.reader));
    if players.is_empty() {
        return characters.unwrap_or_else(|| page.say(Wording::Alone));
    }
    let characters = characters.unwrap_or_default();
    let lists = page.player_lists(Wording::PlayersHere, &players, usize::MAX);
    let lists = Vec::from_iter(lists.map(|list| page.then(characters.clone(), list)));
    lists.iter().find(|it| page.fits(it)).or(lists.last()).cloned().unwrap_or(characters)
}
