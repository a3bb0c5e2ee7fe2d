//! Reading and rewording the privacy notice.

use figurines_core::ids::LanguageId;
use figurines_core::protocol::set_up::{GetNotice, Paragraph, Reword};
use leptos::prelude::*;

use super::Way;
use crate::pages::operate::venue::console;
use crate::ui::{Bound, Button, Choice, Field, Form, LinkButton, Outcome, Task, kept, watch};

pub fn step(way: Way) -> AnyView {
    let languages = console().venue.get_untracked().languages;
    let languages = Vec::from_iter(languages.into_iter().map(|it| (Some(it.id), it.name)));
    let language = RwSignal::new(languages.first().and_then(|it| it.0.clone()));
    let choice = (languages.len() > 1)
        .then(|| view! { <Choice label="Language" options=languages value=language /> });
    let paragraphs = watch(move || GetNotice { language: language.get() }).show(|notice| {
        let each = move || {
            let notice = notice.get();
            Vec::from_iter(notice.paragraphs.into_iter().map(|it| (notice.language.clone(), it)))
        };
        let key = |(language, it): &(LanguageId, Paragraph)| {
            (language.clone(), it.template.clone(), it.text.clone())
        };
        view! {
            <ul class="rows paragraphs">
                <For each key children=|(language, it)| paragraph(language, it) />
            </ul>
        }
    });
    view! {
        <p>
            "The sign-up form links to this notice. It is made from your settings, and follows \
                them. It is not legal advice, so have it checked."
        </p>
        {choice}
        {paragraphs}
        <div class="buttons start">
            <LinkButton label="See it as a visitor" href="/privacy" target="_blank" />
        </div>
        {way.buttons()}
    }
    .into_any()
}

fn paragraph(
    language: LanguageId,
    Paragraph { id, template, is_reworded, text }: Paragraph,
) -> impl IntoView {
    let task = Task::default();
    let typed = kept::<Option<String>>(format!("notice.{language}.{id:?}"));
    let request =
        StoredValue::new(Reword { language, paragraph: id, from: template, to: String::new() });
    let save = move |to: String| {
        let request = Reword { to, ..request.get_value() };
        task.run(|_| request.clone(), move |()| _ = typed.try_set(None));
    };
    let value = Bound::new(move || typed.get().unwrap_or_default(), move |it| typed.set(Some(it)));
    let hint = "Words in braces are filled in from the settings.";
    let is_open = move || typed.read().is_some();
    view! {
        <li>
            <div hidden=is_open>
                <span class="what whole" dir="auto">
                    {text}
                </span>
                <Button label="Edit" on_click=move || typed.set(Some(request.get_value().from)) />
            </div>
            <div hidden=move || !is_open()>
                <Form task on_submit=move || save(value.get())>
                    <Field task name="to" label="This paragraph" kind="lines" value hint />
                    <Outcome task />
                    <div class="buttons">
                        <Button
                            label="Use the usual words"
                            hidden=!is_reworded
                            on_click=move || save(String::new())
                        />
                        <Button label="Leave it" on_click=move || typed.set(None) />
                        <button class="primary">"Save"</button>
                    </div>
                </Form>
            </div>
        </li>
    }
}
