//! The words for a command that failed.

use super::Prose;
use super::mind::Draft;
use super::page::Page;
use crate::ids::{CharacterId, DestinationId};
use crate::rules::Refusal;
use crate::town::parser::{MOST_CHOICES, Noun, Verb};
use crate::town::{Facet, Keyword, Slot, Wording};

pub fn explain(page: Page<'_>, refusal: &Refusal) -> Draft {
    let and_what_lies_here = |wording| with_what_lies_here(page, page.say(wording));
    match refusal {
        Refusal::NoTarget(Verb::Go) => page.say(Wording::GoWhere),
        Refusal::NoTarget(Verb::Find) => page.say(Wording::FindWhom),
        Refusal::NoTarget(Verb::Block) => page.say(Wording::BlockWhom),
        Refusal::NoTarget(Verb::Talk | Verb::Ask) => page.say(Wording::NobodyToAsk),
        Refusal::NoTarget(Verb::LookAt) => and_what_lies_here(Wording::NotHere),
        Refusal::NoTarget(Verb::Give) => {
            page.game.held(page.reader).map_or(page, |it| page.thing(it)).say(Wording::GiveToWhom)
        }
        Refusal::NoTarget(Verb::PickUp | Verb::Use) => and_what_lies_here(Wording::PickUpWhat),
        Refusal::Ambiguous(verb, choices) => {
            let commands =
                choices.iter().take(MOST_CHOICES).map(|choice| command(page, *verb, choice));
            let list = page.join(commands, &page.edition.grammar.or);
            let asking = if choices.len() == 1 { Wording::DidYouMean } else { Wording::Which };
            page.count(choices.len()).piece(&list).say_or(asking, Wording::Which)
        }
        Refusal::TooWeak(Verb::Go) => page.say(Wording::TooWeakToGo),
        Refusal::TooWeak(Verb::Find) => page.say(Wording::TooWeakToFind),
        Refusal::TooWeak(_) => page.say(Wording::TooWeakForThings),
        Refusal::NoSuchDestination => page.say(Wording::NoSuchDestination),
        Refusal::AlreadyThere { shut_out: false } => page.say(Wording::AlreadyThere),
        Refusal::AlreadyThere { shut_out: true } => {
            let why = page.place.destination().and_then(|at| why_shut(page, at));
            page.then(page.say(Wording::AlreadyThereShut), why.unwrap_or_default())
        }
        Refusal::Shut(at) => why_shut(page, at).unwrap_or_else(|| page.say(Wording::WayShut)),
        Refusal::CharacterElsewhere(who) => character_elsewhere(page, who),
        Refusal::Declined(who, thing) => {
            let page = page.character(who).thing(thing);
            let own = page.edition.character(who).and_then(|it| it.declines.as_ref());
            own.map_or_else(|| page.say(Wording::Declined), |it| page.tell(it))
        }
        Refusal::NotCarried(thing) => {
            page.thing(thing).brief(true).say_or(Wording::NotCarried, Wording::NotHere)
        }
        Refusal::NoUseTo(other, thing) => page
            .player(*other)
            .thing(thing)
            .brief(true)
            .say_or(Wording::NoUseTo, Wording::NothingHappens),
        Refusal::NoSuchSubject(thing) => {
            page.thing(thing).brief(true).say_or(Wording::NoSuchSubject, Wording::NoSuchPlayer)
        }
        Refusal::HandsFull(other) => page.player(*other).say(Wording::HandsFull),
        Refusal::TooWeakToTake(other) => page.player(*other).say(Wording::TooWeakToTake),
        Refusal::NoWayYet => page.say_or(Wording::NoWayYet, Wording::WayShut),
        Refusal::StillOnTheWay => page.say_or(Wording::StillOnTheWay, Wording::OnTheWay),
        Refusal::Guarded(who) => page.character(who).say_or(Wording::Guarded, Wording::NotHere),
        Refusal::AnsweredAlready => page.say_or(Wording::AnsweredAlready, Wording::NoVote),
        Refusal::LetterWanted(vote) => match page.edition.vote(vote) {
            Some(vote) => super::story::how_to_vote(page, vote),
            None => page.say(Wording::NoVote),
        },
        Refusal::NoVote => page.say(Wording::NoVote),
        Refusal::CodeWordUsed => page.say(Wording::CodeWordUsed),
        Refusal::CodeWordTaken => page.say(Wording::CodeWordTaken),
        Refusal::NothingSaid => page.say(Wording::SayWhat),
        Refusal::SpeechTooLong => page.say(Wording::SpeechTooLong),
        Refusal::SpeechUsedUp => page.say(Wording::SpeechUsedUp),
        Refusal::SpeechHasContact => page.say(Wording::SpeechHasContact),
        Refusal::Muted => page.say(Wording::Muted),
        Refusal::NoSuchPlayer | Refusal::NobodyToBlock => page.say(Wording::NoSuchPlayer),
        Refusal::PlayerElsewhere(other) => page.player(*other).say(Wording::PlayerElsewhere),
        Refusal::PlayerGone(other) => page.player(*other).say(Wording::PlayerGone),
        Refusal::PlayerResting(other) => page.player(*other).say(Wording::PlayerResting),
        Refusal::FindOnTheWay => page.say(Wording::FindOnTheWay),
        Refusal::NotHere => and_what_lies_here(Wording::NotHere),
        Refusal::NothingHere => page.say(Wording::NothingHere),
        Refusal::NothingHeld => and_what_lies_here(Wording::NothingHeld),
        Refusal::AlreadyHeld(thing) => page.thing(thing).say(Wording::AlreadyHeld),
        Refusal::NothingHappens(thing) => page.thing(thing).say(Wording::NothingHappens),
        Refusal::NoDilemma => page.say(Wording::NoDilemma),
        Refusal::BlockedTooMany => page.say(Wording::BlockedTooMany),
    }
}

/// The author's reason, if it is the story that keeps the reader out.
pub fn why_shut(page: Page<'_>, at: &DestinationId) -> Option<Draft> {
    let reason = page.edition.destination(at)?.shut.as_ref()?;
    page.game.is_barred(page.reader, at).then(|| page.tell(reason))
}

fn character_elsewhere(page: Page<'_>, who: &CharacterId) -> Draft {
    let page = page.character(who);
    let haunts = page
        .edition
        .character(who)
        .map(|it| page.game.haunts(it, &page.facts(), page.game.game_time()));
    match haunts.and_then(|it| page.edition.destination(it.first()?)) {
        Some(at) => page.piece(&Prose::plain(&*at.name).into()).say(Wording::CharacterElsewhere),
        None => page.say(Wording::CharacterGone),
    }
}

/// Whether its words list what lies here.
pub fn lists_things(refusal: &Refusal) -> bool {
    matches!(
        refusal,
        Refusal::NoTarget(Verb::PickUp | Verb::Use) | Refusal::NotHere | Refusal::NothingHeld
    )
}

pub fn with_what_lies_here(page: Page<'_>, refusal: Draft) -> Draft {
    let things = page.things_here();
    let with = |list| page.then(refusal.clone(), list);
    let mut shortest = with(page.say(Wording::NoThingsHere));
    for (list, _) in page.thing_lists(&things, usize::MAX) {
        shortest = with(list);
        if page.fits(&shortest) {
            break;
        }
    }
    shortest
}

/// What to text for one of the choices: "PICK UP red box".
pub fn command(page: Page<'_>, verb: Verb, choice: &Noun) -> Draft {
    let name = match choice {
        Noun::Thing(thing) => page.thing(thing).element(Slot::Thing, Facet::Name),
        Noun::Player(player) => page.player(*player).element(Slot::Player, Facet::Plain),
        Noun::Character(who) => page.character(who).element(Slot::Character, Facet::Plain),
        Noun::Destination(id) => {
            Prose::plain(page.edition.destination(id).map_or("", |it| it.label())).into()
        }
    };
    let is_subject = verb == Verb::Use && !matches!(choice, Noun::Thing(_));
    let on = page.edition.keyword(Keyword::On).filter(|_| is_subject).unwrap_or_default();
    page.then(page.then(keyword_in_capitals(page, verb.keyword()), Prose::plain(on).into()), name)
}

pub fn keyword_in_capitals(page: Page<'_>, keyword: Keyword) -> Draft {
    let word = page.edition.keyword(keyword).or(page.game.release().keyword(keyword));
    Prose::plain(word.unwrap_or_default().to_uppercase()).into()
}
