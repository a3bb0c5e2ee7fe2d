//! When and how I play, and my data.

use figurines_core::protocol::play::{DATA, Exit, HandOver, Play, PlayerRequest, Share};
use figurines_core::rules::Channel;
use figurines_core::town::Phrase;
use leptos::prelude::*;

use super::Site;
use super::notifications::{self, handover_code};
use crate::client::{SIGN_UP, go_to};
use crate::pages::play::site::{fill, forget_player, keepsake_link, say};

use crate::ui::{Bound, Button, Checked, Choice, Confirmed, Form, Outcome, Task, failure, hours};

pub fn view(site: Site) -> AnyView {
    let now = site.now;
    let task = Task::default();
    let hours_task = Task::default();
    let wish = move |task: Task, wish: PlayerRequest, done: String| {
        task.run(|id| Play { id, wish: wish.clone() }, move |()| task.done.set(done));
    };
    let times = RwSignal::new(now.read().situation.play_times.clone());
    let saved = say(Phrase::FromTomorrow);
    let save = move || wish(hours_task, PlayerRequest::PlayTimes(times.get()), saved.clone());
    let resting = say(Phrase::Resting);
    let rest = move || wish(task, PlayerRequest::Rest, resting.clone());
    let is_over = move || now.read().situation.is_over;
    let leave = move || wish(task, PlayerRequest::LeaveTown, String::new());
    let erase = move || {
        let erased = move |()| {
            forget_player();
            site.is_erased.set(true);
        };
        site.erasure.run(|id| Play { id, wish: PlayerRequest::Erase }, erased);
    };
    let signed_out = |()| {
        forget_player();
        SIGN_UP.keep::<()>(None);
        go_to("/play");
    };
    view! {
        <div hidden=move || is_over() && !now.read().is_notified>{notifications::view(site)}</div>
        <section class="form" hidden=is_over>
            {channel(site)}
            <div hidden=!now.read().may_set_times>
                <Form task=hours_task on_submit=save>
                    <Checked task=hours_task name="play_times">
                        <div class="form">
                            {hours(times.into(), &now.read_untracked().open_hours, &say)}
                        </div>
                    </Checked>
                    <button>{say(Phrase::Save)}</button>
                    <Outcome task=hours_task />
                </Form>
            </div>
            <Button label=say(Phrase::Rest) on_click=rest />
            {drastic(Phrase::Leave, Phrase::LeaveWarning, leave.into())}
        </section>
        <section class="form" hidden=move || !is_over()>
            {keepsake(site)}
        </section>
        <Outcome task />
        {failure(site.erasure)}
        <section class="form">
            {other_device()} <a class="button" href=DATA download="figurine.json">
                {say(Phrase::Download)}
            </a> {drastic(Phrase::Erase, Phrase::EraseWarning, erase.into())}
            <Button
                label=say(Phrase::SignOut)
                class="quiet"
                on_click=move || task.run(|_| Exit {}, signed_out)
            />
        </section>
    }
    .into_any()
}

/// What is ticked is what the server has, but for the moment in which it is being asked.
fn channel(Site { now, .. }: Site) -> AnyView {
    let task = Task::default();
    let saved = Memo::new(move |_| now.read().channel);
    let ticked = RwSignal::new(saved.get_untracked().unwrap_or_default());
    Effect::new(move || ticked.set(saved.get().unwrap_or_default()));
    Effect::new(move || {
        if task.mistake.read().is_some() {
            ticked.set(saved.get_untracked().unwrap_or_default());
        }
    });
    let done = StoredValue::new(say(Phrase::Saved));
    let choose = move |it| {
        ticked.set(it);
        task.afresh().run(
            |id| Play { id, wish: PlayerRequest::Channel(it) },
            move |()| task.done.set(done.get_value()),
        );
    };
    let is_notified = Memo::new(move |_| now.read().is_notified);
    let choice = move || {
        let options = vec![
            (Channel::Sms, say(Phrase::ByText)),
            (Channel::WebAndDaily, say(Phrase::DailyText)),
            (Channel::Web, say(Phrase::WebOnly)),
        ];
        let label = say(if is_notified.get() { Phrase::FallBack } else { Phrase::Channel });
        view! { <Choice label options value=Bound::new(move || ticked.get(), choose) /> }
    };
    view! {
        <fieldset hidden=move || saved.get().is_none() disabled=task.is_busy>
            {choice}
            <Outcome task />
        </fieldset>
    }
    .into_any()
}

fn other_device() -> AnyView {
    let task = Task::default();
    let code = RwSignal::new(None::<String>);
    let shown = move |code: String| {
        let address = window().location().host().unwrap_or_default() + "/play";
        view! {
            <p class="hint">{fill(Phrase::OtherDeviceHint, "address", &address)}</p>
            {handover_code(&code)}
        }
    };
    view! {
        <Button
            label=say(Phrase::OtherDevice)
            on_click=move || task.run(|_| HandOver {}, move |made| code.set(Some(made)))
        />
        {move || code.get().map(shown)}
        {failure(task)}
    }
    .into_any()
}

fn drastic(deed: Phrase, warning: Phrase, on_yes: Callback<()>) -> AnyView {
    view! {
        <Confirmed
            label=format!("{}…", say(deed))
            question=say(deed)
            yes=say(deed)
            no=say(Phrase::NotNow)
            class="danger"
            on_yes
            warning=say(warning)
        />
    }
    .into_any()
}

fn keepsake(site: Site) -> AnyView {
    let task = Task::default();
    let link = Memo::new(move |_| site.now.read().share_link.clone());
    let share = move |on| task.run(|_| Share { on }, drop);
    let is_shared = move || site.now.read().is_shared;
    let shared = move |link: String| {
        view! {
            <a class="link" href=link.clone()>
                {link.clone()}
            </a>
        }
    };
    let label = move || say(if is_shared() { Phrase::Withdraw } else { Phrase::Share });
    view! {
        {keepsake_link()}
        <p class="hint">{say(Phrase::Shared)}</p>
        {move || link.get().map(shared)}
        <Button
            label=say(Phrase::ShareAgain)
            hidden=move || !is_shared() || link.read().is_some()
            on_click=move || share(true)
        />
        <Button label on_click=move || share(!is_shared()) />
        <Outcome task />
    }
    .into_any()
}
