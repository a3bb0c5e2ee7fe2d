//! Where I am, and what has just happened.

use figurines_core::protocol::play::Situation;
use figurines_core::protocol::story::Bulletin;
use figurines_core::rules::Status;
use figurines_core::town::Phrase;
use leptos::prelude::*;

use super::state::State;
use super::{button, lines, scroller};
use crate::client::Memory;
use crate::client::push::{PushAbility, push_ability};
use crate::pages::play::site::{SETTINGS, keepsake_link, link, map, say};
use crate::ui::{changing, fact, qualities, tally};

const LATEST: usize = 3;
/// Of what has come since the last visit. The rest is in the story.
const MOST_FRESH: usize = 30;
const DECLINED: Memory = Memory::Lasting("figurines.no-notifications");

pub fn view(state: State) -> AnyView {
    let is_map_wanted = RwSignal::new(false);
    let surroundings = move || {
        let now = state.now.read();
        let situation = &now.situation;
        let ring = situation.place.as_ref().map(|(_, [x, y])| {
            view! { <circle class="here" cx=x.to_string() cy=y.to_string() r="130" /> }
        });
        // Browsers may fetch even a lazy picture that is folded away.
        let map = if is_map_wanted.get() { map(situation, ring.into_any()) } else { ().into_any() };
        let stopped = if now.has_stopped { say(Phrase::Stopped) } else { String::new() };
        let parts = vec![
            folded(is_map_wanted, map),
            town(situation.bulletin.clone()),
            summary(situation.clone()),
            view! { <p class="hint">{stopped}</p> }.into_any(),
        ];
        parts.into_any()
    };
    // Where what has come since the last visit begins, and where the lines that are shown do.
    let starts = move || {
        let story = state.story.read();
        let opened = story.after(state.opened_at);
        let fresh = state.last_visit.get().map_or(opened, |it| story.after(Some(it)).min(opened));
        let shown = fresh.min(opened.saturating_sub(LATEST)).max(opened.saturating_sub(MOST_FRESH));
        (Some(fresh).filter(|&it| it < opened), shown)
    };
    let heading = move || {
        let (fresh, shown) = starts();
        let more =
            fresh.filter(|&it| it < shown).map(|_| link("button", "#story", Phrase::Earlier));
        view! {
            <h2>{say(if fresh.is_some() { Phrase::Since } else { Phrase::Latest })}</h2>
            {more}
        }
        .into_any()
    };
    let latest = move || {
        let shown = starts().1;
        lines::listed(&mut state.story.read().lines[shown..].iter(), None)
    };
    let news = view! { <section>{changing(heading)} {lines::log(state, latest)}</section> };
    vec![offer(state), scroller(state, vec![changing(surroundings), news.into_any()].into_any())]
        .into_any()
}

/// Without notifications, nothing tells a player on the web that something has happened.
fn offer(state: State) -> AnyView {
    let is_wanted =
        RwSignal::new(DECLINED.recall::<bool>().is_none() && push_ability() != PushAbility::Unable);
    let decline = move || {
        DECLINED.keep(Some(&true));
        is_wanted.set(false);
    };
    changing(move || {
        let now = state.now.read();
        if !is_wanted.get() || now.push_key.is_none() || now.is_notified || now.situation.is_over {
            return ().into_any();
        }
        let choices = vec![
            link("button quiet", SETTINGS, Phrase::NotifyMe),
            button("quiet", say(Phrase::NotNow), decline),
        ];
        view! { <div class="offer">{choices}</div> }.into_any()
    })
}

fn summary(it: Situation) -> AnyView {
    let heading = match (it.status, it.place) {
        _ if it.is_over => say(Phrase::Over),
        (_, Some((place, _))) if it.is_on_the_way => format!("{} → {place}", say(Phrase::OnTheWay)),
        (_, Some((place, _))) => place,
        _ => say(Phrase::NotStarted),
    };
    let company = Some(it.company.join(", ")).filter(|it| !it.is_empty());
    let facts = [
        (Phrase::Feeling, Some(it.feeling)),
        (Phrase::Carrying, it.carrying),
        (Phrase::Company, company),
        (Phrase::Mission, it.mission),
        (Phrase::Question, it.question),
    ];
    let facts = facts.into_iter().filter(|_| !it.is_over);
    let facts = facts.filter_map(|(name, value)| Some(fact(&say(name), &value?)));
    let scene = match it.status {
        Status::Resting => Some(say(Phrase::Resting)),
        _ => it.closed_notice.or(it.description).filter(|_| !it.is_over),
    };
    view! {
        <section class="scene">
            <h2>{heading}</h2>
            <p>{scene}</p>
            <dl>{facts.collect_view()}</dl>
            {qualities(it.qualities)}
            {it.is_over.then(keepsake_link)}
        </section>
    }
    .into_any()
}

/// What all of the players have made of the town.
fn town(Bulletin { qualities: shown, vote, ending }: Bulletin) -> AnyView {
    let has_news = !shown.is_empty() || vote.is_some() || ending.is_some();
    let heading = match ending {
        Some(name) => format!("{}: {name}", say(Phrase::TheEnding)),
        None if vote.as_ref().is_some_and(|it| it.is_open) => say(Phrase::Vote),
        None => say(Phrase::TheTown),
    };
    let section = view! {
        <section class="scene">
            <h2>{heading}</h2>
            {vote.map(tally)}
            {qualities(shown)}
        </section>
    };
    if has_news { section.into_any() } else { ().into_any() }
}

fn folded(is_wanted: RwSignal<bool>, map: AnyView) -> AnyView {
    view! {
        <details class="map-fold">
            <summary on:click=move |_| is_wanted.set(true)>{say(Phrase::Map)}</summary>
            {map}
        </details>
    }
    .into_any()
}
