//! One player's need, beside their story.

use figurines_core::api::console::{Case, CaseItem, Claim, GetCase, Recipients, Settle};
use figurines_core::api::from_word;
use figurines_core::api::players::GetDossier;
use figurines_core::game::Alert;
use figurines_core::ids::PlayerId;
use figurines_web::browser::every;
use figurines_web::forms::{Field, Form, Outcome};
use figurines_web::remote::{fetch, watch};
use figurines_web::task::Task;
use leptos::prelude::*;
use leptos_router::hooks::use_navigate;

use crate::{Heading, addressed, console, story, today, write};

const RENEW_MILLIS: u32 = 30_000;

pub fn page() -> AnyView {
    addressed(|part| {
        let (kind, player) = (
            from_word(&part("kind")).ok()?,
            Some(PlayerId(part("player").parse().ok()?)).filter(|it| it.0 > 0),
        );
        let claim = Task::default();
        let stake = move |insist| claim.run(|_| Claim { kind, player, insist }, drop);
        stake(false);
        every(RENEW_MILLIS, move || stake(false));
        let dossier = player.map(|player| fetch(move || GetDossier { player }).value);
        let name = move || {
            dossier
                .and_then(|it| it.get())
                .map(|it| format!(": {}", it.row.nickname))
                .unwrap_or_default()
        };
        let case = watch(move || GetCase { kind, player })
            .show(move |case| desk(kind, player, case, Callback::new(move |()| stake(true))));
        let page = view! {
            <Heading title=Signal::derive(move || format!("{}{}", today::called(kind).0, name()))>
                {player.map(|player| view! { <a class="button" href=format!("/operate/players/{player}")>"Their page"</a> })}
            </Heading>
            <div class="split"><div class="form">{case}</div>{player.map(story::thread)}</div>
        };
        Some(page.into_any())
    })
}

fn desk(
    kind: Alert,
    player: Option<PlayerId>,
    case: Memo<Case>,
    take_over: Callback<()>,
) -> AnyView {
    let (task, text, console, navigate) =
        (Task::default(), RwSignal::<String>::default(), console(), use_navigate());
    let settle = Callback::new(move |reply: Option<String>| {
        let (up_to, navigate) = (case.read().items.last().map_or(0, |it| it.id), navigate.clone());
        task.run(
            |id| Settle { id, kind, player, up_to, reply: reply.clone() },
            move |()| navigate("/operate", Default::default()),
        );
    });
    let item = move |CaseItem { at, words, evidence, .. }| {
        let heard = evidence.iter().map(|it| {
            view! { <li><a href=format!("/operate/players/{}", it.speaker)>{format!("No. {}", it.speaker)}</a> " " {console.time(it.at)} " " <q dir="auto">{it.words.clone()}</q></li> }
        });
        view! {
            <div class="request">
                <p class="hint">{console.moment(at)}</p>
                <p dir="auto">{if words.is_empty() { today::called(kind).1.to_owned() } else { words }}</p>
                {(!evidence.is_empty()).then(|| view! { <p class="hint">"What they had last heard"</p><ul class="evidence">{heard.collect_view()}</ul> })}
            </div>
        }
    };
    let is_ours = move || case.read().taken_by.is_none() && !case.read().items.is_empty();
    view! {
        <For each=move || case.get().items key=|it| it.id children=item />
        <p class="empty" hidden=move || !case.read().items.is_empty()>"This has been seen to. " <a href="/operate">"Back to today"</a></p>
        {move || case.get().taken_by.map(|name| view! {
            <p class="notice" role="status">{format!("{name} is seeing to this.")}</p>
            <div class="buttons"><button on:click=move |_| take_over.run(())>"Take it over"</button></div>
        })}
        <div hidden=move || !is_ours()>
            <Form task on_submit=move || settle.run(Some(text.get()))>
                {player.map(|player| view! {
                    <Field task name="text" label="Your reply" kind="lines" value=text hint="It arrives like the town's own texts. Sign it, if they should know that it is from staff." />
                    {write::cost(write::estimate(move || Recipients::Player(player), text))}
                })}
                <Outcome task />
                <div class="buttons">
                    <button type="button" on:click=move |_| settle.run(None)>"Close without a reply"</button>
                    <button class="primary" hidden=player.is_none()>"Send and close"</button>
                </div>
            </Form>
        </div>
    }
    .into_any()
}
