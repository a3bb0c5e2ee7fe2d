//! What a text will cost, and what became of it.

use figurines_core::ids::PlayerId;
use figurines_core::protocol::accounts::Sending;
use figurines_core::protocol::console::{
    Estimate, GetEstimate, OrderKind, Reach, Recipients, TryOrder,
};
use figurines_core::protocol::figures::counted;
use figurines_core::protocol::{ApiError, Delivery, Line};
use figurines_core::sms::{Encoding, Size};
use figurines_live::server;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::venue::console;
use crate::ui::fetch;

/// Of a text from the staff to one player.
pub fn estimate(player: PlayerId, text: RwSignal<String>) -> Signal<Option<Estimate>> {
    let to = Recipients::Player(player);
    let request = move || GetEstimate {
        to: to.clone(),
        text: text.get(),
        translations: Default::default(),
        speaker: None,
    };
    fetch(request).value.into()
}

pub fn cost(estimate: Signal<Option<Estimate>>) -> AnyView {
    let venue = console().venue;
    let sentence = move || {
        let Estimate { size, reach, .. } = estimate.get().filter(|it| !it.text.is_empty())?;
        let price = venue.read().cost(reach.segments).filter(|_| reach.to_phones > 0);
        Some(format!("{} {}", cost_in_words(size, price), unreached(reach)))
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

/// Who would have a text only on their page, though they have a phone.
pub fn unreached(Reach { to_phones, to_pages, stopped, .. }: Reach) -> String {
    let stop = match stopped {
        0 => String::new(),
        1 if to_phones + to_pages == 0 => {
            "They have texted STOP, so it is only on their page. ".to_owned()
        }
        _ => format!(
            "For {} who texted STOP, it is only on their page. ",
            counted(stopped, "player")
        ),
    };
    let pages = (to_pages > 0 && to_phones > 0)
        .then(|| format!("{} read on their page.", counted(to_pages, "player")));
    (stop + &pages.unwrap_or_default()).trim_end().to_owned()
}

/// What an order would send, found out when its dialog opens.
#[derive(Clone, Copy, Default)]
pub struct Trial(RwSignal<Option<Result<Reach, String>>>);

impl Trial {
    pub fn play(self, deed: OrderKind) {
        self.0.set(None);
        spawn_local(async move {
            let reach = server::call(&TryOrder { deed }).await;
            self.0.try_set(Some(reach.map_err(|it| ApiError::from(it).message)));
        });
    }

    pub fn sentence(self) -> AnyView {
        let venue = console().venue;
        let words = move || match self.0.get() {
            None => "Counting its texts…".to_owned(),
            Some(Err(why)) => why,
            Some(Ok(reach)) => sends(reach, venue.read().cost(reach.segments)),
        };
        view! {
            <p>
                <b>{words}</b>
            </p>
        }
        .into_any()
    }
}

fn sends(Reach { to_phones, to_pages, stopped, .. }: Reach, price: Option<String>) -> String {
    let unsent = counted(to_pages + stopped, "text");
    let price = price.map(|it| format!(", for {it}")).unwrap_or_default();
    match (to_phones, to_pages + stopped) {
        (0, 0) => "This sends no texts.".to_owned(),
        (0, _) => format!("This writes {unsent}. None reaches a phone."),
        (_, 0) => format!("This sends {}{price}.", counted(to_phones, "text")),
        _ => format!(
            "This sends {}{price}, and writes {unsent} to pages only.",
            counted(to_phones, "text")
        ),
    }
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
