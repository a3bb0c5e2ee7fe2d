//! Qualities and votes, wherever they are shown or set.

use figurines_core::protocol::figures::grouped;
use figurines_core::protocol::story::{OptionView, Shown, VoteView};
use figurines_core::town::{Level, Quality, QualityKind};
use leptos::prelude::*;

use super::bound::Bound;
use super::controls::{Pick, Tick};
use super::forms::Field;

/// The control that suits a quality.
pub fn level_control(label: String, quality: &Quality, level: Bound<Level>) -> AnyView {
    match quality.kind() {
        QualityKind::Flag => {
            let is_set = move || level.get() == Level::Flag(true);
            let value = Bound::new(is_set, move |it| level.set(Level::Flag(it)));
            view! { <Tick label value /> }.into_any()
        }
        QualityKind::Words(words) => {
            let options = words.iter().map(|it| (Level::word(it), it.to_string())).collect();
            view! { <Pick label options value=level /> }.into_any()
        }
        // What is no number goes as it was typed, for whoever checks it to say so.
        QualityKind::Number(_) => {
            // So that `-0` can go on to be `-05`.
            let last = RwSignal::new(String::new());
            let typed = move |text: String| {
                last.set(text.clone());
                level.set(text.as_str().into());
            };
            let shown = move || Some(last.get()).filter(|it| Level::from(&**it) == level.get());
            let value =
                Bound::new(move || shown().unwrap_or_else(|| level.get().to_string()), typed);
            view! { <Field label value /> }.into_any()
        }
    }
}

pub fn qualities(shown: Vec<Shown>) -> AnyView {
    let rows = shown.into_iter().map(|Shown { label, value }| {
        view! {
            <li dir="auto">
                <span>{label}</span>
                " "
                <b>{value}</b>
            </li>
        }
    });
    view! { <ul class="qualities">{rows.collect_view()}</ul> }.into_any()
}

pub fn tally(VoteView { question, is_open, options }: VoteView) -> AnyView {
    let cast: u32 = options.iter().filter_map(|it| it.votes).sum();
    let rows = options.into_iter().map(|OptionView { command, label, votes }| {
        let count = votes.map(|votes| {
            view! {
                <b>{grouped(votes)}</b>
                <meter aria-hidden="true" max=cast.max(1) value=votes></meter>
            }
        });
        view! {
            <li>
                <span dir="auto">{label} " " <kbd hidden=!is_open>{command}</kbd></span>
                {count}
            </li>
        }
    });
    view! {
        <figure class="tally">
            <figcaption dir="auto">{question}</figcaption>
            <ul>{rows.collect_view()}</ul>
        </figure>
    }
    .into_any()
}
