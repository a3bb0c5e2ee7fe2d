//! The one list of what needs a person.

use std::hash::Hash;

use figurines_core::protocol::console::{GetNeeds, NEEDS_A_PAGE, Need, Today};
use figurines_core::protocol::figures::{counted, grouped, roughly};
use figurines_core::protocol::{from_word, word_for};
use figurines_core::rules::Alert;
use figurines_core::time::WallTime;
use leptos::prelude::*;

use crate::pages::operate::layout::{Heading, addressed};
use crate::ui::{Button, LinkButton, titled, watch};

pub fn title(kind: Alert) -> &'static str {
    match kind {
        Alert::Report => "Report",
        Alert::SignUp => "Sign-up",
        Alert::Help => "Help",
        Alert::MayWantOut => "May want to stop",
        Alert::LastText => "Last text",
        Alert::NotUnderstood => "Stuck",
        Alert::FailedDelivery => "Not delivered",
        Alert::Flagged => "Flagged words",
        Alert::Feedback => "Feedback",
        Alert::Fault => "Fault",
    }
}

/// The player's words, or where they wrote none what has happened.
pub fn account(kind: Alert, words: String) -> String {
    let silence = match kind {
        _ if !words.is_empty() => return words,
        Alert::Report => "Sent REPORT with no words.",
        Alert::Help => "Sent HELP with no words, and has had the keywords.",
        Alert::LastText => "Has died, and is owed one personal text.",
        Alert::NotUnderstood => "Several texts in a row were not understood.",
        Alert::Feedback => "Sent an empty text.",
        Alert::Fault => "The game had to skip something. An admin should look at the server's log.",
        Alert::SignUp | Alert::MayWantOut | Alert::FailedDelivery | Alert::Flagged => "",
    };
    silence.to_owned()
}

pub fn list(today: Memo<Today>) -> impl IntoView {
    let now = Signal::derive(move || today.read().glance.now);
    let nothing = move || match today.read().troubles.is_empty() {
        true => "Nothing does. All is well.",
        false => "Nothing but the alert above.",
    };
    let count = |number: u64, noun| (number > 0).then(|| counted(number, noun));
    let held = move || {
        let label = count(today.read().flagged_lines, "line")? + " held back from the spectators";
        Some(view! {
            <div class="buttons start">
                <LinkButton label href="/operate/screen" />
            </div>
        })
    };
    let needs = move || today.read().needs.clone();
    let queued = move || Some(count(today.read().queued, "text")? + " waiting to be sent.");
    view! {
        <ul class="rows needs">
            <For each=needs key=key children=move |it| row(it, now) />
        </ul>
        <p class="empty" hidden=move || !today.read().needs.is_empty()>
            {nothing}
        </p>
        <div class="buttons start more">{move || unlisted(&today.read().unlisted)}</div>
        {held}
        <p class="hint">{queued}</p>
    }
}

fn key(need: &Need) -> impl Eq + Hash + use<> {
    (need.kind, need.player, need.since, need.name.clone(), need.count, need.taken_by.clone())
}

/// Every need of one kind.
pub fn page() -> impl IntoView {
    addressed(|part| {
        let kind = from_word(&part("kind")).ok()?;
        let page = RwSignal::new(0);
        let rows = watch(move || GetNeeds { kind, page: page.get() }).show(move |all| {
            let now = Signal::derive(move || all.read().now);
            let is_last = move || NEEDS_A_PAGE * u64::from(page.get() + 1) >= all.read().total;
            view! {
                <ul class="rows needs">
                    <For each=move || all.get().needs key=key children=move |it| row(it, now) />
                </ul>
                <p class="empty" hidden=move || !all.read().needs.is_empty()>
                    "None is waiting here."
                </p>
                <div class="buttons">
                    <Button
                        label="Earlier"
                        hidden=move || page.get() == 0
                        on_click=move || *page.write() -= 1
                    />
                    <Button label="Later" hidden=is_last on_click=move || *page.write() += 1 />
                </div>
            }
        });
        Some(
            view! {
                <Heading title=format!("Waiting: {}", title(kind)) />
                {rows}
            }
            .into_any(),
        )
    })
}

fn row(need: Need, now: Signal<WallTime>) -> impl IntoView {
    let Need { kind, player, sign_up, name, words, since, count, taken_by } = need;
    let href = match (sign_up, player) {
        (Some(id), _) => format!("/operate/sign-ups/{}", id.as_str()),
        (None, Some(player)) => format!("/operate/needs/{}/{player}", word_for(kind)),
        (None, None) => format!("/operate/needs/{}", word_for(kind)),
    };
    let more = (count > 1).then(|| format!(" and {} more", count - 1));
    let state = move || match &taken_by {
        Some(name) => format!("With {name}"),
        None => roughly(now.get() - since),
    };
    view! {
        <li>
            <a href=href>
                <span class=format!("tag {}", word_for(kind))>{title(kind)}</span>
                <span class="what">{titled(name, account(kind, words))}{more}</span>
                <span class="aside">{state}</span>
            </a>
        </li>
    }
}

fn unlisted(counts: &[(Alert, u64)]) -> impl IntoView + use<> {
    let link = |&(kind, count): &(Alert, u64)| {
        let label = format!("{}: {} more", title(kind), grouped(count));
        view! { <LinkButton label href=format!("/operate/waiting/{}", word_for(kind)) /> }
    };
    counts.iter().map(link).collect::<Vec<_>>()
}
