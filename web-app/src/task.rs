//! Something that a person asks the server to do. A double tap or a retry does it once.

use figurines_core::api::{ApiError, Call, Token};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::browser::random_token;
use crate::remote::Pulse;
use crate::server::{self, Failure};

const TRIES: u32 = 3;
const RETRY_MILLIS: u32 = 1_000;
/// The second tap of a double tap may come after a quick answer.
const DOUBLE_TAP_MILLIS: f64 = 600.0;

#[derive(Clone, Copy)]
pub struct Task {
    pub is_busy: RwSignal<bool>,
    pub mistake: RwSignal<Option<ApiError>>,
    pub done: RwSignal<String>,
    /// The fields that show their own mistakes.
    pub(crate) fields: StoredValue<Vec<String>>,
    last: StoredValue<Option<Attempt>>,
    pulse: Option<Pulse>,
}

#[derive(Clone)]
struct Attempt {
    id: Token,
    json: String,
    /// None while it is unknown whether the server acted on it.
    answered_at: Option<f64>,
}

impl Default for Task {
    fn default() -> Self {
        Self {
            is_busy: RwSignal::default(),
            mistake: RwSignal::default(),
            done: RwSignal::default(),
            fields: StoredValue::default(),
            last: StoredValue::default(),
            pulse: use_context(),
        }
    }
}

impl Task {
    /// `request` is given an id, which stays the same until the same request has been answered.
    pub fn run<C: Call>(
        self,
        request: impl Fn(Token) -> C,
        then: impl FnOnce(C::Answer) + 'static,
    ) {
        let json = |id: &Token| serde_json::to_string(&request(id.clone())).unwrap_or_default();
        let repeated = self.last.get_value().filter(|last| last.json == json(&last.id));
        let is_echo = |at| js_sys::Date::now() - at < DOUBLE_TAP_MILLIS;
        if self.is_busy.get_untracked()
            || repeated.as_ref().and_then(|it| it.answered_at).is_some_and(is_echo)
        {
            return;
        }
        let id =
            repeated.filter(|it| it.answered_at.is_none()).map_or_else(random_token, |it| it.id);
        self.last.set_value(Some(Attempt { json: json(&id), id: id.clone(), answered_at: None }));
        self.is_busy.set(true);
        self.mistake.set(None);
        self.done.set(String::new());
        let request = request(id);
        spawn_local(async move {
            let mut answer = server::call(&request).await;
            for _ in 1..TRIES {
                if matches!(answer, Err(Failure::Unreachable)) {
                    TimeoutFuture::new(RETRY_MILLIS).await;
                    answer = server::call(&request).await;
                }
            }
            // The page may have been left in the meantime.
            if self.is_busy.try_set(false).is_none() {
                self.conclude(answer).map(then);
            }
        });
    }

    /// The same, with nothing to do afterwards but say so.
    pub fn run_saying<C: Call>(self, request: impl Fn(Token) -> C, done: &'static str) {
        self.run(request, move |_| self.done.set(done.to_owned()));
    }

    /// For a request that may rightly be sent twice in a moment.
    pub fn afresh(self) -> Self {
        self.last.set_value(None);
        self
    }

    pub fn refuse(self, field: &str, message: &str) {
        self.mistake.set(Some(ApiError { message: message.into(), field: Some(field.into()) }));
    }

    fn conclude<T>(self, answer: Result<T, Failure>) -> Option<T> {
        if !matches!(answer, Err(Failure::Unreachable)) {
            self.last.write_value().as_mut()?.answered_at =
                Some(if answer.is_ok() { js_sys::Date::now() } else { 0.0 });
        }
        self.pulse.inspect(|pulse| pulse.beat());
        answer.map_err(|failure| self.mistake.set(Some(failure.into()))).ok()
    }
}
