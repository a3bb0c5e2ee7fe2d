//! The first day, the number of days, and the usual hours.

use figurines_core::protocol::calendar::{CalendarView, Edit, Pattern, Stage};
use figurines_core::protocol::settings::Key;
use figurines_core::town::Weekday;
use leptos::prelude::*;

use super::days;
use super::editor::{Editor, date, time};
use crate::pages::operate::layout::lockable;
use crate::ui::{Bound, Field, Form, Outcome, Pick, Task, Tick, bind};

const WEEK: [Weekday; 7] = {
    use Weekday::{Friday, Monday, Saturday, Sunday, Thursday, Tuesday, Wednesday};
    [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday]
};

#[derive(Clone, PartialEq)]
struct Typed {
    /// It holds the schedule and the weekdays, which are chosen and not typed.
    base: Pattern,
    first_day: String,
    days: String,
    opens: String,
    closes: String,
}

impl Typed {
    fn of(pattern: &Pattern) -> Self {
        Self {
            base: pattern.clone(),
            first_day: pattern.first_day.date().to_string(),
            days: pattern.days.to_string(),
            opens: pattern.opens.to_string(),
            closes: pattern.closes.to_string(),
        }
    }
}

/// In the set-up, it has a way `back`.
pub fn form(editor: Editor, back: Option<AnyView>) -> AnyView {
    let Editor { calendar, next, .. } = editor;
    let task = Task::default();
    let stored = Memo::new(move |_| Typed::of(&calendar.read().pattern));
    let typed = RwSignal::new(stored.get_untracked());
    // A change is taken in, unless it is another's and this page has one of its own under way.
    Effect::new(move |before: Option<Typed>| {
        let own = typed.get_untracked();
        let has_moved_as_typed =
            |it: &Typed| it.first_day != own.first_day && stored.read().first_day == own.first_day;
        if before.is_some_and(|it| it == own || has_moved_as_typed(&it)) {
            typed.set(stored.get());
        }
        stored.get()
    });
    let CalendarView { schedules, locks, stage, .. } = calendar.get_untracked();
    let lock = move |key| {
        let has_passed = stage == Stage::Playing && [Key::Schedule, Key::FirstDay].contains(&key);
        locks.get(&key).map(|it| it.reason()).or(has_passed.then_some("The run has opened."))
    };
    let choices =
        Vec::from_iter(schedules.iter().map(|it| (it.schedule.clone(), days::in_words(it))));
    let choose = move |id| {
        let Some(usual) = schedules.iter().find(|it| it.schedule == id) else { return };
        let CalendarView { pattern, locks, .. } = calendar.get();
        let mut new = Typed { first_day: typed.get().first_day, ..Typed::of(usual) };
        let own = Typed::of(&pattern);
        for (key, field, fixed) in [
            (Key::Days, &mut new.days, own.days),
            (Key::Opens, &mut new.opens, own.opens),
            (Key::Closes, &mut new.closes, own.closes),
        ] {
            if locks.contains_key(&key) {
                *field = fixed;
            }
        }
        typed.set(new);
    };
    let schedule = Bound::new(move || typed.read().base.schedule.clone(), choose);
    let read = move || {
        let Typed { base, first_day, days, opens, closes } = typed.get();
        let days = days
            .trim()
            .parse()
            .inspect_err(|_| task.refuse("calendar.days", "Give a number from 1 to 366."));
        Some(Pattern {
            days: days.ok()?,
            first_day: date(task, "calendar.first_day", &first_day)?,
            opens: time(task, "calendar.opens", &opens)?,
            closes: time(task, "calendar.closes", &closes)?,
            ..base
        })
    };
    let submit = move || match next.filter(|_| typed.get() == stored.get()) {
        Some(next) => next.run(()),
        None => read().into_iter().for_each(|it| editor.propose_by(task, Edit::Pattern(it))),
    };
    let weekdays = WEEK.map(|day| {
        let set = move |is_closed: bool| {
            let closed_on = &mut typed.write().base.closed_on;
            *closed_on = WEEK
                .into_iter()
                .filter(|it| if *it == day { is_closed } else { closed_on.contains(it) })
                .collect();
        };
        let value = Bound::new(move || typed.read().base.closed_on.contains(&day), set);
        view! { <Tick label=&format!("{day:?}")[..3] value /> }
    });
    let field = |key: Key, label: &'static str, kind, value: Bound<String>| {
        lockable(lock(key), view! { <Field task name=key.to_string() label kind value /> })
    };
    let schedule = lockable(
        lock(Key::Schedule),
        view! { <Pick label="Schedule, which sets the pace" options=choices value=schedule /> },
    );
    let fields = [
        field(Key::FirstDay, "First day", "date", bind!(typed.first_day)),
        field(Key::Days, "Open days", "number", bind!(typed.days)),
        field(Key::Opens, "Opens at", "time", bind!(typed.opens)),
        field(Key::Closes, "Closes at", "time", bind!(typed.closes)),
    ];
    let weekdays = lockable(
        lock(Key::ClosedOn),
        view! {
            <fieldset class="field">
                <legend>"Dark every"</legend>
                <div class="weekdays">{weekdays}</div>
            </fieldset>
        },
    );
    let label = move || {
        if next.is_some() && typed.get() == stored.get() { "Next" } else { "Show what moves" }
    };
    view! {
        <Form task on_submit=submit>
            {schedule}
            <div class="form" hidden=move || typed.read().base.lasts.is_some()>
                <div class="grid">{fields}</div>
                {weekdays}
            </div>
            <Outcome task />
            <div class="buttons">{back}<button class="primary">{label}</button></div>
        </Form>
    }
    .into_any()
}
