//! What each event has to say to each reader.

use std::collections::BTreeSet;

use super::filler::Topic;
use super::mind::Draft;
use super::pacing::Pace;
use super::page::Page;
use super::{Prose, TextKind, refusals, speech};
use crate::game::{
    Arrival, Cause, Game, GameEvent, Happening, Health, Place, Standstill, Status, Thrift,
};
use crate::ids::{DilemmaId, PlayerId, ThingId};
use crate::sms;
use crate::time::GameTime;
use crate::town::{Audience, EffectRef, Ending, Hour, Side, Source, Wording, Wordings};

/// News before it is known whether, and when, the reader will get it.
pub struct Story {
    pub draft: Draft,
    pub topic: Topic,
    pub pace: Pace,
    pub kind: TextKind,
    pub asks: Option<DilemmaId>,
}

impl Story {
    fn new(draft: Draft, topic: Topic, pace: Pace) -> Self {
        Self { draft, topic, pace, kind: TextKind::News, asks: None }
    }

    fn at_once(draft: Draft, topic: Topic) -> Self {
        Self::new(draft, topic, Pace::AtOnce)
    }

    fn reply(draft: Draft, topic: Topic) -> Self {
        Self::new(draft, topic, Pace::Reply)
    }

    /// It goes even to a dormant player, and even while the game is closed.
    fn vital(draft: Draft, topic: Topic, kind: TextKind) -> Self {
        Self { kind, ..Self::new(draft, topic, Pace::Always) }
    }
}

/// What an event says to the player whom it happened to. `step` is all the events around it.
pub fn for_player(page: Page<'_>, event: &GameEvent, step: &[GameEvent]) -> Option<Story> {
    let (game, reader) = (page.game, page.reader);
    let text_of = |effect: &EffectRef| page.edition.effect(effect)?.text.as_ref();
    let is_silent = |source: Source| text_of(&source.on(Audience::Player)).is_none();
    let thrift = game.world.thrift;
    Some(match &event.what {
        Happening::Welcomed => {
            Story::vital(page.say(Wording::Welcome), Topic::Bare, TextKind::News)
        }
        Happening::DayBegan { hour } => {
            let opening = hour_text(page, *hour, |it| &it.opening, Wording::Opening);
            Story::vital(with_missed(page, opening), Topic::Opening, TextKind::Opening)
        }
        Happening::DayEnded { hour }
            if thrift < Thrift::NoClosingTexts && !game.is_dormant(reader) =>
        {
            Story::vital(
                hour_text(page, *hour, |it| &it.closing, Wording::Closing),
                Topic::Other,
                TextKind::Closing,
            )
        }
        Happening::StoryEnded => {
            let is_dead = game.players[reader].status == Status::Dead;
            let epilogue =
                page.say(if is_dead { Wording::EpilogueDead } else { Wording::Epilogue });
            Story::vital(epilogue, Topic::Bare, TextKind::Ending)
        }
        Happening::RestBegan { wakes } if event.cause == Cause::Text(reader) => {
            Story::at_once(page.piece(&page.moment(*wakes)).say(Wording::Resting), Topic::Bare)
        }
        Happening::Woke if !game.is_dormant(reader) => {
            let woke = then(page, page.say(Wording::Woke), whereabouts(page, &event.place));
            Story::at_once(woke, Topic::Update)
        }
        Happening::LeftTown => {
            Story::vital(page.say(Wording::Farewell), Topic::Bare, TextKind::News)
        }
        Happening::Removed => {
            Story::vital(page.say(Wording::Removed), Topic::Bare, TextKind::Staff)
        }

        Happening::SetOff { scenery, .. } => {
            let scenery = page.edition.town.hub.iter().find(|it| Some(&it.id) == scenery.as_ref());
            let scenery = scenery.filter(|_| thrift < Thrift::NoHubDescriptions);
            let scenery = scenery.map_or_else(Draft::default, |it| page.tell(&it.text));
            Story::at_once(then(page, page.say(Wording::SetOff), scenery), Topic::Go)
        }
        Happening::Met { other } => {
            Story::at_once(page.player(*other).say(Wording::Met), Topic::Other)
        }
        Happening::Arrived(how) => return arrival(page, *how, &event.place),

        Happening::Said { .. } if thrift >= Thrift::NoAcknowledgements => return None,
        Happening::Said { .. } => {
            let hearers = page.by_importance(event.witnesses.clone());
            let fits =
                |it: &Draft| sms::segments(it.prose.as_str()) <= page.edition.grammar.segments;
            let said = page.name_lists(Wording::Said, &hearers, usize::MAX).find(fits);
            Story::reply(said.unwrap_or_else(|| page.say(Wording::SaidToNobody)), Topic::Speech)
        }
        Happening::Found { other } => {
            Story::reply(page.player(*other).say(Wording::Found), Topic::Find)
        }
        // Waking has said it all already.
        Happening::Looked if step.iter().all(|it| it.what != Happening::Woke) => {
            Story::reply(whereabouts(page, &event.place), Topic::Update)
        }
        Happening::PickedUp { thing } => Story::reply(
            page.thing(thing).say(page.if_clothing(thing, Wording::PutOn, Wording::PickedUp)),
            Topic::Things,
        ),
        Happening::Dropped { thing } => Story::reply(
            page.thing(thing).say(page.if_clothing(thing, Wording::TookOff, Wording::Dropped)),
            Topic::Things,
        ),
        Happening::Used { thing, subjects, source } => {
            let own = if subjects.is_empty() { Audience::Player } else { Audience::User };
            let page = page.thing(thing).subject(subjects.first().copied());
            let used = page.say(if subjects.len() == 1 { Wording::UsedOn } else { Wording::Used });
            return text_of(&source.on(own)).is_none().then(|| Story::reply(used, Topic::Things));
        }
        Happening::Refused(refusal) if refusal.is_of_block() => {
            Story::vital(refusals::explain(page, refusal), Topic::Bare, TextKind::Safety)
        }
        Happening::Refused(refusal) => {
            Story::new(refusals::explain(page, refusal), Topic::Other, Pace::ErrorReply)
        }
        Happening::NotUnderstood { .. } => {
            Story::new(page.say(Wording::NotUnderstood), Topic::Other, Pace::ErrorReply)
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
            Story::vital(draft, Topic::Bare, TextKind::Reply)
        }

        Happening::Affected { effect, cast } => {
            let story = Story::at_once(page.cast(cast).tell(text_of(effect)?), Topic::Other);
            match &effect.source {
                Source::Dilemma(id) => {
                    Story { asks: Some(id.clone()), topic: Topic::Question, ..story }
                }
                Source::Thing(_) => Story { topic: Topic::Things, ..story },
                Source::Mission(_) | Source::Criterion(..) => {
                    Story { topic: Topic::Mission, ..story }
                }
                _ => story,
            }
        }
        Happening::HealthChanged { from, to, .. } => {
            // Where there is other news, the change is its filler.
            let is_told_anyway =
                step.iter().filter(|it| it.player == Some(reader)).any(|it| match &it.what {
                    Happening::Affected { effect, .. } => text_of(effect).is_some(),
                    what => matches!(
                        what,
                        Happening::Collapsed { .. } | Happening::Recovered | Happening::Died
                    ),
                });
            let phrase = |health: &Health| page.edition.health_phrase(health.value());
            let change =
                page.say(if to > from { Wording::HealthRose } else { Wording::HealthFell });
            return (!is_told_anyway && phrase(from) != phrase(to))
                .then(|| Story::at_once(change, Topic::Other));
        }
        Happening::Collapsed { .. } => {
            Story::at_once(page.say(Wording::Collapsed), Topic::Collapse)
        }
        Happening::Recovered => Story::at_once(page.say(Wording::Recovered), Topic::Other),
        Happening::Died => Story::vital(page.say(Wording::Died), Topic::Bare, TextKind::News),

        Happening::DilemmaAskedAgain { dilemma } if !game.is_dormant(reader) => {
            let question = page.tell(page.edition.dilemma(dilemma)?.opening.text.as_ref()?);
            Story { asks: Some(dilemma.clone()), ..Story::at_once(question, Topic::Question) }
        }
        Happening::DilemmaAnswered { dilemma, response }
            if event.cause == Cause::Text(reader)
                && is_silent(Source::Response(dilemma.clone(), *response)) =>
        {
            Story::reply(page.say(Wording::Answered), Topic::Other)
        }
        Happening::MissionGiven { mission, in_need }
            if is_silent(Source::Mission(mission.clone())) =>
        {
            let reminder = &page.edition.mission(mission)?.reminder;
            Story::at_once(page.player(reader).subject(*in_need).tell(reminder), Topic::Mission)
        }
        Happening::MissionEnded { mission, ending, criterion }
            if criterion
                .clone()
                .is_none_or(|id| is_silent(Source::Criterion(mission.clone(), id))) =>
        {
            let is_success = *ending == Ending::Success;
            Story::at_once(
                page.say(if is_success {
                    Wording::MissionCompleted
                } else {
                    Wording::MissionFailed
                }),
                Topic::Mission,
            )
        }

        Happening::HelpAsked { .. } => {
            Story::vital(page.say(Wording::Help), Topic::Bare, TextKind::Safety)
        }
        Happening::Reported { .. } => {
            Story::vital(page.say(Wording::Reported), Topic::Bare, TextKind::Safety)
        }
        Happening::Blocked { other } => {
            Story::vital(page.player(*other).say(Wording::Blocked), Topic::Bare, TextKind::Safety)
        }
        Happening::StaffBroadcast { text } => {
            let story = Story::vital(Prose::plain(text).into(), Topic::Bare, TextKind::Broadcast);
            if game.players[reader].is_active() {
                story
            } else {
                Story { pace: Pace::AtOnce, ..story }
            }
        }
        Happening::StaffWrote { text } => {
            Story::vital(Prose::plain(text).into(), Topic::Bare, TextKind::Staff)
        }
        _ => return None,
    })
}

/// What the reader missed while they were dormant, or while texts could not reach them.
pub fn recap(page: Page<'_>, pace: Pace) -> Option<Story> {
    let last = page.mind().missed.last.as_ref().map(|gist| Draft::from(gist.prose.clone()));
    let last = last.map_or_else(Draft::default, |last| page.piece(&last).say(Wording::LastMissed));
    // A recap is a courtesy, so it gives up its count, and then its quotation, before it adds a segment.
    let count = with_missed(page, Draft::default());
    let fits = |it: &Draft| sms::segments(it.prose.as_str()) <= page.edition.grammar.segments;
    let draft =
        [then(page, count.clone(), last.clone()), last].into_iter().find(fits).unwrap_or(count);
    (!draft.prose.is_empty()).then(|| Story::new(draft, Topic::Recap, pace))
}

/// Those whom an event may have something to say to, beyond its own player.
pub fn audience(event: &GameEvent) -> &[PlayerId] {
    match &event.what {
        Happening::Said { .. } | Happening::Died => &event.witnesses,
        Happening::Used { subjects, .. } => subjects,
        _ => &[],
    }
}

/// What an event says to one of its [`audience`].
pub fn for_audience(page: Page<'_>, event: &GameEvent) -> Option<Story> {
    let actor = event.player?;
    let page = page.player(actor);
    match &event.what {
        Happening::Said { words } => {
            let heard = page
                .piece(&speech::quote(page, actor, &event.witnesses, words))
                .say(Wording::Heard);
            Some(Story {
                kind: TextKind::Speech,
                ..Story::new(heard, Topic::Speech, Pace::Gathered)
            })
        }
        Happening::Died => Some(Story::at_once(page.say(Wording::SawDeath), Topic::Other)),
        Happening::Used { thing, source, .. } => {
            let effect = page.edition.effect(&source.on(Audience::Subject));
            let is_silent = effect.is_none_or(|effect| effect.text.is_none());
            is_silent
                .then(|| Story::at_once(page.thing(thing).say(Wording::UsedOnYou), Topic::Things))
        }
        _ => None,
    }
}

/// Notes what the news of `event` has told its reader, so that filler does not repeat it.
pub fn mark(game: &mut Game, reader: PlayerId, event: &GameEvent) {
    let lying: Vec<ThingId> = match &event.what {
        Happening::Refused(refusal) if refusals::lists_things(refusal) => {
            game.things_by(reader).map(|(thing, _)| thing.clone()).collect()
        }
        Happening::PickedUp { thing } | Happening::Dropped { thing } => vec![thing.clone()],
        _ => Vec::new(),
    };
    let player = game.players.edit(reader);
    let (told, missed) = (&mut player.mind.told, &mut player.mind.missed);
    told.things.extend(lying);
    match &event.what {
        Happening::SetOff { .. } => (told.place, told.company) = (true, Some(BTreeSet::new())),
        // FIND may have led through the door, and its news does not say so.
        Happening::Arrived(how) => told.place = !matches!(how, Arrival::Found(_)),
        Happening::Looked | Happening::Woke => told.place = true,
        Happening::DayBegan { .. } => missed.count = 0,
        Happening::Met { other } => told.company = Some([*other].into()),
        Happening::Said { .. } if event.player == Some(reader) => {
            told.company = Some(event.witnesses.iter().copied().collect());
        }
        Happening::Died => {
            told.company.iter_mut().for_each(|it| it.retain(|&who| Some(who) != event.player));
        }
        Happening::PickedUp { thing } => told.held = Some(thing.clone()),
        Happening::HealthChanged { .. } | Happening::Collapsed { .. } | Happening::Recovered => {
            told.health = Some(player.health);
        }
        _ => {}
    }
}

fn arrival(page: Page<'_>, how: Arrival, place: &Place) -> Option<Story> {
    let is_shut_out = matches!(place, Place::At(spot) if spot.side == Side::Outside
        && page.edition.destination(&spot.destination).is_some_and(|it| it.has_inside())
        && !page.game.is_door_open(&spot.destination));
    let wording = match how {
        Arrival::Joined | Arrival::Travelled if is_shut_out => Wording::ArrivedShutOut,
        Arrival::Joined | Arrival::Travelled => Wording::Arrived,
        Arrival::WentInside => Wording::WentInside,
        Arrival::Moved => Wording::Moved,
        Arrival::Carried => Wording::Carried,
        Arrival::Found(other) => {
            return Some(Story::at_once(page.player(other).say(Wording::Found), Topic::Find));
        }
        Arrival::Withdrew => return Some(Story::at_once(page.say(Wording::Withdrew), Topic::Find)),
    };
    Some(Story::at_once(page.say(wording), Topic::Arrival))
}

pub fn whereabouts(page: Page<'_>, place: &Place) -> Draft {
    page.say(if matches!(place, Place::OnTheWay(_)) {
        Wording::OnTheWay
    } else {
        Wording::Whereabouts
    })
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

fn with_missed(page: Page<'_>, draft: Draft) -> Draft {
    match page.mind().missed.count {
        0 => draft,
        count => then(page, draft, page.count(count as usize).say(Wording::Missed)),
    }
}

fn then(page: Page<'_>, mut first: Draft, second: Draft) -> Draft {
    first.continue_with(&page.edition.grammar.space, &second);
    first
}
