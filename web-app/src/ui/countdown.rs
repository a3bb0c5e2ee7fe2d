//! The time that is left for a question, as a bar that runs down by itself.

use figurines_core::protocol::stage::Asking;
use leptos::prelude::*;

pub fn countdown(question: Signal<Option<Asking>>, is_running: Signal<bool>) -> AnyView {
    // It is set going once, and again only after a pause.
    let asked =
        Memo::new(move |_| (question.read().as_ref().map(|it| it.id.clone()), is_running.get()));
    let bar = move || {
        let (_, is_running) = asked.get();
        let Asking { left, lasts, .. } = question.get_untracked()?;
        Some(view! {
            <div class="countdown" aria-hidden="true">
                <b
                    style:animation-duration=format!("{}ms", lasts.millis())
                    style:animation-delay=format!("{}ms", left.millis() - lasts.millis())
                    style:animation-play-state=if is_running { "running" } else { "paused" }
                ></b>
            </div>
        })
    };
    bar.into_any()
}
