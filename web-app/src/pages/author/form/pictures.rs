//! Fields for what is seen: pictures, silhouettes and colours.

use figurines_core::protocol::studio::{PreparePicture, Purpose, Upload};
use figurines_core::town::{Outline, Style};
use leptos::prelude::*;
use serde::Deserialize;

use super::place::{Caption, Place};
use super::{typed, values};
use crate::ui::chooser::{self, Wanted};
use crate::ui::{Button, Task, failure};

/// A button that has the server make a file fit, and puts the result in `place`.
pub fn uploader(place: Place, purpose: Purpose, label: &'static str) -> AnyView {
    let task = Task::default();
    let upload = Callback::new(move |mut files: Vec<Upload>| {
        if let Some(file) = files.pop() {
            let request = |_| PreparePicture { file: file.clone(), purpose };
            task.afresh().run(request, move |prepared| place.set(Some(prepared.into())));
        }
    });
    let remove = move || {
        task.mistake.set(None);
        place.set(None);
    };
    view! {
        <div class="buttons start small" aria-busy=move || task.is_busy.get().to_string()>
            {chooser::button(move |why| task.refuse("", &why), label, Wanted::Artwork, upload)}
            <Button
                label="Remove"
                class="quiet"
                hidden=move || place.value.read().is_null()
                on_click=remove
            />
            <span class="hint" role="status">
                {move || task.is_busy.get().then_some("Reading it…")}
            </span>
        </div>
        {failure(task)}
    }
    .into_any()
}

pub fn picture(place: Place, caption: Caption) -> AnyView {
    let (purpose, label) = match place.key.read_value().id() {
        "logo" => (Purpose::Logo, "Upload a logo…"),
        _ => (Purpose::Ground, "Upload the map's ground…"),
    };
    let shown = move || {
        let address =
            place.value.read().as_str().filter(|it| it.starts_with("data:image/"))?.to_owned();
        Some(view! { <img class="uploaded" alt=caption.label.clone() src=address /> })
    };
    (shown, uploader(place, purpose, label)).into_any()
}

pub fn silhouette(place: Place, caption: Caption) -> AnyView {
    let text = place.text(false);
    let shown = move || {
        let outline = Some(text.get()).filter(|it| Outline::is_valid(it))?;
        Some(view! {
            <svg
                class="figurine uploaded"
                viewBox="0 0 100 100"
                role="img"
                aria-label="Its silhouette"
            >
                <path d=outline fill-rule="evenodd" />
            </svg>
        })
    };
    view! {
        <p>
            <b>{caption.label}</b>
        </p>
        {shown}
        {uploader(place, Purpose::Silhouette, "Upload a silhouette…")}
        <details>
            <summary class="hint">"As an SVG path"</summary>
            <textarea
                aria-label="The silhouette's path"
                data-draft
                prop:value=text.shown
                on:input=move |it| text.set(event_target_value(&it))
            />
        </details>
    }
    .into_any()
}

/// Until one of the theme's is chosen, it shows what follows from the others.
pub fn colour(place: Place, caption: Caption) -> AnyView {
    let in_effect = move || {
        let style =
            Style::deserialize(place.studio.value(&place.key.read_value())).unwrap_or_default();
        let own = style.colours().into_iter().find(|it| place.pointer.read_value().ends_with(it.0));
        own.map(|it| it.1.to_string()).or_else(|| Some(place.text(true).get()))
    };
    view! {
        <div class="colour">
            {typed::input(place, Some("As usual".into()), caption.label.clone(), values::colour)}
            <input
                type="color"
                id=crate::ui::unique_id()
                aria-label=format!("Pick: {}", caption.label)
                prop:value=in_effect
                on:input=move |it| place.set(values::colour(&event_target_value(&it)))
            />
        </div>
    }
    .into_any()
}
