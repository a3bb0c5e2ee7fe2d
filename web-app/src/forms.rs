//! Fields that say what is wrong beside them, and questions before what cannot be undone.

use leptos::ev::SubmitEvent;
use leptos::html::{Dialog, Div};
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use crate::browser::{effect, random_token};
use crate::live;
use crate::task::Task;

/// A value that a field shows and changes.
pub struct Bound<T: Send + Sync + 'static> {
    pub get: Signal<T>,
    pub set: Callback<T>,
}

impl<T: Send + Sync> Clone for Bound<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Send + Sync> Copy for Bound<T> {}

impl<T: Send + Sync> Bound<T> {
    pub fn new(
        get: impl Fn() -> T + Send + Sync + 'static,
        set: impl Fn(T) + Send + Sync + 'static,
    ) -> Self {
        Self { get: Signal::derive(get), set: Callback::new(set) }
    }
}

impl<T: Clone + Send + Sync> From<RwSignal<T>> for Bound<T> {
    fn from(signal: RwSignal<T>) -> Self {
        Self::new(move || signal.get(), move |value| signal.set(value))
    }
}

/// Binds one field of a signal's value: `bind!(entry.consent.play)`.
#[macro_export]
macro_rules! bind {
    ($signal:ident . $($field:ident).+) => {
        $crate::forms::Bound::new(move || $signal.read().$($field).+.to_owned(), move |value| $signal.write().$($field).+ = value)
    };
}

/// For the element that a label or a description belongs to.
pub fn unique_id() -> String {
    format!("id-{}", random_token().as_str())
}

#[component]
pub fn Form(
    task: Task,
    #[prop(into)] on_submit: Callback<()>,
    #[prop(optional)] class: &'static str,
    children: Children,
) -> impl IntoView {
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        on_submit.run(());
    };
    view! {
        <form class=format!("form {class}") on:submit=submit aria-busy=move || task.is_busy.get().to_string() novalidate>
            {children()}
        </form>
    }
}

/// That a task is done, or a mistake of it that no field shows.
#[component]
pub fn Outcome(task: Task) -> impl IntoView {
    let mistake = move || {
        let mistake = task.mistake.get()?;
        mistake
            .field
            .is_none_or(|field| !task.fields.read_value().contains(&field))
            .then_some(mistake.message)
    };
    view! {
        <p class="mistake" role="alert">{live(move || mistake().unwrap_or_default())}</p>
        <p class="done" role="status">{live(move || task.done.get())}</p>
    }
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
        let control = holder
            .query_selector("input, textarea, select")
            .ok()??
            .dyn_into::<web_sys::HtmlElement>()
            .ok()?;
        control.set_attribute("aria-invalid", &mistake.read().is_some().to_string()).ok()?;
        mistake.read().as_ref()?;
        _ = holder
            .closest("details")
            .ok()
            .flatten()
            .map(|details| details.set_attribute("open", ""));
        control.focus().ok()
    });
    view! {
        <div class="field" node_ref=holder>
            {children()}
            <p class="mistake" id=(!note.is_empty()).then_some(note) role="alert">{live(move || mistake.get().unwrap_or_default())}</p>
        </div>
    }
}

#[component]
pub fn Field(
    task: Task,
    #[prop(into)] name: String,
    #[prop(into)] label: String,
    #[prop(into)] value: Bound<String>,
    /// An input's type, or "lines".
    #[prop(default = "text")]
    kind: &'static str,
    #[prop(default = "off")] autocomplete: &'static str,
    #[prop(optional, into)] hint: String,
) -> impl IntoView {
    let id = unique_id();
    let (note, hint_id) = (format!("{id}-mistake"), format!("{id}-hint"));
    let (described, text) = (format!("{hint_id} {note}"), move || value.get.get());
    let typed = move |event| value.set.run(event_target_value(&event));
    let control = match kind {
        "lines" => view! { <textarea id=id.clone() rows="3" dir="auto" aria-describedby=described prop:value=text on:input=typed /> }.into_any(),
        _ => view! { <input type=kind id=id.clone() autocomplete=autocomplete aria-describedby=described prop:value=text on:input=typed /> }.into_any(),
    };
    view! {
        <Checked task name note>
            <label for=id>{label}</label>
            <p class="hint" id=hint_id>{hint}</p>
            {control}
        </Checked>
    }
}

#[component]
pub fn Tick(#[prop(into)] label: String, #[prop(into)] value: Bound<bool>) -> impl IntoView {
    view! {
        <label class="tick">
            <input type="checkbox" prop:checked=move || value.get.get() on:change=move |it| value.set.run(event_target_checked(&it)) />
            <span>{label}</span>
        </label>
    }
}

/// One of a few, side by side.
#[component]
pub fn Choice<T: Clone + PartialEq + Send + Sync + 'static>(
    #[prop(into)] label: String,
    options: Vec<(T, String)>,
    #[prop(into)] value: Bound<T>,
) -> impl IntoView {
    let group = unique_id();
    let options = options.into_iter().map(|(option, word)| {
        let shown = option.clone();
        view! {
            <label>
                <input type="radio" name=group.clone() prop:checked=move || value.get.get() == shown on:change=move |_| value.set.run(option.clone()) />
                {word}
            </label>
        }
    });
    view! {
        <fieldset class="field">
            <legend>{label}</legend>
            <div class="choices">{options.collect_view()}</div>
        </fieldset>
    }
}

/// One of many.
#[component]
pub fn Pick<T: Clone + PartialEq + Send + Sync + 'static>(
    #[prop(into)] label: String,
    options: Vec<(T, String)>,
    #[prop(into)] value: Bound<T>,
) -> impl IntoView {
    let (id, (options, words)) = (unique_id(), options.into_iter().unzip::<_, _, Vec<_>, Vec<_>>());
    let options = StoredValue::new(options);
    let choose = move |event| {
        let chosen = event_target_value(&event)
            .parse()
            .ok()
            .and_then(|at: usize| options.read_value().get(at).cloned());
        chosen.into_iter().for_each(|chosen| value.set.run(chosen));
    };
    let listed = words.into_iter().enumerate().map(|(at, word)| {
        view! { <option value=at prop:selected=move || options.read_value().get(at) == Some(&value.get.get())>{word}</option> }
    });
    view! {
        <div class="field">
            <label for=id.clone()>{label}</label>
            <select id=id on:change=choose>{listed.collect_view()}</select>
        </div>
    }
}

/// Words for [`Choice`] and [`Pick`].
pub fn options<T>(pairs: impl IntoIterator<Item = (T, &'static str)>) -> Vec<(T, String)> {
    pairs.into_iter().map(|(option, word)| (option, word.to_owned())).collect()
}

/// A button that asks first. Its children say what would happen.
#[component]
pub fn Confirmed(
    #[prop(into)] label: Signal<String>,
    #[prop(into)] question: Signal<String>,
    #[prop(into)] yes: Signal<String>,
    #[prop(into)] on_yes: Callback<()>,
    #[prop(optional)] class: &'static str,
    #[prop(default = "Not now".to_owned())] no: String,
    children: Children,
) -> impl IntoView {
    let (dialog, heading) = (NodeRef::<Dialog>::new(), unique_id());
    let named = heading.clone();
    let close = move || dialog.get_untracked().inspect(|dialog| dialog.close());
    view! {
        <button type="button" class=class on:click=move |_| _ = dialog.get_untracked().map(|it| it.show_modal())>{label}</button>
        <dialog node_ref=dialog aria-labelledby=named>
            <div class="form">
                <h2 id=heading>{question}</h2>
                {children()}
                <div class="buttons">
                    <button type="button" on:click=move |_| _ = close()>{no}</button>
                    <button type="button" class=format!("primary {class}") on:click=move |_| { close(); on_yes.run(()); }>{yes}</button>
                </div>
            </div>
        </dialog>
    }
}
