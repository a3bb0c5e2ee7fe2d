//! Staff and displays, and what they have done.

use figurines_core::api::Role;
use figurines_core::api::accounts::{
    Account, Disable, GetAccounts, GetAudit, Invite, Link, Reset, Standing,
};
use figurines_web::forms::{Confirmed, Field, Form, Outcome, Pick, options};
use figurines_web::pictures::Qr;
use figurines_web::remote::watch;
use figurines_web::task::Task;
use leptos::prelude::*;

use crate::{Heading, console};

pub fn page() -> AnyView {
    let (task, link) = (Task::default(), RwSignal::new(None));
    let (name, role) = (RwSignal::<String>::default(), RwSignal::new(Role::Operator));
    let invite = move || {
        task.run(
            |_| Invite { name: name.get(), role: role.get() },
            move |made| {
                name.write().clear();
                link.set(Some(made));
            },
        );
    };
    let accounts = watch(|| GetAccounts {}).show(move |accounts| {
        let key = |it: &Account| (it.id, it.name.clone(), it.standing as u8);
        view! { <ul class="rows"><For each=move || accounts.get() key=key children=move |it| row(it, task, link) /></ul> }
    });
    view! {
        <Heading title="Staff and displays" />
        <Form task class="inline" on_submit=invite>
            <Field task name="name" label="Name" value=name />
            <Pick label="Role" options=options(Role::ALL.map(|it| (it, called(it)))) value=role />
            <button class="primary">"Invite"</button>
            <Outcome task />
        </Form>
        {move || link.get().map(new_link)}
        {accounts}
        {audit()}
    }
    .into_any()
}

fn called(role: Role) -> &'static str {
    match role {
        Role::Admin => "Admin",
        Role::Operator => "Operator",
        Role::Author => "Author",
        Role::Projector => "Projector",
        Role::Spectator => "Spectator screen",
        Role::Kiosk => "Sign-up kiosk",
    }
}

fn new_link(Link { account, url, qr }: Link) -> AnyView {
    let advice = match account.role.is_display() {
        true => "Open it on the display. It works until you make a new one.",
        false => "They open it to choose a password. It works once, within a week.",
    };
    view! {
        <div class="panel new-link" role="status">
            <Qr code=qr label="The link, as a code" />
            <div class="form"><h2>{format!("The link for {}", account.name)}</h2><p><code>{url}</code></p><p class="hint">{advice} " It is not shown again."</p></div>
        </div>
    }
    .into_any()
}

fn row(
    Account { id: account, name, role, standing }: Account,
    task: Task,
    link: RwSignal<Option<Link>>,
) -> AnyView {
    let (disabled, note) = match standing {
        Standing::Invited => (true, "Link not used yet"),
        Standing::Active => (true, ""),
        Standing::Disabled => (false, "Disabled"),
    };
    view! {
        <li>
            <div>
                <span class="what"><b dir="auto">{name.clone()}</b> " " <span>{called(role)}</span></span>
                <span class="aside">{note}</span>
                <Confirmed label="New link…" question=format!("Give {name} a new link?") yes="Make a new link"
                    on_yes=move || task.run(|_| Reset { account }, move |made| link.set(Some(made)))>
                    <p>"They are signed out everywhere, and their password or old link stops working."</p>
                </Confirmed>
                <button on:click=move |_| task.run(|_| Disable { account, disabled }, drop)>{if disabled { "Disable" } else { "Enable" }}</button>
            </div>
        </li>
    }
    .into_any()
}

fn audit() -> AnyView {
    let (console, before) = (console(), RwSignal::new(None));
    let log = watch(move || GetAudit { before: before.get() }).show(move |lines| {
        let rows = move || {
            let rows = lines.get().into_iter().map(|it| {
                let player = it.player.map(|player| format!(", No. {player}"));
                view! { <tr><td>{console.moment(it.at)}</td><td dir="auto">{it.by}</td><td>{it.did}{player}</td></tr> }
            });
            rows.collect_view()
        };
        view! {
            <table class="log"><thead><tr><th>"When"</th><th>"Who"</th><th>"What"</th></tr></thead><tbody>{rows}</tbody></table>
            <div class="buttons">
                <button hidden=move || before.read().is_none() on:click=move |_| before.set(None)>"Latest"</button>
                <button hidden=move || lines.read().len() < 50 on:click=move |_| before.set(lines.read().last().map(|it| it.at))>"Older"</button>
            </div>
        }
    });
    view! { <section><h2>"Audit log"</h2>{log}</section> }.into_any()
}
