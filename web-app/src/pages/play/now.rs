//! Where I am, and what I can do.

use figurines_core::protocol::Line;
use figurines_core::protocol::play::{GetStory, Play, PlayerRequest, Situation, Story};
use figurines_core::protocol::story::Bulletin;
use figurines_core::rules::Status;
use figurines_core::town::Phrase;
use leptos::prelude::*;

use super::site::{Site, keepsake_link, map, say};
use super::story::{self, Grouping};
use crate::ui::{Button, Field, Form, Hint, Outcome, Task, fact, live, qualities, tally, watch};

const LATEST: usize = 3;

pub fn view(site: Site) -> AnyView {
    // The clock is in the header, and its ticks must not redraw the buttons under a finger.
    let clock = site.now.read_untracked().situation.clock;
    let situation = Memo::new(move |_| Situation { clock, ..site.now.read().situation.clone() });
    let ring = move || {
        situation.get().place.map(|(_, [x, y])| view! { <circle class="here" cx=x cy=y r="130" /> })
    };
    let story = watch(|| GetStory { before: None, search: String::new() });
    let (hints, writer) = site.now.read().may_text.then(|| composer(situation)).unzip();
    view! {
        <div class="news" tabindex="0">
            {move || summary(situation.get())}
            <p class="hint" hidden=move || !site.now.read().has_stopped>
                {say(Phrase::Stopped)}
            </p>
            <section>{story.show(move |story| news(site, story))}</section>
            {hints}
            {move || town(situation.get().bulletin)}
            {map(site, ring.into_any())}
        </div>
        {writer}
    }
    .into_any()
}

/// What has come since the last visit, or else the latest few texts.
fn news(site: Site, story: Memo<Story>) -> AnyView {
    let is_fresh = move |line: &Line| site.last_visit.get().is_some_and(|last| line.at > last);
    let fresh = Memo::new(move |_| story.read().lines.iter().filter(|it| is_fresh(&it.1)).count());
    let lines = Signal::derive(move || {
        let lines = &story.read().lines;
        lines[lines.len().saturating_sub(fresh.get().max(LATEST))..].to_vec()
    });
    let has_more = move || story.with(|it| it.has_earlier && fresh.get() == it.lines.len());
    view! {
        <h2>{live(move || say(if fresh.get() > 0 { Phrase::Since } else { Phrase::Latest }))}</h2>
        <p hidden=move || !has_more()>
            <a class="button" href="#story">
                {say(Phrase::Earlier)}
            </a>
        </p>
        {story::texts(lines, Grouping::Together)}
    }
    .into_any()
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
fn town(Bulletin { qualities: shown, vote, ending }: Bulletin) -> Option<AnyView> {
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
    has_news.then(|| section.into_any())
}

/// The buttons, and the text box.
fn composer(situation: Memo<Situation>) -> (AnyView, AnyView) {
    let task = Task::default();
    let text = RwSignal::new(String::new());
    let hints = NodeRef::<leptos::html::Div>::new();
    let send = move |words: String| {
        // The reply will come just above them.
        _ = hints.get_untracked().map(|it| it.scroll_into_view_with_bool(false));
        task.run(
            |id| Play { id, wish: PlayerRequest::Text(words.clone()) },
            move |()| text.write().clear(),
        );
    };
    let hint = move |hint: Hint| {
        let label = hint.label();
        let take =
            move || if hint.is_whole() { send(hint.0.clone()) } else { text.set(hint.0.clone()) };
        view! { <Button label on_click=take /> }
    };
    let listed = move || situation.get().hints.into_iter().map(Hint).map(hint).collect_view();
    let submit = move || {
        if !text.read().trim().is_empty() {
            send(text.get());
        }
    };
    let buttons = view! {
        <div class="hints" node_ref=hints>
            {listed}
        </div>
    };
    let writer = view! {
        <Form task class="inline writer" on_submit=submit>
            <Field task name="text" label=say(Phrase::YourText) value=text />
            <button class="primary">{say(Phrase::Send)}</button>
            <Outcome task />
        </Form>
    };
    (buttons.into_any(), writer.into_any())
}
