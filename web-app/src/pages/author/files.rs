//! Export, and import with a preview.

use figurines_core::protocol::studio::{Import, Imported, MAX_UPLOAD_BYTES, Upload};
use figurines_core::protocol::word_for;
use figurines_core::tools::studio::sheets::Sheet;
use leptos::prelude::*;

use super::comparison;
use super::state::Studio;
use crate::ui::chooser::{self, Wanted};
use crate::ui::{Button, LinkButton, Outcome, Task};

pub fn view(studio: Studio) -> AnyView {
    let task = Task::default();
    let found = RwSignal::new(None);
    let import = Callback::new(move |files: Vec<Upload>| {
        found.set(None);
        task.afresh()
            .run(|_| Import { files: files.clone() }, move |imported| found.set(Some(imported)));
    });
    let link = |file: &str, label: &str| {
        let href = format!("/api/v1/draft/export/{file}");
        view! { <LinkButton label href download=file /> }
    };
    let sheets =
        Sheet::ALL.map(|it| format!("{}.csv", word_for(it))).map(|file| link(&file, &file));
    let hint = format!(
        "A town takes the draft's place, and a sheet changes the items that it names. \
        You see the changes first. Up to {} MB.",
        MAX_UPLOAD_BYTES >> 20
    );
    view! {
        <div class="pane form">
            <h2>"Export"</h2>
            <div class="buttons start">
                {link("town.zip", "The TOML folder, zipped")}{link("town.json", "One JSON file")}
            </div>
            <div class="buttons start">{sheets}</div>
            <h2>"Import"</h2>
            <p class="hint">{hint}</p>
            <div class="buttons start">
                {chooser::button(
                    move |why| studio.say(why),
                    "Choose files…",
                    Wanted::Files,
                    import,
                )}
                {chooser::button(
                    move |why| studio.say(why),
                    "Choose a folder…",
                    Wanted::Folder,
                    import,
                )}
            </div>
            <Outcome task />
            {move || preview(studio, found)}
        </div>
    }
    .into_any()
}

fn preview(studio: Studio, found: RwSignal<Option<Imported>>) -> Option<AnyView> {
    let changes = match found.get()? {
        Imported::Changes(changes) => changes,
        Imported::Faults(faults) => return Some(refusal(faults)),
    };
    let before = studio.draft.get_untracked();
    let mut after = before.clone();
    changes.iter().cloned().for_each(|change| drop(after.apply(change)));
    let apply = move || {
        studio.change(changes.clone());
        found.set(None);
        studio.say("It is in the draft. Undo takes it out again.");
    };
    let preview = view! {
        <h3>"What it would change"</h3>
        {comparison::changes(&before, &after, &Default::default())}
        <div class="buttons start">
            <Button label="Import" class="primary" on_click=apply />
            <Button label="Leave it" on_click=move || found.set(None) />
        </div>
    };
    Some(preview.into_any())
}

fn refusal(faults: Vec<String>) -> AnyView {
    let faults = faults.into_iter().map(|it| view! { <li>{it}</li> });
    view! {
        <div class="panel form" role="alert">
            <h3>"Nothing was imported"</h3>
            <ul class="faults">{faults.collect_view()}</ul>
        </div>
    }
    .into_any()
}
