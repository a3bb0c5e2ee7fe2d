//! Fields that say what is wrong beside them.

use leptos::ev::SubmitEvent;
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::bound::Bound;
use super::controls::unique_id;
use super::reactive::{effect, live};
use super::task::Task;

#[component]
pub fn Form(
    #[prop(optional)] task: Task,
    #[prop(into)] on_submit: Callback<()>,
    #[prop(optional)] class: &'static str,
    children: Children,
) -> impl IntoView {
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        on_submit.run(());
    };
    view! {
        <form
            class=format!("form {class}")
            on:submit=submit
            aria-busy=move || task.is_busy.get().to_string()
            novalidate
        >
            {children()}
        </form>
    }
}

/// That a task is done, or a mistake of it that no field shows.
#[component]
pub fn Outcome(task: Task) -> impl IntoView {
    let mistake = move || {
        let mistake = task.mistake.get()?;
        let is_shown = mistake.field.is_some_and(|it| task.fields.read_value().contains(&it));
        (!is_shown).then_some(mistake.message)
    };
    view! {
        <p class="mistake" role="alert">
            {live(move || mistake().unwrap_or_default())}
        </p>
        <p class="done" role="status">
            {live(move || task.done.get())}
        </p>
    }
}

/// An [`Outcome`] that takes no room until the task has failed.
pub fn failure(task: Task) -> AnyView {
    (move || task.mistake.read().is_some().then(|| view! { <Outcome task /> })).into_any()
}

/// Holds the controls of the field that the server calls `name`, and below them its mistake.
#[component]
pub fn Checked(
    task: Task,
    #[prop(into)] name: String,
    #[prop(optional)] note: String,
    children: Children,
) -> impl IntoView {
    task.fields.write_value().push(name.clone());
    let holder = NodeRef::<Div>::new();
    let mistake = Memo::new(move |_| {
        task.mistake.get().filter(|it| it.field.as_ref() == Some(&name)).map(|it| it.message)
    });
    effect(move || {
        let holder = holder.get()?;
        let control = holder.query_selector("input, textarea, select").ok()??;
        control.set_attribute("aria-invalid", &mistake.read().is_some().to_string()).ok()?;
        mistake.read().as_ref()?;
        if let Ok(Some(details)) = holder.closest("details") {
            _ = details.set_attribute("open", "");
        }
        control.unchecked_into::<HtmlElement>().focus().ok()
    });
    view! {
        <div class="field" node_ref=holder>
            {children()}
            <p class="mistake" id=(!note.is_empty()).then_some(note) role="alert">
                {live(move || mistake.get().unwrap_or_default())}
            </p>
        </div>
    }
}

/// It needs a `task` and a `name` only if it can be wrong.
#[component]
pub fn Field(
    #[prop(optional)] task: Task,
    #[prop(optional, into)] name: String,
    #[prop(into)] label: String,
    #[prop(into)] value: Bound<String>,
    /// An input's type, or "lines".
    #[prop(default = "text")]
    kind: &'static str,
    #[prop(default = "off")] autocomplete: &'static str,
    #[prop(optional, into)] hint: String,
) -> impl IntoView {
    let id = unique_id();
    let note = format!("{id}-mistake");
    let hint_id = format!("{id}-hint");
    let described = format!("{hint_id} {note}");
    let text = move || value.get();
    let typed = move |event| value.set(event_target_value(&event));
    let control = match kind {
        "lines" => view! {
            <textarea
                id=id.clone()
                rows="3"
                dir="auto"
                aria-describedby=described
                prop:value=text
                on:input=typed
            />
        }
        .into_any(),
        _ => view! {
            <input
                type=kind
                id=id.clone()
                autocomplete=autocomplete
                aria-describedby=described
                prop:value=text
                on:input=typed
            />
        }
        .into_any(),
    };
    view! {
        <Checked task name note>
            <label for=id>{label}</label>
            <p class="hint" id=hint_id>
                {hint}
            </p>
            {control}
        </Checked>
    }
}
