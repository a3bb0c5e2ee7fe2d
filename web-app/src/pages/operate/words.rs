//! What the game did not understand, and the aliases that staff have taught it.

use figurines_core::protocol::console::{Order, OrderKind};
use figurines_core::protocol::statistics::{
    GetStatistics, GetWords, Misunderstood, Propose, Words,
};
use figurines_core::town::parser::{Alias, Meaning};
use leptos::prelude::*;

use super::layout::Heading;
use crate::ui::{Button, Field, Form, Outcome, Pick, Task, effect, failure, or_none, watch};

pub fn page() -> impl IntoView {
    let statistics = watch(|| GetStatistics {});
    let body = watch(|| GetWords {}).show(move |words| {
        let task = Task::default();
        let lesson = Lesson { words, task, open: RwSignal::default() };
        let groups = statistics.show(move |it| groups(Memo::new(move |_| it.get().misunderstood), lesson));
        view! {
            <section>
                <h2>"Not understood"</h2>
                <p class="hint">
                    "Like texts are counted together. Teach the game a word, and it knows it at once."
                </p>
                <p class="done learnt" role="status">
                    {move || task.done.get()}
                </p>
                {groups}
            </section>
            {taught(lesson)}
        }
    });
    view! {
        <Heading title="Words" />
        {body}
    }
}

#[derive(Clone, Copy)]
struct Lesson {
    words: Memo<Words>,
    /// Says what was last taught, after its form has gone.
    task: Task,
    /// The words whose form is open. The form for any other word has none.
    open: RwSignal<Option<String>>,
}

impl Lesson {
    fn label(self, meaning: &Meaning) -> String {
        let words = self.words.read_untracked();
        let found = words.meanings.iter().find(|(it, _)| it == meaning);
        found.map_or("something that the town no longer has".into(), |(_, label)| label.clone())
    }

    fn toggle(self, words: &str) {
        self.open.update(|open| *open = (open.as_deref() != Some(words)).then(|| words.to_owned()));
    }

    fn is_open(self, words: &str) -> bool {
        self.open.read().as_deref() == Some(words)
    }

    /// `proposal` is the text that could be passed to the authors instead.
    fn form(self, words: String, guess: Option<Meaning>, proposal: Option<String>) -> AnyView {
        let task = Task::default();
        let words = RwSignal::new(words);
        let means = RwSignal::new(guess);
        effect(move || {
            means.track();
            words.track();
            task.mistake.try_set(None).map(drop)
        });
        let conclude = move |what: String| {
            self.task.done.set(what);
            self.open.set(None);
        };
        let teach = move || {
            let Some(means) = means.get() else {
                return task.refuse("means", "Choose what it means.");
            };
            let done =
                format!("The game now knows “{}”. {}.", words.get().trim(), self.label(&means));
            let alias = Alias { words: words.get(), means };
            task.run(
                |id| Order { id, deed: OrderKind::Teach(alias.clone()), expects: None },
                move |()| conclude(done),
            );
        };
        let propose = proposal.map(|text| {
            let propose = move || {
                task.run(
                    |_| Propose { text: text.clone() },
                    move |()| conclude("The authors have it.".into()),
                );
            };
            view! { <Button label="Pass to the authors" on_click=propose /> }
        });
        let options = or_none("Choose…", self.words.get_untracked().meanings);
        view! {
            <Form task class="inline lesson" on_submit=teach>
                <Field task name="words" label="When a player types" value=words />
                <Pick label="They mean" options value=means />
                <button class="primary">"Teach it"</button>
                {propose}
                {failure(task)}
            </Form>
        }
        .into_any()
    }
}

fn groups(all: Memo<Vec<Misunderstood>>, lesson: Lesson) -> impl IntoView {
    // Counts keep changing, and must not close a form that is being filled in.
    let row = move |first: Misunderstood| {
        let words = StoredValue::new(first.words.clone());
        let group = Memo::new(move |last: Option<&Misunderstood>| {
            let latest = all.get().into_iter().find(|it| it.words == *words.read_value());
            latest.or(last.cloned()).unwrap_or_else(|| first.clone())
        });
        let is_open = Memo::new(move |_| lesson.is_open(&words.read_value()));
        let form = move || {
            let Misunderstood { words, guess, text, is_proposed, .. } = group.get_untracked();
            is_open.get().then(|| lesson.form(words, guess, (!is_proposed).then_some(text)))
        };
        let examples =
            move || Vec::from_iter(group.get().alike.iter().map(|it| format!("“{it}”"))).join("  ");
        let label =
            Signal::derive(move || if is_open.get() { "Close" } else { "Teach…" }.to_owned());
        view! {
            <li>
                <div>
                    <span class="what" dir="auto">
                        <b>{words.get_value()}</b>
                        <small>{examples}</small>
                    </span>
                    <span class="aside">
                        {move || group.read().is_proposed.then_some("With the authors · ")}
                        {move || format!("{}×", group.read().times)}
                    </span>
                    <Button label on_click=move || lesson.toggle(&words.read_value()) />
                </div>
                {form}
            </li>
        }
    };
    view! {
        <p class="empty" hidden=move || !all.read().is_empty()>
            "The game has understood every text."
        </p>
        <ul class="rows words">
            <For each=move || all.get() key=|it| it.words.clone() children=row />
        </ul>
    }
}

fn taught(lesson: Lesson) -> impl IntoView {
    let task = Task::default();
    let row = move |Alias { words, means }| {
        let order = OrderKind::Unteach { words: words.clone() };
        let unteach = move || {
            task.run(
                |id| Order { id, deed: order.clone(), expects: None },
                move |()| lesson.task.done.set(String::new()),
            );
        };
        view! {
            <li>
                <div>
                    <span class="what" dir="auto">
                        <b>{words}</b>
                        <small>{lesson.label(&means)}</small>
                    </span>
                    <Button label="Forget" on_click=unteach />
                </div>
            </li>
        }
    };
    let is_open = Memo::new(move |_| lesson.is_open(""));
    let label = Signal::derive(move || {
        if is_open.get() { "Close" } else { "Teach another word…" }.to_owned()
    });
    view! {
        <section>
            <h2>"Taught by staff"</h2>
            <Outcome task />
            <p class="empty" hidden=move || !lesson.words.read().taught.is_empty()>
                "Nothing yet."
            </p>
            <ul class="rows words">
                <For
                    each=move || lesson.words.get().taught
                    key=|it| it.words.clone()
                    children=row
                />
            </ul>
            <p>
                <Button label on_click=move || lesson.toggle("") />
            </p>
            {move || is_open.get().then(|| lesson.form(String::new(), None, None))}
        </section>
    }
}
