//! Buttons, ticks, choices, and questions before what cannot be undone.

use leptos::html::Dialog;
use leptos::prelude::*;

use super::bound::Bound;
use super::effect;
use crate::client::random_token;

/// It acts at once, and never submits a form.
#[component]
pub fn Button(
    #[prop(into)] label: Signal<String>,
    #[prop(into)] on_click: Callback<()>,
    #[prop(optional, into)] class: Option<String>,
    #[prop(optional, into)] hidden: Signal<bool>,
    #[prop(optional, into)] disabled: Signal<bool>,
) -> impl IntoView {
    let click = move |_| on_click.run(());
    view! {
        <button type="button" class=class hidden=hidden disabled=disabled on:click=click>
            {label}
        </button>
    }
}

/// A link that looks like a button.
#[component]
pub fn LinkButton(
    #[prop(into)] label: String,
    #[prop(into)] href: Signal<String>,
    #[prop(optional)] class: &'static str,
    #[prop(optional)] target: Option<&'static str>,
    #[prop(optional)] rel: Option<&'static str>,
    #[prop(optional, into)] download: Option<String>,
) -> impl IntoView {
    let class = format!("button {class}").trim_end().to_owned();
    view! {
        <a class=class href=href target=target rel=rel download=download>
            {label}
        </a>
    }
}

#[component]
pub fn Tick(#[prop(into)] label: String, #[prop(into)] value: Bound<bool>) -> impl IntoView {
    view! {
        <label class="tick">
            <input
                type="checkbox"
                prop:checked=move || value.get()
                on:change=move |it| value.set(event_target_checked(&it))
            />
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
                <input
                    type="radio"
                    name=group.clone()
                    prop:checked=move || value.get() == shown
                    on:change=move |_| value.set(option.clone())
                />
                <span>{word}</span>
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
    let id = unique_id();
    let (options, words): (Vec<_>, Vec<_>) = options.into_iter().unzip();
    let options = StoredValue::new(options);
    let choose = move |event| {
        let at = event_target_value(&event).parse::<usize>().ok();
        if let Some(chosen) = at.and_then(|at| options.read_value().get(at).cloned()) {
            value.set(chosen);
        }
    };
    let listed = words.into_iter().enumerate().map(|(at, word)| {
        let is_chosen = move || options.read_value().get(at) == Some(&value.get());
        view! {
            <option value=at prop:selected=is_chosen>
                {word}
            </option>
        }
    });
    view! {
        <div class="field">
            <label for=id.clone()>{label}</label>
            <select id=id on:change=choose>
                {listed.collect_view()}
            </select>
        </div>
    }
}

/// Words for [`Choice`] and [`Pick`].
pub fn options<T>(pairs: impl IntoIterator<Item = (T, &'static str)>) -> Vec<(T, String)> {
    pairs.into_iter().map(|(option, word)| (option, word.to_owned())).collect()
}

/// The same, after one that stands for choosing nothing.
pub fn or_none<T>(
    none: &str,
    some: impl IntoIterator<Item = (T, String)>,
) -> Vec<(Option<T>, String)> {
    let some = some.into_iter().map(|(option, word)| (Some(option), word));
    [(None, none.to_owned())].into_iter().chain(some).collect()
}

/// A button that asks first. Its `warning`, and then its children, say what would happen.
#[component]
pub fn Confirmed(
    #[prop(into)] label: Signal<String>,
    #[prop(into)] question: Signal<String>,
    #[prop(into)] yes: Signal<String>,
    #[prop(into)] on_yes: Callback<()>,
    #[prop(optional)] class: &'static str,
    #[prop(default = "Not now".to_owned())] no: String,
    #[prop(optional, into)] warning: Option<String>,
    #[prop(optional, into)] on_open: Option<Callback<()>>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let dialog = NodeRef::<Dialog>::new();
    let heading = unique_id();
    let named = heading.clone();
    let close = move || _ = dialog.get_untracked().inspect(|dialog| dialog.close());
    let open = move || {
        on_open.inspect(|it| it.run(()));
        _ = dialog.get_untracked().map(|it| it.show_modal());
    };
    let confirm = move || {
        close();
        on_yes.run(());
    };
    view! {
        <Button label class on_click=open />
        <dialog node_ref=dialog aria-labelledby=named>
            <div class="form">
                <h2 id=heading>{question}</h2>
                {warning.map(|words| view! { <p>{words}</p> })}
                {children.map(|children| children())}
                <div class="buttons">
                    <Button label=no on_click=close />
                    <Button label=yes class=format!("primary {class}") on_click=confirm />
                </div>
            </div>
        </dialog>
    }
}

/// It is open for as long as it is in the view.
#[component]
pub fn Modal(
    #[prop(into)] title: String,
    #[prop(into)] on_close: Callback<()>,
    children: Children,
) -> impl IntoView {
    let dialog = NodeRef::<Dialog>::new();
    let heading = unique_id();
    effect(move || dialog.get()?.show_modal().ok());
    view! {
        <dialog
            class="wide"
            node_ref=dialog
            aria-labelledby=heading.clone()
            on:cancel=move |_: web_sys::Event| on_close.run(())
        >
            <div class="form">
                <h2 id=heading.clone()>{title}</h2>
                {children()}
            </div>
        </dialog>
    }
}

/// For the element that a label or a description belongs to.
pub fn unique_id() -> String {
    format!("id-{}", random_token().as_str())
}
