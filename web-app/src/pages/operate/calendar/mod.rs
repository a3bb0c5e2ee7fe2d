//! The run's days and hours. Every change is shown before it is made.

mod days;
mod editor;
mod pattern;

use editor::{Dialog, Editor};
use figurines_core::protocol::calendar::{CalendarView, DayEdit, Edit, GetCalendar, Stage};
use leptos::prelude::*;

use super::layout::{Heading, with_code};
use crate::ui::{Button, failure, watch};

pub fn page() -> impl IntoView {
    view! {
        <Heading title="Calendar" />
        {watch(|| GetCalendar {}).show(body)}
    }
}

fn body(calendar: Memo<CalendarView>) -> impl IntoView {
    let editor = Editor::new(calendar, None);

    let hosted = Memo::new(move |_| calendar.read().pattern.hosted);
    let is_hosted = move || hosted.get();
    let closure = move || {
        let CalendarView { closed_until, zone, stage, .. } = calendar.get();
        match closed_until {
            Some(until) => view! {
                <p class="what whole">
                    <b>{format!("It is closed until {}.", days::moment(&zone, until))}</b>
                </p>
                <Button
                    label="End the closure…"
                    on_click=move || editor.propose_by(editor.task, Edit::Days(DayEdit::Reopen))
                />
            }
            .into_any(),
            None => view! {
                <p class="what whole">{days::summary(&calendar.read().days, &zone)}</p>
                <Button
                    label="Close until…"
                    hidden=stage != Stage::Playing
                    on_click=move || editor.open(Dialog::Closing)
                />
            }
            .into_any(),
        }
    };
    view! {
        {notices(editor)}
        <div class="panel heading" hidden=is_hosted>
            {closure}
        </div>
        <p class="notice" hidden=move || !is_hosted()>
            "This piece has no dates. You start and pause it under Today."
        </p>
        <details class="panel" open=calendar.read_untracked().stage != Stage::Playing>
            <summary>"Dates and usual hours"</summary>
            {pattern::form(editor, None)}
        </details>
        {move || {
            (!is_hosted())
                .then(|| days::list(
                    calendar,
                    Callback::new(move |day| editor.open(Dialog::Day(day))),
                ))
        }}
        {editor.dialog()}
    }
}

/// The same, as a step of the set-up. `next` goes on to the one after.
pub fn step(next: Callback<()>, back: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    watch(|| GetCalendar {}).show(move |calendar| {
        let editor = Editor::new(calendar, Some(next));
        view! {
            {notices(editor)}
            {pattern::form(editor, Some(back()))}
            {editor.dialog()}
        }
    })
}

fn notices(editor: Editor) -> impl IntoView {
    let calendar = editor.calendar;
    let objection = Memo::new(move |_| calendar.read().objection.clone());
    let objection = move || {
        objection.get().map(|words| {
            view! {
                <div class="trouble">
                    <p>{with_code(&words)}</p>
                    <Button
                        label="Follow the settings…"
                        on_click=move || editor.propose_by(editor.task, Edit::AsSet)
                    />
                </div>
            }
        })
    };
    view! {
        {objection}
        {failure(editor.task)}
        <p class="notice" hidden=move || calendar.read().stage != Stage::Next>
            "These are the dates of the run that comes next."
        </p>
    }
}
