//! Signing in with a password, and choosing one.

use figurines_core::protocol::Token;
use figurines_core::protocol::accounts::{
    Accept, Account, ChangePassword, GetSession, PASSWORD_LENGTH, ReadInvitation, SignIn,
};
use leptos::prelude::*;

use crate::client::go_to;
use crate::pages::operate::layout::Heading;
use crate::ui::{Field, Form, Outcome, Task, fetch};

pub fn by_password() -> AnyView {
    let task = Task::default();
    let name = RwSignal::default();
    let password = RwSignal::default();
    let request = move |_| SignIn { name: name.get(), password: password.get() };
    let form = view! {
        <Form task on_submit=move || task.run(request, go_home)>
            <Field task name="name" label="Name" autocomplete="username" value=name />
            <Field
                task
                name="password"
                label="Password"
                kind="password"
                autocomplete="current-password"
                value=password
            />
            <Outcome task />
            <button class="primary">"Sign in"</button>
            <p class="hint">"If you have lost your password, an admin can give you a new link."</p>
        </Form>
    };
    gate("Sign in", form.into_any())
}

fn gate(title: &'static str, form: AnyView) -> AnyView {
    view! {
        <main class="gate">
            <Heading title />
            {form}
        </main>
    }
    .into_any()
}

fn go_home(account: Account) {
    go_to(account.role.home());
}

pub fn by_invitation() -> AnyView {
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

fn accept(token: StoredValue<Token>, account: Account) -> AnyView {
    let task = Task::default();
    let name = RwSignal::new(account.name);
    let password = RwSignal::default();
    let request =
        move |_| Accept { token: token.get_value(), name: name.get(), password: password.get() };
    view! {
        <Form task on_submit=move || task.run(request, go_home)>
            <Field
                task
                name="name"
                label="Name"
                autocomplete="username"
                value=name
                hint="You will sign in with it."
            />
            {new_password(task, "Password", password)}
            <Outcome task />
            <button class="primary">"Start"</button>
        </Form>
    }
    .into_any()
}

pub fn change_password() -> AnyView {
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
            <Field
                task
                name="current"
                label="Your present password"
                kind="password"
                autocomplete="current-password"
                value=current
            />
            {new_password(task, "Your new password", password)}
            <Outcome task />
            <div class="buttons">
                <a class="button" href=account.role.home() rel="external">
                    "Back"
                </a>
                <button class="primary">"Change it"</button>
            </div>
        </Form>
    }
    .into_any()
}

fn new_password(task: Task, label: &'static str, value: RwSignal<String>) -> AnyView {
    let least = PASSWORD_LENGTH.start();
    let hint = format!("At least {least} characters. A few words are easy to remember.");
    view! {
        <Field task name="password" label kind="password" autocomplete="new-password" value hint />
    }
    .into_any()
}
