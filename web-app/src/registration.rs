//! The parts of a registration, wherever one is filled in or corrected.

use figurines_core::api::TownView;
use figurines_core::api::sign_up::Preview;
use figurines_core::game::{PlayTimes, Pronouns, Registration, RegistrationError};
use figurines_core::time::TimeOfDay;
use figurines_core::town::{Figurine, Phrase, Phrases, Question};
use leptos::prelude::*;

use crate::bind;
use crate::forms::{Bound, Choice, Field, Pick, unique_id};
use crate::pictures::Silhouette;
use crate::remote::fetch;
use crate::task::Task;

/// With the town's first figurine chosen.
pub fn first_draft(town: &TownView) -> Registration {
    let first = town.figurines.first();
    Registration {
        figurine: first.map(|figurine| figurine.id.clone()),
        description: first.map(|figurine| figurine.description.to_string()).unwrap_or_default(),
        pronouns: first.and_then(|figurine| figurine.pronouns).unwrap_or_default(),
        ..Registration::default()
    }
}

#[component]
pub fn Shelf(entry: RwSignal<Registration>, figurines: Vec<Figurine>) -> impl IntoView {
    let (suggestions, group) = (
        StoredValue::new(Vec::from_iter(figurines.iter().map(|it| it.description.to_string()))),
        unique_id(),
    );
    let choices = figurines.into_iter().map(|figurine| {
        let (id, chosen) = (figurine.id.clone(), figurine.clone());
        let choose = move |_| {
            let mut entry = entry.write();
            entry.figurine = Some(chosen.id.clone());
            // A description that the visitor wrote is theirs to keep.
            if entry.description.is_empty() || suggestions.read_value().contains(&entry.description)
            {
                entry.description = chosen.description.to_string();
                entry.pronouns = chosen.pronouns.unwrap_or_default();
            }
        };
        view! {
            <label>
                <input
                    type="radio"
                    name=group.clone()
                    aria-label=figurine.description.to_string()
                    prop:checked=move || entry.read().figurine.as_ref() == Some(&id)
                    on:change=choose
                />
                <Silhouette of=Some(figurine.clone()) />
            </label>
        }
    });
    view! {
        <fieldset>
            <legend class="unseen">"Figurine"</legend>
            <div class="choices shelf">{choices.collect_view()}</div>
        </fieldset>
    }
}

/// A name, a description and pronouns. `with_sample` adds free names, and how it will all read.
#[component]
pub fn Identity(
    task: Task,
    entry: RwSignal<Registration>,
    #[prop(optional)] with_sample: bool,
    /// Without them it is in English, as the staff's pages are.
    #[prop(optional)]
    phrases: Phrases,
) -> impl IntoView {
    let phrases = StoredValue::new(phrases);
    let say = move |phrase, english: &str| {
        phrases.read_value().0.get(&phrase).map_or(english, String::as_str).to_owned()
    };
    let sample = with_sample.then(|| fetch(move || Preview { registration: entry.get() }).value);
    let is_taken = Memo::new(move |_| {
        sample.and_then(|it| it.get()?.mistake) == Some(RegistrationError::NicknameTaken.into())
    });
    // Suggestions hold still while the visitor types, unless they need another name.
    let names = Memo::new(move |shown: Option<&Vec<String>>| match shown {
        Some(shown) if !shown.is_empty() && !is_taken.get() => shown.clone(),
        _ => sample.and_then(|it| it.get()).map(|it| it.names).unwrap_or_default(),
    });
    let suggestion = move |name: String| {
        let chosen = name.clone();
        view! { <button type="button" on:click=move |_| entry.write().nickname.clone_from(&chosen)>{name}</button> }
    };
    let text = move || sample?.get()?.text;
    let pronouns = vec![
        (Pronouns::She, say(Phrase::She, "she")),
        (Pronouns::He, say(Phrase::He, "he")),
        (Pronouns::They, say(Phrase::They, "they")),
    ];
    view! {
        <Field task name="nickname" label=say(Phrase::Nickname, "Name") value=bind!(entry.nickname) />
        <Show when=move || !names.read().is_empty()>
            <div class="suggestions" role="group" aria-label=say(Phrase::FreeNames, "Free names")>
                <span aria-live="polite">{move || if is_taken.get() { say(Phrase::NameTaken, "That one is taken. Try") } else { say(Phrase::OrTry, "Or try") }}</span>
                {move || names.get().into_iter().map(suggestion).collect_view()}
            </div>
        </Show>
        <Field task name="description" label=say(Phrase::YouAre, "You are…") value=bind!(entry.description) />
        <Choice label=say(Phrase::Pronouns, "Others call you") options=pronouns value=bind!(entry.pronouns) />
        <Show when=move || with_sample>
            <figure class="sample">
                <figcaption>{say(Phrase::Sample, "What others will read")}</figcaption>
                <p class="bubble" dir="auto">{move || text().unwrap_or_else(|| say(Phrase::NoSample, "Give a name and a description to see."))}</p>
            </figure>
        </Show>
    }
}

#[component]
pub fn Answers(
    task: Task,
    entry: RwSignal<Registration>,
    questions: Vec<Question>,
) -> impl IntoView {
    let fields = questions.into_iter().map(|Question { id, ask, .. }| {
        let (name, shown) = (format!("answers.{id}"), id.clone());
        let value = Bound::new(
            move || entry.read().answers.get(&shown).cloned().unwrap_or_default(),
            move |text| drop(entry.write().answers.insert(id.clone(), text)),
        );
        view! { <Field task name label=ask.to_string() value /> }
    });
    fields.collect_view()
}

/// `words` are the label, "any time", "between", "from" and "until".
#[component]
pub fn Hours(value: Bound<Option<PlayTimes>>, words: [String; 5]) -> impl IntoView {
    let [label, always, between, from, to] = words;
    let usual = PlayTimes { from: TimeOfDay::new(12, 0), to: TimeOfDay::new(18, 0) };
    let times = move || value.get.get().unwrap_or(usual);
    let is_set = Bound::new(
        move || value.get.get().is_some(),
        move |is_set| value.set.run(bool::then_some(is_set, usual)),
    );
    let clock = || {
        Vec::from_iter(
            (0..48)
                .map(|half| TimeOfDay::new(half / 2, half % 2 * 30))
                .map(|it| (it, it.to_string())),
        )
    };
    let first = Bound::new(
        move || times().from,
        move |from| value.set.run(Some(PlayTimes { from, ..times() })),
    );
    let last =
        Bound::new(move || times().to, move |to| value.set.run(Some(PlayTimes { to, ..times() })));
    view! {
        <Choice label options=vec![(false, always), (true, between)] value=is_set />
        <div class="pair" hidden=move || !is_set.get.get()>
            <Pick label=from options=clock() value=first />
            <Pick label=to options=clock() value=last />
        </div>
    }
}
