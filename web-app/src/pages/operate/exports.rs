//! Tables for researchers.

use leptos::prelude::*;

use crate::ui::{LinkButton, Tick};

pub fn section() -> impl IntoView {
    let identified = RwSignal::new(false);
    let link = move |table: &'static str| {
        let href = move || format!("/api/v1/export/{table}.csv?identified={}", identified.get());
        view! { <LinkButton label=format!("{table}.csv") href download="" /> }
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
}
