//! Has a worker check the draft, and play it on the test phone, as it changes.

use figurines_core::tools::studio::worker::{Job, Report};
use leptos::prelude::*;

use super::state::{Fault, Studio};
use crate::client::Worker;
use crate::ui::effect;

/// One check is under way at a time, and the next takes in all that has changed since.
pub fn start(studio: Studio) {
    let is_busy = RwSignal::new(false);
    let is_due = RwSignal::new(false);
    let worker = Worker::new(studio.base_files.get_value(), move |_, report| {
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
    effect(move || {
        let has_work = !studio.unchecked.read().is_empty() || is_due.get();
        let is_ready = !is_busy.get() && has_work && studio.live.read().is_some();
        let worker = worker.as_ref().filter(|_| is_ready)?;
        let draft = studio.draft.read_untracked();
        let keys = std::mem::take(&mut *studio.unchecked.write());
        let changes = keys.into_iter().map(|key| (key.clone(), draft.get(&key).cloned()));
        worker.send(&Job::Check(changes.collect(), studio.trial.get_untracked()));
        is_due.set(false);
        is_busy.set(true);
        Some(())
    });
}
