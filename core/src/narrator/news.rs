//! What each event has to say to each reader.

use std::collections::BTreeSet;

use super::item::{NewsItem, Pace, always, at_once, paced, reply};
use super::mind::{Draft, Mind, Seen, Topic};
use super::page::Page;
use super::{Prose, TextKind, guidance, refusals, story};
use crate::ids::{CharacterId, PlayerId};
use crate::rules::{Arrival, Cause, Game, GameEvent, Happening, Place, Standstill, Thrift};
use crate::time::GameTime;
use crate::town::parser::{Enquiry, Noun};
use crate::town::{Audience, EffectRef, Fact, Hour, MissionEnd, Side, Source, Wording, Wordings};

/// What an event says to the player whom it happened to. `step` is all the events around it.
pub fn for_player(page: Page<'_>, event: &GameEvent, step: &[GameEvent]) -> Vec<NewsItem> {
    match event.what {
        Happening::StoryEnded => {
            story::last_words(page).into_iter().map(|it| always(it, TextKind::Ending)).collect()
        }
        _ => {
            let item = one_item(page, event, step).or_else(|| story::news(page, &event.what));
            Vec::from_iter(item.filter(|it| !it.draft.prose.is_empty()))
        }
    }
}

fn one_item(page: Page<'_>, event: &GameEvent, step: &[GameEvent]) -> Option<NewsItem> {
    let game = page.game;
    let reader = page.reader;
    let text_of = |effect: &EffectRef| page.edition.effect(effect)?.text.as_ref();
    let is_silent = |source: Source| text_of(&source.on(Audience::Player)).is_none();
    let thrift = game.thrift_for(reader);
    Some(match &event.what {
        // Nobody at a desk has told them that they are in.
        Happening::Approved if game.release().town.joining.is_some() && !game.is_open() => {
            always(page.say(Wording::NotStarted), TextKind::Reply)
        }
        Happening::Welcomed => always(page.say(Wording::Welcome), TextKind::News),
        Happening::DayBegan { hour } => {
            let opening = hour_text(page, *hour, |it| &it.opening, Wording::Opening);
            let item = always(opening, TextKind::Opening);
            NewsItem { topic: Topic::Opening, ..item }
        }
        Happening::DayEnded { hour }
            if thrift < Thrift::NoClosingTexts && game.is_kept_informed(reader) =>
        {
            let closing = hour_text(page, *hour, |it| &it.closing, Wording::Closing);
            NewsItem { topic: Topic::Other, ..always(closing, TextKind::Closing) }
        }
        Happening::RestBegan { wakes } if event.cause == Cause::Text(reader) => {
            at_once(page.piece(&page.moment(*wakes)).say(Wording::Resting), Topic::Bare)
        }
        Happening::Woke if !game.is_dormant(reader) => {
            let woke = page.then(page.say(Wording::Woke), page.whereabouts());
            at_once(woke, Topic::Update)
        }
        Happening::LeftTown => always(page.say(Wording::Farewell), TextKind::News),
        Happening::Removed => always(page.say(Wording::Removed), TextKind::Staff),

        Happening::SetOff { scenery, .. } => {
            let scenery = page.edition.town.hub.iter().find(|it| Some(&it.id) == scenery.as_ref());
            let scenery = scenery.filter(|_| thrift < Thrift::NoHubDescriptions);
            let scenery = scenery.map_or_else(Draft::default, |it| page.tell(&it.text));
            at_once(page.then(page.say(Wording::SetOff), scenery), Topic::Go)
        }
        Happening::Met { other } => at_once(page.player(*other).say(Wording::Met), Topic::Other),
        Happening::Arrived(how) => arrival(page, *how),

        Happening::Said { .. } if thrift >= Thrift::NoAcknowledgements => return None,
        Happening::Said { .. } => {
            let hearers = page.by_importance(event.witnesses.clone());
            let said =
                page.player_lists(Wording::Said, &hearers, usize::MAX).find(|it| page.fits(it));
            reply(said.unwrap_or_else(|| page.say(Wording::SaidToNobody)), Topic::Speech)
        }
        Happening::Found { other } => reply(page.player(*other).say(Wording::Found), Topic::Find),
        // Waking has said it all already.
        Happening::Looked if step.iter().all(|it| it.what != Happening::Woke) => {
            reply(page.whereabouts(), Topic::Update)
        }
        Happening::PickedUp { thing } => {
            reply(page.say_of(thing, Wording::PutOn, Wording::PickedUp), Topic::Things)
        }
        Happening::Dropped { thing } => {
            let has_own_text = |source| matches!(source, Source::Drop(..)) && !is_silent(source);
            if step.iter().filter_map(|it| it.what.source()).any(has_own_text) {
                return None;
            }
            reply(page.say_of(thing, Wording::TookOff, Wording::Dropped), Topic::Things)
        }
        Happening::Used { thing, subjects, source } => {
            let own = if subjects.is_empty() { Audience::Player } else { Audience::User };
            let page = page.thing(thing).subject(subjects.first().copied());
            let used = page.say(if subjects.len() == 1 { Wording::UsedOn } else { Wording::Used });
            return text_of(&source.on(own)).is_none().then(|| reply(used, Topic::Things));
        }
        Happening::Refused(refusal) if refusal.is_of_block() => {
            always(refusals::explain(page, refusal), TextKind::Safety)
        }
        Happening::Refused(refusal) => {
            paced(refusals::explain(page, refusal), Topic::Other, Pace::ErrorReply)
        }
        Happening::NotUnderstood { text, .. } => {
            paced(guidance::not_understood(page, text), Topic::Guidance, Pace::ErrorReply)
        }
        Happening::Enquired(enquiry) => guidance::answer(page, *enquiry),
        Happening::LeftUndone { is_understood } => {
            let wording =
                if *is_understood { Wording::RestUndone } else { Wording::RestNotUnderstood };
            // It goes with the reply to what was done, however soon that is.
            reply(page.say_or(wording, Wording::NotUnderstood), Topic::Bare)
        }
        Happening::NotPlayed { why, first: true } => {
            let draft = match why {
                Standstill::Closed { reopens, .. } => page.closed_until(*reopens),
                Standstill::NotStarted => page.say(Wording::NotStarted),
                Standstill::Ended => page.say(Wording::ClosedForGood),
                Standstill::Dead => page.say(Wording::AlreadyDead),
                Standstill::Late => page.tell(page.edition.wording(Wording::CameLate)?),
                Standstill::Gone => return None,
            };
            always(draft, TextKind::Reply)
        }

        Happening::Affected { effect, cast } => affected(page.cast(cast), effect)?,
        Happening::Spared { effect } => end_of_mission(page, mission_end(page, effect)?),
        Happening::HealthChanged { from, to, .. } => {
            // Where there is other news, the change is its filler.
            let is_told_anyway =
                step.iter().filter(|it| it.player == Some(reader)).any(|it| match &it.what {
                    Happening::Affected { effect, .. } => text_of(effect).is_some(),
                    Happening::Collapsed { .. } | Happening::Recovered | Happening::Died => true,
                    _ => false,
                });
            let change = page.health_change(*from, *to).filter(|_| !is_told_anyway)?;
            at_once(page.say(change), Topic::Other)
        }
        Happening::Collapsed { .. } => at_once(page.say(Wording::Collapsed), Topic::Collapse),
        Happening::Recovered => at_once(page.say(Wording::Recovered), Topic::Other),
        Happening::Died => always(page.say(Wording::Died), TextKind::News),

        Happening::DilemmaAskedAgain { dilemma } if !game.is_dormant(reader) => {
            let question = page.tell(page.edition.dilemma(dilemma)?.opening.text.as_ref()?);
            NewsItem { asks: Some(dilemma.clone()), ..at_once(question, Topic::Question) }
        }
        Happening::DilemmaAnswered { dilemma, response }
            if event.cause == Cause::Text(reader)
                && is_silent(Source::Response(dilemma.clone(), *response)) =>
        {
            reply(page.say(Wording::Answered), Topic::Other)
        }
        Happening::MissionGiven { mission, in_need }
            if is_silent(Source::Mission(mission.clone())) =>
        {
            let reminder = &page.edition.mission(mission)?.reminder;
            at_once(page.player(reader).subject(*in_need).tell(reminder), Topic::Mission)
        }
        Happening::MissionEnded { mission, ending, criterion }
            if criterion
                .clone()
                .is_none_or(|id| is_silent(Source::Criterion(mission.clone(), id))) =>
        {
            end_of_mission(page, *ending)
        }

        Happening::HelpAsked { .. } => always(page.say(Wording::Help), TextKind::Safety),
        Happening::Reported { .. } => always(page.say(Wording::Reported), TextKind::Safety),
        Happening::Blocked { other } => {
            always(page.player(*other).say(Wording::Blocked), TextKind::Safety)
        }
        Happening::StaffBroadcast { text, speaker } => {
            let pace = if game.players[reader].is_active() { Pace::Always } else { Pace::AtOnce };
            NewsItem { pace, ..always(from_staff(page, text, speaker), TextKind::Broadcast) }
        }
        Happening::StaffWrote { text, speaker } => {
            always(from_staff(page, text, speaker), TextKind::Staff)
        }
        _ => return None,
    })
}

fn affected(page: Page<'_>, effect: &EffectRef) -> Option<NewsItem> {
    let (topic, asks) = match &effect.source {
        Source::Dilemma(id) => (Topic::Question, Some(id.clone())),
        Source::Thing(_) | Source::Use(..) => (Topic::Things, None),
        // It is told when it is asked for, which may be more than once.
        Source::Reply(..) => return None,
        Source::Gift(..) => (Topic::Conversation, None),
        Source::Mission(_) | Source::Criterion(..) => (Topic::Mission, None),
        _ => (Topic::Other, None),
    };
    let page = effect.source.character().map_or(page, |who| page.character(who));
    let mut draft = page.tell(page.edition.effect(effect)?.text.as_ref()?);
    let condition = page.edition.condition(&effect.source);
    draft.is_secret |= condition.is_some_and(|it| it.reads(Fact::is_secret));
    let to_keep = mission_end(page, effect).map(|_| draft.prose.clone());
    Some(NewsItem { asks, to_keep, ..at_once(draft, topic) })
}

/// How an effect ends the reader's mission, if it does and that must be told.
fn mission_end(page: Page<'_>, effect: &EffectRef) -> Option<MissionEnd> {
    let Source::Criterion(mission, id) = &effect.source else { return None };
    let is_told = effect.audience == Audience::Player && !page.edition.town.is_classic();
    page.edition.mission(mission)?.criterion(id)?.ends.filter(|_| is_told)
}

fn end_of_mission(page: Page<'_>, end: MissionEnd) -> NewsItem {
    let draft = page.say(match end {
        MissionEnd::Success => Wording::MissionCompleted,
        MissionEnd::Failure => Wording::MissionFailed,
    });
    let to_keep = (!page.edition.town.is_classic()).then(|| draft.prose.clone());
    NewsItem { to_keep, ..at_once(draft, Topic::Mission) }
}

fn from_staff(page: Page<'_>, text: &str, speaker: &Option<CharacterId>) -> Draft {
    let words = Draft::from(Prose::plain(text));
    match speaker {
        Some(who) if page.edition.wording(Wording::CharacterSays).is_some() => {
            page.character(who).piece(&words).say(Wording::CharacterSays)
        }
        _ => words,
    }
}

/// What an event says to one of its [audience](GameEvent::audience).
pub fn for_audience(page: Page<'_>, event: &GameEvent) -> Option<NewsItem> {
    let actor = event.player?;
    let page = page.player(actor);
    match &event.what {
        Happening::Said { words } => {
            let words = if page.edition.grammar.unicode {
                words.clone()
            } else {
                page.game.with_names_respelt(actor, &event.witnesses, words)
            };
            let heard = page.piece(&Prose::by(actor, words).into()).say(Wording::Heard);
            let item = paced(heard, Topic::Speech, Pace::Gathered);
            Some(NewsItem { kind: TextKind::Speech, ..item })
        }
        Happening::Died => Some(at_once(page.say(Wording::SawDeath), Topic::Other)),
        Happening::Gave { thing, .. } => {
            Some(at_once(page.thing(thing).say(Wording::GivenYou), Topic::Things))
        }
        Happening::Used { thing, source, .. } => {
            let effect = page.edition.effect(&source.on(Audience::Subject));
            let is_silent = effect.is_none_or(|effect| effect.text.is_none());
            is_silent.then(|| at_once(page.thing(thing).say(Wording::UsedOnYou), Topic::Things))
        }
        _ => None,
    }
}

/// Notes what the news of `event` has told its reader, so that filler does not repeat it.
pub fn mark(game: &Game, reader: PlayerId, mind: &mut Mind, event: &GameEvent) {
    let Mind { told, notices, .. } = mind;
    match &event.what {
        Happening::Refused(refusal) if refusals::lists_things(refusal) => {
            told.things.extend(game.things_by(reader).map(|(thing, _)| thing.clone()));
        }
        Happening::Enquired(Enquiry::WhoIsHere) => {
            told.company = Some(game.company(reader).into_iter().collect());
            notices.retain(|it| it.seen != Seen::Arriving);
        }
        Happening::SetOff { .. } => (told.place, told.company) = (true, Some(BTreeSet::new())),
        // FIND may have led through the door, and its news does not say so.
        Happening::Arrived(how) => told.place = !matches!(how, Arrival::Found(_)),
        Happening::Looked | Happening::Woke => told.place = true,
        Happening::Met { other } => told.company = Some([*other].into()),
        Happening::Said { .. } if event.player == Some(reader) => {
            told.company = Some(event.witnesses.iter().copied().collect());
        }
        Happening::Died => {
            told.company.iter_mut().for_each(|it| it.retain(|&who| Some(who) != event.player));
        }
        Happening::PickedUp { thing } => {
            told.things.insert(thing.clone());
            told.held = Some(thing.clone());
        }
        Happening::Gave { thing, to: Noun::Player(to) } if *to == reader => {
            told.held = Some(thing.clone());
        }
        Happening::Greeted { character } => _ = told.characters.insert(character.clone()),
        Happening::Dropped { thing } => _ = told.things.insert(thing.clone()),
        Happening::HealthChanged { .. } | Happening::Collapsed { .. } | Happening::Recovered => {
            told.health = Some(game.players[reader].health);
        }
        _ => {}
    }
}

fn arrival(page: Page<'_>, how: Arrival) -> NewsItem {
    let is_shut_out = matches!(page.place, Place::At(spot) if spot.side == Side::Outside
        && page.edition.has_inside(&spot.destination)
        && !page.game.is_door_open(page.reader, &spot.destination));
    let wording = match how {
        Arrival::Joined | Arrival::Travelled if is_shut_out => Wording::ArrivedShutOut,
        Arrival::Joined | Arrival::Travelled => Wording::Arrived,
        Arrival::WentInside => Wording::WentInside,
        Arrival::Moved => Wording::Moved,
        Arrival::Carried => Wording::Carried,
        Arrival::Found(other) => {
            return at_once(page.player(other).say(Wording::Found), Topic::Find);
        }
        Arrival::Withdrew => return at_once(page.say(Wording::Withdrew), Topic::Find),
    };
    let why = page
        .place
        .destination()
        .filter(|_| is_shut_out)
        .and_then(|at| refusals::why_shut(page, at));
    at_once(page.then(page.say(wording), why.unwrap_or_default()), Topic::Arrival)
}

fn hour_text(
    page: Page<'_>,
    hour: GameTime,
    text: fn(&Hour) -> &Wordings,
    otherwise: Wording,
) -> Draft {
    let face = page.game.release().day().face(hour);
    let authored = page.edition.town.hours.iter().find(|it| it.at == face);
    authored.map_or_else(|| page.say(otherwise), |hour| page.tell(text(hour)))
}
