//! Turning notifications on and off, and on an iPhone installing the site first.

use figurines_core::protocol::play::{HandOver, Subscribe};
use figurines_core::town::Phrase;
use leptos::prelude::*;
use leptos::task::spawn_local_scoped;

use super::Site;
use crate::client::push::{self, NotSubscribed, PushAbility};
use crate::client::{go_to, in_address};
use crate::pages::play::site::{SETTINGS, fill, say};
use crate::ui::{Button, Outcome, Task, live};

pub fn view(site: Site) -> AnyView {
    let Some(key) = site.now.read_untracked().push_key.clone() else { return ().into_any() };
    let body = match push::push_ability() {
        PushAbility::Able => switch(site, key),
        PushAbility::OnceInstalled => installing(site),
        PushAbility::Unable => view! { <p>{say(Phrase::NotifyCannot)}</p> }.into_any(),
    };
    view! {
        <section class="scene">
            <h2>{say(Phrase::Notifications)}</h2>
            {body}
        </section>
    }
    .into_any()
}

fn switch(site: Site, key: String) -> AnyView {
    let task = Task::default();
    let is_on = move || site.now.read().is_notified;
    let is_asking = RwSignal::new(false);
    let [blocked, failed] = [Phrase::NotifyBlocked, Phrase::NotifyFailed].map(say);
    let turn_on = move || {
        let subscribing = push::subscribe(key.clone());
        let [blocked, failed] = [blocked.clone(), failed.clone()];
        is_asking.set(true);
        spawn_local_scoped(async move {
            match subscribing.await {
                Ok(made) => task.run(|_| Subscribe { subscription: Some(made.clone()) }, drop),
                Err(NotSubscribed::Blocked) => task.refuse("", &blocked),
                Err(NotSubscribed::Failed) => task.refuse("", &failed),
            }
            is_asking.set(false);
        });
    };
    let turn_off = move || {
        task.run(
            |_| Subscribe { subscription: None },
            |()| leptos::task::spawn_local(async { _ = push::unsubscribe().await }),
        );
    };
    view! {
        <p role="status">
            {live(move || say(if is_on() { Phrase::Notifying } else { Phrase::NotifyHint }))}
        </p>
        <Button
            label=say(Phrase::NotifyOn)
            class="primary"
            hidden=is_on
            disabled=move || is_asking.get() || task.is_busy.get()
            on_click=turn_on
        />
        <Button label=say(Phrase::NotifyOff) hidden=move || !is_on() on_click=turn_off />
        <Outcome task />
    }
    .into_any()
}

/// The app is made from the page's address or its manifest's, so the code that signs it in is in both.
fn installing(site: Site) -> AnyView {
    let task = Task::default();
    let Some(code) = in_address("app") else {
        let begin =
            move || task.run(|_| HandOver {}, |code| go_to(&format!("{SETTINGS}?app={code}")));
        return view! {
            <p>{say(Phrase::InstallFirst)}</p>
            <Button label=say(Phrase::InstallHow) class="primary" on_click=begin />
            <Outcome task />
        }
        .into_any();
    };
    view! {
        <ol class="steps">
            <li>{say(Phrase::InstallShare)}</li>
            <li>{say(Phrase::InstallAdd)}</li>
            <li>{fill(Phrase::InstallOpen, "town", &site.now.read_untracked().situation.town)}</li>
        </ol>
        <p class="hint">{say(Phrase::InstallCode)}</p>
        {handover_code(&code)}
    }
    .into_any()
}

/// In fours, to be read off and typed.
pub fn handover_code(code: &str) -> AnyView {
    let digits = Vec::from_iter(code.chars());
    view! {
        <p class="handover">{Vec::from_iter(digits.chunks(4).map(String::from_iter)).join(" ")}</p>
    }
    .into_any()
}
