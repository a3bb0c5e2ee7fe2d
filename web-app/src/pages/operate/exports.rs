//! Tables for researchers.

use leptos::prelude::*;

use crate::ui::Tick;

pub fn section() -> AnyView {
    let identified = RwSignal::new(false);
    let link = move |table: &'static str| {
        let href = move || format!("/api/v1/export/{table}.csv?identified={}", identified.get());
        view! {
            <a class="button" download="" href=href>
                {format!("{table}.csv")}
            </a>
        }
    };
    view! {
        <section class="form">
            <h2>"Export for research"</h2>
            <p class="hint">
                "Only those who agreed to research, each under a pseudonym. Every export goes into \
                the audit log."
            </p>
            <Tick label="Export everyone, with names and phone numbers" value=identified />
            <div class="buttons start">{["players", "events", "texts"].map(link)}</div>
        </section>
    }
    .into_any()
}
