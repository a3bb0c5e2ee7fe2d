//! Staff and displays, and what they have done.

use figurines_core::protocol::Role;
use figurines_core::protocol::accounts::{
    Account, AuditLine, Disable, GetAccounts, GetAudit, Invite, Link, Reset, Standing,
};
use leptos::prelude::*;

use crate::pages::operate::layout::Heading;
use crate::pages::operate::venue::console;
use crate::ui::{Button, Confirmed, Field, Form, Outcome, Pick, Qr, Task, options, watch};

pub fn page() -> impl IntoView {
    view! {
        <Heading title="Staff and displays" />
        {accounts(&Role::ALL)}
        {audit()}
    }
}

/// Those that have these roles, and inviting more.
pub fn accounts(roles: &'static [Role]) -> impl IntoView {
    let task = Task::default();
    let link = RwSignal::new(None);
    let name = RwSignal::new(String::new());
    let role =
        RwSignal::new(roles.iter().copied().find(|&it| it != Role::Admin).unwrap_or(Role::Admin));
    let invited = move |made| {
        name.write().clear();
        link.set(Some(made));
    };
    let invite = move || task.run(|_| Invite { name: name.get(), role: role.get() }, invited);
    let choices = options(roles.iter().map(|&it| (it, role_word(it))));
    let accounts = watch(|| GetAccounts {}).show(move |accounts| {
        let key = |it: &Account| (it.id, it.name.clone(), it.standing as u8);
        view! {
            <ul class="rows">
                <For
                    each=move || Vec::from_iter(
                        accounts.get().into_iter().filter(|it| roles.contains(&it.role)),
                    )
                    key=key
                    children=move |it| row(it, task, link)
                />
            </ul>
        }
    });
    view! {
        <Form task class="inline" on_submit=invite>
            <Field task name="name" label="Name" value=name />
            <Pick label="Role" options=choices value=role />
            <button class="primary">"Invite"</button>
            <Outcome task />
        </Form>
        {move || link.get().map(new_link)}
        {accounts}
    }
}

fn role_word(role: Role) -> &'static str {
    match role {
        Role::Admin => "Admin",
        Role::Operator => "Operator",
        Role::Author => "Author",
        Role::Projector => "Projector",
        Role::Spectator => "Spectator screen",
        Role::Kiosk => "Sign-up kiosk",
    }
}

fn new_link(Link { account, url, qr }: Link) -> impl IntoView {
    let advice = match account.role.is_display() {
        true => "Open it on the display. It works until you make a new one.",
        false => "They open it to choose a password. It works once, within a week.",
    };
    view! {
        <div class="panel new-link" role="status">
            <Qr code=qr label="The link, as a code" />
            <div class="form">
                <h2>{format!("The link for {}", account.name)}</h2>
                <p>
                    <code>{url}</code>
                </p>
                <p class="hint">{advice} " It is not shown again."</p>
            </div>
        </div>
    }
}

fn row(account: Account, task: Task, link: RwSignal<Option<Link>>) -> impl IntoView {
    let Account { id: account, name, role, standing } = account;
    let (disabled, note) = match standing {
        Standing::Invited => (true, "Link not used yet"),
        Standing::Active => (true, ""),
        Standing::Disabled => (false, "Disabled"),
    };
    let reset = move || task.run(|_| Reset { account }, move |made| link.set(Some(made)));
    let switch = move || task.run(|_| Disable { account, disabled }, drop);
    view! {
        <li>
            <div>
                <span class="what">
                    <b dir="auto">{name.clone()}</b>
                    " "
                    <span>{role_word(role)}</span>
                </span>
                <span class="aside">{note}</span>
                <Confirmed
                    label="New link…"
                    question=format!("Give {name} a new link?")
                    yes="Make a new link"
                    on_yes=reset
                    warning="They are signed out everywhere, and their password or old link stops \
                    working."
                />
                <Button label=if disabled { "Disable" } else { "Enable" } on_click=switch />
            </div>
        </li>
    }
}

fn audit() -> impl IntoView {
    let before = RwSignal::new(None);
    let log = watch(move || GetAudit { before: before.get() }).show(move |lines| {
        let rows = move || lines.get().into_iter().map(audit_row).collect_view();
        let is_latest = move || before.read().is_none();
        let older = move || before.set(lines.read().last().map(|it| it.at));
        view! {
            <table class="log">
                <thead>
                    <tr>
                        <th>"When"</th>
                        <th>"Who"</th>
                        <th>"What"</th>
                    </tr>
                </thead>
                <tbody>{rows}</tbody>
            </table>
            <div class="buttons">
                <Button label="Latest" hidden=is_latest on_click=move || before.set(None) />
                <Button label="Older" hidden=move || lines.read().len() < 50 on_click=older />
            </div>
        }
    });
    view! {
        <section>
            <h2>"Audit log"</h2>
            {log}
        </section>
    }
}

fn audit_row(line: AuditLine) -> impl IntoView {
    let player = line.player.map(|player| format!(", No. {player}"));
    view! {
        <tr>
            <td>{console().moment(line.at)}</td>
            <td dir="auto">{line.by}</td>
            <td>{line.did}{player}</td>
        </tr>
    }
}
