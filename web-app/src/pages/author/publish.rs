//! Publishing the draft, and going back to an earlier release.

use std::collections::BTreeMap;

use figurines_core::ids::ReleaseId;
use figurines_core::protocol::accounts::GetVenue;
use figurines_core::protocol::studio::{GetImpact, GetRelease, GetReleases, Publish};
use figurines_core::town::draft::{Draft, Patch};
use leptos::prelude::*;

use super::comparison::changes;
use super::state::{Panel, Studio};
use crate::ui::{Button, Confirmed, Outcome, Pick, Task, Tick, fetch, or_none, watch};

fn release(id: impl Fn() -> ReleaseId + 'static) -> Memo<Option<Draft>> {
    let items = fetch(move || GetRelease { id: id() }).value;
    Memo::new(move |_| items.get().map(Draft::from_iter))
}

pub fn view(studio: Studio) -> AnyView {
    let task = Task::default();
    let playing =
        Memo::new(move |_| studio.live.read().as_ref().map_or(ReleaseId(1), |it| it.release));
    let live = release(move || playing.get());
    let revision = Memo::new(move |_| studio.edits.read().seen);
    let impact = fetch(move || {
        revision.with(|_| ());
        playing.with(|_| ());
        GetImpact {}
    });
    let impact = impact.value;
    let is_same = Memo::new(move |_| {
        live.read().as_ref().is_none_or(|live| live.differences(&studio.draft.read()).is_empty())
    });
    let differences = move || {
        let users = impact.get().map(|it| it.users).unwrap_or_default();
        Some(changes(live.read().as_ref()?, &studio.draft.read(), &users))
    };
    let objection = move || {
        let (why, path) = impact.get()?.objection?;
        let key = path.and_then(|path| Some(live.read().as_ref()?.locate(&path)?.0));
        let retire = key.map(|key| {
            let label = format!("Keep {key}, and retire it");
            let retire = move || {
                let changes =
                    live.read().as_ref().map(|live| studio.draft.read().retire(&key, live));
                studio.change(changes.unwrap_or_default());
            };
            view! {
                <div class="buttons start">
                    <Button label on_click=retire />
                </div>
            }
        });
        Some(view! {
            <div class="clash form" role="alert">
                <p>{why}</p>
                {retire}
            </div>
        })
    };
    let losses = move || {
        let losses = impact
            .get()
            .map(|it| [it.qualities, it.schedule].concat())
            .filter(|it| !it.is_empty())?;
        let losses = losses.into_iter().map(|it| view! { <p>{it}</p> });
        Some(view! { <div class="clash form">{losses.collect_view()}</div> })
    };
    let is_ready = move || {
        !is_same.get()
            && !studio.has_errors()
            && studio.edits.read().is_settled()
            && impact.read().as_ref().is_some_and(|it| it.objection.is_none())
    };
    // A refusal is of one revision.
    Effect::new(move || {
        revision.with(|_| ());
        task.mistake.set(None);
    });
    let request = move |id| Publish { id, revision: revision.get() };
    let publish = move || task.run_saying(request, "Published. Players have it now.");
    let heading = move || format!("The draft, against release {}", playing.get());
    view! {
        <div class="pane form">
            <div class="heading">
                <h2 class="what">{heading}</h2>
                <div hidden=move || !is_ready()>
                    <Confirmed
                        label="Publish…"
                        class="primary"
                        question="Publish the draft?"
                        yes="Publish"
                        on_yes=publish
                        warning="It takes effect at once. An event whose time has begun is not \
                        sent to those who are already there."
                    >
                        {losses}
                    </Confirmed>
                </div>
            </div>
            <Outcome task />
            <div class="clash" hidden=move || !studio.has_errors()>
                "A town with errors cannot be published. "
                <Button label="See them" on_click=move || studio.panel.set(Panel::Problems) />
            </div>
            {objection}
            {losses}
            {differences}
            {earlier(studio, playing, live)}
        </div>
    }
    .into_any()
}

fn earlier(studio: Studio, playing: Memo<ReleaseId>, live: Memo<Option<Draft>>) -> impl IntoView {
    let chosen = RwSignal::new(None::<ReleaseId>);
    let venue = fetch(|| GetVenue {}).value;
    let choice = watch(|| GetReleases {}).show(move |releases| {
        move || {
            let zone = venue.get()?.zone;
            let listed = releases.get().into_iter().map(|(id, at)| {
                (id, format!("Release {id}, {} {}", zone.day(at).date(), zone.time(at)))
            });
            let options = or_none("Choose a release…", listed);
            Some(view! { <Pick label="Compare with" options value=chosen /> })
        }
    });
    let compared = move || {
        let id = chosen.get()?;
        let then = release(move || id);
        let discards = RwSignal::new(false);
        // It takes back what has been published since, and so leaves alone what has not.
        let patch = Memo::new(move |_| {
            let before = if discards.get() { studio.draft.get() } else { live.get()? };
            Some(Patch { before, after: then.get()? })
        });
        let restore = move || {
            patch.get_untracked().inspect(|it| studio.bring(it, "The draft"));
            chosen.set(None);
        };
        let label = format!("Restore release {id}…");
        let question = format!("Take the draft back to release {id}?");
        let warning = format!(
            "Whatever this replaces stays under History. Players keep release {} until you publish.",
            playing.get_untracked()
        );
        let differences = move || {
            let draft = studio.draft.read();
            Some(changes(&draft, &patch.get()?.onto(&draft).draft, &BTreeMap::new()))
        };
        Some(view! {
            <Tick label="Discard everyone's unpublished work too" value=discards />
            <div class="buttons start">
                <Confirmed label question yes="Restore" on_yes=restore warning />
            </div>
            <p class="hint">"What restoring it would change in the draft:"</p>
            {differences}
        })
    };
    view! {
        <h2>"Releases"</h2>
        {choice}
        {compared}
    }
}
