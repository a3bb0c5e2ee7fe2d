//! The engine, for the studio. It is given its town, so the bundle holds no story.

mod jobs;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postMessage)]
    fn post_message(json: &str);
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Jobs(jobs::Runner);

fn main() {
    console_error_panic_hook::set_once();
}

#[wasm_bindgen]
impl Jobs {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes a job as JSON, and posts its reports.
    pub fn run(&mut self, job: &str) -> Result<(), JsError> {
        let mut post = |report| post_message(&serde_json::to_string(&report).unwrap_or_default());
        self.0.run(serde_json::from_str(job)?, &mut post).map_err(|why| JsError::new(&why))
    }
}
