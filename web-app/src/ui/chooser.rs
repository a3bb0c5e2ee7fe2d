//! Choosing files to upload.

use base64::prelude::{BASE64_STANDARD, Engine};
use figurines_core::protocol::studio::{MAX_UPLOAD_BYTES, Upload};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlInputElement;

#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Files,
    Folder,
    Picture,
    Artwork,
    List,
}

impl Wanted {
    fn accept(self) -> &'static str {
        match self {
            Self::Files => ".toml,.json,.zip,.csv,.tsv,.txt,.xlsx",
            Self::List => ".csv,.tsv,.txt,.xlsx",
            Self::Folder => "",
            Self::Artwork => ".svg,.png,.jpg,.jpeg",
            Self::Picture => "image/png,image/jpeg,image/webp,image/svg+xml",
        }
    }

    /// Of a folder, only the TOML files are taken, and not an editor's copies of them.
    fn takes(self, name: &str) -> bool {
        self != Self::Folder || (name.ends_with(".toml") && !name.starts_with(['.', '~', '#']))
    }
}

pub fn button(
    refuse: impl Fn(String) + Copy + 'static,
    label: &'static str,
    wanted: Wanted,
    then: Callback<Vec<Upload>>,
) -> impl IntoView {
    let read = async move |input: HtmlInputElement| {
        let chosen = input.files()?;
        let files = (0..chosen.length()).filter_map(|at| chosen.get(at));
        let files = Vec::from_iter(files.filter(|file| wanted.takes(&file.name())));
        input.set_value("");
        if files.iter().map(|file| file.size()).sum::<f64>() > MAX_UPLOAD_BYTES as f64 {
            refuse(format!("An upload can have up to {} MB.", MAX_UPLOAD_BYTES >> 20));
            return None;
        }
        let mut uploads = Vec::new();
        for file in files {
            uploads.push(upload(file).await?);
        }
        (!uploads.is_empty()).then(|| then.try_run(uploads))?
    };
    let change = move |event| spawn_local(async move { _ = read(event_target(&event)).await });
    let input = NodeRef::<leptos::html::Input>::new();
    input.on_load(move |input| input.set_webkitdirectory(wanted == Wanted::Folder));
    view! {
        <label class="button chooser">
            {label}
            <input
                class="unseen"
                type="file"
                multiple=matches!(wanted, Wanted::Files | Wanted::Folder)
                accept=wanted.accept()
                node_ref=input
                on:change=change
            />
        </label>
    }
}

async fn upload(file: web_sys::File) -> Option<Upload> {
    let bytes = js_sys::Uint8Array::new(&JsFuture::from(file.array_buffer()).await.ok()?).to_vec();
    let path = js_sys::Reflect::get(&file, &"webkitRelativePath".into()).ok()?.as_string();
    let name = path.filter(|it| !it.is_empty()).unwrap_or_else(|| file.name());
    Some(Upload { name, base64: BASE64_STANDARD.encode(bytes) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_gives_only_its_town_files() {
        let names = ["town.toml", "README.md", ".#town.toml", "~town.toml"];
        assert_eq!(names.map(|it| Wanted::Folder.takes(it)), [true, false, false, false]);
        assert!(Wanted::Files.takes("events.csv"));
    }
}
