//! The engine, in a web worker.

use std::collections::{BTreeMap, HashMap};

use figurines_core::tools::studio::worker::{Job, Report};
use figurines_core::town::draft::Key;
use serde::Deserialize;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{MessageEvent, WorkerOptions, WorkerType};

#[derive(Clone)]
pub struct Worker(web_sys::Worker);

/// As much of a rehearsal's findings as the studio shows.
#[derive(Clone, Deserialize)]
pub struct Rehearsed {
    pub players: u32,
    pub segments_out: u64,
    pub deaths: u32,
    /// By path, how many met it.
    #[serde(rename = "content", deserialize_with = "by_path")]
    pub met: HashMap<String, u32>,
}

impl Rehearsed {
    /// The share of the players who met an item.
    pub fn reach(&self, key: &Key) -> Option<String> {
        Some(match (*self.met.get(&key.0)?, self.players.max(1)) {
            (0, _) => "nobody".to_owned(),
            (met, all) if 100 * met < all => "<1%".to_owned(),
            (met, all) => format!("{}%", 100 * met / all),
        })
    }
}

fn by_path<'de, D: serde::Deserializer<'de>>(list: D) -> Result<HashMap<String, u32>, D::Error> {
    #[derive(Deserialize)]
    struct Met {
        path: String,
        players: u32,
    }
    Ok(Vec::<Met>::deserialize(list)?.into_iter().map(|it| (it.path, it.players)).collect())
}

impl Worker {
    pub fn new(
        bases: BTreeMap<String, String>,
        hear: impl Fn(&Self, Report<Rehearsed>) + 'static,
    ) -> Option<Self> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = Self(web_sys::Worker::new_with_options("/assets/worker.js", &options).ok()?);
        let heard = worker.clone();
        let listener = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
            let report = serde_json::from_str(&event.data().as_string().unwrap_or_default());
            hear(&heard, report.unwrap_or_else(|error| Report::Failed(error.to_string())));
        });
        worker.0.set_onmessage(Some(listener.into_js_value().unchecked_ref()));
        worker.send(&Job::Bases(bases));
        Some(worker)
    }

    pub fn send(&self, job: &Job) {
        _ = serde_json::to_string(job).map(|json| self.0.post_message(&json.into()));
    }

    pub fn stop(&self) {
        self.0.terminate();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn findings_are_read_with_their_content_by_path() {
        let json = r#"{"players":40,"segments_out":900,"deaths":2,"days":[],
            "content":[{"path":"event.rain","players":31,"times":50}]}"#;
        let rehearsed: Rehearsed = serde_json::from_str(json).unwrap();
        assert_eq!(rehearsed.met, [("event.rain".to_owned(), 31)].into());
    }
}
