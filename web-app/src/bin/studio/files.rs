//! Export, and import with a preview.

use base64::prelude::{BASE64_STANDARD, Engine};
use figurines_core::api::studio::{Import, Imported, MAX_UPLOAD_BYTES, Upload};
use figurines_core::api::word_for;
use figurines_core::studio::sheets::Sheet;
use figurines_web::forms::Outcome;
use figurines_web::task::Task;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlInputElement;

use crate::publish;
use crate::state::Studio;

pub fn view(studio: Studio) -> AnyView {
    let (task, found) = (Task::default(), RwSignal::new(None));
    let import = Callback::new(move |files: Vec<Upload>| {
        found.set(None);
        task.afresh()
            .run(|_| Import { files: files.clone() }, move |imported| found.set(Some(imported)));
    });
    let link = |file: String, words: String| view! { <a class="button" download=file.clone() href=format!("/api/v1/draft/export/{file}")>{words}</a> };
    let preview = move || {
        match found.get()? {
        Imported::Faults(faults) => Some(view! {
            <div class="panel form" role="alert"><h3>"Nothing was imported"</h3><ul class="faults">{faults.into_iter().map(|it| view! { <li>{it}</li> }).collect_view()}</ul></div>
        }.into_any()),
        Imported::Changes(changes) => {
            let (before, mut after) = (studio.draft.get_untracked(), studio.draft.get_untracked());
            changes.iter().cloned().for_each(|change| drop(after.apply(change)));
            let apply = move |_| {
                studio.change(changes.clone());
                found.set(None);
                studio.say("It is in the draft. Undo takes it out again.");
            };
            Some(view! {
                <h3>"What it would change"</h3>
                {publish::changes(&before, &after, &Default::default())}
                <div class="buttons start"><button class="primary" on:click=apply>"Import"</button><button on:click=move |_| found.set(None)>"Leave it"</button></div>
            }.into_any())
        }
    }
    };
    view! {
        <div class="pane form">
            <h2>"Export"</h2>
            <div class="buttons start">{link("town.zip".into(), "The TOML folder, zipped".into())}{link("town.json".into(), "One JSON file".into())}</div>
            <div class="buttons start">{Sheet::ALL.map(|it| format!("{}.csv", word_for(it))).map(|file| link(file.clone(), file))}</div>
            <h2>"Import"</h2>
            <p class="hint">{format!("A town takes the draft's place, and a sheet changes the items that it names. You see the changes first. Up to {} MB.", MAX_UPLOAD_BYTES >> 20)}</p>
            <div class="buttons start">
                {chooser(studio, "Choose files…", ".toml,.json,.zip,.csv,.tsv,.txt,.xlsx", false, import)}
                {chooser(studio, "Choose a folder…", "", true, import)}
            </div>
            <Outcome task />
            {preview}
        </div>
    }
    .into_any()
}

/// Of a folder, only the TOML files are taken.
pub fn chooser(
    studio: Studio,
    label: &'static str,
    accept: &'static str,
    is_folder: bool,
    then: Callback<Vec<Upload>>,
) -> AnyView {
    let read = async move |input: HtmlInputElement| {
        let chosen = input.files()?;
        let is_wanted = |name: String| {
            !is_folder || (name.ends_with(".toml") && !name.starts_with(['.', '~', '#']))
        };
        let files = Vec::from_iter(
            (0..chosen.length())
                .filter_map(|at| chosen.get(at))
                .filter(|file| is_wanted(file.name())),
        );
        input.set_value("");
        if files.iter().map(|file| file.size()).sum::<f64>() > MAX_UPLOAD_BYTES as f64 {
            studio.say(format!("An upload can have up to {} MB.", MAX_UPLOAD_BYTES >> 20));
            return None;
        }
        let mut uploads = Vec::new();
        for file in files {
            let bytes =
                js_sys::Uint8Array::new(&JsFuture::from(file.array_buffer()).await.ok()?).to_vec();
            let path = js_sys::Reflect::get(&file, &"webkitRelativePath".into())
                .ok()?
                .as_string()
                .filter(|it| !it.is_empty());
            uploads.push(Upload {
                name: path.unwrap_or_else(|| file.name()),
                base64: BASE64_STANDARD.encode(bytes),
            });
        }
        (!uploads.is_empty()).then(|| then.try_run(uploads))?
    };
    let input = NodeRef::<leptos::html::Input>::new();
    input.on_load(move |input| input.set_webkitdirectory(is_folder));
    view! {
        <label class="button chooser">
            {label}
            <input class="unseen" type="file" multiple=!accept.starts_with("image") accept=accept node_ref=input
                on:change=move |event| spawn_local(async move { _ = read(event_target(&event)).await }) />
        </label>
    }
    .into_any()
}
