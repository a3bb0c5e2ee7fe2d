//! Writing to players, with what it will cost.

use figurines_core::protocol::console::{
    Estimate, GetEstimate, Order, OrderKind, Recipients, Translations,
};
use figurines_core::protocol::figures::counted;
use figurines_core::protocol::players::FindPlayers;
use figurines_core::protocol::sign_up::Language;
use figurines_core::protocol::story::GetBackstage;
use leptos::prelude::*;

use crate::pages::operate::layout::Heading;
use crate::pages::operate::texts::{cost, unreached};
use crate::pages::operate::venue::console;
use crate::ui::{
    Bound, Bubble, Choice, Confirmed, Field, Outcome, Pick, Task, clear_once_sent, fetch, kept,
    options, or_none,
};

#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Everyone,
    Destination,
    Player,
}

pub fn page() -> impl IntoView {
    let task = Task::default();
    let text = kept::<String>("write".into());
    let translations = kept::<Translations>("write.translations".into());
    let reach = RwSignal::new(Reach::Everyone);
    let (places, place) = console().destinations();
    let search = RwSignal::new(String::new());
    let found = fetch(move || FindPlayers { search: search.get(), status: None, page: 0 }).value;
    let player = Memo::new(move |_| {
        found.get()?.players.into_iter().next().filter(|_| !search.read().trim().is_empty())
    });
    let to = move || match reach.get() {
        Reach::Everyone => Some(Recipients::Everyone),
        Reach::Destination => Some(Recipients::Destination(place.get())),
        Reach::Player => player.get().map(|it| Recipients::Player(it.id)),
    };
    let speaker = RwSignal::new(None);
    let story = fetch(|| GetBackstage {}).value;
    let speakers = move || {
        let cast = story.get()?.characters.into_iter().map(|(id, name, _)| (id, name));
        let options = or_none("The town itself", cast);
        (options.len() > 1).then(|| view! { <Pick label="From" options value=speaker /> })
    };
    // Until a player is found, the text is still previewed, and reaches nobody.
    let estimate = fetch(move || {
        let to = to().unwrap_or(Recipients::Everyone);
        GetEstimate {
            to,
            text: text.get(),
            translations: translations.get(),
            speaker: speaker.get(),
        }
    });
    let estimate = estimate.value;
    let estimate = Signal::derive(move || match to() {
        Some(_) => estimate.get(),
        None => estimate.get().map(|it| Estimate {
            recipients: 0,
            reach: Default::default(),
            languages: Default::default(),
            ..it
        }),
    });
    let whom = move || match (reach.get(), player.get()) {
        (Reach::Player, Some(player)) => format!("{}, No. {}", player.nickname, player.id),
        _ => counted(estimate.get().map_or(0, |it| it.recipients), "player"),
    };
    let sent = move || {
        let reach = estimate.get_untracked().map(|it| it.reach).unwrap_or_default();
        translations.write().clear();
        task.done.set(match (reach.to_phones, reach.stopped) {
            (0, 0) => "It is on their page.".to_owned(),
            (0, _) => unreached(reach),
            _ => format!("It is on its way. {}", unreached(reach)).trim_end().to_owned(),
        });
    };
    let send = move || {
        task.done.write().clear();
        let Some(to) = to() else { return task.refuse("", "Find a player to send it to.") };
        let deed = OrderKind::Write {
            to,
            text: text.get(),
            translations: translations.get(),
            speaker: speaker.get(),
        };
        let clear = clear_once_sent(text);
        task.run(
            |id| Order { id, deed: deed.clone(), expects: None },
            move |()| {
                sent();
                clear();
            },
        );
    };
    let shown = move || estimate.get().map(|it| it.text).filter(|it| !it.is_empty());
    let preview = move || view! { <Bubble>{move || shown().unwrap_or("…".into())}</Bubble> };
    let question = move || format!("Send this to {}?", whom());
    let languages = console().venue.get_untracked().languages;
    let others = languages.into_iter().skip(1).map(|Language { id, name }| {
        let id = StoredValue::new(id);
        let value = Bound::new(
            move || translations.read().get(&id.read_value()).cloned().unwrap_or_default(),
            move |text| _ = translations.write().insert(id.get_value(), text),
        );
        let readers =
            move || estimate.get().and_then(|it| it.languages.get(&id.read_value()).copied());
        let hint = move || match readers() {
            None => "None of them plays in it.".to_owned(),
            Some(count) if value.get().trim().is_empty() => {
                format!("Without it, {} will get the text above.", counted(count, "player"))
            }
            Some(count) => format!("For {}.", counted(count, "player")),
        };
        view! {
            <div class="field">
                <Field label=format!("The same in {name}") kind="lines" value />
                <p class="hint">{hint}</p>
            </div>
        }
    });
    let reaches = options([
        (Reach::Everyone, "Everyone"),
        (Reach::Destination, "A destination"),
        (Reach::Player, "One player"),
    ]);
    view! {
        <Heading title="Write" />
        <div class="split">
            <div class="form">
                <Choice label="To" options=reaches value=reach />
                <div hidden=move || reach.get() != Reach::Destination>
                    <Pick label="Everyone who is at" options=places value=place />
                </div>
                <div hidden=move || reach.get() != Reach::Player>
                    <Field label="Their name or number" kind="search" value=search />
                </div>
                {speakers}
                <Field task name="text" label="Your text" kind="lines" value=text />
                {others.collect_view()}
                <Outcome task />
                <div class="buttons">
                    <Confirmed label="Send…" class="primary" question yes="Send now" on_yes=send>
                        {preview()}
                        {cost(estimate)}
                    </Confirmed>
                </div>
            </div>
            <figure class="sample panel">
                <figcaption>{move || format!("As it will reach {}", whom())}</figcaption>
                {preview()}
                {cost(estimate)}
                <p class="hint" hidden=move || reach.get() == Reach::Player>
                    "Those who are resting get it when they wake."
                </p>
            </figure>
        </div>
    }
}
