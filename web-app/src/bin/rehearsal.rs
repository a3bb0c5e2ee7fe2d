//! The rehearsal, for a web worker. It is given its town, so the bundle holds no story.

use std::collections::BTreeMap;
use std::sync::Arc;

use figurines_core::rehearsal::{Plan, Rehearsal};
use figurines_core::town::{self, Bases, Problem, SourceFile};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

/// Files are by name.
#[derive(Deserialize)]
struct Request {
    town: BTreeMap<String, String>,
    bases: BTreeMap<String, String>,
    plan: Plan,
}

fn main() {
    console_error_panic_hook::set_once();
}

/// Takes a request as JSON, and gives the findings as JSON.
#[wasm_bindgen]
pub fn rehearse(request: &str) -> Result<String, JsError> {
    let Request { town, bases, plan } = serde_json::from_str(request)?;
    let files = |files: BTreeMap<_, _>| {
        Vec::from_iter(files.into_iter().map(|(name, text)| SourceFile::new(name, text)))
    };
    let refusal = |problems: Vec<Problem>| {
        JsError::new(&Vec::from_iter(problems.iter().map(Problem::to_string)).join("\n"))
    };
    let loaded = town::load(&files(town), &Bases::read(&files(bases)).map_err(refusal)?);
    let release = loaded.release.ok_or_else(|| refusal(loaded.problems))?;
    Ok(serde_json::to_string(
        &Rehearsal::new(Arc::new(release), &plan)?.finish(&mut |_, _, _, _| {}),
    )?)
}
