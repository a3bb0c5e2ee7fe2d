//! `/join`: signing up, at a kiosk or on one's own phone.

mod progress;
mod steps;

use figurines_core::api::Token;
use figurines_core::api::sign_up::{Desk, GetDesk, Progress};
use figurines_core::game::Registration;
use figurines_core::ids::LanguageId;
use figurines_core::town::Phrase;
use figurines_web::browser::{Memory, every, random_token};
use figurines_web::registration::first_draft;
use figurines_web::remote::fetch;
use leptos::ev;
use leptos::prelude::*;

/// On their own phone a visitor leaves for the texting app, and the browser may drop the page.
const KEY: Memory = Memory::Tab("figurines.sign-up");

/// One visitor's time at the form.
#[derive(Clone, Copy)]
struct Visit {
    desk: Memo<Desk>,
    language: RwSignal<Option<LanguageId>>,
    key: StoredValue<Token>,
    entry: RwSignal<Registration>,
    number: RwSignal<String>,
    guardian: RwSignal<String>,
    /// None while the form is being filled in.
    progress: RwSignal<Option<Progress>>,
    /// Seconds since anyone touched the page, or it moved on.
    idle: RwSignal<u32>,
    /// Forgets it all, for the next visitor.
    clear: Callback<()>,
}

fn main() {
    figurines_web::start(|| {
        let (language, visits) = (RwSignal::new(None), RwSignal::new(0));
        let clear = Callback::new(move |()| {
            KEY.keep::<Token>(None);
            language.set(None);
            *visits.write() += 1;
        });
        fetch(move || GetDesk { language: language.get() }).show(move |desk| {
            move || {
                visits.track();
                untrack(|| visit(desk, language, clear))
            }
        })
    });
}

fn visit(desk: Memo<Desk>, language: RwSignal<Option<LanguageId>>, clear: Callback<()>) -> AnyView {
    let (is_kiosk, earlier) = (desk.read().is_kiosk, KEY.recall::<Token>());
    let visit = Visit {
        desk,
        language,
        progress: RwSignal::new(earlier.is_some().then_some(Progress::Proved)),
        key: StoredValue::new(earlier.unwrap_or_else(random_token)),
        entry: RwSignal::new(first_draft(&desk.read().town)),
        number: RwSignal::default(),
        guardian: RwSignal::default(),
        idle: RwSignal::new(0),
        clear,
    };
    Effect::new(move || {
        document().set_title(&visit.fill(Phrase::JoinTown, &[("town", &desk.read().town.name)]));
        _ = document()
            .document_element()
            .map(|root| root.set_attribute("lang", desk.read().language.as_str()));
    });
    let listeners = [
        window_event_listener(ev::pointerdown, move |_| visit.idle.set(0)),
        window_event_listener(ev::input, move |_| visit.idle.set(0)),
    ];
    on_cleanup(|| listeners.into_iter().for_each(WindowListenerHandle::remove));
    if is_kiosk {
        every(1_000, move || {
            if visit.seconds_left() <= 1 { clear.run(()) } else { *visit.idle.write() += 1 }
        });
    }
    let is_sent = Memo::new(move |_| visit.progress.read().is_some());
    let (step, untouched) = (RwSignal::new(steps::Step::Figurine), visit.entry.get_untracked());
    let is_approved = move || matches!(*visit.progress.read(), Some(Progress::Approved(_)));
    let body = move || {
        match is_sent.get() {
        true => untrack(|| progress::view(visit)),
        false if desk.read_untracked().is_over => view! { <section class="progress"><h2>{untrack(|| visit.say(Phrase::TooLate))}</h2></section> }.into_any(),
        false => untrack(|| steps::view(visit, step)),
    }
    };
    let warning = move || {
        let left = visit.seconds_left();
        (is_kiosk && left <= 20 && *visit.entry.read() != untouched)
            .then(|| visit.fill(Phrase::ClearsSoon, &[("seconds", &left.to_string())]))
    };
    view! {
        <main class="desk">
            <header>
                <h1>{move || desk.read().town.name.clone()}</h1>
                <button class="quiet" hidden=move || !is_kiosk && !is_approved() on:click=move |_| clear.run(())>{move || visit.say(Phrase::StartAgain)}</button>
            </header>
            {body}
            <p class="banner" role="timer">{warning}</p>
        </main>
    }
    .into_any()
}

impl Visit {
    fn say(self, phrase: Phrase) -> String {
        self.fill(phrase, &[])
    }

    fn fill(self, phrase: Phrase, values: &[(&str, &str)]) -> String {
        self.desk.read().phrases.fill(phrase, values)
    }

    /// Until a kiosk takes the visitor to have walked away.
    fn seconds_left(self) -> u32 {
        let patience: u32 = match &*self.progress.read() {
            None => 120,
            Some(Progress::Unproved { .. } | Progress::Proved | Progress::Stopped { .. }) => 300,
            Some(_) => 20,
        };
        patience.saturating_sub(self.idle.get())
    }
}
