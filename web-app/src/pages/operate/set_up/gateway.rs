//! The gateway, and a real text there and back.

use figurines_core::protocol::set_up::{GetTestText, SendTestText, TestText, Trial};
use figurines_core::protocol::settings::Key;
use leptos::prelude::*;

use super::Way;
use super::form::{Settings, spelt, with_settings};
use crate::ui::{Field, Form, Outcome, Task, ticker, watch};

pub fn step(way: Way) -> AnyView {
    with_settings(way, |it| {
        let usual = if it.saved(Key::Gateway).is_empty() { "" } else { "none" };
        let kinds = spelt([
            (usual, "No texts: everyone plays from their own page, at no cost"),
            ("twilio", "Twilio"),
            ("android", "An Android phone, with SMS Gateway for Android"),
            ("kannel", "Kannel"),
        ]);
        let kind = Memo::new(move |_| it.value(Key::Gateway).get());
        let fields = view! {
            {it.pick(Key::Gateway, "Gateway", kinds)}
            {move || {
                let kind = kind.get();
                untrack(|| credentials(it, &kind))
            }}
        };
        it.form_above(fields, trial())
    })
}

fn credentials(it: Settings, kind: &str) -> Option<AnyView> {
    let address = |hint| it.field(Key::BaseUrl, "The gateway's address", hint);
    let signing_in = || [it.field(Key::User, "User", ""), it.field(Key::Password, "Password", "")];
    let (needed, rare) = match kind {
        "twilio" => (
            vec![
                it.field(Key::AccountSid, "Account SID", ""),
                it.field(Key::AuthToken, "Auth token", ""),
            ],
            vec![
                it.field(
                    Key::MessagingService,
                    "Messaging Service SID",
                    "If the number belongs to one.",
                ),
                it.field(Key::Secret, "Shared key", "If Twilio signs its webhooks with one."),
                address("Only if it is not Twilio's own."),
            ],
        ),
        "android" => (
            signing_in().into_iter().chain([it.field(Key::Secret, "Signing key", "")]).collect(),
            vec![address("Only for a private server.")],
        ),
        "kannel" => {
            let token =
                it.field(Key::Secret, "Webhook token", "16 or more random letters and digits.");
            (
                signing_in()
                    .into_iter()
                    .chain([address("Where sendsms listens."), token])
                    .collect(),
                Vec::new(),
            )
        }
        _ => return None,
    };
    // The server would refuse a gateway for want of these, which are set in earlier steps.
    let lacks = |keys: &[Key]| keys.iter().all(|&key| it.saved(key).is_empty());
    let site = lacks(&[Key::PublicUrl, Key::Domain]).then(|| {
        it.field(Key::PublicUrl, "Public address", "Where the gateway reaches this server.")
    });
    Some(
        view! {
            {it.field(Key::From, "The number that players text", "With its country code.")}
            <div class="pair">{needed}</div>
            {site}
            <details>
                <summary>"More"</summary>
                <div class="pair">
                    {it.field(Key::Rate, "Segments a second", "What your route allows.")}
                    {it
                        .field(
                            Key::Countries,
                            "Countries to text",
                            "Such as GB, IE. Without any, your own.",
                        )}
                    {it
                        .field(
                            Key::StaleAfter,
                            "Longest wait for a text",
                            "After this it goes into a recap.",
                        )} {rare}
                </div>
                {it.tick(Key::DryRun, "Dry run: hear players' texts, and send them none")}
            </details>
        }
        .into_any(),
    )
}

fn trial() -> AnyView {
    let ticks = ticker(1_500);
    let standing = watch(move || {
        ticks.track();
        GetTestText {}
    });
    standing.show(|standing| {
        let task = Task::default();
        let number = RwSignal::new(String::new());
        let send = move || task.run(|id| SendTestText { id, number: number.get() }, drop);
        let progress = move || match standing.get() {
            TestText { last: None, .. } => String::new(),
            TestText { last: Some(Trial { answered: Some(_), .. }), .. } => {
"The reply has come in. Texts go there and back.".to_owned()
}
            TestText { last: Some(Trial { number_ends, code, .. }), .. } => {
                format!("The gateway has taken it. Reply {code} from the phone that ends in {number_ends}…")
            }
        };
        view! {
            <section class="panel form" hidden=move || standing.read().instructions.is_none()>
                <h3>"Try it, there and back"</h3>
                <p class="told">{move || standing.get().instructions}</p>
                <Form task class="inline" on_submit=send>
                    <Field task name="number" label="Your mobile number" kind="tel" value=number />
                    <button>"Send a test text"</button>
                    <Outcome task />
                </Form>
                <p class="done" role="status">
                    {progress}
                </p>
            </section>
        }
    })
}
