//! `/operate`, and signing in. Its modules are named as the server's features are, but for
//! `layout`, `texts` and `venue`, which they share.

mod accounts;
mod calendar;
mod console;
mod exports;
mod groups;
mod layout;
mod moderation;
mod players;
mod runs;
mod screen;
mod set_up;
mod sign_up;
mod simulator;
mod statistics;
mod table;
mod texts;
mod traffic;
mod venue;
mod words;

use figurines_core::protocol::accounts::{Account, GetSession, GetVenue, SignOut, Venue};
use figurines_core::protocol::{Role, Watch};
use leptos::prelude::*;
use leptos_router::components::{A, Outlet, ParentRoute, Route, Router, Routes};
use leptos_router::hooks::use_location;
use leptos_router::path;

use self::venue::Console;
use crate::client::{forget_tab, go_to};
use crate::ui::{Pulse, Task, effect, fetch};

pub fn page() -> AnyView {
    let missing = || {
        view! {
            <main class="waiting">
                <h1>"No such page"</h1>
                <a href="/operate">"The console"</a>
            </main>
        }
    };
    view! {
        <Router>
            <Routes fallback=missing>
                <Route path=path!("/sign-in") view=accounts::sign_in::by_password />
                <Route path=path!("/invitation") view=accounts::sign_in::by_invitation />
                <Route path=path!("/password") view=accounts::sign_in::change_password />
                <ParentRoute path=path!("/operate") view=signed_in>
                    <Route path=path!("") view=console::today::page />
                    <Route path=path!("sign-ups/:id") view=sign_up::page />
                    <Route path=path!("needs/:kind/:player?") view=moderation::help_desk::page />
                    <Route path=path!("waiting/:kind") view=moderation::needs::page />
                    <Route path=path!("calendar") view=calendar::page />
                    <Route path=path!("groups") view=groups::page />
                    <Route path=path!("groups/new") view=groups::adding::page />
                    <Route path=path!("set-up/:step?") view=set_up::page />
                    <Route path=path!("runs") view=runs::page />
                    <Route path=path!("players") view=players::list::page />
                    <Route path=path!("players/new") view=sign_up::character />
                    <Route path=path!("players/:player") view=players::dossier::page />
                    <Route path=path!("board") view=table::page />
                    <Route path=path!("screen") view=screen::page />
                    <Route path=path!("story") view=console::story::page />
                    <Route path=path!("write") view=console::write::page />
                    <Route path=path!("pacing") view=console::pacing::page />
                    <Route path=path!("words") view=words::page />
                    <Route path=path!("figures") view=statistics::page />
                    <Route path=path!("traffic") view=traffic::page />
                    <Route path=path!("staff") view=accounts::staff::page />
                </ParentRoute>
            </Routes>
        </Router>
    }
    .into_any()
}

fn signed_in() -> AnyView {
    let changed = Trigger::new();
    let venue = fetch(move || {
        changed.track();
        GetVenue {}
    });
    fetch(|| GetSession {}).show(move |accounts| {
        let find = |roles: &[Role]| accounts.get().into_iter().find(|it| roles.contains(&it.role));
        let Some(account) = find(&[Role::Admin, Role::Operator]) else {
            go_to(find(&[Role::Author]).map_or("/sign-in", |it| it.role.home()));
            return ().into_any();
        };
        venue.show(move |venue| frame(venue, changed, &account))
    })
}

fn frame(venue: Memo<Venue>, changed: Trigger, account: &Account) -> impl IntoView + use<> {
    let is_admin = account.role == Role::Admin;
    let pulse = Pulse::provide(Watch::Changes);
    let task = Task::default();
    provide_context(Console { venue, is_admin, changed });
    // Any change of the set-up or the run has the server restart, which breaks the connection.
    Effect::watch(
        move || pulse.is_offline.get(),
        move |is, was, _| {
            if !is && was == Some(&true) {
                changed.notify();
            }
        },
        false,
    );
    effect(move || pulse.is_refused.get().then(|| go_to("/sign-in")));
    let pane = NodeRef::<leptos::html::Main>::new();
    let location = use_location();
    effect(move || {
        location.pathname.track();
        pane.get().map(|pane| pane.set_scroll_top(0))
    });
    let pages = [
        ("", "Today"),
        ("/board", "Board"),
        ("/screen", "Screen"),
        ("/players", "Players"),
        ("/story", "Story"),
        ("/write", "Write"),
        ("/calendar", "Calendar"),
        ("/pacing", "Pacing"),
        ("/words", "Words"),
        ("/figures", "Figures"),
        ("/staff", "Staff"),
        ("/set-up", "Set-up"),
    ];
    let is_allowed = |path| is_admin || !["/staff", "/set-up"].contains(&path);
    let links = pages.into_iter().filter(|it| is_allowed(it.0)).map(|(path, name)| {
        view! {
            <A href=format!("/operate{path}") exact=path.is_empty()>
                {name}
            </A>
        }
    });
    let studio = is_admin.then(|| {
        view! {
            <a href="/author" rel="external">
                "Studio"
            </a>
        }
    });
    let sign_out = move |_| {
        task.run(
            |_| SignOut {},
            |()| {
                forget_tab();
                go_to("/sign-in");
            },
        );
    };
    let offline = "No connection, so this may be out of date. Reconnecting…";
    view! {
        <div class="console">
            <nav aria-label="Console">
                <p class="town">{move || venue.read().town.name.clone()}</p>
                {links.collect_view()}
                {studio}
                <a href="/password">"Password"</a>
                <button class="quiet" on:click=sign_out>
                    "Sign out"
                    <small>{account.name.clone()}</small>
                </button>
            </nav>
            <main node_ref=pane>{runs::banner()} <Outlet /></main>
            <p class="banner" role="status">
                {move || pulse.is_offline.get().then_some(offline)}
            </p>
        </div>
    }
}
