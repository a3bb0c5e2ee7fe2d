//! The one list of what needs a person.

use figurines_core::protocol::console::{Need, Today};
use figurines_core::protocol::figures::{counted, grouped, roughly};
use figurines_core::protocol::word_for;
use figurines_core::rules::Alert;
use leptos::prelude::*;

use crate::ui::{LinkButton, titled};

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
    let key =
        |it: &Need| (it.kind, it.player, it.since, it.name.clone(), it.count, it.taken_by.clone());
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
            <For each=needs key=key children=move |it| row(it, today) />
        </ul>
        <p class="empty" hidden=move || !today.read().needs.is_empty()>
            {nothing}
        </p>
        <p class="hint">{move || unlisted(&today.read().unlisted)}</p>
        {held}
        <p class="hint">{queued}</p>
    }
}

fn row(need: Need, today: Memo<Today>) -> impl IntoView {
    let Need { kind, player, sign_up, name, words, since, count, taken_by } = need;
    let href = match (sign_up, player) {
        (Some(id), _) => format!("/operate/sign-ups/{}", id.as_str()),
        (None, Some(player)) => format!("/operate/needs/{}/{player}", word_for(kind)),
        (None, None) => format!("/operate/needs/{}", word_for(kind)),
    };
    let more = (count > 1).then(|| format!(" and {} more", count - 1));
    let state = move || match &taken_by {
        Some(name) => format!("With {name}"),
        None => roughly(today.read().glance.now - since),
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

fn unlisted(counts: &[(Alert, u64)]) -> Option<String> {
    let each = counts.iter().map(|&(kind, count)| format!("{} {}", title(kind), grouped(count)));
    (!counts.is_empty())
        .then(|| format!("More wait behind these: {}.", Vec::from_iter(each).join(", ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_need_without_words_is_still_explained() {
        assert_eq!(account(Alert::Report, "He is rude".into()), "He is rude");
        assert_eq!(account(Alert::Report, String::new()), "Sent REPORT with no words.");
    }

    #[test]
    fn what_the_list_has_no_room_for_is_counted() {
        let words = unlisted(&[(Alert::Help, 1_200), (Alert::NotUnderstood, 3)]);
        assert_eq!(words.unwrap(), "More wait behind these: Help 1,200, Stuck 3.");
        assert_eq!(unlisted(&[]), None);
    }
}
