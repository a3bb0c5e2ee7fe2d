//! Choosing a figurine, and joining the town with it.

use figurines_core::api::{ApiError, Join, PhoneKey, TownView};
use figurines_core::game::{Consent, Pronouns, Registration};
use figurines_core::town::{Figurine, Question};
use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::figurine::Silhouette;
use crate::phone_key;
use crate::server::{self, Failure};

const PRONOUNS: [(Pronouns, &str); 3] =
    [(Pronouns::She, "she"), (Pronouns::He, "he"), (Pronouns::They, "they")];

/// The form as it has been filled in, and what the server found wrong with it.
#[derive(Clone, Copy)]
struct Form {
    entry: RwSignal<Registration>,
    mistake: RwSignal<Option<ApiError>>,
}

impl Form {
    fn mistake_in(self, field: Option<&str>) -> Option<String> {
        self.mistake.get().filter(|it| it.field.as_deref() == field).map(|it| it.message)
    }
}

#[component]
pub fn JoinForm(town: TownView, on_joined: impl Fn(PhoneKey) + Copy + 'static) -> impl IntoView {
    let first = town.figurines.first();
    let entry = RwSignal::new(Registration {
        figurine: first.map(|figurine| figurine.id.clone()),
        description: first.map(|figurine| figurine.description.to_string()).unwrap_or_default(),
        pronouns: first.and_then(|figurine| figurine.pronouns).unwrap_or_default(),
consent: Consent { play: true, ..Consent::default() },
        ..Registration::default()
    });
    let form = Form { entry, mistake: RwSignal::new(None) };
    // One key for every try, so that a double tap or a retry joins once.
    let phone = phone_key::random_id().and_then(|id| PhoneKey::try_from(id).ok());
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let Some(phone) = phone.clone() else { return };
        spawn_local(async move {
            let join = Join { phone, registration: entry.get_untracked() };
            let mistake = match server::join(&join).await {
                Ok(_) => return on_joined(join.phone),
                Err(Failure::Refused(mistake)) => mistake,
                Err(Failure::Unreachable) => ApiError {
                    message: "The town cannot be reached. Please try again.".into(),
                    field: None,
                },
            };
            form.mistake.try_set(Some(mistake));
        });
    };
    let pronouns = PRONOUNS.map(|(pronouns, word)| {
        view! {
            <label>
                <input
                    type="radio"
                    name="pronouns"
                    prop:checked=move || entry.read().pronouns == pronouns
                    on:change=move |_| entry.write().pronouns = pronouns
                />
                {word}
            </label>
        }
    });
    let questions =
        (!town.questions.is_empty()).then(|| view! { <Questions form questions=town.questions /> });
    view! {
        <form class="join" on:submit=submit novalidate>
            <h2>"Who will you be?"</h2>
            <Shelf entry figurines=town.figurines />
            <Field form id="nickname" label="Name" read=|it| it.nickname.clone() write=|it, text| it.nickname = text />
            <Field
                form
                id="description"
                label="You are…"
                read=|it| it.description.clone()
                write=|it, text| it.description = text
            />
            <fieldset>
                <legend>"Others call you"</legend>
                <div class="choices">{pronouns}</div>
            </fieldset>
            {questions}
            <p class="mistake" role="alert">{move || form.mistake_in(None)}</p>
            <button class="primary">{format!("Go to {}", town.name)}</button>
            <p class="small-print">"Other players will read your name and what you say."</p>
        </form>
    }
}

#[component]
fn Shelf(entry: RwSignal<Registration>, figurines: Vec<Figurine>) -> impl IntoView {
    let suggestions =
        StoredValue::new(figurines.iter().map(|it| it.description.to_string()).collect::<Vec<_>>());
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
                    name="figurine"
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
            <legend class="unseen">"Your figurine"</legend>
            <div class="choices shelf">{choices.collect_view()}</div>
        </fieldset>
    }
}

#[component]
fn Questions(form: Form, questions: Vec<Question>) -> impl IntoView {
    let fields = questions.into_iter().map(|Question { id, ask, .. }| {
        let (shown, typed) = (id.clone(), id.clone());
        view! {
            <Field
                form
                id=format!("answers.{id}")
                label=ask.to_string()
                read=move |it| it.answers.get(&shown).cloned().unwrap_or_default()
                write=move |it, text| drop(it.answers.insert(typed.clone(), text))
            />
        }
    });
    view! {
        <details>
            <summary>"A few questions, if you like"</summary>
            {fields.collect_view()}
        </details>
    }
}

/// `id` is the field's name in the server's errors.
#[component]
fn Field(
    form: Form,
    #[prop(into)] id: String,
    #[prop(into)] label: String,
    read: impl Fn(&Registration) -> String + Send + 'static,
    write: impl Fn(&mut Registration, String) + 'static,
) -> impl IntoView {
    let (field, note, input) =
        (id.clone(), format!("{id}-mistake"), NodeRef::<leptos::html::Input>::new());
    let mistake = Signal::derive(move || form.mistake_in(Some(&field)));
    Effect::new(move || {
        if let Some(input) = input.get().filter(|_| mistake.get().is_some()) {
            _ = input
                .closest("details")
                .ok()
                .flatten()
                .map(|details| details.set_attribute("open", ""));
            _ = input.focus();
        }
    });
    view! {
        <div class="field">
            <label for=id.clone()>{label}</label>
            <input
                type="text"
                id=id
                node_ref=input
                autocomplete="off"
                aria-describedby=note.clone()
                aria-invalid=move || mistake.get().is_some().to_string()
                prop:value=move || read(&form.entry.read())
                on:input=move |event| write(&mut form.entry.write(), event_target_value(&event))
            />
            <p class="mistake" id=note role="alert">{move || mistake.get()}</p>
        </div>
    }
}
