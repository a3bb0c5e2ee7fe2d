//! The form, a screenful at a time.

use figurines_core::api::sign_up::{Entry, Preview, SignUp};
use figurines_core::game::AgeBand;
use figurines_core::town::Phrase;
use figurines_web::bind;
use figurines_web::browser::effect;
use figurines_web::forms::{Bound, Checked, Choice, Field, Form, Outcome, Tick};
use figurines_web::pictures::{Qr, Silhouette};
use figurines_web::registration::{Answers, Hours, Identity, Shelf};
use figurines_web::task::Task;
use leptos::html::H2;
use leptos::prelude::*;

use crate::{KEY, Visit};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Step {
    Figurine,
    Name,
    Questions,
    Phone,
}

impl Step {
    fn title(self, asks_number: bool) -> Phrase {
        match self {
            Self::Figurine => Phrase::ChooseFigurine,
            Self::Name => Phrase::WhoWillYouBe,
            Self::Questions => Phrase::Questions,
            Self::Phone if asks_number => Phrase::YourPhone,
            Self::Phone => Phrase::AboutYou,
        }
    }

    fn with(field: &str) -> Self {
        match field {
            "figurine" | "language" => Self::Figurine,
            "nickname" | "description" => Self::Name,
            _ if field.starts_with("answers") => Self::Questions,
            _ => Self::Phone,
        }
    }
}

pub fn view(visit: Visit, step: RwSignal<Step>) -> AnyView {
    let (task, Visit { entry, desk, .. }) = (Task::default(), visit);
    let mut steps = vec![Step::Figurine, Step::Name, Step::Questions, Step::Phone];
    steps.retain(|&it| it != Step::Questions || !desk.read().town.questions.is_empty());
    let (count, steps) = (steps.len(), StoredValue::new(steps));
    let place = move || steps.read_value().iter().position(|&it| it == step.get()).unwrap_or(0);
    let go = move |to: usize| steps.read_value().get(to).into_iter().for_each(|&to| step.set(to));
    effect(move || {
        task.mistake
            .get()
            .and_then(|it| it.field)
            .map(|field| Step::with(&field))
            .filter(|&it| it != step.get_untracked())
            .map(|it| step.set(it))
    });
    let submit = move || match step.get() {
        Step::Figurine => go(1),
        Step::Phone => {
            let entry = Entry { registration: entry.get(), guardian: visit.guardian.get() };
            task.run(
                |_| SignUp {
                    key: visit.key.get_value(),
                    entry: entry.clone(),
                    number: visit.number.get(),
                },
                move |progress| {
                    KEY.keep(
                        (!desk.read_untracked().is_kiosk).then(|| visit.key.get_value()).as_ref(),
                    );
                    visit.progress.set(Some(progress));
                },
            );
        }
        now => {
            let (next, task) = (place() + 1, task.afresh());
            task.run(
                |_| Preview { registration: entry.get() },
                move |sample| match sample
                    .mistake
                    .filter(|it| it.field.as_deref().is_some_and(|field| Step::with(field) <= now))
                {
                    Some(mistake) => task.mistake.set(Some(mistake)),
                    None => go(next),
                },
            );
        }
    };
    let heading = NodeRef::<H2>::new();
    effect(move || {
        step.track();
        heading.get().filter(|_| task.mistake.read_untracked().is_none()).map(|it| it.focus())
    });
    let body = move || {
        match step.get() {
        Step::Figurine => untrack(|| figurine(visit)),
        Step::Name => view! { <Identity task entry with_sample=true phrases=desk.read_untracked().phrases.clone() /> }.into_any(),
        Step::Questions => view! {
            <p class="hint">{visit.say(Phrase::QuestionsHint)}</p>
            <Answers task entry questions=desk.read_untracked().town.questions.clone() />
        }
        .into_any(),
        Step::Phone => untrack(|| phone(visit, task)),
    }
    };
    view! {
        <div class="stage">
            <aside aria-label="Your figurine">
                {move || view! { <Silhouette of=desk.read().town.figurine(entry.read().figurine.as_ref()).cloned() /> }}
                <p class="name" dir="auto">{move || entry.read().nickname.clone()}</p>
                <p dir="auto">{move || entry.read().description.clone()}</p>
                {move || desk.get().own_phone.filter(|_| step.get() == Step::Figurine).map(|code| view! {
                    <div class="own-phone"><Qr code label=visit.say(Phrase::OwnPhone) /><p>{visit.say(Phrase::OwnPhone)}</p></div>
                })}
            </aside>
            <Form task on_submit=submit>
                <p class="eyebrow">{move || visit.fill(Phrase::StepOf, &[("step", &(place() + 1).to_string()), ("steps", &count.to_string())])}</p>
                <h2 tabindex="-1" node_ref=heading>{move || visit.say(step.get().title(desk.read().asks_number))}</h2>
                {body}
                <Outcome task />
                <div class="buttons">
                    <button type="button" hidden=move || place() == 0 on:click=move |_| { task.mistake.set(None); go(place().saturating_sub(1)); }>{move || visit.say(Phrase::Back)}</button>
                    <button class="primary">{move || visit.say(if step.get() == Step::Phone { Phrase::SignUp } else { Phrase::Next })}</button>
                </div>
            </Form>
        </div>
    }
    .into_any()
}

fn figurine(visit: Visit) -> AnyView {
    let Visit { desk, entry, language, .. } = visit;
    let languages =
        Vec::from_iter(desk.get().languages.into_iter().map(|it| (Some(it.id), it.name)));
    let own = languages.first().and_then(|it| it.0.clone());
    let value = Bound::new(
        move || language.get().or(own.clone()),
        move |chosen| {
            entry.write().language.clone_from(&chosen);
            language.set(chosen);
        },
    );
    view! {
        {(languages.len() > 1).then(|| view! { <Choice label=visit.say(Phrase::Language) options=languages value /> })}
        <p class="hint">{move || desk.read().town.invitation.clone()}</p>
        {move || view! { <Shelf entry figurines=desk.read().town.figurines.clone() /> }}
    }
    .into_any()
}

fn phone(visit: Visit, task: Task) -> AnyView {
    let (entry, autocomplete) =
        (visit.entry, if visit.desk.read().is_kiosk { "off" } else { "tel" });
    let (admits_minors, ages) = (
        visit.desk.read().admits_minors,
        vec![
            (AgeBand::Adult, visit.say(Phrase::Adult)),
            (AgeBand::Minor, visit.say(Phrase::Minor)),
        ],
    );
    let words = [Phrase::PlayTimes, Phrase::AnyTime, Phrase::Between, Phrase::From, Phrase::Until]
        .map(|it| visit.say(it));
    view! {
        <div hidden=!visit.desk.read().asks_number><Field task name="number" label=visit.say(Phrase::Number) kind="tel" autocomplete value=visit.number hint=visit.say(Phrase::NumberHint) /></div>
        <div class="form" hidden=!visit.desk.read().asks_play_times><Hours value=bind!(entry.play_times) words /></div>
        <Checked task name="age"><Choice label=visit.say(Phrase::Age) options=ages value=bind!(entry.age) /></Checked>
        <Show when=move || admits_minors && entry.read().age == AgeBand::Minor>
            <Field task name="guardian" label=visit.say(Phrase::Guardian) value=visit.guardian
                hint=visit.say(Phrase::GuardianHint) />
        </Show>
        <Checked task name="consent">
            <Tick label=visit.say(Phrase::ConsentPlay) value=bind!(entry.consent.play) />
            {visit.desk.read().texts_from.clone().map(|words| view! { <p class="hint">{words}</p> })}
        </Checked>
        <Tick label=visit.say(Phrase::ConsentScreen) value=bind!(entry.consent.screen) />
        <Tick label=visit.say(Phrase::ConsentResearch) value=bind!(entry.consent.research) />
    }
    .into_any()
}
