//! The form, a screenful at a time.

use figurines_core::protocol::sign_up::{Entry, Preview, SignUp, SignUpOptions};
use figurines_core::rules::AgeBand;
use figurines_core::town::Phrase;
use leptos::html::H2;
use leptos::prelude::*;

use super::steps::Step;
use super::visit::{Visit, key_memory};
use crate::ui::{
    Answers, Bound, Button, Checked, Choice, Field, Form, Identity, Modal, Outcome, Qr, Shelf,
    Silhouette, Task, Tick, bind, effect, hours,
};

pub fn view(visit: Visit, step: RwSignal<Step>) -> AnyView {
    let Visit { entry, desk, .. } = visit;
    let task = Task::default();
    let steps = Step::all(!desk.read().town.questions.is_empty());
    let place = move || steps.iter().position(|&it| it == step.get()).unwrap_or(0);
    effect(move || {
        let wrong = Step::with(&task.mistake.get()?.field?);
        (wrong != step.get_untracked()).then(|| step.set(wrong))
    });
    let submit = move || match step.get() {
        Step::Figurine => step.set(Step::Name),
        Step::Phone => sign_up(visit, task),
        now => {
            let next = steps[place() + 1];
            task.afresh().run(
                |_| Preview { registration: entry.get() },
                move |sample| match sample.mistake.filter(|it| now.is_blocked_by(it)) {
                    None => step.set(next),
                    mistake => task.mistake.set(mistake),
                },
            );
        }
    };
    let is_first = move || place() == 0;
    let back = move || {
        task.mistake.set(None);
        step.set(steps[place().saturating_sub(1)]);
    };
    let heading = NodeRef::<H2>::new();
    effect(move || {
        step.track();
        heading.get().filter(|_| task.mistake.read_untracked().is_none()).map(|it| it.focus())
    });
    let body = move || match step.get() {
        Step::Figurine => untrack(|| figurine(visit)),
        Step::Name => {
            let phrases = desk.read_untracked().phrases.clone();
            view! { <Identity task entry with_sample=true phrases /> }.into_any()
        }
        Step::Questions => view! {
            <p class="hint">{visit.say(Phrase::QuestionsHint)}</p>
            <Answers task entry questions=desk.read_untracked().town.questions.clone() />
        }
        .into_any(),
        Step::Phone => untrack(|| phone(visit, task)),
    };
    let chosen = move || desk.read().town.figurine(entry.read().figurine.as_ref()).cloned();
    let own_phone = move || {
        let code = desk.get().own_phone.filter(|_| step.get() == Step::Figurine)?;
        let words = visit.say(Phrase::OwnPhone);
        Some(view! {
            <div class="own-phone">
                <Qr code label=words.clone() />
                <p>{words}</p>
            </div>
        })
    };
    let count = move || {
        let [nth, all] = [place() + 1, steps.len()].map(|it| it.to_string());
        visit.fill(Phrase::StepOf, &[("step", &nth), ("steps", &all)])
    };
    let title = move || visit.say(step.get().title(desk.read().asks_number));
    let onward = move || if step.get() == Step::Phone { Phrase::SignUp } else { Phrase::Next };
    view! {
        <div class="stage">
            <aside aria-label="Your figurine">
                {move || view! { <Silhouette of=chosen() /> }} <p class="name" dir="auto">
                    {move || entry.read().nickname.clone()}
                </p> <p dir="auto">{move || entry.read().description.clone()}</p> {own_phone}
            </aside>
            <Form task on_submit=submit>
                <p class="eyebrow">{count}</p>
                <h2 tabindex="-1" node_ref=heading>
                    {title}
                </h2>
                {body}
                <Outcome task />
                <div class="buttons">
                    <Button label=move || visit.say(Phrase::Back) hidden=is_first on_click=back />
                    <button class="primary">{move || visit.say(onward())}</button>
                </div>
            </Form>
        </div>
    }
    .into_any()
}

fn sign_up(visit: Visit, task: Task) {
    let entry = Entry { registration: visit.entry.get(), guardian: visit.guardian.get() };
    let request = SignUp { key: visit.key.get_value(), entry, number: visit.number.get() };
    let own_key = (!visit.desk.read().is_kiosk).then(|| request.key.clone());
    let sent = move |progress| {
        key_memory(&visit.desk.read_untracked()).keep(own_key.as_ref());
        visit.progress.set(Some(progress));
    };
    task.run(|_| request.clone(), sent);
}

fn figurine(visit: Visit) -> AnyView {
    let Visit { desk, entry, language, .. } = visit;
    let languages =
        Vec::from_iter(desk.get().languages.into_iter().map(|it| (Some(it.id), it.name)));
    let value = Bound::new(
        move || language.get().or_else(|| Some(desk.read().language.clone())),
        move |chosen| language.set(chosen),
    );
    let choice = (languages.len() > 1)
        .then(|| view! { <Choice label=visit.say(Phrase::Language) options=languages value /> });
    view! {
        {choice}
        <p class="hint">{move || desk.read().town.invitation.clone()}</p>
        {move || view! { <Shelf entry figurines=desk.read().town.figurines.clone() /> }}
    }
    .into_any()
}

fn phone(visit: Visit, task: Task) -> AnyView {
    let Visit { entry, guardian, .. } = visit;
    let SignUpOptions {
        admits_minors, asks_number, asks_play_times, open_hours, texts_from, ..
    } = visit.desk.get();
    let say = move |phrase| visit.say(phrase);
    let ages = vec![(AgeBand::Adult, say(Phrase::Adult)), (AgeBand::Minor, say(Phrase::Minor))];
    view! {
        <div hidden=!asks_number>{number_field(visit, task)}</div>
        <div class="form" hidden=!asks_play_times>
            <Checked task name="play_times">
                <div class="form">{hours(bind!(entry.play_times), &open_hours, &say)}</div>
            </Checked>
        </div>
        <Checked task name="age">
            <Choice label=say(Phrase::Age) options=ages value=bind!(entry.age) />
        </Checked>
        <Show when=move || admits_minors && entry.read().age == AgeBand::Minor>
            <Field
                task
                name="guardian"
                label=say(Phrase::Guardian)
                value=guardian
                hint=say(Phrase::GuardianHint)
            />
        </Show>
        <Checked task name="consent">
            <Tick label=say(Phrase::ConsentPlay) value=bind!(entry.consent.play) />
            {texts_from.map(|words| view! { <p class="hint">{words}</p> })}
        </Checked>
        <Tick label=say(Phrase::ConsentScreen) value=bind!(entry.consent.screen) />
        <Tick label=say(Phrase::ConsentResearch) value=bind!(entry.consent.research) />
        {notice(visit)}
    }
    .into_any()
}

/// It opens over the form, as a kiosk has no way back from another tab.
fn notice(visit: Visit) -> impl IntoView {
    let is_open = RwSignal::new(false);
    let address = move || format!("/privacy?language={}", visit.desk.read().language);
    let open = move |event: leptos::ev::MouseEvent| {
        event.prevent_default();
        is_open.set(true);
    };
    let close = move || is_open.set(false);
    view! {
        <a class="privacy" href=address on:click=open>
            {visit.say(Phrase::Privacy)}
        </a>
        <Show when=move || is_open.get()>
            <Modal title=visit.say(Phrase::Privacy) on_close=close>
                <iframe
                    class="notice-page"
                    src=format!("{}#text", address())
                    title=visit.say(Phrase::Privacy)
                />
                <div class="buttons">
                    <Button label=visit.say(Phrase::Back) class="primary" on_click=close />
                </div>
            </Modal>
        </Show>
    }
}

fn number_field(visit: Visit, task: Task) -> impl IntoView {
    let label = visit.say(Phrase::Number);
    let hint = visit.say(Phrase::NumberHint);
    let autocomplete = if visit.desk.read().is_kiosk { "off" } else { "tel" };
    view! { <Field task name="number" label kind="tel" autocomplete value=visit.number hint /> }
}
