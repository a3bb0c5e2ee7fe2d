//! Asking for an edit, showing what it would move, and making it.

use figurines_core::protocol::calendar::{
    CalendarView, ChangeCalendar, DayEdit, Edit, Moves, OpenDay, Pattern, PreviewCalendar,
};
use figurines_core::time::{LocalDay, TimeOfDay, Zone};
use leptos::prelude::*;

use super::days;
use crate::pages::operate::venue::console;
use crate::ui::{Button, Choice, Field, Form, Modal, Outcome, Task, Tick, options};

const MOVE_THE_END: &str = "Move the last day, to keep the number of open days";

#[derive(Clone, Copy)]
pub struct Editor {
    pub calendar: Memo<CalendarView>,
    pub task: Task,
    dialog: RwSignal<Option<Dialog>>,
    /// What follows a change, in the set-up.
    pub next: Option<Callback<()>>,
}

#[derive(Clone, PartialEq)]
pub enum Dialog {
    Day(LocalDay),
    Closing,
    Preview(Edit, Moves),
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Usual,
    Hours,
    Dark,
}

impl Editor {
    pub fn new(calendar: Memo<CalendarView>, next: Option<Callback<()>>) -> Self {
        Self { calendar, task: Task::default(), dialog: RwSignal::new(None), next }
    }

    pub fn open(self, dialog: Dialog) {
        self.dialog.set(Some(dialog));
    }

    fn close(self) {
        self.dialog.set(None);
    }

    fn propose_day(self, task: Task, edit: DayEdit, moves_the_end: bool) {
        self.propose_by(
            task,
            if moves_the_end { Edit::DaysAndEnd(edit) } else { Edit::Days(edit) },
        );
    }

    pub fn propose_by(self, task: Task, edit: Edit) {
        let request = PreviewCalendar { edit: edit.clone() };
        task.afresh()
            .run(|_| request.clone(), move |moves| self.open(Dialog::Preview(edit, moves)));
    }

    pub fn dialog(self) -> impl IntoView {
        move || {
            self.dialog.get().map(|dialog| {
                untrack(|| match dialog {
                    Dialog::Day(day) => self.one_day(day),
                    Dialog::Closing => self.closing(),
                    Dialog::Preview(edit, moves) => self.preview(edit, &moves),
                })
            })
        }
    }

    fn buttons(self, task: Task, yes: &'static str) -> impl IntoView {
        view! {
            <Outcome task />
            <div class="buttons">
                <Button label="Not now" on_click=move || self.close() />
                <button class="primary">{yes}</button>
            </div>
        }
    }

    fn one_day(self, day: LocalDay) -> AnyView {
        let task = Task::default();
        let CalendarView { days, zone, pattern, .. } = self.calendar.get();
        let sessions =
            days.into_iter().find(|it| it.day == day).map(|it| it.sessions).unwrap_or_default();
        let opens = RwSignal::new(
            sessions.first().map_or(pattern.opens, |it| zone.time(it.opens)).to_string(),
        );
        let closes = RwSignal::new(
            sessions.last().map_or(pattern.closes, |it| zone.time(it.closes)).to_string(),
        );
        let is_dark = sessions.is_empty();
        let kind = RwSignal::new(if is_dark { Kind::Usual } else { Kind::Hours });
        let moves_the_end = RwSignal::new(false);
        let edit = move || {
            Some(match kind.get() {
                Kind::Usual => DayEdit::Usual { day },
                Kind::Dark => DayEdit::Dark { day },
                Kind::Hours => DayEdit::Hours {
                    day,
                    opens: time(task, "opens", &opens.get())?,
                    closes: time(task, "closes", &closes.get())?,
                },
            })
        };
        let submit = move || {
            edit().into_iter().for_each(|edit| self.propose_day(task, edit, moves_the_end.get()));
        };
        let kinds = options([
            (Kind::Usual, "As usual"),
            (Kind::Hours, "Other hours"),
            (Kind::Dark, "Dark"),
        ]);
        view! {
            <Modal title=days::date(day) on_close=move || self.close()>
                <Form task on_submit=submit>
                    <Choice label="This day is" options=kinds value=kind />
                    <div class="pair" hidden=move || kind.get() != Kind::Hours>
                        <Field task name="opens" label="Opens" kind="time" value=opens />
                        <Field task name="closes" label="Closes" kind="time" value=closes />
                    </div>
                    <div hidden=move || is_dark == (kind.get() == Kind::Dark)>
                        <Tick label=MOVE_THE_END value=moves_the_end />
                    </div>
                    {self.buttons(task, "Show what moves")}
                </Form>
            </Modal>
        }
        .into_any()
    }

    fn closing(self) -> AnyView {
        let task = Task::default();
        let CalendarView { zone, now, pattern, .. } = self.calendar.get();
        let until = RwSignal::new(zone.day(now).next().date().to_string());
        let at = RwSignal::new(pattern.opens.to_string());
        let moves_the_end = RwSignal::new(false);
        let edit = move || {
            Some(DayEdit::CloseUntil {
                day: date(task, "until", &until.get())?,
                time: time(task, "time", &at.get())?,
            })
        };
        let submit = move || {
            edit().into_iter().for_each(|edit| self.propose_day(task, edit, moves_the_end.get()));
        };
        view! {
            <Modal title="Close the town for a while" on_close=move || self.close()>
                <Form task on_submit=submit>
                    <p>
                        "It closes now, with the day's closing text. Whoever texts is told when it opens."
                    </p>
                    <div class="pair">
                        <Field task name="until" label="Until" kind="date" value=until />
                        <Field task name="time" label="At" kind="time" value=at />
                    </div>
                    <Tick label=MOVE_THE_END value=moves_the_end />
                    {self.buttons(task, "Show what moves")}
                </Form>
            </Modal>
        }.into_any()
    }

    fn preview(self, edit: Edit, Moves { revision, before, after }: &Moves) -> AnyView {
        let task = Task::default();
        let changed = console().changed;
        let zone = self.calendar.get().zone;
        let present = self.calendar.get().pattern;
        let coming = if let Edit::Pattern(it) = &edit { it.clone() } else { present.clone() };
        let request = ChangeCalendar { edit, revision: *revision };
        let done = move |()| {
            self.close();
            changed.notify();
            self.next.inspect(|next| next.run(()));
        };
        let confirm = move || task.run(|_| request.clone(), done);
        let words = |pattern: &Pattern, days| {
            if pattern.hosted { days::in_words(pattern) } else { days::summary(days, &zone) }
        };
        let [was, will_be] = [(&present, before), (&coming, after)].map(|it| words(it.0, it.1));
        let moved = (!coming.hosted).then(|| moved(before, after, &zone));
        view! {
            <Modal title="Change the calendar?" on_close=move || self.close()>
                <Form task on_submit=confirm>
                    <dl class="facts">
                        <dt>"Now"</dt>
                        <dd>{was}</dd>
                        <dt>"Will be"</dt>
                        <dd>
                            <b>{will_be}</b>
                        </dd>
                    </dl>
                    {moved}
                    {self.buttons(task, "Change it")}
                </Form>
            </Modal>
        }
        .into_any()
    }
}

/// Each day whose hours, or whose part of the story, would be different.
fn moved(before: &[OpenDay], after: &[OpenDay], zone: &Zone) -> AnyView {
    let mut dates = Vec::from_iter(before.iter().chain(after).map(|it| it.day));
    dates.sort();
    dates.dedup();
    let rows = Vec::from_iter(dates.into_iter().filter_map(|day| {
        let [old, new] = [before, after].map(|days| days.iter().find(|it| it.day == day));
        let [was, will_be] = [old, new].map(|it| days::hours(it, zone));
        let [told, to_tell] = [old, new].map(days::story);
        let has_new_hours = was != will_be;
        (has_new_hours || told != to_tell).then(|| {
            view! {
                <tr class:changed=has_new_hours>
                    <td>{days::date(day)}</td>
                    <td>{was}<small>{told}</small></td>
                    <td>{will_be}<small>{to_tell}</small></td>
                </tr>
            }
        })
    }));
    if rows.is_empty() {
        return view! { <p class="hint">"No day moves."</p> }.into_any();
    }
    view! {
        <div class="moves" tabindex="0" role="group" aria-label="The days that move">
            <table class="log">
                <thead>
                    <tr>
                        <th>"Day"</th>
                        <th>"Now"</th>
                        <th>"Will be"</th>
                    </tr>
                </thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
    }
    .into_any()
}

pub fn time(task: Task, field: &str, typed: &str) -> Option<TimeOfDay> {
    typed.parse().inspect_err(|_| task.refuse(field, "Give a time, like 10:00.")).ok()
}

pub fn date(task: Task, field: &str, typed: &str) -> Option<LocalDay> {
    LocalDay::read(typed).or_else(|| {
        task.refuse(field, "Give a date.");
        None
    })
}
