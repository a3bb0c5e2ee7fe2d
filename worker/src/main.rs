//! The engine, for the studio. It is given its town, so the bundle holds no story.

use std::sync::Arc;

use figurines_core::rehearsal::{Findings, Plan, Rehearsal};
use figurines_core::studio::Draft;
use figurines_core::studio::errand::{Errand, Report};
use figurines_core::time::Span;
use figurines_core::town::{Bases, Problem, Release, SourceFile};
use wasm_bindgen::prelude::*;

/// How much of a run is played between two looks at its progress.
const STRIDE: Span = Span::minutes(10);

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postMessage)]
    fn post_message(json: &str);
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Workshop {
    bases: Bases,
    draft: Draft,
    /// Both are of the draft as it is.
    release: Option<Arc<Release>>,
    problems: Vec<Problem>,
}

fn main() {
    console_error_panic_hook::set_once();
}

#[wasm_bindgen]
impl Workshop {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes an errand as JSON, and posts its reports.
    pub fn run(&mut self, errand: &str) -> Result<(), JsError> {
        match serde_json::from_str(errand)? {
            Errand::Bases(files) => {
                let files = Vec::from_iter(
                    files.into_iter().map(|(name, text)| SourceFile::new(name, text)),
                );
                self.bases =
                    Bases::read(&files).map_err(|_| JsError::new("the bases cannot be read"))?;
            }
            Errand::Check(changes, trial) => {
                if !changes.is_empty() {
                    changes.into_iter().for_each(|change| drop(self.draft.apply(change)));
                    let loaded = self.draft.load(&self.bases);
                    (self.release, self.problems) = (loaded.release.map(Arc::new), loaded.problems);
                }
                let played = trial
                    .zip(self.release.clone())
                    .and_then(|(trial, release)| trial.play(release));
                report(&Report::Checked(self.problems.clone(), played))?;
            }
            Errand::Rehearse { players, seed, schedule } => {
                let release = self
                    .release
                    .clone()
                    .ok_or_else(|| JsError::new("A town with errors cannot be rehearsed."))?;
                let mut rehearsal =
                    Rehearsal::new(release, &Plan { players, seed, schedule, ..Plan::default() })?;
                let (mut until, mut shown) = (rehearsal.game().now(), 0);
                while rehearsal.play_until(until, &mut |_, _, _, _| {}) {
                    until = until + STRIDE;
                    if rehearsal.progress() >= shown + 10 {
                        shown = rehearsal.progress();
                        report(&Report::Progress(shown))?;
                    }
                }
                report(&Report::Rehearsed(rehearsal.finish(&mut |_, _, _, _| {})))?;
            }
        }
        Ok(())
    }
}

fn report(report: &Report<Findings>) -> Result<(), JsError> {
    post_message(&serde_json::to_string(report)?);
    Ok(())
}
