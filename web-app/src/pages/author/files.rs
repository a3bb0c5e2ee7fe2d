//! Export, and import with a preview.

use figurines_core::protocol::studio::{Import, Imported, MAX_UPLOAD_BYTES, Upload};
use figurines_core::protocol::word_for;
use figurines_core::tools::studio::sheets::Sheet;
use figurines_core::town::draft::Patch;
use leptos::prelude::*;

use super::state::Studio;
use super::words::label;
use super::{beginning, comparison};
use crate::ui::chooser::{self, Wanted};
use crate::ui::{Button, Field, LinkButton, Outcome, Task};

fn address(file: &str) -> String {
    format!("/api/v1/draft/export/{file}")
}

pub fn view(studio: Studio) -> AnyView {
    let task = Task::default();
    let found = RwSignal::new(None);
    let import = Callback::new(move |files: Vec<Upload>| {
        found.set(None);
        task.afresh()
            .run(|_| Import { files: files.clone() }, move |imported| found.set(Some(imported)));
    });
    let link =
        |file: &str, label: &str| view! { <LinkButton label href=address(file) download=file /> };
    let sheets = |ending: &str| {
        Sheet::ALL.map(|it| format!("{}.{ending}", word_for(it))).map(|file| link(&file, &file))
    };
    let language = RwSignal::new(String::new());
    let code = Memo::new(move |_| language.get().trim().to_lowercase().replace('_', "-"));
    let is_a_code = move || {
        let code = code.get();
        figurines_core::ids::is_valid_id(&code) && *studio.draft.read().at("town.language") != code
    };
    let hint = format!(
        "A town takes the draft's place. A sheet changes only the cells that have changed since it was \
         exported. You see the changes first. Up to {} MB.",
        MAX_UPLOAD_BYTES >> 20
    );
    let refuse = move |why: String| task.refuse("", &why);
    view! {
        <div class="pane form">
            <h2>"Import"</h2>
            <p class="hint">{hint}</p>
            <div class="buttons start">
                {chooser::button(refuse, "Choose files…", Wanted::Files, import)}
                {chooser::button(refuse, "Choose a folder…", Wanted::Folder, import)}
                {beginning::button(studio)}
            </div>
            <Outcome task />
            {move || preview(studio, found)}
            <h2>"Export"</h2>
            <div class="buttons start">
                {link("town.zip", "The TOML folder, zipped")}{link("town.json", "One JSON file")}
            </div>
            <div class="buttons start">{sheets("xlsx")}</div>
            <div class="buttons start small">{sheets("csv")}</div>
            <h2>"For a translator"</h2>
            <div class="form inline">
                <Field
                    label="The code of their language"
                    hint="Such as fr or pt-br. One sheet has every word that players read or type."
                    value=language
                />
                <div hidden=move || !is_a_code()>
                    <LinkButton
                        label="Download their sheet"
                        href=move || address(&format!("translations-{}.xlsx", code.get()))
                        download=""
                    />
                </div>
            </div>
        </div>
    }
    .into_any()
}

fn preview(studio: Studio, found: RwSignal<Option<Imported>>) -> Option<AnyView> {
    let Imported { changes, faults, before, conflicts } = found.get()?;
    let Some(changes) = changes else { return faults.map(|it| refusal(it, found)) };
    let patch = Patch { after: before.clone().with(changes), before };
    let draft = studio.draft.get_untracked();
    let differences = comparison::changes(&draft, &patch.onto(&draft).draft, &Default::default());
    let clashes = conflicts.iter().map(|it| {
        let fields = it.ours.before.fields_changed_in(&it.ours.after, &it.key);
        let fields =
            Vec::from_iter(fields.iter().filter_map(|it| it.steps.first()).map(|it| label(it)));
        view! { <li>{format!("{} {}", it.key, fields.join(", "))}</li> }
    });
    let clashes = (!conflicts.is_empty()).then(|| {
        view! {
            <div class="clash form">
                <p>"These have changed in the draft too. You choose for each after the import."</p>
                <ul class="faults">{clashes.collect_view()}</ul>
            </div>
        }
    });
    let apply = move || {
        studio.bring(&patch, "Someone");
        studio.edits.write().raise("Since the export, someone", conflicts.clone());
        found.set(None);
        studio.say("It is in the draft. Undo takes it out again.");
    };
    let preview = view! {
        <h3>"What it would change"</h3>
        <div class="buttons start">
            <Button label="Import" class="primary" on_click=apply />
            <Button label="Leave it" on_click=move || found.set(None) />
        </div>
        {clashes}
        {differences}
    };
    Some(preview.into_any())
}

fn refusal(faults: Vec<String>, found: RwSignal<Option<Imported>>) -> AnyView {
    let faults = faults.into_iter().map(|it| view! { <li>{it}</li> });
    view! {
        <div class="panel form" role="alert">
            <h3>"Nothing was imported"</h3>
            <ul class="faults">{faults.collect_view()}</ul>
            <div class="buttons start">
                <Button label="Close" on_click=move || found.set(None) />
            </div>
        </div>
    }
    .into_any()
}
