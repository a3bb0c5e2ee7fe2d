//! When and how I play, and my data.

use figurines_core::protocol::play::{Channel, DATA, Exit, Play, PlayerRequest, Share};
use figurines_core::town::Phrase;
use leptos::prelude::*;

use super::site::{Site, keepsake_link, say};
use crate::ui::{Bound, Button, Choice, Confirmed, Form, Outcome, Task, failure, hours};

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
    let channels = vec![
        (Channel::Sms, say(Phrase::ByText)),
        (Channel::WebAndDaily, say(Phrase::DailyText)),
        (Channel::Web, say(Phrase::WebOnly)),
    ];
    let channel = Bound::new(
        move || now.read().channel.unwrap_or_default(),
        move |it| wish(task, PlayerRequest::Channel(it), String::new()),
    );
    let resting = say(Phrase::Resting);
    let rest = move || wish(task, PlayerRequest::Rest, resting.clone());
    let is_over = move || now.read().situation.is_over;
    let leave = move || wish(task, PlayerRequest::LeaveTown, String::new());
    let erase = move || {
        site.erasure
            .run(|id| Play { id, wish: PlayerRequest::Erase }, move |()| site.is_erased.set(true));
    };
    view! {
        <section class="form" hidden=is_over>
            <div hidden=!now.read().may_set_times>
                <Form task=hours_task on_submit=save>
                    {hours(times.into(), &say)}
                    <button>{say(Phrase::Save)}</button>
                    <Outcome task=hours_task />
                </Form>
            </div>
            <div hidden=move || now.read().channel.is_none()>
                <Choice label=say(Phrase::Channel) options=channels value=channel />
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
            <a class="button" href=DATA download="figurine.json">
                {say(Phrase::Download)}
            </a>
            {drastic(Phrase::Erase, Phrase::EraseWarning, erase.into())}
            <Button
                label=say(Phrase::SignOut)
                class="quiet"
                on_click=move || task.run(|_| Exit {}, drop)
            />
        </section>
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
    let link = RwSignal::new(None::<String>);
    let share = move |on| task.run(|_| Share { on }, move |made| link.set(made));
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
        <Button label on_click=move || share(!is_shared()) />
        <Outcome task />
    }
    .into_any()
}
