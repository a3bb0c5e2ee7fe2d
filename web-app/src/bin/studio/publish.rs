//! Publishing the draft, and going back to an earlier release.

use std::collections::BTreeMap;

use figurines_core::api::accounts::GetVenue;
use figurines_core::api::studio::{GetImpact, GetRelease, GetReleases, Publish};
use figurines_core::figures::counted;
use figurines_core::ids::ReleaseId;
use figurines_core::studio::timeline::each;
use figurines_core::studio::{Draft, Key};
use figurines_web::forms::{Confirmed, Outcome, Pick};
use figurines_web::remote::{fetch, watch};
use figurines_web::task::Task;
use leptos::prelude::*;

use crate::editor::comparison;
use crate::state::{Panel, Studio};
use crate::words::kind_of;

const MOST_LISTED: usize = 200;

fn release(id: impl Fn() -> ReleaseId + 'static) -> Memo<Option<Draft>> {
    let items = fetch(move || GetRelease { id: id() }).value;
    Memo::new(move |_| items.get().map(Draft::from_iter))
}

pub fn view(studio: Studio) -> AnyView {
    let (task, playing) = (
        Task::default(),
        Memo::new(move |_| studio.live.read().as_ref().map_or(ReleaseId(1), |it| it.release)),
    );
    let (live, revision) = (
        release(move || playing.get()),
        Memo::new(move |_| studio.revisions.read().values().copied().max().unwrap_or(0)),
    );
    let impact = fetch(move || {
        revision.track();
        playing.track();
        GetImpact {}
    });
    let impact = impact.value;
    let is_same = Memo::new(move |_| {
        live.read().as_ref().is_none_or(|live| {
            live.changes_to(&studio.draft.read())
                .iter()
                .all(|(key, _)| live.value(key) == studio.draft.read().value(key))
        })
    });
    let has_errors = move || studio.faults.read().iter().flatten().any(|it| it.is_error);
    let objection = move || {
        let (why, path) = impact.get()?.objection?;
        let key = path.and_then(|path| Some(live.read().as_ref()?.locate(&path)?.0));
        let retire = key.map(|key| {
            let label = format!("Keep {key}, and retire it");
            let retire = move |_| {
                let changes =
                    live.read().as_ref().map(|live| studio.draft.read().retire(&key, live));
                studio.change(changes.unwrap_or_default());
            };
            view! { <div class="buttons start"><button on:click=retire>{label}</button></div> }
        });
        Some(view! { <div class="clash form" role="alert"><p>{why}</p>{retire}</div> })
    };
    let is_ready = move || {
        !is_same.get()
            && !has_errors()
            && studio.unsaved.read().is_empty()
            && impact.read().as_ref().is_some_and(|it| it.objection.is_none())
    };
    let publish = move || {
        task.run_saying(
            |id| Publish { id, revision: revision.get() },
            "Published. Players have it now.",
        );
    };
    view! {
        <div class="pane form">
            <div class="heading">
                <h2 class="what">{move || format!("The draft, against release {}", playing.get())}</h2>
                <div hidden=move || !is_ready()>
                    <Confirmed label="Publish…" class="primary" question="Publish the draft?" yes="Publish" on_yes=publish>
                        <p>"It takes effect at once. An event whose time has begun is not sent to those who are already there."</p>
                    </Confirmed>
                </div>
            </div>
            <Outcome task />
            <div class="clash" hidden=move || !has_errors()>"A town with errors cannot be published. " <button on:click=move |_| studio.panel.set(Panel::Problems)>"See them"</button></div>
            {objection}
            {move || Some(changes(live.read().as_ref()?, &studio.draft.read(), &impact.get().map(|it| it.users).unwrap_or_default()))}
            {earlier(studio, playing)}
        </div>
    }
    .into_any()
}

/// Each item that differs, with the players whom that touches just now.
pub fn changes(before: &Draft, after: &Draft, users: &BTreeMap<String, u32>) -> AnyView {
    let keys = Vec::from_iter(
        before
            .changes_to(after)
            .into_iter()
            .map(|it| it.0)
            .filter(|key| before.value(key) != after.value(key)),
    );
    let row = |key: &Key| {
        let (old, new) = (before.value(key), after.value(key));
        let what = if old.is_null() {
            "Added"
        } else if new.is_null() {
            "Removed"
        } else {
            "Changed"
        };
        let scoped = [old, new]
            .into_iter()
            .filter(|_| key.kind() == "event")
            .flat_map(|it| each(&it["scopes"]))
            .flat_map(|it| each(&it["at"]));
        let own = key.parts().into_iter().take(2).collect::<Vec<_>>().join(".");
        let paths = std::collections::BTreeSet::from_iter(
            scoped.filter_map(|at| Some(format!("destination.{}", at.as_str()?))).chain([own]),
        );
        let touched: u32 = paths.iter().filter_map(|path| users.get(path)).sum();
        view! {
            <details>
                <summary>
                    <span class="tag" class:report=new.is_null()>{what}</span>
                    <span class="what"><b>{if new.is_null() { before.title(key) } else { after.title(key) }}</b> " " <span>{kind_of(key)}</span></span>
                    <span class="aside">{(touched > 0).then(|| format!("touches {} now", counted(touched, "player")))}</span>
                </summary>
                {comparison(old, new, ["Before".into(), "After".into()])}
            </details>
        }
    };
    match keys.len() {
        0 => view! { <p class="empty">"There is no difference."</p> }.into_any(),
        count => view! { <p class="hint">{counted(count as u64, "item")}</p><div class="changes">{keys.iter().take(MOST_LISTED).map(row).collect_view()}</div> }.into_any(),
    }
}

fn earlier(studio: Studio, playing: Memo<ReleaseId>) -> AnyView {
    let (chosen, venue) = (RwSignal::new(None::<ReleaseId>), fetch(|| GetVenue {}).value);
    let choice = watch(|| GetReleases {}).show(move |releases| {
        move || {
            let zone = venue.get()?.zone;
            let listed = releases.get().into_iter().map(|(id, at)| (Some(id), format!("Release {id}, {} {}", zone.day(at).date(), zone.time(at))));
            Some(view! { <Pick label="Compare with" options=[(None, "Choose a release…".to_owned())].into_iter().chain(listed).collect() value=chosen /> })
        }
    });
    let compared = move || {
        let id = chosen.get()?;
        let then = release(move || id);
        let restore = move || {
            let changes = then.read().as_ref().map(|then| studio.draft.read().changes_to(then));
            studio.change(changes.unwrap_or_default());
            chosen.set(None);
        };
        Some(view! {
            <div class="buttons start">
                <Confirmed label=format!("Restore release {id}…") question=format!("Make the draft what release {id} was?") yes="Restore" on_yes=restore>
                    <p>{format!("This replaces unpublished work, though Undo brings that back. Players keep release {} until you publish.", playing.get_untracked())}</p>
                </Confirmed>
            </div>
            <p class="hint">"From the draft to that release:"</p>
            {move || Some(changes(&studio.draft.read(), then.read().as_ref()?, &BTreeMap::new()))}
        })
    };
    view! { <h2>"Releases"</h2>{choice}{compared} }.into_any()
}
