//! Signing in with a password, and choosing one.

use figurines_core::protocol::accounts::{
    Accept, Account, ChangePassword, GetSession, GetVenue, PASSWORD_LENGTH, ReadInvitation, SignIn,
};
use figurines_core::protocol::{Role, Token};
use figurines_live::server;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::client::go_to;
use crate::pages::operate::layout::Heading;
use crate::ui::{Field, Form, LinkButton, Outcome, Task, fetch};

pub fn by_password() -> impl IntoView {
    let task = Task::default();
    let name = RwSignal::default();
    let password = RwSignal::default();
    let request = move |_| SignIn { name: name.get(), password: password.get() };
    let form = view! {
        <Form task on_submit=move || task.run(request, go_home)>
            <Field task name="name" label="Name" autocomplete="username" value=name />
            {current_password(task, "password", "Password", password)}
            <Outcome task />
            <button class="primary">"Sign in"</button>
            <p class="hint">"If you have lost your password, an admin can give you a new link."</p>
        </Form>
    };
    gate("Sign in", form)
}

fn gate(title: &'static str, form: impl IntoView) -> impl IntoView {
    view! {
        <main class="gate">
            <Heading title />
            {form}
        </main>
    }
}

fn go_home(account: Account) {
    spawn_local(async move {
        let is_new = account.role == Role::Admin
            && server::call(&GetVenue {}).await.is_ok_and(|it| it.is_new);
        go_to(if is_new { "/operate/set-up" } else { account.role.home() });
    });
}

pub fn by_invitation() -> impl IntoView {
    let fragment = window().location().hash().unwrap_or_default();
    let form = match Token::try_from(fragment.trim_start_matches('#').to_owned()) {
        Err(_) => {
            view! { <p>"This link has been cut short. Please copy all of it."</p> }.into_any()
        }
        Ok(token) => {
            let token = StoredValue::new(token);
            fetch(move || ReadInvitation { token: token.get_value() })
                .show(move |it| accept(token, it.get()))
        }
    };
    gate("Choose a password", form)
}

fn accept(token: StoredValue<Token>, account: Account) -> impl IntoView {
    let task = Task::default();
    let name = RwSignal::new(account.name);
    let password = RwSignal::default();
    let request =
        move |_| Accept { token: token.get_value(), name: name.get(), password: password.get() };
    let hint = "You will sign in with it.";
    view! {
        <Form task on_submit=move || task.run(request, go_home)>
            <Field task name="name" label="Name" autocomplete="username" value=name hint />
            {new_password(task, "Password", password)}
            <Outcome task />
            <button class="primary">"Start"</button>
        </Form>
    }
}

pub fn change_password() -> impl IntoView {
    let form = fetch(|| GetSession {}).show(|accounts| {
        let Some(account) = accounts.get().into_iter().find(|it| !it.role.is_display()) else {
            go_to("/sign-in");
            return ().into_any();
        };
        change(account)
    });
    gate("Change password", form)
}

fn change(account: Account) -> AnyView {
    let task = Task::default();
    let current = RwSignal::new(String::new());
    let password = RwSignal::new(String::new());
    let request = move |_| ChangePassword { current: current.get(), password: password.get() };
    let changed = move |()| {
        current.write().clear();
        password.write().clear();
        task.done.set("It is changed, and your other devices are signed out.".into());
    };
    view! {
        <Form task on_submit=move || task.run(request, changed)>
            <input hidden autocomplete="username" value=account.name />
            {current_password(task, "current", "Your present password", current)}
            {new_password(task, "Your new password", password)}
            <Outcome task />
            <div class="buttons">
                <LinkButton label="Back" href=account.role.home() rel="external" />
                <button class="primary">"Change it"</button>
            </div>
        </Form>
    }
    .into_any()
}

fn current_password(task: Task, name: &str, label: &str, value: RwSignal<String>) -> AnyView {
    let autocomplete = "current-password";
    view! { <Field task name label kind="password" autocomplete value /> }.into_any()
}

fn new_password(task: Task, label: &'static str, value: RwSignal<String>) -> impl IntoView {
    let least = PASSWORD_LENGTH.start();
    let hint = format!("At least {least} characters. A few words are easy to remember.");
    view! {
        <Field task name="password" label kind="password" autocomplete="new-password" value hint />
    }
}
