//! The board's controls.

mod look;
mod spotlight;
mod update;

use figurines_core::protocol::table::GetControl;
use leptos::prelude::*;

use super::layout::Heading;
use crate::ui::{LinkButton, watch};

pub fn page() -> impl IntoView {
    let body = watch(|| GetControl {}).show(|control| {
        view! {
            {update::panel(control)}
            {spotlight::panel(control)}
            {look::panel(control)}
        }
    });
    view! {
        <Heading title="Board">
            <LinkButton label="The table's plan" href="/plan.svg" download="plan.svg" />
        </Heading>
        {body}
    }
}
