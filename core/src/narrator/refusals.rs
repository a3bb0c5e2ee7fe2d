//! The words for a command that failed.

use super::Prose;
use super::mind::Draft;
use super::page::Page;
use crate::rules::{Choice, Refusal};
use crate::town::parser::Verb;
use crate::town::{Facet, Keyword, Slot, Wording};

/// A question names this many of the things that may have been meant.
const MOST_CHOICES: usize = 5;

pub fn explain(page: Page<'_>, refusal: &Refusal) -> Draft {
    let with_what_lies_here = |wording| and_what_lies_here(page, page.say(wording));
    match refusal {
        Refusal::NoTarget(Verb::Go) => page.say(Wording::GoWhere),
        Refusal::NoTarget(Verb::Find) => page.say(Wording::FindWhom),
        Refusal::NoTarget(Verb::Block) => page.say(Wording::BlockWhom),
        Refusal::NoTarget(Verb::PickUp | Verb::Use) => with_what_lies_here(Wording::PickUpWhat),
        Refusal::Ambiguous(verb, choices) => {
            let commands =
                choices.iter().take(MOST_CHOICES).map(|choice| command(page, *verb, choice));
            let list = page.join(commands, &page.edition.grammar.or);
            page.count(choices.len()).piece(&list).say(Wording::Which)
        }
        Refusal::TooWeak(Verb::Go) => page.say(Wording::TooWeakToGo),
        Refusal::TooWeak(Verb::Find) => page.say(Wording::TooWeakToFind),
        Refusal::TooWeak(_) => page.say(Wording::TooWeakForThings),
        Refusal::NoSuchDestination => page.say(Wording::NoSuchDestination),
        Refusal::AlreadyThere { shut_out: false } => page.say(Wording::AlreadyThere),
        Refusal::AlreadyThere { shut_out: true } => page.say(Wording::AlreadyThereShut),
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
        Refusal::NotHere => with_what_lies_here(Wording::NotHere),
        Refusal::NothingHere => page.say(Wording::NothingHere),
        Refusal::NothingHeld => with_what_lies_here(Wording::NothingHeld),
        Refusal::AlreadyHeld(thing) => page.thing(thing).say(Wording::AlreadyHeld),
        Refusal::NothingHappens(thing) => page.thing(thing).say(Wording::NothingHappens),
        Refusal::NoDilemma => page.say(Wording::NoDilemma),
        Refusal::BlockedTooMany => page.say(Wording::BlockedTooMany),
    }
}

/// Whether its words list what lies here.
pub fn lists_things(refusal: &Refusal) -> bool {
    matches!(
        refusal,
        Refusal::NoTarget(Verb::PickUp | Verb::Use) | Refusal::NotHere | Refusal::NothingHeld
    )
}

fn and_what_lies_here(page: Page<'_>, refusal: Draft) -> Draft {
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
fn command(page: Page<'_>, verb: Verb, choice: &Choice) -> Draft {
    let keyword = match verb {
        Verb::Go => Keyword::Go,
        Verb::Find => Keyword::Find,
        Verb::PickUp => Keyword::PickUp,
        Verb::Use => Keyword::Use,
        Verb::Block => Keyword::Block,
    };
    let name = match choice {
        Choice::Thing(thing) => page.thing(thing).element(Slot::Thing, Facet::Name),
        Choice::Player(player) => page.player(*player).element(Slot::Player, Facet::Plain),
        Choice::Destination(id) => {
            Prose::plain(page.edition.destination(id).map_or("", |it| it.label())).into()
        }
    };
    page.then(keyword_in_capitals(page, keyword), name)
}

pub fn keyword_in_capitals(page: Page<'_>, keyword: Keyword) -> Draft {
    let word = page.edition.keyword(keyword).or(page.game.release().keyword(keyword));
    Prose::plain(word.unwrap_or_default().to_uppercase()).into()
}
