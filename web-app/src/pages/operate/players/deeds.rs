//! All that staff can do for one player.

use figurines_core::ids::PlayerId;
use figurines_core::protocol::console::{Order, OrderKind, Seen};
use figurines_core::protocol::players::{CancelCard, CorrectNumber, Dossier, RevealNumber};
use figurines_core::rules::Status;
use leptos::prelude::*;

use crate::pages::operate::venue::console;
use crate::ui::{Button, Confirmed, Field, Form, Outcome, Pick, Task};

pub fn panel(player: PlayerId, dossier: Memo<Dossier>) -> impl IntoView {
    let console = console();
    let task = Task::default();
    let order = move |deed: OrderKind, done| {
        let expects = dossier.read().seen(&deed);
        task.run_saying(|id| Order { id, deed: deed.clone(), expects: expects.clone() }, done);
    };
    let (places, to) = console.destinations();
    let health = RwSignal::new(dossier.read().row.health.to_string());
    let number = RwSignal::default();
    let group =
        RwSignal::new(dossier.read().group.as_ref().map(ToString::to_string).unwrap_or_default());
    let set_health = move || match health.get().trim().parse() {
        Ok(health) => order(OrderKind::SetHealth { player, health }, "Their health has been set."),
        Err(_) => task.refuse("health", "Give a whole number from 0 to 100."),
    };
    let is_fatal = move || health.get().trim().parse() == Ok(0);
    let set_unless_fatal = move || {
        if !is_fatal() {
            set_health();
        }
    };
    let erase = move || order(OrderKind::Erase { player }, "");
    let mute_label = move || if dossier.read().is_muted { "Unmute" } else { "Mute" };
    let mute = move || order(OrderKind::Mute { player, muted: !dossier.read().is_muted }, "Done.");
    let tell = move |it: Option<String>| task.done.set(it.unwrap_or("They have no number.".into()));
    let reveal = move || task.run(|_| RevealNumber { player }, tell);
    let is_out = move || !matches!(dossier.read().row.status, Status::Active | Status::Resting);
    let asking =
        move |verb: &'static str| move || format!("{verb} {}?", dossier.read().row.nickname);
    let relocate = move || order(OrderKind::Move { player, to: to.get() }, "They have been moved.");
    let regroup =
        move || order(OrderKind::Group { player, name: group.get() }, "Their group has been set.");
    let group_hint = "Adults and under-18s never meet, unless both are in one group. \
        Leave it empty for none.";
    let remove = move || order(OrderKind::Remove { player }, "They have been removed.");
    let correct = move || {
        let request = |_| CorrectNumber { player, number: number.get() };
        task.run_saying(request, "Their number has been corrected.");
    };
    let cancel_card = move || {
        let done = "The old card no longer works. Print them a new one.";
        task.run_saying(|_| CancelCard { player }, done);
    };
    view! {
        <details class="panel">
            <summary>"Change something"</summary>
            <div class="form" hidden=is_out>
                <Form task class="inline" on_submit=set_unless_fatal>
                    <Field task name="health" label="Health" kind="number" value=health />
                    <Show when=is_fatal fallback=|| view! { <button>"Set health"</button> }>
                        <Confirmed
                            label="Set health…"
                            question=asking("Kill")
                            yes="Set it to 0"
                            class="danger"
                            on_yes=set_health
                            warning="At 0 they die, and their game is over for good."
                        />
                    </Show>
                </Form>
                <Form task class="inline" on_submit=relocate>
                    <Pick label="Destination" options=places value=to />
                    <button>"Move"</button>
                </Form>
            </div>
            {renaming(player, dossier)}
            <Form task class="inline" on_submit=correct>
                <Field task name="number" label="Their right number" kind="tel" value=number />
                <button>"Correct"</button>
            </Form>
            <Form task class="inline" on_submit=regroup>
                <Field task name="name" label="Supervised group" value=group hint=group_hint />
                <button>"Set group"</button>
            </Form>
            <div class="buttons start">
                <Button label=mute_label on_click=mute />
                <Button label="Show whole number" hidden=!console.is_admin on_click=reveal />
                <Confirmed
                    label="Cancel their card…"
                    question=asking("Cancel the card of")
                    yes="Cancel the card"
                    on_yes=cancel_card
                    warning="If it is lost, whoever finds it can sign in as them. This stops that, \
                    and signs them out of their page everywhere."
                />
                <Confirmed
                    label="Remove…"
                    question=asking("Remove")
                    yes="Remove"
                    class="danger"
                    on_yes=remove
                    warning="Their game ends for good, and they get one text that says so. Their \
                    story is kept."
                />
                <Confirmed
                    label="Erase…"
                    question=asking("Erase")
                    yes="Erase for good"
                    class="danger"
                    on_yes=erase
                    warning="Their game ends. Their number, answers and words are deleted, and \
                    their name is blanked wherever others wrote it, in the timed backups too. \
                    Nothing brings them back, so do this only if they ask."
                >
                    <p>
                        "An open report by them or about them keeps its words, without their name, \
                        until you close it. Exports and backups that anyone has downloaded or \
                        copied are beyond reach, as are the gateway's own records."
                    </p>
                </Confirmed>
            </div>
            <Outcome task />
        </details>
    }
}

fn renaming(player: PlayerId, dossier: Memo<Dossier>) -> impl IntoView {
    let task = Task::default();
    let as_shown = move || {
        let row = dossier.get_untracked().row;
        Seen::Name { nickname: row.nickname, description: row.description }
    };
    let row = dossier.get_untracked().row;
    let nickname = RwSignal::new(row.nickname);
    let description = RwSignal::new(row.description);
    // What the fields were filled from, until this page has changed it or been told of a change.
    let filled_from = StoredValue::new(Some(as_shown()));
    let rename = move || {
        let expects = filled_from.write_value().take().or_else(|| Some(as_shown()));
        let deed =
            OrderKind::Rename { player, nickname: nickname.get(), description: description.get() };
        let done = "They are renamed. Tell them, and print a new card.";
        task.run_saying(|id| Order { id, deed: deed.clone(), expects: expects.clone() }, done);
    };
    view! {
        <Form task class="inline" on_submit=rename>
            <Field task name="nickname" label="Name" value=nickname />
            <Field task name="description" label="Description" value=description />
            <button>"Rename"</button>
            <Outcome task />
        </Form>
    }
}
