//! `/join`: signing up, at a kiosk or on one's own phone.

mod form;
mod progress;
mod steps;
mod visit;

use figurines_core::ids::LanguageId;
use figurines_core::protocol::Token;
use figurines_core::protocol::sign_up::{GetDesk, Progress, SignUpOptions};
use figurines_core::rules::Registration;
use figurines_core::town::Phrase;
use leptos::ev;
use leptos::prelude::*;

use self::steps::Step;
use self::visit::{TYPED, Typed, Visit, key_memory};
use crate::client::{SIGN_UP, forget_tab, in_address, random_token, set_language};
use crate::ui::{Button, every, fetch, first_draft};

pub fn page() -> AnyView {
    let chosen = TYPED.recall::<Typed>().and_then(|(entry, ..)| entry.language);
    let language = RwSignal::new(in_address("language").map(|it| it.as_str().into()).or(chosen));
    let visits = RwSignal::new(0);
    let clear = Callback::new(move |()| {
        SIGN_UP.keep::<Token>(None);
        forget_tab();
        Step::Figurine.enter_in_history();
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
    let earlier = key_memory(&desk.read()).recall::<Token>();
    let untouched = Registration {
        language: Some(desk.read().language.clone()),
        ..first_draft(&desk.read().town)
    };
    let (entry, number, guardian) =
        TYPED.recall::<Typed>().unwrap_or((untouched.clone(), String::new(), String::new()));
    let visit = Visit {
        desk,
        language,
        progress: RwSignal::new(earlier.is_some().then_some(Progress::Proved)),
        key: StoredValue::new(earlier.unwrap_or_else(random_token)),
        entry: RwSignal::new(entry),
        number: RwSignal::new(number),
        guardian: RwSignal::new(guardian),
        idle: RwSignal::new(0),
        clear,
    };
    Effect::new(move || {
        document().set_title(&visit.fill(Phrase::JoinTown, &[("town", &desk.read().town.name)]));
        set_language(&desk.read().language);
        // Their texts come in the language that they read the form in.
        visit.entry.write().language = Some(desk.read().language.clone());
    });
    Effect::new(move || {
        let is_done = matches!(*visit.progress.read(), Some(Progress::Approved(_)));
        let typed = (visit.entry.get(), visit.number.get(), visit.guardian.get());
        TYPED.keep(Some(&typed).filter(|_| !is_kiosk && !is_done));
    });
    let step = RwSignal::new(if is_kiosk { Step::Figurine } else { Step::in_address() });
    Effect::new(move || step.get().enter_in_history());
    let listeners = [
        window_event_listener(ev::hashchange, move |_| step.set(Step::in_address())),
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
