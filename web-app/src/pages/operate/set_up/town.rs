//! Choosing the town.

use figurines_core::protocol::figures::counted;
use figurines_core::protocol::set_up::{BundledTown, ChooseTown, GetChoices, TownChoice};
use leptos::prelude::*;

use super::Way;
use crate::pages::operate::layout::lockable;
use crate::pages::operate::venue::console;
use crate::ui::chooser::{self, Wanted};
use crate::ui::{Button, Outcome, Task, fetch};

pub fn step(way: Way) -> AnyView {
    let console = console();
    let choices = fetch(move || {
        console.changed.track();
        GetChoices {}
    });
    choices.show(move |choices| {
        let task = Task::default();
        let choose = move |town: TownChoice| {
            let request = ChooseTown { from: choices.read().release, town };
            task.run(|_| request.clone(), move |()| console.changed.notify());
        };
        let present = move || console.venue.read().town.name.clone();
        let card = move |BundledTown { id, name, invitation, destinations }| {
            let own = name.clone();
            let is_chosen = Memo::new(move |_| present() == own);
            let label = format!("Stage {name}");
            view! {
                <div class="panel form offer" class:chosen=is_chosen>
                    <h3>{name}</h3>
                    <p>{invitation}</p>
                    <p class="hint">{counted(destinations, "destination")}</p>
                    <Button
                        label
                        hidden=is_chosen
                        on_click=move || choose(TownChoice::Bundled(id.clone()))
                    />
                    <p class="done" hidden=move || !is_chosen.get()>
                        "This is your town"
                    </p>
                </div>
            }
        };
        let upload = Callback::new(move |files| choose(TownChoice::Files(files)));
        let refuse = move |why: String| task.refuse("", &why);
        let is_own = move || choices.read().towns.iter().all(|it| it.name != present());
        let first = choices.get_untracked();
        let joined = first
            .has_players
            .then_some("People have joined. The town can still be edited in the studio.");
        let offers = view! {
            <div class="offers" aria-busy=move || task.is_busy.get().to_string()>
                {first.towns.into_iter().map(card).collect_view()}
                <div class="panel form offer" class:chosen=is_own>
                    <h3>{move || if is_own() { present() } else { "Your own".to_owned() }}</h3>
                    <p>"A zip or a JSON file from a studio, or a town's TOML files."</p>
                    {chooser::button(refuse, "Upload a town…", Wanted::Files, upload)}
                    <p class="done" hidden=move || !is_own()>
                        "This is your town"
                    </p>
                </div>
            </div>
        };
        view! {
            <p class="notice" hidden=move || !choices.read().has_unpublished>
                "The studio has edits that are not published. Another town would replace them, \
                    so publish or export them first."
            </p>
            {lockable(first.town_lock.map(|it| it.reason()).or(joined), offers)}
            <div class="faults">
                <Outcome task />
            </div>
            {way.buttons()}
        }
    })
}
