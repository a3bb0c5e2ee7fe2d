//! The parts of a registration, wherever one is filled in or corrected.

use figurines_core::protocol::TownView;
use figurines_core::protocol::sign_up::Preview;
use figurines_core::rules::{MOST_PERIODS, PlayTimes, Registration, RegistrationError};
use figurines_core::time::TimeOfDay;
use figurines_core::town::{Figurine, Period, Phrase, Phrases, Pronouns, Question};
use leptos::prelude::*;

use super::bound::{Bound, bind};
use super::controls::{Button, Choice, Pick, unique_id};
use super::forms::Field;
use super::pictures::Silhouette;
use super::reactive::live;
use super::remote::fetch;
use super::task::Task;
use super::texts::Bubble;

/// With the town's first figurine chosen.
pub fn first_draft(town: &TownView) -> Registration {
    let mut entry = Registration::default();
    town.figurines.first().inspect(|first| choose(&mut entry, first, &town.figurines));
    entry
}

/// A description that the visitor wrote is theirs to keep.
fn choose(entry: &mut Registration, figurine: &Figurine, shelf: &[Figurine]) {
    entry.figurine = Some(figurine.id.clone());
    if entry.description.is_empty() || shelf.iter().any(|it| *it.description == *entry.description)
    {
        entry.description = figurine.description.to_string();
        entry.pronouns = figurine.pronouns.unwrap_or_default();
    }
}

#[component]
pub fn Shelf(entry: RwSignal<Registration>, figurines: Vec<Figurine>) -> impl IntoView {
    let shelf = StoredValue::new(figurines.clone());
    let group = unique_id();
    let choices = figurines.into_iter().map(|figurine| {
        let id = figurine.id.clone();
        let chosen = figurine.clone();
        let take = move |_| choose(&mut entry.write(), &chosen, &shelf.read_value());
        view! {
            <label>
                <input
                    type="radio"
                    name=group.clone()
                    aria-label=figurine.description.to_string()
                    prop:checked=move || entry.read().figurine.as_ref() == Some(&id)
                    on:change=take
                />
                <Silhouette of=Some(figurine.clone()) />
            </label>
        }
    });
    view! {
        <fieldset>
            <legend class="unseen">"Figurine"</legend>
            <div class="choices shelf">{choices.collect_view()}</div>
        </fieldset>
    }
}

/// A name, a description and pronouns. `with_sample` adds free names, and how it will all read.
#[component]
pub fn Identity(
    task: Task,
    entry: RwSignal<Registration>,
    #[prop(optional)] with_sample: bool,
    /// Without them it is in English, as the staff's pages are.
    #[prop(optional)]
    phrases: Phrases,
) -> impl IntoView {
    let phrases = StoredValue::new(phrases);
    let say = move |phrase, english: &str| {
        phrases.read_value().0.get(&phrase).map_or(english, String::as_str).to_owned()
    };
    let sample = with_sample.then(|| fetch(move || Preview { registration: entry.get() }).value);
    let is_taken = Memo::new(move |_| {
        let taken = say(Phrase::NameInUse, &RegistrationError::NicknameTaken.to_string());
        sample.and_then(|it| it.get()?.mistake).is_some_and(|it| it.message == taken)
    });
    // Suggestions hold still while the visitor types, unless they need another name.
    let names = Memo::new(move |shown: Option<&Vec<String>>| match shown {
        Some(shown) if !shown.is_empty() && !is_taken.get() => shown.clone(),
        _ => sample.and_then(|it| it.get()).map(|it| it.names).unwrap_or_default(),
    });
    let suggestion = move |name: String| {
        let chosen = name.clone();
        view! { <Button label=name on_click=move || entry.write().nickname.clone_from(&chosen) /> }
    };
    let lead = move || match is_taken.get() {
        true => say(Phrase::NameTaken, "That one is taken. Try"),
        false => say(Phrase::OrTry, "Or try"),
    };
    let text = move || {
        let text = sample.and_then(|it| it.get()?.text);
        text.unwrap_or_else(|| say(Phrase::NoSample, "Give a name and a description to see."))
    };
    let options = vec![
        (Pronouns::She, say(Phrase::She, "she")),
        (Pronouns::He, say(Phrase::He, "he")),
        (Pronouns::They, say(Phrase::They, "they")),
    ];
    let nickname = bind!(entry.nickname);
    let description = bind!(entry.description);
    let pronouns = bind!(entry.pronouns);
    view! {
        <Field task name="nickname" label=say(Phrase::Nickname, "Name") value=nickname />
        <Show when=move || !names.read().is_empty()>
            <div class="suggestions" role="group" aria-label=say(Phrase::FreeNames, "Free names")>
                <span aria-live="polite">{live(lead)}</span>
                {move || names.get().into_iter().map(suggestion).collect_view()}
            </div>
        </Show>
        <Field task name="description" label=say(Phrase::YouAre, "You are…") value=description />
        <Choice label=say(Phrase::Pronouns, "Others call you") options value=pronouns />
        <Show when=move || with_sample>
            <figure class="sample">
                <figcaption>{say(Phrase::Sample, "What others will read")}</figcaption>
                <Bubble>{live(text)}</Bubble>
            </figure>
        </Show>
    }
}

#[component]
pub fn Answers(
    task: Task,
    entry: RwSignal<Registration>,
    questions: Vec<Question>,
) -> impl IntoView {
    let fields = questions.into_iter().map(|Question { id, ask, .. }| {
        let name = format!("answers.{id}");
        let shown = id.clone();
        let value = Bound::new(
            move || entry.read().answers.get(&shown).cloned().unwrap_or_default(),
            move |text| drop(entry.write().answers.insert(id.clone(), text)),
        );
        view! { <Field task name label=ask.to_string() value /> }
    });
    fields.collect_view()
}

/// When someone wants to play. `open` has the half hours at which the town is.
pub fn hours(
    value: Bound<Option<PlayTimes>>,
    open: &[TimeOfDay],
    say: &dyn Fn(Phrase) -> String,
) -> AnyView {
    let at = |tenths: usize| {
        open.get(open.len().saturating_sub(1) * tenths / 10).copied().unwrap_or_default()
    };
    let usual = Period { from: at(2), to: at(8) };
    let periods = move || value.get().map_or(Vec::new(), |it| it.periods());
    let edit = move |change: &dyn Fn(&mut Vec<Period>)| {
        let mut periods = periods();
        change(&mut periods);
        value.set(PlayTimes::of(&periods));
    };
    let is_set = Bound::new(
        move || value.get().is_some(),
        move |it: bool| value.set(PlayTimes::of(it.then_some(usual).as_slice())),
    );
    // Times that were chosen under other opening hours must still be shown.
    let mut chosen = Vec::from_iter(untrack(periods).into_iter().flat_map(|it| [it.from, it.to]));
    chosen.retain(|it| !open.contains(it));
    let clock = Vec::from_iter(open.iter().chain(&chosen).map(|it| (*it, it.to_string())));
    let [from, until, remove] = [Phrase::From, Phrase::Until, Phrase::RemoveHours].map(say);
    let row = move |nth: usize| {
        let end = move |of: fn(&mut Period) -> &mut TimeOfDay| {
            Bound::new(
                move || *of(&mut periods().get(nth).copied().unwrap_or(usual)),
                move |time| edit(&|all| all.get_mut(nth).into_iter().for_each(|it| *of(it) = time)),
            )
        };
        let on_click =
            move || edit(&|all| drop(all.drain(nth.min(all.len())..(nth + 1).min(all.len()))));
        view! {
            <div class="pair">
                <Pick label=from.clone() options=clock.clone() value=end(|it| &mut it.from) />
                <Pick label=until.clone() options=clock.clone() value=end(|it| &mut it.to) />
            </div>
            <Button label=remove.clone() class="quiet" hidden=nth == 0 on_click />
        }
    };
    let evening = Period { from: at(9), to: at(10) };
    let options = vec![(false, say(Phrase::AnyTime)), (true, say(Phrase::Between))];
    view! {
        <Choice label=say(Phrase::PlayTimes) options value=is_set />
        <For each=move || 0..periods().len() key=|nth| *nth children=row />
        <Button
            label=say(Phrase::AddHours)
            class="quiet"
            hidden=move || !(1..MOST_PERIODS).contains(&periods().len())
            on_click=move || edit(&|all| all.push(evening))
        />
    }
    .into_any()
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{from_value, json};

    #[test]
    fn another_figurine_replaces_only_a_suggested_description() {
        let shelf: [Figurine; 2] = ["baker", "sailor"]
            .map(|id| from_value(json!({ "id": id, "description": format!("a {id}") })).unwrap());
        let mut entry = Registration::default();
        choose(&mut entry, &shelf[0], &shelf);
        choose(&mut entry, &shelf[1], &shelf);
        assert_eq!(entry.description, "a sailor");
        entry.description = "a lost poet".into();
        choose(&mut entry, &shelf[0], &shelf);
        assert_eq!(entry.description, "a lost poet");
        assert_eq!(entry.figurine, Some("baker".into()));
    }
}
