//! The engine runs in web workers: one for the checks and the test phone, and one for each rehearsal.

use std::collections::HashMap;

use figurines_core::ids::ScheduleId;
use figurines_core::studio::Draft;
use figurines_core::studio::errand::{Errand, Report};
use leptos::prelude::*;
use serde::Deserialize;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{MessageEvent, WorkerOptions, WorkerType};

use crate::state::{Fault, Studio};

/// As much of the findings as the studio shows.
#[derive(Deserialize)]
struct Findings {
    players: u32,
    segments_out: u64,
    deaths: u32,
    content: Vec<Met>,
}

#[derive(Deserialize)]
struct Met {
    path: String,
    players: u32,
}

#[derive(Clone, PartialEq)]
pub struct Rehearsed {
    pub players: u32,
    pub segments: u64,
    pub deaths: u32,
    /// By path, how many met it.
    pub met: HashMap<String, u32>,
}

#[derive(Clone)]
struct Worker(web_sys::Worker);

impl Worker {
    fn new(studio: Studio, hear: impl Fn(&Self, Report<Findings>) + 'static) -> Option<Self> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = Self(web_sys::Worker::new_with_options("/assets/worker.js", &options).ok()?);
        let heard = worker.clone();
        let listener = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
            let report = serde_json::from_str(&event.data().as_string().unwrap_or_default());
            hear(&heard, report.unwrap_or_else(|error| Report::Failed(error.to_string())));
        });
        worker.0.set_onmessage(Some(listener.into_js_value().unchecked_ref()));
        worker.send(&Errand::Bases(studio.base_files.get_value()));
        Some(worker)
    }

    fn send(&self, errand: &Errand) {
        _ = serde_json::to_string(errand).map(|json| self.0.post_message(&json.into()));
    }
}

/// One check is under way at a time, and the next takes in all that has changed since.
pub fn check_as_it_changes(studio: Studio) {
    let (is_busy, is_due) = (RwSignal::new(false), RwSignal::new(false));
    let worker = Worker::new(studio, move |_, report| {
        match report {
            Report::Checked(problems, played) => {
                let draft = studio.draft.read_untracked();
                let faults = problems.into_iter().map(|it| Fault {
                    at: draft.locate(&it.path),
                    is_error: it.is_error(),
                    message: it.message,
                });
                studio.faults.set(Some(faults.collect()));
                studio.played.set(played);
            }
            Report::Failed(why) => studio.say(format!("The checks have failed: {why}")),
            Report::Progress(_) | Report::Rehearsed(_) => {}
        }
        is_busy.set(false);
    });
    Effect::new(move || is_due.set(studio.trial.read().is_some()));
    Effect::new(move || {
        let has_work = !studio.unchecked.read().is_empty() || is_due.get();
        if let Some(worker) =
            worker.as_ref().filter(|_| !is_busy.get() && has_work && studio.live.read().is_some())
        {
            let (draft, keys) =
                (studio.draft.read_untracked(), std::mem::take(&mut *studio.unchecked.write()));
            worker.send(&Errand::Check(
                keys.into_iter().map(|key| (key.clone(), draft.get(&key).cloned())).collect(),
                studio.trial.get_untracked(),
            ));
            is_due.set(false);
            is_busy.set(true);
        }
    });
}

/// `progress` is in thousandths while it runs.
pub fn rehearse(
    studio: Studio,
    players: u32,
    schedule: Option<ScheduleId>,
    progress: RwSignal<Option<u64>>,
) {
    progress.set(Some(0));
    let worker = Worker::new(studio, move |worker, report| {
        match report {
            Report::Checked(..) => return,
            Report::Progress(so_far) => {
                progress.try_set(Some(so_far));
                return;
            }
            Report::Failed(why) => studio.say(why),
            Report::Rehearsed(Findings { players, segments_out, deaths, content }) => {
                let met = content.into_iter().map(|it| (it.path, it.players)).collect();
                studio.rehearsed.set(Some(Rehearsed {
                    players,
                    segments: segments_out,
                    deaths,
                    met,
                }));
            }
        }
        worker.0.terminate();
        progress.try_set(None);
    });
    worker.inspect(|worker| {
        worker.send(&Errand::Check(
            Draft::default().changes_to(&studio.draft.read_untracked()),
            None,
        ));
        worker.send(&Errand::Rehearse { players, seed: 1, schedule });
    });
}
