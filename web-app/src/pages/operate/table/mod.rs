//! The board's controls.

mod look;
mod spotlight;
mod update;

use figurines_core::protocol::table::GetControl;
use leptos::prelude::*;

use super::layout::Heading;
use crate::ui::watch;

pub fn page() -> AnyView {
    let body = watch(|| GetControl {}).show(|control| {
        view! {
            {update::panel(control)}
            {spotlight::panel(control)}
            {look::panel(control)}
        }
    });
    view! {
        <Heading title="Board">
            <a class="button" href="/plan.svg" download="plan.svg">
                "The table's plan"
            </a>
        </Heading>
        {body}
    }
    .into_any()
}
