//! The budget, beside what bots' play of this very run would cost.

use figurines_core::protocol::figures::{grouped, money};
use figurines_core::protocol::set_up::{Costing, GetCosting};
use figurines_core::protocol::settings::Key;
use leptos::prelude::*;

use super::Way;
use super::form::{Settings, with_settings};
use crate::pages::operate::layout::figures;
use crate::ui::{ticker, watch};

pub fn step(way: Way) -> AnyView {
    with_settings(way, |it| {
        if ["", "none"].contains(&&*it.saved(Key::Gateway)) {
            return it.form(view! { <p class="empty">"This run sends no texts, so there is nothing to pay."</p> });
        }
        let fields = view! {
            <div class="pair">
                {it.field(Key::Players, "Players you expect", "")}
                {it.field(Key::Price, "Price of one segment", "")}
                {it.field(Key::Budget, "Budget", "The game paces itself to stay within it.")}
                {it.field(Key::Currency, "Currency", "Such as GBP.")}
            </div>
            <p class="hint">
                "Players who read on the web cost little or nothing. The rest get every text by SMS."
            </p>
            <div class="pair">
                {it.field(Key::OnPush, "On notifications, in %", "")}
                {it.field(Key::OnDaily, "With one text a day, in %", "")}
                {it.field(Key::OnWeb, "On the web alone, in %", "")}
            </div>
        };
        it.form_above(fields, rehearsed(it))
    })
}

fn rehearsed(it: Settings) -> AnyView {
    let ticks = ticker(1_500);
    let costing = watch(move || {
        ticks.track();
        GetCosting {}
    });
    costing.show(move |costing| {
        let number = move |key| it.value(key).get().trim().replace(',', ".").parse::<f64>().ok();
        let sum = move |amount| format!("{} {}", money(amount), it.value(Key::Currency).get());
        let body = move || match costing.get() {
            Costing::Playing(done) => view! {
                <p>"Bots are playing your town on your calendar…"</p>
                <meter aria-label="The rehearsal" max="1000" value=done />
            }
            .into_any(),
            Costing::Failed(why) => view! { <p class="mistake">{why}</p> }.into_any(),
            Costing::Played { players, segments, .. } => {
                let cost = segments as f64 * number(Key::Price).unwrap_or(0.0);
                let mut shown = vec![
                    (grouped(players), "players"),
                    (grouped(segments), "segments"),
                    (sum(cost), "rehearsed cost"),
                ];
                shown.extend(number(Key::Budget).map(|it| (sum(it), "budget")));
                view! {
                    {figures("The rehearsed cost", shown)}
                    <p>{advice(players, cost, number(Key::Budget))}</p>
                }
                .into_any()
            }
        };
        view! {
            <section class="panel form" aria-live="polite">
                {body}
            </section>
        }
    })
}

fn advice(players: u32, cost: f64, budget: Option<f64>) -> String {
    match budget {
        None => "With no budget, nothing limits the bill.".to_owned(),
        Some(_) if cost == 0.0 => {
            "Nothing goes by text, so the budget carries any number.".to_owned()
        }
        Some(budget) => format!(
            "{}The budget carries about {} players in full. With more, the game says less to each.",
            if budget >= cost { "It is covered. " } else { "" },
            grouped((f64::from(players) * budget / cost) as u64)
        ),
    }
}
