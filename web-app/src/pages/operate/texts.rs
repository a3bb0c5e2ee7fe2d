//! What a text will cost, and what became of it.

use figurines_core::ids::PlayerId;
use figurines_core::protocol::accounts::Sending;
use figurines_core::protocol::console::{Estimate, GetEstimate, Recipients};
use figurines_core::protocol::figures::counted;
use figurines_core::protocol::{Delivery, Line};
use figurines_core::sms::{Encoding, Size};
use leptos::prelude::*;

use super::venue::console;
use crate::ui::fetch;

/// Of a text from the staff to one player.
pub fn estimate(player: PlayerId, text: RwSignal<String>) -> Signal<Option<Estimate>> {
    let to = Recipients::Player(player);
    fetch(move || GetEstimate { to: to.clone(), text: text.get(), speaker: None }).value.into()
}

pub fn cost(estimate: Signal<Option<Estimate>>) -> AnyView {
    let venue = console().venue;
    let sentence = move || {
        let Estimate { size, recipients, .. } = estimate.get().filter(|it| !it.text.is_empty())?;
        let segments = u64::from(size.segments) * u64::from(recipients);
        Some(cost_in_words(size, venue.read().cost(segments)))
    };
    view! { <p class="hint cost">{sentence}</p> }.into_any()
}

fn cost_in_words(size: Size, price: Option<String>) -> String {
    let length = counted(size.units, "character");
    let Some(price) = price else { return format!("{length}. It reaches no phone.") };
    let why = match size.encoding {
        Encoding::Ucs2 => " An emoji or a rare letter makes each segment hold less.",
        _ => "",
    };
    format!("{length}, {}: {price} in all.{why}", counted(size.segments, "segment"))
}

/// When a text was sent, how far it came, and why no further.
pub fn notes(when: String, line: &Line) -> Vec<String> {
    let delivery = line.delivery.map(|it| delivery_word(it).to_owned());
    [Some(when), delivery, line.reason.clone()].into_iter().flatten().collect()
}

fn delivery_word(delivery: Delivery) -> &'static str {
    match delivery {
        Delivery::Queued => "waiting",
        Delivery::Sending => "sending",
        Delivery::Sent => "sent",
        Delivery::Shown => "on their page",
        Delivery::Expired => "expired unsent",
        Delivery::Failed => "failed",
        Delivery::Delivered => "delivered",
    }
}

/// For a run whose texts reach no phone.
pub fn unsent() -> AnyView {
    let words = match console().venue.read_untracked().sending {
        Sending::Real => return ().into_any(),
        Sending::Simulated => {
            "This run is on the simulator. No text reaches a phone, and nothing is paid."
        }
        Sending::Off => {
            "This run sends no texts, and nothing is paid. Everyone plays from their own page."
        }
    };
    view! { <p class="panel hint">{words}</p> }.into_any()
}

#[cfg(test)]
mod tests {
    use super::*;
    use figurines_core::sms::measure;

    #[test]
    fn a_cost_gives_the_price_and_blames_an_emoji() {
        let price = || Some("0.04 GBP".to_owned());
        assert_eq!(
            cost_in_words(measure("Hi"), price()),
            "2 characters, 1 segment: 0.04 GBP in all."
        );
        assert!(cost_in_words(measure("Hi 🙂"), price()).contains("An emoji"));
        assert_eq!(cost_in_words(measure("Hi"), None), "2 characters. It reaches no phone.");
    }
}
