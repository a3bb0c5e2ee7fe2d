//! `/operate`, and signing in.

mod applicant;
mod board;
mod day;
mod dossier;
mod figures;
mod help_desk;
mod holds;
mod pacing;
mod people;
mod players;
mod projection;
mod screen;
mod sign_in;
mod story;
mod today;
mod traffic;
mod write;

use figurines_core::api::accounts::{Account, GetSession, GetVenue, SignOut, Venue};
use figurines_core::api::{Role, Watch};
use figurines_core::time::WallTime;
use figurines_web::browser::{effect, go_to};
use figurines_web::remote::{Pulse, fetch};
use figurines_web::task::Task;
use leptos::prelude::*;
use leptos_router::components::{A, Outlet, ParentRoute, Route, Router, Routes};
use leptos_router::hooks::{use_location, use_params_map};
use leptos_router::path;

/// What every page of the console knows.
#[derive(Clone, Copy)]
struct Console {
    venue: Memo<Venue>,
    is_admin: bool,
}

fn main() {
    figurines_web::start(|| {
        view! {
            <Router>
                <Routes fallback=|| view! { <main class="waiting"><h1>"No such page"</h1><a href="/operate">"The console"</a></main> }>
                    <Route path=path!("/sign-in") view=sign_in::by_password />
                    <Route path=path!("/invitation") view=sign_in::by_invitation />
                    <Route path=path!("/password") view=sign_in::change_password />
                    <ParentRoute path=path!("/operate") view=signed_in>
                        <Route path=path!("") view=today::page />
                        <Route path=path!("sign-ups/:id") view=applicant::page />
                        <Route path=path!("needs/:kind/:player") view=help_desk::page />
                        <Route path=path!("players") view=players::page />
                        <Route path=path!("players/new") view=applicant::character />
                        <Route path=path!("players/:player") view=dossier::page />
                        <Route path=path!("board") view=board::page />
                        <Route path=path!("screen") view=screen::page />
                        <Route path=path!("write") view=write::page />
                        <Route path=path!("pacing") view=pacing::page />
                        <Route path=path!("figures") view=figures::page />
                        <Route path=path!("traffic") view=traffic::page />
                        <Route path=path!("staff") view=people::page />
                    </ParentRoute>
                </Routes>
            </Router>
        }
        .into_any()
    });
}

fn signed_in() -> AnyView {
    let venue = fetch(|| GetVenue {});
    fetch(|| GetSession {}).show(move |accounts| {
        let accounts = accounts.get();
        match accounts.iter().find(|it| matches!(it.role, Role::Admin | Role::Operator)).cloned() {
            Some(account) => venue.show(move |venue| frame(venue, &account)),
            None => {
                go_to(
                    accounts
                        .iter()
                        .find(|it| it.role == Role::Author)
                        .map_or("/sign-in", |it| it.role.home()),
                );
                ().into_any()
            }
        }
    })
}

fn frame(venue: Memo<Venue>, account: &Account) -> AnyView {
    let (is_admin, pulse, task) =
        (account.role == Role::Admin, Pulse::provide(Watch::Changes), Task::default());
    provide_context(Console { venue, is_admin });
    effect(move || pulse.is_refused.get().then(|| go_to("/sign-in")));
    let (pane, location) = (NodeRef::<leptos::html::Main>::new(), use_location());
    effect(move || {
        location.pathname.track();
        pane.get().map(|pane| pane.set_scroll_top(0))
    });
    let pages = [
        ("", "Today"),
        ("/board", "Board"),
        ("/screen", "Screen"),
        ("/players", "Players"),
        ("/write", "Write"),
        ("/pacing", "Pacing"),
        ("/figures", "Figures"),
        ("/traffic", "Traffic"),
        ("/staff", "Staff"),
    ];
    let links =
        pages.into_iter().filter(|(path, _)| is_admin || !["/staff", "/traffic"].contains(path));
    let links = links.map(
        |(path, name)| view! { <A href=format!("/operate{path}") exact=path.is_empty()>{name}</A> },
    );
    view! {
        <div class="console">
            <nav aria-label="Console">
                <p class="town">{venue.read().town.name.clone()}</p>
                {links.collect_view()}
                {is_admin.then(|| view! { <a href="/author" rel="external">"Studio"</a> })}
                <a href="/password">"Password"</a>
                <button class="quiet" on:click=move |_| task.run(|_| SignOut {}, |()| go_to("/sign-in"))>
                    "Sign out" <small>{account.name.clone()}</small>
                </button>
            </nav>
            <main node_ref=pane><Outlet /></main>
            <p class="banner" role="status">{move || pulse.is_offline.get().then_some("No connection, so this may be out of date. Reconnecting…")}</p>
        </div>
    }
    .into_any()
}

fn console() -> Console {
    expect_context()
}

impl Console {
    /// On the venue's clocks.
    fn time(self, at: WallTime) -> String {
        self.venue.read_untracked().zone.time(at).to_string()
    }

    fn date(self, at: WallTime) -> String {
        self.venue.read_untracked().zone.day(at).date().strftime("%a %-d %b").to_string()
    }

    fn moment(self, at: WallTime) -> String {
        format!("{}, {}", self.date(at), self.time(at))
    }
}

/// A page's heading, which is its title too. Its children stand beside it.
#[component]
fn Heading(
    #[prop(into)] title: Signal<String>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    Effect::new(move || document().set_title(&title.get()));
    view! { <header class="heading"><h1 dir="auto">{title}</h1>{children.map(|children| children())}</header> }
}

/// Gives a part of the address, by its name.
type Parts<'a> = dyn Fn(&str) -> String + 'a;

/// Makes a page anew whenever the parts of its address change.
fn addressed(page: fn(&Parts<'_>) -> Option<AnyView>) -> AnyView {
    let parts = use_params_map();
    let missing = || view! { <Heading title="No such page" /> }.into_any();
    let page = move || {
        let parts = parts.get();
        untrack(|| page(&|name| parts.get(name).unwrap_or_default()).unwrap_or_else(missing))
    };
    page.into_any()
}
