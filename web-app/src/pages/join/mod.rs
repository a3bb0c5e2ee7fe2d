//! `/join`: signing up, at a kiosk or on one's own phone.

mod form;
mod progress;
mod steps;
mod visit;

use figurines_core::ids::LanguageId;
use figurines_core::protocol::Token;
use figurines_core::protocol::sign_up::{GetDesk, Progress, SignUpOptions};
use figurines_core::town::Phrase;
use leptos::ev;
use leptos::prelude::*;

use self::steps::Step;
use self::visit::{KEY, Visit};
use crate::client::{random_token, set_language};
use crate::ui::{Button, every, fetch, first_draft};

pub fn page() -> AnyView {
    let language = RwSignal::new(None);
    let visits = RwSignal::new(0);
    let clear = Callback::new(move |()| {
        KEY.keep::<Token>(None);
        language.set(None);
        *visits.write() += 1;
    });
    fetch(move || GetDesk { language: language.get() }).show(move |desk| {
        move || {
            visits.track();
            untrack(|| welcome(desk, language, clear))
        }
    })
}

fn welcome(
    desk: Memo<SignUpOptions>,
    language: RwSignal<Option<LanguageId>>,
    clear: Callback<()>,
) -> impl IntoView {
    let is_kiosk = desk.read().is_kiosk;
    let earlier = KEY.recall::<Token>();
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
        set_language(&desk.read().language);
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
    let step = RwSignal::new(Step::Figurine);
    let untouched = visit.entry.get_untracked();
    let begun = untouched.clone();
    let is_approved = move || matches!(*visit.progress.read(), Some(Progress::Approved(_)));
    let body = move || match is_sent.get() {
        true => untrack(|| progress::view(visit)),
        false if desk.read_untracked().is_over => {
            let words = untrack(|| visit.say(Phrase::TooLate));
            view! {
                <section class="progress">
                    <h2>{words}</h2>
                </section>
            }
            .into_any()
        }
        false => untrack(|| form::view(visit, step)),
    };
    let warning = move || {
        let left = visit.seconds_left();
        (is_kiosk && left <= 20 && *visit.entry.read() != untouched)
            .then(|| visit.fill(Phrase::ClearsSoon, &[("seconds", &left.to_string())]))
    };
    let rehearsal = desk
        .read_untracked()
        .is_rehearsal
        .then(|| view! { <p class="rehearsal">{move || visit.say(Phrase::Rehearsal)}</p> });
    let start_again = move || visit.say(Phrase::StartAgain);
    let must_wait = move || !is_kiosk && !is_approved();
    view! {
        <main class="desk" data-unfinished=move || !is_sent.get() && *visit.entry.read() != begun>
            <header>
                <h1>{move || desk.read().town.name.clone()}</h1>
                <Button label=start_again class="quiet" hidden=must_wait on_click=clear />
            </header>
            {rehearsal}
            {body}
            <p class="banner" role="timer">
                {warning}
            </p>
        </main>
    }
}
