//! One player's need, beside their story.

use figurines_core::ids::PlayerId;
use figurines_core::protocol::console::{Case, CaseItem, Claim, Evidence, GetCase, Settle};
use figurines_core::protocol::from_word;
use figurines_core::protocol::players::GetDossier;
use figurines_core::rules::Alert;
use leptos::prelude::*;

use super::needs;
use crate::pages::operate::layout::{Heading, addressed, back_to_today, page_of};
use crate::pages::operate::players::story;
use crate::pages::operate::texts::{cost, estimate};
use crate::pages::operate::venue::console;
use crate::ui::{Button, Field, Form, LinkButton, Outcome, Task, every, fetch, kept, watch};

const RENEW_MILLIS: u32 = 30_000;

pub fn page() -> impl IntoView {
    addressed(|part| {
        let player = match part("player").as_str() {
            "" => None,
            number => Some(PlayerId(number.parse().ok()?)),
        };
        Some(claimed(from_word(&part("kind")).ok()?, player))
    })
}

fn claimed(kind: Alert, player: Option<PlayerId>) -> AnyView {
    let task = Task::default();
    let claim = move |insist| task.run(|_| Claim { kind, player, insist }, drop);
    claim(false);
    every(RENEW_MILLIS, move || claim(false));
    let dossier = player.map(|player| fetch(move || GetDossier { player }).value);
    let title = move || match dossier.and_then(|it| it.get()) {
        Some(it) => format!("{}: {}", needs::title(kind), it.row.nickname),
        None => needs::title(kind).to_owned(),
    };
    let take_over = Callback::new(move |()| claim(true));
    let case = watch(move || GetCase { kind, player })
        .show(move |case| desk(kind, player, case, take_over));
    let link = player.map(|it| view! { <LinkButton label="Their page" href=page_of(it) /> });
    view! {
        <Heading title>{link}</Heading>
        <div class="split">
            <div class="form">{case}</div>
            {player.map(story::thread)}
        </div>
    }
    .into_any()
}

fn desk(
    kind: Alert,
    player: Option<PlayerId>,
    case: Memo<Case>,
    take_over: Callback<()>,
) -> impl IntoView {
    let task = Task::default();
    let text = kept::<String>(format!("reply.{kind:?}.{player:?}"));
    let leave = back_to_today();
    let settle = move |reply: Option<String>| {
        let up_to = case.read().items.last().map_or(0, |it| it.id);
        let request = |id| Settle { id, kind, player, up_to, reply: reply.clone() };
        task.run(request, move |()| {
            text.write().clear();
            leave.run(());
        });
    };
    let taken = move |name: String| {
        view! {
            <p class="notice" role="status">
                {format!("{name} is seeing to this.")}
            </p>
            <div class="buttons">
                <Button label="Take it over" on_click=take_over />
            </div>
        }
    };
    let reply = player.map(|player| {
        let hint = "It arrives like the town's own texts. \
            Sign it, if they should know that it is from staff.";
        view! {
            <Field task name="text" label="Your reply" kind="lines" value=text hint />
            {cost(estimate(player, text))}
        }
    });
    let is_ours = move || case.read().taken_by.is_none() && !case.read().items.is_empty();
    view! {
        <For each=move || case.get().items key=|it| it.id children=move |it| request(kind, it) />
        <p class="empty" hidden=move || !case.read().items.is_empty()>
            "This has been seen to. "
            <a href="/operate">"Back to today"</a>
        </p>
        {move || case.get().taken_by.map(taken)}
        <div hidden=move || !is_ours()>
            <Form task on_submit=move || settle(Some(text.get()))>
                {reply}
                <Outcome task />
                <div class="buttons">
                    <Button label="Close without a reply" on_click=move || settle(None) />
                    <button class="primary" hidden=player.is_none()>
                        "Send and close"
                    </button>
                </div>
            </Form>
        </div>
    }
}

fn request(kind: Alert, CaseItem { at, words, evidence, .. }: CaseItem) -> impl IntoView {
    let console = console();
    let line = |Evidence { speaker, at, words }| {
        view! {
            <li>
                <a href=page_of(speaker)>{format!("No. {speaker}")}</a>
                {format!(" {} ", console.time(at))}
                <q dir="auto">{words}</q>
            </li>
        }
    };
    let heard = (!evidence.is_empty()).then(|| {
        view! {
            <p class="hint">"What they had last heard"</p>
            <ul class="evidence">{evidence.into_iter().map(line).collect_view()}</ul>
        }
    });
    view! {
        <div class="request">
            <p class="hint">{console.moment(at)}</p>
            <p dir="auto">{needs::account(kind, words)}</p>
            {heard}
        </div>
    }
}
