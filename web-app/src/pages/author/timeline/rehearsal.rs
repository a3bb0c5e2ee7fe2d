//! Rehearsing the draft in a worker of its own, and what came of it.

use figurines_core::protocol::accounts::{GetVenue, Tariff};
use figurines_core::protocol::figures::{counted, grouped, percent};
use figurines_core::tools::studio::worker::{Job, Report};
use figurines_core::town::draft::{Draft, Key};
use leptos::prelude::*;

use crate::client::{Rehearsed, Worker};
use crate::pages::author::items;
use crate::pages::author::state::Studio;
use crate::ui::{Button, Pick, fetch};

pub fn bar(studio: Studio) -> impl IntoView {
    let players = RwSignal::new(1_000_u32);
    let schedule = RwSignal::new(None);
    let progress = RwSignal::new(None);
    let venue = fetch(|| GetVenue {}).value;
    let keys = Memo::new(move |_| items::keys(&studio.draft.read(), "schedule"));
    let schedules = move || {
        let option = |key: &Key| (Some(key.id().into()), key.id().to_owned());
        let options = Vec::from_iter(keys.read().iter().map(option));
        let of_the_run = venue.get().and_then(|it| it.schedule);
        let first = options.iter().find(|it| it.0 == of_the_run).or(options.first());
        schedule.set(first.and_then(|it| it.0.clone()));
        (options.len() > 1).then(|| view! { <Pick label="Schedule" options value=schedule /> })
    };
    let found = move || {
        let words = findings(studio.rehearsed.read().as_ref()?, &venue.get()?.tariff);
        Some(view! {
            <p class="findings" role="status">
                {words}
                <Button label="Clear" class="quiet" on_click=move || studio.rehearsed.set(None) />
            </p>
        })
    };
    let start = move || {
        let job = Job::Rehearse { players: players.get(), seed: 1, schedule: schedule.get() };
        rehearse(studio, &job, progress);
    };
    let label = move || match progress.get() {
        Some(so_far) => format!("Rehearsing, {}%", so_far / 10),
        None => "Rehearse".to_owned(),
    };
    let sizes = [40, 200, 1_000, 3_000].map(|it| (it, grouped(it)));
    view! {
        <Pick label="Players" options=sizes.into() value=players />
        {schedules}
        <Button label class="primary" disabled=move || progress.read().is_some() on_click=start />
        {found}
    }
}

/// `progress` is in thousandths while it runs.
fn rehearse(studio: Studio, job: &Job, progress: RwSignal<Option<u64>>) {
    progress.set(Some(0));
    let worker = Worker::new(studio.base_files.get_value(), move |worker, report| {
        match report {
            Report::Checked(..) | Report::Surveyed(_) => return,
            Report::Progress(so_far) => {
                progress.try_set(Some(so_far));
                return;
            }
            Report::Failed(why) => studio.say(why),
            Report::Rehearsed(rehearsed) => studio.rehearsed.set(Some(rehearsed)),
        }
        worker.stop();
        progress.try_set(None);
    });
    if let Some(worker) = worker {
        worker.send(&Job::Check(Draft::default().changes_to(&studio.draft.read_untracked()), None));
        worker.send(job);
    }
}

fn findings(it: &Rehearsed, tariff: &Tariff) -> String {
    let met = it.met.values().filter(|&&count| count > 0).count();
    format!(
        "{} met {} of the content, and {} died. The bill would be {}. \
        Paler bars were met by fewer, and outlined ones by nobody.",
        counted(it.players, "player"),
        percent(met as u64, it.met.len() as u64),
        it.deaths,
        tariff.of(it.segments_out)
    )
}
