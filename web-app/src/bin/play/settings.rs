//! When and how I play, and my data.

use figurines_core::api::play::{Channel, DATA, Exit, Play, Share, Wish};
use figurines_core::town::Phrase;
use figurines_web::forms::{Bound, Choice, Confirmed, Form, Outcome};
use figurines_web::live;
use figurines_web::registration::Hours;
use figurines_web::task::Task;
use leptos::prelude::*;

use crate::{Site, say};

pub fn view(site: Site) -> AnyView {
    let (now, task, hours_task) = (site.now, Task::default(), Task::default());
    let wish = move |task: Task, wish: Wish, done: String| {
        task.run(|id| Play { id, wish: wish.clone() }, move |()| task.done.set(done));
    };
    let (times, saved) =
        (RwSignal::new(now.read().situation.play_times), say(Phrase::FromTomorrow));
    let words =
        [Phrase::PlayTimes, Phrase::AnyTime, Phrase::Between, Phrase::From, Phrase::Until].map(say);
    let channels = [
        (Channel::Sms, Phrase::ByText),
        (Channel::WebAndDaily, Phrase::DailyText),
        (Channel::Web, Phrase::WebOnly),
    ]
    .map(|(it, name)| (it, say(name)));
    let channel = Bound::new(
        move || now.read().channel.unwrap_or_default(),
        move |it| wish(task, Wish::Channel(it), String::new()),
    );
    let (resting, is_over) = (say(Phrase::Resting), move || now.read().situation.is_over);
    let erase = move || {
        site.erasure.run(|id| Play { id, wish: Wish::Erase }, move |()| site.is_erased.set(true));
    };
    view! {
        <section class="form" hidden=is_over>
            <div hidden=!now.read().may_set_times>
                <Form task=hours_task on_submit=move || wish(hours_task, Wish::PlayTimes(times.get()), saved.clone())>
                    <Hours value=times.into() words />
                    <button>{say(Phrase::Save)}</button>
                    <Outcome task=hours_task />
                </Form>
            </div>
            <div hidden=move || now.read().channel.is_none()><Choice label=say(Phrase::Channel) options=channels.to_vec() value=channel /></div>
            <button on:click=move |_| wish(task, Wish::Rest, resting.clone())>{say(Phrase::Rest)}</button>
            <Confirmed label=format!("{}…", say(Phrase::Leave)) question=say(Phrase::Leave) yes=say(Phrase::Leave) no=say(Phrase::NotNow) class="danger"
                on_yes=move || wish(task, Wish::LeaveTown, String::new())>
                <p>{say(Phrase::LeaveWarning)}</p>
            </Confirmed>
        </section>
        <section class="form" hidden=move || !is_over()>{keepsake(site)}</section>
        <Outcome task />
        {move || site.erasure.mistake.read().is_some().then(|| view! { <Outcome task=site.erasure /> })}
        <section class="form">
            <a class="button" href=DATA download="figurine.json">{say(Phrase::Download)}</a>
            <Confirmed label=format!("{}…", say(Phrase::Erase)) question=say(Phrase::Erase) yes=say(Phrase::Erase) no=say(Phrase::NotNow) class="danger" on_yes=erase>
                <p>{say(Phrase::EraseWarning)}</p>
            </Confirmed>
            <button class="quiet" on:click=move |_| task.run(|_| Exit {}, drop)>{say(Phrase::SignOut)}</button>
        </section>
    }
    .into_any()
}

fn keepsake(site: Site) -> AnyView {
    let (task, link) = (Task::default(), RwSignal::new(None::<String>));
    let (share, is_shared) = (
        move |on| task.run(|_| Share { on }, move |made| link.set(made)),
        move || site.now.read().is_shared,
    );
    view! {
        <a class="button primary" href="/play/keepsake">{say(Phrase::Keepsake)}</a>
        <p class="hint">{say(Phrase::Shared)}</p>
        {move || link.get().map(|link| view! { <a class="link" href=link.clone()>{link.clone()}</a> })}
        <button on:click=move |_| share(!is_shared())>{live(move || say(if is_shared() { Phrase::Withdraw } else { Phrase::Share }))}</button>
        <Outcome task />
    }
    .into_any()
}
