//! Has a worker check the draft, survey it, and play it on the test phone, as it changes.

use figurines_core::time::{GameTime, Span};
use figurines_core::tools::studio::trial::Trial;
use figurines_core::tools::studio::worker::{Job, Report};
use leptos::prelude::*;

use super::state::{Fault, Panel, Studio, View};
use crate::client::Worker;
use crate::ui::effect;

/// One check is under way at a time, and the next takes in all that has changed since.
pub fn start(studio: Studio) {
    let is_busy = RwSignal::new(false);
    let is_due = RwSignal::new(false);
    let is_survey_due = RwSignal::new(false);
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
                is_survey_due.set(true);
            }
            Report::Surveyed(survey) => studio.survey.set(survey.map(|it| *it)),
            Report::Failed(why) => studio.say(format!("The checks have failed: {why}")),
            Report::Progress(_) | Report::Rehearsed(_) => {}
        }
        is_busy.set(false);
    });
    let trial =
        Memo::new(move |_| Some(Trial { qualities: studio.supposed.get(), ..studio.trial.get()? }));
    let moment = Memo::new(move |_| {
        let time = GameTime(0) + Span::minutes(studio.cursor.get().into());
        let time = Some(studio.draft.read().day().face(time));
        let trial = Trial { time, qualities: studio.supposed.get(), ..Trial::default() };
        (studio.panel.get() == Panel::Moment || studio.view.get() == View::Map).then_some(trial)
    });
    Effect::new(move || is_due.set(trial.read().is_some()));
    Effect::new(move || is_survey_due.set(moment.read().is_some()));
    effect(move || {
        let is_ready = !is_busy.get() && studio.live.read().is_some();
        let worker = worker.as_ref().filter(|_| is_ready)?;
        if !studio.unchecked.read().is_empty() || is_due.get() {
            let draft = studio.draft.read_untracked();
            let keys = std::mem::take(&mut *studio.unchecked.write());
            let changes = keys.into_iter().map(|key| (key.clone(), draft.get(&key).cloned()));
            worker.send(&Job::Check(changes.collect(), trial.get_untracked()));
            is_due.set(false);
        } else {
            worker.send(&Job::Survey(is_survey_due.get().then(|| moment.get_untracked())??));
            is_survey_due.set(false);
        }
        is_busy.set(true);
        Some(())
    });
}
