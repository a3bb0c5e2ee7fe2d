//! The words for characters, gifts, votes, turning points and endings.

use super::Prose;
use super::item::{NewsItem, at_once, reply};
use super::mind::{Draft, Topic};
use super::page::Page;
use crate::ids::CharacterId;
use crate::rules::{Happening, Status};
use crate::town::parser::Noun;
use crate::town::{Fact, Keyword, Letter, Source, Vote, Wording};

pub fn news(page: Page<'_>, what: &Happening) -> Option<NewsItem> {
    let edition = page.edition;
    let talk_with = |who| page.game.players[page.reader].past.talks.get(who);
    Some(match what {
        Happening::Greeted { character } => {
            let page = page.character(character);
            let greeting = page.tell_in_turn(
                &edition.character(character)?.greeting,
                talk_with(character)?.greetings,
            );
            at_once(with_topics(page, character, greeting, 1), Topic::Conversation)
        }
        Happening::Stumped { character, .. } => {
            let page = page.character(character);
            let shrug = page
                .tell_in_turn(&edition.character(character)?.unknown, talk_with(character)?.shrugs);
            at_once(with_topics(page, character, shrug, 0), Topic::Conversation)
        }
        Happening::Asked { source: source @ Source::Reply(who, topic, id), .. } => {
            let reaction = edition.reaction(source)?;
            let leads_on = reaction.dilemma.is_some() || reaction.mission.is_some();
            let times = talk_with(who)?.times_heard(topic, id);
            let mut draft = match &reaction.effect.text {
                Some(text) => page.character(who).tell_in_turn(text, times),
                None => (!leads_on).then(|| page.say(Wording::Noted))?,
            };
            draft.is_secret |=
                reaction.condition.as_ref().is_some_and(|it| it.reads(Fact::is_secret));
            at_once(draft, Topic::Conversation)
        }
        // Any other reaction that has no text is acknowledged, as every command is.
        Happening::Affected { effect, cast } if edition.effect(effect)?.text.is_none() => {
            let is_silent = matches!(effect.source, Source::Gift(..) | Source::CodeWord(_));
            is_silent.then(|| reply(page.cast(cast).say(Wording::Noted), Topic::Other))?
        }
        Happening::Gave { thing, to: Noun::Player(other) } => {
            reply(page.thing(thing).subject(Some(*other)).say(Wording::Gave), Topic::Things)
        }
        Happening::LookedAt(sight) => reply(look(page, sight)?, Topic::Other),
        // A letter alone would answer the dilemma.
        Happening::VoteAsked { vote } if page.game.players[page.reader].dilemma.is_some() => {
            let vote = edition.vote(vote)?;
            let text = vote.text.as_ref()?;
            let plain = || page.then(page.tell(text), how_to_vote(page, vote));
            at_once(vote.reminder.as_ref().map_or_else(plain, |it| page.tell(it)), Topic::Bare)
        }
        Happening::VoteAsked { vote } => {
            at_once(page.tell(edition.vote(vote)?.text.as_ref()?), Topic::Question)
        }
        Happening::Voted { vote, letter } => {
            let option = edition.vote(vote)?.option(*letter)?;
            let plain = || page.piece(&Prose::plain(&*option.label).into()).say(Wording::Voted);
            let draft = option.text.as_ref().map_or_else(plain, |it| page.tell(it));
            at_once(Draft { is_secret: true, ..draft }, Topic::Other)
        }
        Happening::HeardOfTurn { point, branch } => {
            let consequence = edition.turning_point(point)?.consequence(*branch)?;
            let draft = page.tell(consequence.text.as_ref()?);
            let later =
                consequence.recap.as_ref().map_or_else(|| draft.clone(), |it| page.tell(it));
            NewsItem { to_keep: Some(later.prose), ..at_once(draft, Topic::Other) }
        }
        _ => return None,
    })
}

pub fn how_to_vote(page: Page<'_>, vote: &Vote) -> Draft {
    let command = |letter: Letter| {
        let letter = page.edition.command(letter.keyword(), "");
        Draft::from(Prose::plain(page.edition.command(Keyword::Vote, &letter)))
    };
    let commands = page.join(vote.options().map(|it| command(it.0)), &page.edition.grammar.or);
    page.piece(&commands).say(Wording::VoteOpen)
}

/// Names as many topics as fit, and at least `fewest`.
fn with_topics(page: Page<'_>, who: &CharacterId, words: Draft, fewest: usize) -> Draft {
    let topics = page.edition.character(who).map(|it| page.game.topics_for(page.reader, it));
    let names =
        Vec::from_iter(topics.iter().flatten().map(|it| Draft::from(Prose::plain(&*it.name))));
    let naming = |count: usize| match &names[..count.min(names.len())] {
        [] => words.clone(),
        named => {
            let list = page.join(named, &page.edition.grammar.or);
            page.then(words.clone(), page.count(named.len()).piece(&list).say(Wording::Topics))
        }
    };
    (1..=names.len()).rev().map(naming).find(|it| page.fits(it)).unwrap_or_else(|| naming(fewest))
}

fn look(page: Page<'_>, sight: &Noun) -> Option<Draft> {
    Some(match sight {
        Noun::Character(who) => page.character(who).tell(&page.edition.character(who)?.look),
        Noun::Thing(id) => match &page.edition.thing(id)?.look {
            Some(look) => page.thing(id).player(page.reader).tell(look),
            None => page.thing(id).say(Wording::LookedAtThing),
        },
        Noun::Player(id) if *id == page.reader => {
            page.then(page.say(Wording::OwnDescription), page.say(Wording::Health))
        }
        Noun::Player(id) => page.player(*id).say(Wording::LookedAtPlayer),
        Noun::Destination(_) => page.whereabouts(),
    })
}

/// The town's ending, the reader's part in it, and their own epilogue.
pub fn last_words(page: Page<'_>) -> Vec<Draft> {
    let town = &page.edition.town;
    let reached = page.game.ending().map(|it| &it.id);
    let ending = town.endings.iter().filter(|it| Some(&it.id) == reached);
    let mut drafts = Vec::from_iter(
        ending.flat_map(|it| [&it.text].into_iter().chain(&it.part)).map(|it| page.tell(it)),
    );
    let is_dead = page.game.players[page.reader].status == Status::Dead;
    drafts.push(
        match page.game.epilogue_for(page.reader).and_then(|nth| town.epilogues.get(nth)) {
            Some(epilogue) => {
                // Which one it is may turn on the `if` of any before it.
                let mut conditions = town.epilogues.iter().flat_map(|it| &it.condition);
                let mut draft = page.tell(&epilogue.text);
                draft.is_secret |= conditions.any(|it| it.reads(Fact::is_secret));
                draft
            }
            None => page.say(if is_dead { Wording::EpilogueDead } else { Wording::Epilogue }),
        },
    );
    drafts.retain(|it| !it.prose.is_empty());
    drafts
}
