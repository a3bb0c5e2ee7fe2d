//! Signing in with a password, and choosing one.

use figurines_core::api::Token;
use figurines_core::api::accounts::{
    Accept, ChangePassword, GetSession, PASSWORD_LENGTH, ReadInvitation, SignIn,
};
use figurines_web::browser::go_to;
use figurines_web::forms::{Field, Form, Outcome};
use figurines_web::remote::fetch;
use figurines_web::task::Task;
use leptos::prelude::*;

use crate::Heading;

pub fn by_password() -> AnyView {
    let (task, name, password) = (Task::default(), RwSignal::default(), RwSignal::default());
    let submit = move || {
        task.run(
            |_| SignIn { name: name.get(), password: password.get() },
            |account| go_to(account.role.home()),
        );
    };
    view! {
        <main class="gate">
            <Heading title="Sign in" />
            <Form task on_submit=submit>
                <Field task name="name" label="Name" autocomplete="username" value=name />
                <Field task name="password" label="Password" kind="password" autocomplete="current-password" value=password />
                <Outcome task />
                <button class="primary">"Sign in"</button>
                <p class="hint">"If you have lost your password, an admin can give you a new link."</p>
            </Form>
        </main>
    }
    .into_any()
}

pub fn by_invitation() -> AnyView {
    let fragment = window().location().hash().unwrap_or_default();
    let form = match Token::try_from(fragment.trim_start_matches('#').to_owned()).map(StoredValue::new) {
        Err(_) => view! { <p>"This link has been cut short. Please copy all of it."</p> }.into_any(),
        Ok(token) => fetch(move || ReadInvitation { token: token.get_value() }).show(move |account| {
            let (task, name, password) = (Task::default(), RwSignal::new(account.get().name), RwSignal::default());
            let accept = move |_| Accept { token: token.get_value(), name: name.get(), password: password.get() };
            view! {
                <Form task on_submit=move || task.run(accept, |account| go_to(account.role.home()))>
                    <Field task name="name" label="Name" autocomplete="username" value=name hint="You will sign in with it." />
                    <Field task name="password" label="Password" kind="password" autocomplete="new-password" value=password
                        hint=advice() />
                    <Outcome task />
                    <button class="primary">"Start"</button>
                </Form>
            }
        }),
    };
    view! { <main class="gate"><Heading title="Choose a password" />{form}</main> }.into_any()
}

pub fn change_password() -> AnyView {
    let form = fetch(|| GetSession {}).show(|accounts| {
        let Some(account) = accounts.get().into_iter().find(|it| !it.role.is_display()) else {
            go_to("/sign-in");
            return ().into_any();
        };
        let (task, current, password) = (Task::default(), RwSignal::<String>::default(), RwSignal::<String>::default());
        let submit = move || {
            task.run(
                |_| ChangePassword { current: current.get(), password: password.get() },
                move |()| {
                    current.write().clear();
                    password.write().clear();
                    task.done.set("It is changed, and your other devices are signed out.".into());
                },
            );
        };
        view! {
            <Form task on_submit=submit>
                <input hidden autocomplete="username" value=account.name />
                <Field task name="current" label="Your present password" kind="password" autocomplete="current-password" value=current />
                <Field task name="password" label="Your new password" kind="password" autocomplete="new-password" value=password hint=advice() />
                <Outcome task />
                <div class="buttons">
                    <a class="button" href=account.role.home() rel="external">"Back"</a>
                    <button class="primary">"Change it"</button>
                </div>
            </Form>
        }
        .into_any()
    });
    view! { <main class="gate"><Heading title="Change password" />{form}</main> }.into_any()
}

fn advice() -> String {
    format!("At least {} characters. A few words are easy to remember.", PASSWORD_LENGTH.start())
}
