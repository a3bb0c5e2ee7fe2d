//! Where I am, and what I can do.

use figurines_core::api::play::{GetStory, Play, Situation, Wish};
use figurines_core::game::Status;
use figurines_core::town::Phrase;
use figurines_web::forms::{Field, Form, Outcome};
use figurines_web::live;
use figurines_web::remote::watch;
use figurines_web::task::Task;
use leptos::prelude::*;

use crate::{Site, map, say, story};

const LATEST: usize = 3;

pub fn view(site: Site) -> AnyView {
    // The clock is in the header, and its ticks must not redraw the buttons under a finger.
    let clock = site.now.read_untracked().situation.clock;
    let situation = Memo::new(move |_| Situation { clock, ..site.now.read().situation.clone() });
    let ring = move || {
        situation.get().place.map(|(_, [x, y])| view! { <circle class="here" cx=x cy=y r="130" /> })
    };
    let news = watch(|| GetStory { before: None, search: String::new() }).show(move |story| {
        let fresh = Memo::new(move |_| story.read().lines.iter().filter(|it| site.last_visit.get().is_some_and(|last| it.1.at > last)).count());
        let lines = Signal::derive(move || story.with(|it| it.lines[it.lines.len().saturating_sub(fresh.get().max(LATEST))..].to_vec()));
        let has_more = move || story.with(|it| it.has_earlier && fresh.get() == it.lines.len());
        view! { <h2>{live(move || say(if fresh.get() > 0 { Phrase::Since } else { Phrase::Latest }))}</h2> <p hidden=move || !has_more()><a class="button" href="/play/story">{say(Phrase::Earlier)}</a></p> {story::lines(lines, false)} }
    });
    let (hints, writer) = site.now.read().may_text.then(|| composer(situation)).unzip();
    view! {
        <div class="news" tabindex="0">
            {move || summary(situation.get())}
            <p class="hint" hidden=move || !site.now.read().has_stopped>{say(Phrase::Stopped)}</p>
            <section>{news}</section>
            {hints}
            {map(site, ring.into_any())}
        </div>
        {writer}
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
        (Phrase::Errand, it.errand),
        (Phrase::Question, it.question),
    ];
    let facts = facts.into_iter().filter(|_| !it.is_over).filter_map(|(name, value)| {
        Some(view! { <dt>{say(name)}</dt><dd dir="auto">{value?}</dd> })
    });
    view! {
        <section class="scene">
            <h2>{heading}</h2>
            <p>{if it.status == Status::Resting { Some(say(Phrase::Resting)) } else { it.closed_notice.or(it.description).filter(|_| !it.is_over) }}</p>
            <dl>{facts.collect_view()}</dl>
            {it.is_over.then(|| view! { <a class="button primary" href="/play/keepsake">{say(Phrase::Keepsake)}</a> })}
        </section>
    }
    .into_any()
}

/// The buttons, and the text box.
fn composer(situation: Memo<Situation>) -> (AnyView, AnyView) {
    let (task, text) = (Task::default(), RwSignal::<String>::default());
    let hints = NodeRef::<leptos::html::Div>::new();
    let send = move |words: String| {
        // The reply will come just above them.
        _ = hints.get_untracked().map(|it| it.scroll_into_view_with_bool(false));
        task.run(|id| Play { id, wish: Wish::Text(words.clone()) }, move |()| text.write().clear());
    };
    let hint = move |hint: String| {
        let label = hint.strip_suffix(' ').map_or(hint.clone(), |start| format!("{start}…"));
        view! { <button type="button" on:click=move |_| if hint.ends_with(' ') { text.set(hint.clone()) } else { send(hint.clone()) }>{label}</button> }
    };
    let buttons = view! { <div class="hints" node_ref=hints>{move || situation.get().hints.into_iter().map(hint).collect_view()}</div> };
    let writer = view! {
        <Form task class="inline writer" on_submit=move || if !text.read().trim().is_empty() { send(text.get()) }>
            <Field task name="text" label=say(Phrase::YourText) value=text />
            <button class="primary">{say(Phrase::Send)}</button>
            <Outcome task />
        </Form>
    };
    (buttons.into_any(), writer.into_any())
}
