//! What the console's pages have in common: a heading, an address, and rows of figures.

use figurines_core::ids::PlayerId;
use leptos::prelude::*;
use leptos_router::hooks::{use_navigate, use_params_map};

/// A page's heading, which is its title too. Its children stand beside it.
#[component]
pub fn Heading(
    #[prop(into)] title: Signal<String>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    Effect::new(move || document().set_title(&title.get()));
    view! {
        <header class="heading">
            <h1 dir="auto">{title}</h1>
            {children.map(|children| children())}
        </header>
    }
}

/// Large figures side by side, each with what it counts.
pub fn figures(label: &'static str, figures: Vec<(String, &'static str)>) -> impl IntoView {
    let items = figures.into_iter().map(|(figure, what)| {
        view! {
            <li>
                <b>{figure}</b>
                {what}
            </li>
        }
    });
    view! {
        <ul class="census" aria-label=label>
            {items.collect_view()}
        </ul>
    }
}

/// Gives a part of the address, by its name.
pub type Parts<'a> = dyn Fn(&str) -> String + 'a;

/// Makes a page anew whenever the parts of its address change.
pub fn addressed(page: fn(&Parts<'_>) -> Option<AnyView>) -> impl IntoView {
    let parts = use_params_map();
    let missing = || view! { <Heading title="No such page" /> }.into_any();
    move || {
        let parts = parts.get();
        untrack(|| page(&|name| parts.get(name).unwrap_or_default()).unwrap_or_else(missing))
    }
}

pub fn page_of(player: PlayerId) -> String {
    format!("/operate/players/{player}")
}

pub fn back_to_today() -> Callback<()> {
    let navigate = use_navigate();
    Callback::new(move |()| navigate("/operate", Default::default()))
}

/// The server writes the names of settings and items between backticks.
pub fn with_code(words: &str) -> Vec<AnyView> {
    let parts = words.split('`').map(str::to_owned).zip([false, true].into_iter().cycle());
    let shown = parts.map(|(part, is_code)| match is_code {
        true => view! { <code>{part}</code> }.into_any(),
        false => part.into_any(),
    });
    shown.collect()
}

/// Controls that cannot be used, if there is a reason.
pub fn lockable(reason: Option<&'static str>, controls: impl IntoView) -> AnyView {
    view! {
        <fieldset class="field lockable" disabled=reason.is_some()>
            {controls}
            {reason
                .map(|it| {
                    view! {
                        <p class="hint">
                            <b>"Locked. "</b>
                            {it}
                        </p>
                    }
                })}
        </fieldset>
    }
    .into_any()
}
