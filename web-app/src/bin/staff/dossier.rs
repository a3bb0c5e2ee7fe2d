//! One player, and all that staff can do for them.

use figurines_core::api::console::{Deed, Order, Recipients};
use figurines_core::api::players::{
    CancelCard, CorrectNumber, Dossier, GetDossier, MissionState, RevealNumber,
};
use figurines_core::figures::counted;
use figurines_core::game::{AgeBand, Status};
use figurines_core::ids::PlayerId;
use figurines_web::forms::{Confirmed, Field, Form, Outcome, Pick};
use figurines_web::remote::watch;
use figurines_web::task::Task;
use leptos::prelude::*;

use crate::{Heading, addressed, console, players, story, write};

pub fn page() -> AnyView {
    addressed(|part| {
        let player = PlayerId(part("player").parse().ok()?);
        Some(watch(move || GetDossier { player }).show(move |dossier| {
            let is_erased = Memo::new(move |_| dossier.read().is_erased);
            let title = move || if is_erased.get() { format!("No. {player} has been erased") } else { dossier.read().row.nickname.clone() };
            view! {
                <Heading title=Signal::derive(title)>
                    <a class="button" hidden=is_erased href=format!("/cards?player={player}") target="_blank">"Their card"</a>
                </Heading>
                <Show when=move || !is_erased.get()>
                    <div class="split">
                        <div class="form">{move || facts(dossier.get())}{untrack(|| deeds(player, dossier))}</div>
                        <div class="form">{story::thread(player)}{untrack(|| composer(player, dossier.read().profile.is_staff))}</div>
                    </div>
                </Show>
            }
        }))
    })
}

fn facts(it: Dossier) -> AnyView {
    let (console, profile) = (console(), &it.profile);
    let listed = |words: &[(bool, &str)]| {
        Vec::from_iter(words.iter().filter(|it| it.0).map(|it| it.1)).join(", ")
    };
    let missions = it.missions.iter().map(|(id, state)| match state {
        MissionState::Current => format!("{id} (under way)"),
        MissionState::Completed => format!("{id} (done)"),
        MissionState::Failed => format!("{id} (failed)"),
    });
    let facts = [
        ("Figurine", format!("No. {}, {}", it.row.id, profile.description)),
        (
            "State",
            listed(&[
                (true, players::called(it.row.status)),
                (it.is_dormant, "silent"),
                (it.is_muted, "muted"),
                (profile.age == AgeBand::Minor, "under 18"),
                (profile.is_staff, "staff character"),
            ]),
        ),
        ("Supervised group", it.group.as_ref().map(ToString::to_string).unwrap_or_default()),
        ("Where", it.row.whereabouts.clone()),
        (
            "Health",
            if it.row.status == Status::Dead {
                String::new()
            } else {
                format!("{}, {}", it.row.health, it.feeling)
            },
        ),
        ("Holding", it.holding.clone().unwrap_or_default()),
        ("Dilemma", it.dilemma.clone().unwrap_or_default()),
        ("Missions", Vec::from_iter(missions).join(", ")),
        (
            "Answers",
            Vec::from_iter(profile.answers.iter().map(|(id, answer)| format!("{id}: {answer}")))
                .join("; "),
        ),
        ("Plays", it.play_times.map(|it| format!("{} to {}", it.from, it.to)).unwrap_or_default()),
        (
            "Joined",
            format!(
                "{}; has sent {}",
                console.moment(it.attendance.joined),
                counted(it.attendance.texts_in, "text")
            ),
        ),
        (
            "Agreed to",
            listed(&[
                (true, "playing"),
                (profile.consent.screen, "the screen"),
                (profile.consent.research, "research"),
            ]),
        ),
        (
            "Texts",
            listed(&[(it.has_stopped, "They texted STOP, and get none until they text START")]),
        ),
        ("Number", it.number_ends.as_ref().map(|it| format!("Ends in {it}")).unwrap_or_default()),
    ];
    let facts = facts
        .into_iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(name, value)| view! { <dt>{name}</dt><dd dir="auto">{value}</dd> });
    let friends = it
        .friends
        .iter()
        .map(|(id, name)| view! { <a href=format!("/operate/players/{id}")>{name.clone()}</a> });
    view! {
        <dl class="facts">
            {facts.collect_view()}
            {(!it.friends.is_empty()).then(|| view! { <dt>"Knows"</dt><dd class="friends">{friends.collect_view()}</dd> })}
        </dl>
    }
    .into_any()
}

fn deeds(player: PlayerId, dossier: Memo<Dossier>) -> AnyView {
    let (console, task) = (console(), Task::default());
    let order =
        move |deed: Deed, done| task.run_saying(|id| Order { id, deed: deed.clone() }, done);
    let places = write::destinations();
    let (health, number) =
        (RwSignal::new(dossier.read().row.health.to_string()), RwSignal::default());
    let group =
        RwSignal::new(dossier.read().group.as_ref().map(ToString::to_string).unwrap_or_default());
    let to = RwSignal::new(places.first().map_or("".into(), |it| it.0.clone()));
    let set_health = move || match health.get().trim().parse() {
        Ok(health) => order(Deed::SetHealth { player, health }, "Their health has been set."),
        Err(_) => task.refuse("health", "Give a whole number from 0 to 100."),
    };
    let is_fatal = move || health.get().trim().parse() == Ok(0);
    let mute = move |_| order(Deed::Mute { player, muted: !dossier.read().is_muted }, "Done.");
    let reveal = move |_| {
        task.run(
            |_| RevealNumber { player },
            move |it| task.done.set(it.unwrap_or_else(|| "They have no number.".into())),
        );
    };
    let is_out = move || !matches!(dossier.read().row.status, Status::Active | Status::Resting);
    let asking = move |verb: &'static str| {
        Signal::derive(move || format!("{verb} {}?", dossier.read().row.nickname))
    };
    view! {
        <details class="panel">
            <summary>"Change something"</summary>
            <div class="form" hidden=is_out>
                <Form task class="inline" on_submit=move || if !is_fatal() { set_health() }>
                    <Field task name="health" label="Health" kind="number" value=health />
                    <Show when=is_fatal fallback=|| view! { <button>"Set health"</button> }>
                        <Confirmed label="Set health…" question=asking("Kill") yes="Set it to 0" class="danger" on_yes=set_health>
                            <p>"At 0 they die, and their game is over for good."</p>
                        </Confirmed>
                    </Show>
                </Form>
                <Form task class="inline" on_submit=move || order(Deed::Move { player, to: to.get() }, "They have been moved.")>
                    <Pick label="Destination" options=places value=to />
                    <button>"Move"</button>
                </Form>
            </div>
            <Form task class="inline" on_submit=move || task.run_saying(|_| CorrectNumber { player, number: number.get() }, "Their number has been corrected.")>
                <Field task name="number" label="Their right number" kind="tel" value=number />
                <button>"Correct"</button>
            </Form>
            <Form task class="inline" on_submit=move || order(Deed::Group { player, name: group.get() }, "Their group has been set.")>
                <Field task name="name" label="Supervised group" value=group
                    hint="Adults and under-18s never meet, unless both are in one group. Leave it empty for none." />
                <button>"Set group"</button>
            </Form>
            <div class="buttons start">
                <button on:click=mute>{move || if dossier.read().is_muted { "Unmute" } else { "Mute" }}</button>
                <button hidden=!console.is_admin on:click=reveal>"Show whole number"</button>
                <Confirmed label="Cancel their card…" question=asking("Cancel the card of") yes="Cancel the card" on_yes=move || task.run_saying(|_| CancelCard { player }, "The old card no longer works. Print them a new one.")>
                    <p>"If it is lost, whoever finds it can sign in as them. This stops that, and signs them out of their page everywhere."</p>
                </Confirmed>
                <Confirmed label="Remove…" question=asking("Remove") yes="Remove" class="danger" on_yes=move || order(Deed::Remove { player }, "They have been removed.")>
                    <p>"Their game ends for good, and they get one text that says so. Their story is kept."</p>
                </Confirmed>
                <Confirmed label="Erase…" question=asking("Erase") yes="Erase for good" class="danger" on_yes=move || order(Deed::Erase { player }, "")>
                    <p>"Their game ends. Their number, answers and words are deleted, and their name is blanked wherever others wrote it, in the timed backups too. Nothing brings them back, so do this only if they ask."</p>
                    <p>"An open report by them or about them keeps its words, without their name, until you close it. Exports and backups that anyone has downloaded or copied are beyond reach, as are the gateway's own records."</p>
                </Confirmed>
            </div>
            <Outcome task />
        </details>
    }
    .into_any()
}

/// Writes to a player, or texts the game as a staff character.
fn composer(player: PlayerId, is_staff: bool) -> AnyView {
    let (task, text) = (Task::default(), RwSignal::<String>::default());
    let deed = move || match is_staff {
        true => Deed::Play { player, text: text.get() },
        false => Deed::Write { to: Recipients::Player(player), text: text.get() },
    };
    view! {
        <Form task class="inline" on_submit=move || task.run(|id| Order { id, deed: deed() }, move |()| text.write().clear())>
            <Field task name="text" label=if is_staff { "Text the town as them" } else { "Write to them" } value=text />
            <button class="primary">"Send"</button>
            {(!is_staff).then(|| write::cost(write::estimate(move || Recipients::Player(player), text)))}
            <Outcome task />
        </Form>
    }
    .into_any()
}
