//! The hub's weights and the pacing, changed during play.

use figurines_core::protocol::console::{GetTuning, Order, OrderKind, Seen};
use figurines_core::town::Tuning;
use figurines_live::server;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde_json::{Value, json};

use crate::pages::operate::layout::Heading;
use crate::ui::{Bound, Field, Form, Outcome, Task, fetch};

/// A setting's path and its label.
type Labelled = (&'static str, &'static str);

const ODDS: &[Labelled] = &[
    ("weights.meeting", "A meeting"),
    ("weights.dilemma", "A dilemma"),
    ("weights.mission", "A mission"),
    ("weights.quiet", "Nothing"),
];
const DURATIONS: &[Labelled] = &[
    ("delays.quiet", "A quiet journey"),
    ("delays.waiting", "Waiting for company"),
    ("delays.meeting", "A meeting"),
    ("delays.longest_meeting", "The longest meeting"),
    ("delays.dilemma", "Time to answer"),
    ("delays.after_dilemma", "After an answer"),
    ("delays.welcome", "Before the welcome"),
    ("delays.gather_speech", "Gathering speech"),
];
const REPLIES: &[Labelled] = &[
    ("delays.reply.0", "Soonest"),
    ("delays.reply.1", "Latest"),
    ("delays.error_reply.0", "Soonest, to a mistake"),
    ("delays.error_reply.1", "Latest, to a mistake"),
];
const LIMITS: &[Labelled] = &[
    ("limits.daily_texts", "Unasked texts"),
    ("limits.daily_speech", "Segments of speech"),
    ("limits.quick_replies", "Quick first replies"),
];

/// Each group's title, hint and settings.
const GROUPS: [(&str, &str, &[Labelled]); 4] = [
    ("What journeys bring", "The odds of each, against the others.", ODDS),
    ("How long things take", "In real time, such as 90s, 5m or 1h 30m.", DURATIONS),
    ("How soon replies come", "Each waits for a time between the two.", REPLIES),
    ("Each player's day", "Lower numbers mean a lower bill.", LIMITS),
];

pub fn page() -> impl IntoView {
    view! {
        <Heading title="Pacing" />
        {fetch(|| GetTuning {}).show(|tuning| form(tuning.get()))}
    }
}

fn form(tuning: Tuning) -> impl IntoView {
    let task = Task::default();
    let draft = RwSignal::new(json!(tuning));
    let seen = StoredValue::new(tuning);
    let field = move |&(path, label): &Labelled| {
        let value = Bound::new(
            move || read(&draft.read(), path).unwrap_or_default(),
            move |text| write(&mut draft.write(), path, text),
        );
        view! { <Field task name=path label value /> }
    };
    let groups = GROUPS.map(|(title, hint, fields)| {
        view! {
            <fieldset>
                <legend>
                    <h2>{title}</h2>
                </legend>
                <p class="hint">{hint}</p>
                <div class="grid">{fields.iter().map(field).collect_view()}</div>
            </fieldset>
        }
    });
    let save = move || {
        let expects = Some(Seen::Tuning(Box::new(seen.get_value())));
        let order = |id| Order { id, deed: OrderKind::Tune(draft.get()), expects: expects.clone() };
        task.run(order, move |()| {
            task.done.set("Saved. It counts from now.".into());
            spawn_local(async move {
                _ = server::call(&GetTuning {}).await.map(|it| seen.try_set_value(it));
            });
        });
    };
    view! {
        <Form task on_submit=save>
            {groups}
            <div class="buttons">
                <Outcome task />
                <button class="primary">"Save"</button>
            </div>
        </Form>
    }
}

fn pointer(path: &str) -> String {
    format!("/{}", path.replace('.', "/"))
}

fn read(tuning: &Value, path: &str) -> Option<String> {
    let value = tuning.pointer(&pointer(path))?;
    Some(value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}

/// What is no number goes as it was typed, for the server to say what is wrong with it.
fn write(tuning: &mut Value, path: &str, text: String) {
    let number = text.parse::<u64>().ok().filter(|_| !path.starts_with("delays"));
    if let Some(value) = tuning.pointer_mut(&pointer(path)) {
        *value = number.map_or(text.into(), Value::from);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use figurines_core::town::Tuning;

    #[test]
    fn every_field_shows_a_setting_and_gives_it_back_unchanged() {
        let usual = json!(Tuning::default());
        let mut tuning = usual.clone();
        for (path, _) in GROUPS.iter().flat_map(|it| it.2) {
            write(&mut tuning, path, read(&usual, path).expect(path));
        }
        assert_eq!(tuning, usual);
    }

    #[test]
    fn only_a_count_is_sent_as_a_number() {
        let mut tuning = json!(Tuning::default());
        let typed = [("weights.quiet", "7"), ("weights.meeting", "lots"), ("delays.quiet", "7")];
        let sent = typed.map(|(path, text)| {
            write(&mut tuning, path, text.into());
            tuning.pointer(&pointer(path)).unwrap().clone()
        });
        assert_eq!(sent, [json!(7), json!("lots"), json!("7")]);
    }
}
