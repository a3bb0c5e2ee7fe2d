//! The hub's weights and the pacing, changed during play.

use figurines_core::api::console::{Deed, GetTuning, Order};
use figurines_web::forms::{Bound, Field, Form, Outcome};
use figurines_web::remote::fetch;
use figurines_web::task::Task;
use leptos::prelude::*;
use serde_json::Value;

use crate::Heading;

/// Each group's title and hint, and its settings by path.
type Labelled = (&'static str, &'static str);
const GROUPS: [(&str, &str, &[Labelled]); 4] = [
    (
        "What journeys bring",
        "The odds of each, against the others.",
        &[
            ("weights.meeting", "A meeting"),
            ("weights.dilemma", "A dilemma"),
            ("weights.mission", "A mission"),
            ("weights.quiet", "Nothing"),
        ],
    ),
    (
        "How long things take",
        "In real time, such as 90s, 5m or 1h 30m.",
        &[
            ("delays.quiet", "A quiet journey"),
            ("delays.waiting", "Waiting for company"),
            ("delays.meeting", "A meeting"),
            ("delays.longest_meeting", "The longest meeting"),
            ("delays.dilemma", "Time to answer"),
            ("delays.after_dilemma", "After an answer"),
            ("delays.welcome", "Before the welcome"),
            ("delays.gather_speech", "Gathering speech"),
        ],
    ),
    (
        "How soon replies come",
        "Each waits for a time between the two.",
        &[
            ("delays.reply.0", "Soonest"),
            ("delays.reply.1", "Latest"),
            ("delays.error_reply.0", "Soonest, to a mistake"),
            ("delays.error_reply.1", "Latest, to a mistake"),
        ],
    ),
    (
        "Each player's day",
        "Lower numbers mean a lower bill.",
        &[
            ("limits.daily_texts", "Unasked texts"),
            ("limits.daily_speech", "Segments of speech"),
            ("limits.quick_replies", "Quick first replies"),
        ],
    ),
];

pub fn page() -> AnyView {
    let form = fetch(|| GetTuning {}).show(|tuning| {
        let (task, draft) = (Task::default(), RwSignal::new(serde_json::to_value(tuning.get()).unwrap_or_default()));
        let field = move |&(path, label): &(&'static str, &'static str)| {
            let pointer = move || format!("/{}", path.replace('.', "/"));
            let shown = move || draft.read().pointer(&pointer()).map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_owned));
            // What is no number goes as it was typed, for the server to say what is wrong with it.
            let typed = move |text: String| {
                let number = text.parse::<u64>().ok().filter(|_| !path.starts_with("delays")).map(Value::from);
                draft.write().pointer_mut(&pointer()).into_iter().for_each(|it| *it = number.clone().unwrap_or(text.as_str().into()));
            };
            view! { <Field task name=path label value=Bound::new(move || shown().unwrap_or_default(), typed) /> }
        };
        let groups = GROUPS.map(|(title, hint, fields)| {
            view! { <fieldset><legend><h2>{title}</h2></legend><p class="hint">{hint}</p><div class="grid">{fields.iter().map(field).collect_view()}</div></fieldset> }
        });
        view! {
            <Form task on_submit=move || task.run_saying(|id| Order { id, deed: Deed::Tune(draft.get()) }, "Saved. It counts from now.")>
                {groups}
                <div class="buttons"><Outcome task /><button class="primary">"Save"</button></div>
            </Form>
        }
    });
    view! { <Heading title="Pacing" /> {form} }.into_any()
}
