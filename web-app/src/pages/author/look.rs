//! The piece's colours, type, title, credits and pictures, beside how they come out.

use figurines_core::protocol::studio::MAX_UPLOAD_BYTES;
use figurines_core::town::draft::Key;
use figurines_core::town::{Figurine, Medium, Style};
use leptos::html::Div;
use leptos::prelude::*;
use serde::Deserialize;

use super::form::place::{Caption, Place};
use super::state::Studio;
use super::{beginning, form, items, map};
use crate::ui::{Bubble, Silhouette, TownMap, credits, effect, logo};

pub fn view(studio: Studio) -> AnyView {
    let fields = |key: &str, label: &str| {
        let key = Key::from(key);
        key.shape().map(|shape| {
            form::view(Place::of(studio, key.clone()), shape, Caption::new(label.into()))
        })
    };
    let figurines = Memo::new(move |_| {
        let draft = studio.draft.read();
        let read = |key: Key| (Figurine::deserialize(draft.value(&key)).ok(), key);
        Vec::from_iter(items::keys(&draft, "figurine").into_iter().map(read))
    });
    let figurine = move |(of, key): (Option<Figurine>, Key)| {
        let label = studio.draft.read_untracked().title(&key);
        view! {
            <button aria-label=label on:click=move |_| studio.open(key.clone(), None)>
                <Silhouette of />
            </button>
        }
    };
    let limit =
        format!("A picture is an SVG, a PNG or a JPEG, of up to {} MB.", MAX_UPLOAD_BYTES >> 20);
    view! {
        <div class="look">
            <section class="pane form" aria-label="The theme">
                {fields("theme", "")}
                <h2>"Pictures"</h2>
                <p class="hint">{limit}</p>
                {fields("pictures.logo", "The logo")}
                {fields("pictures.ground", "The map's ground")}
                <h2>"Figurines"</h2>
                <div class="shelved">
                    {move || figurines.get().into_iter().map(figurine).collect_view()}
                </div>
                {beginning::adder(studio, "figurine", "A new one is…")}
            </section>
            <section class="pane form" aria-label="How it comes out" tabindex="0">
                {sample(studio, Medium::Page, "On the site")}
                {sample(studio, Medium::Display, "In the venue")}
                {sample(studio, Medium::Print, "In print")}
            </section>
        </div>
    }
    .into_any()
}

fn sample(studio: Studio, medium: Medium, caption: &'static str) -> AnyView {
    let town = Memo::new(move |_| map::town(&studio.draft.read()));
    let style = Memo::<Style>::new(move |_| town.read().theme.style);
    let frame = NodeRef::<Div>::new();
    effect(move || {
        let own = web_sys::HtmlElement::style(&*frame.get()?);
        own.set_css_text("");
        style
            .read()
            .tokens(medium)
            .iter()
            .try_for_each(|(name, value)| own.set_property(name, value).ok())
    });
    let inside = move || {
        let town = town.get();
        let words = (medium == Medium::Page).then(|| {
            view! {
                <Bubble>"You are here at last. Everyone has been told to expect you."</Bubble>
                <p class="swatch-button">"My figurine"</p>
            }
        });
        view! {
            <div>
                {logo(&town.theme)} <p class="swatch-title">{town.title().to_owned()}</p> {words}
                {credits(&town.theme)}
            </div>
            <TownMap town label=format!("The map, {}", caption.to_lowercase()) />
        }
    };
    view! {
        <figure>
            <figcaption class="hint">{caption}</figcaption>
            <div class="swatch" class:in-the-dark=medium == Medium::Display node_ref=frame>
                {inside}
            </div>
        </figure>
    }
    .into_any()
}
